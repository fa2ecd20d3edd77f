"""The `pagelens` command. It ends with a message and an exit status. Only a user's code gets a traceback.

This file imports almost nothing at its top, because Ctrl-C is not handled until `main` runs.
"""

import gc
import os
import sys

from pagelens.cli.process import INTERRUPTED, on_interrupt
from pagelens.streams import outlive_readers


def main() -> None:
    gc.set_threshold(100_000)  # a large folder is millions of small records, and none of them is garbage
    # OpenBLAS's threads would otherwise spin between small products, and take cores from the work.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    # There is nothing to clean up yet, and an exception inside an import can be swallowed or replaced.
    with on_interrupt(lambda: os._exit(INTERRUPTED)):
        outlive_readers()
        from pagelens.cli.commands import run_command

        interrupted = False

        def interrupt() -> None:
            nonlocal interrupted
            interrupted = True
            raise KeyboardInterrupt

        try:
            with on_interrupt(interrupt):
                run_command(sys.argv[1:])
        except (KeyboardInterrupt, Exception):
            if not interrupted:  # a library that is interrupted while it loads may raise any error
                raise
            sys.exit(INTERRUPTED)


if __name__ == "__main__":
    main()
