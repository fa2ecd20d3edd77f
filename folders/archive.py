"""Benchmark folders as zip files."""

import io
import shutil
import zipfile
from pathlib import Path, PureWindowsPath
from typing import IO

from pagelens.scoring.core import limits
from pagelens.scoring.core.notes import InputError, LimitError, quoted
from pagelens.scoring.readers.formats.files import children, is_visible

_STRUCTURAL = ("inputs", "results", "labels", "huggingface")


def pack(folder: Path, name: str) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for path in sorted(folder.rglob("*")):
            if path.is_file():
                archive.write(path, name / path.relative_to(folder))
    return content.getvalue()


def unpack(content: IO[bytes], name: str, folder: Path, room: int = limits.UNPACKED_BYTES) -> Path:
    """Unpack a zip, and return the folder with its files, skipping wrapper folders. Links become files."""
    try:
        # macOS and `zip` write names in UTF-8 without saying so.
        with zipfile.ZipFile(content, metadata_encoding="utf-8") as archive:
            entries = [entry for entry in archive.infolist() if not entry.filename.endswith(("/", "\\"))]
            if len(entries) > limits.ZIP_ENTRIES:
                raise LimitError(
                    f"It has {len(entries):,} files, past the limit of {limits.ZIP_ENTRIES:,}.", name
                )
            # zipfile stops at an entry's stated size, so the sum is a true bound.
            if (size := sum(entry.file_size for entry in entries)) > room:
                raise LimitError(limits.too_large("Unpacked, it", size, room), name)
            for entry, parts in [(entry, _parts(entry.filename, name)) for entry in entries]:
                if all(map(is_visible, parts[:-1])):
                    (path := folder.joinpath(*parts)).parent.mkdir(parents=True, exist_ok=True)
                    with archive.open(entry) as source, path.open("xb") as target:
                        shutil.copyfileobj(source, target)
    except InputError:
        raise
    except Exception as error:  # a damaged zip raises anything from EOFError to zlib.error
        reason = error.strerror if isinstance(error, OSError) and error.strerror else error
        raise InputError(
            f"The zip cannot be unpacked ({reason}). Make it again, with UTF-8 names and no password.", name
        ) from error
    while len(inside := children(folder)) == 1 and inside[0].is_dir() and inside[0].name not in _STRUCTURAL:
        folder = inside[0]
    return folder


def _parts(entry: str, archive: str) -> tuple[str, ...]:
    path = PureWindowsPath(entry)  # which takes either slash, and knows drives
    if path.anchor or ".." in path.parts or not path.parts:
        raise InputError(
            f"Its entry {quoted(entry)} would leave the folder, so nothing was unpacked.", archive
        )
    return path.parts
