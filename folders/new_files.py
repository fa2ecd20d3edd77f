"""Adding files to a folder: all of them or none, and never over one that is there."""

import filecmp
import shutil
from collections.abc import Mapping
from pathlib import Path

from pagelens.scoring.common.progress import advance
from pagelens.scoring.notes import InputError, counted
from pagelens.storage import atomic_file

Content = Path | bytes
"""A file to copy, or the bytes to write."""


def add_files(files: Mapping[Path, Content], *, link: bool = False) -> list[Path]:
    """Returns the files that were written. An existing file with the same content is skipped."""
    present = [path for path in files if path.exists() or path.is_symlink()]
    if clashes := [path for path in present if not _holds(path, files[path])]:
        others = f" So do {counted(len(clashes) - 1, 'other file')}." if len(clashes) > 1 else ""
        raise InputError(
            f"It is there already, with other content.{others} Nothing was written: choose a new folder.",
            clashes[0],
        )
    written: list[Path] = []
    try:
        for path in sorted(files.keys() - present):
            advance("Writing files", len(written), len(files) - len(present))
            content = files[path]
            if link and isinstance(content, Path) and _linked(content, path):
                written.append(path)
                continue
            with atomic_file(path) as file:
                if isinstance(content, bytes):
                    file.write(content)
                else:
                    with content.open("rb") as source:
                        shutil.copyfileobj(source, file)
            written.append(path)
    except BaseException:
        for path in written:
            path.unlink(missing_ok=True)
        raise
    advance("Writing files", len(written), len(written))
    return written


def _linked(source: Path, path: Path) -> bool:
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        path.hardlink_to(source)
    except OSError:  # another drive, or a file system without links
        return False
    return True


def _holds(path: Path, content: Content) -> bool:
    if not path.is_file():
        return False
    return path.read_bytes() == content if isinstance(content, bytes) else filecmp.cmp(path, content, False)
