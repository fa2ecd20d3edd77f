"""A rendering process. It answers pickled calls on its standard input until that closes."""

import importlib
import os
import pickle
import signal
import sys

from pagelens.media.sources import PictureError


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent
    # MuPDF prints its warnings, which must not get between the answers.
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    importlib.import_module("pagelens.media.render")  # before the first picture waits for it
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        function, arguments = pickle.load(sys.stdin.buffer)
        module, _, name = function.rpartition(".")
        try:
            answer = getattr(importlib.import_module(f"pagelens.media.{module or 'render'}"), name)(
                *arguments
            )
        except PictureError as error:
            answer = error
        pickle.dump(answer, answers)
        answers.flush()


if __name__ == "__main__":
    serve()
