"""Standard output and error that survive a closed pipe. This loads first, so its imports must stay light."""

import errno
import io
import os
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer


class _Output(io.FileIO):
    """Standard output or error. Once its reader has left, as `head` does, what is written is discarded."""

    def __init__(self, descriptor: int) -> None:
        super().__init__(descriptor, "w", closefd=False)
        # A closed terminal gives EIO, and a closed pipe on Windows gives EINVAL.
        self._reader_left = [errno.EPIPE, errno.ECONNRESET, errno.EIO if self.isatty() else errno.EINVAL]

    def write(self, content: "ReadableBuffer", /) -> int:
        try:
            return super().write(content)
        except OSError as error:
            with open(os.devnull, "wb") as nowhere:  # noqa: PTH123 (pathlib is slow to import)
                os.dup2(nowhere.fileno(), self.fileno())
            if self.fileno() == 1 and error.errno not in self._reader_left:
                raise OSError(error.errno, error.strerror, "Standard output") from error
            return memoryview(content).nbytes


def outlive_readers() -> None:
    """Make a closed pipe harmless to all code that prints, a user's own splitter included."""
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:  # the shell closed it
            setattr(sys, name, open(os.devnull, "w"))  # noqa: PTH123, SIM115
        elif stream is getattr(sys, f"__{name}__") and not (os.name == "nt" and stream.isatty()):
            by_line = stream.line_buffering or stream.write_through
            buffer = io.BufferedWriter(_Output(stream.fileno()))
            setattr(sys, name, io.TextIOWrapper(buffer, stream.encoding, stream.errors, None, by_line))
