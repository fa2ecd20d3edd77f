"""Streamlit's own command, as `pagelens view` starts it: safe from a closed pipe and from an early Ctrl-C."""

import os
import runpy
import signal
import sys

from pagelens.cli.process import INTERRUPTED
from pagelens.streams import outlive_readers

if __name__ == "__main__":
    try:
        if os.name != "nt":
            signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])  # `view` held it back
        outlive_readers()
        runpy.run_module("streamlit", run_name="__main__")
    except KeyboardInterrupt:  # it came before the server had set its own handlers
        sys.exit(INTERRUPTED)
