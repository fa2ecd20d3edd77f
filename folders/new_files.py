"""Adding files to a folder: all of them or none, and never over one that is there.

The files are built in a hidden staging folder, and then renamed into place. A new folder takes one rename.
An existing one may take several, so readers refuse it until the last is done. If the process is killed
between two of them, the next call finishes the job.
"""

import filecmp
import os
import secrets
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from pagelens.scoring.core.notes import InputError, counted
from pagelens.scoring.core.progress import advance
from pagelens.scoring.readers.folder import MOVING, STAGING

Content = Path | bytes
"""A file to copy, or the bytes to write."""

_LOCK = "lock"


def add_files(files: Mapping[Path, Content], folder: Path | None = None, *, link: bool = False) -> list[Path]:
    """Returns the files that were written. An existing file with the same content is skipped.

    `folder` is the benchmark that holds the files. `link` allows hard links in place of copies.
    """
    if not files:
        return []
    folder = folder or Path(os.path.commonpath([path.parent for path in files]))
    base = next(place for place in (folder, *folder.parents) if place.exists())
    finish_interrupted(base)
    new = _missing(files)
    if not new:
        return []
    if not base.is_dir():
        raise InputError("It is a file, and a folder is needed here.", base)
    with staging_in(base) as staging:
        built = staging / "built"
        for done, path in enumerate(new):
            advance("Writing files", done, len(new))
            try:
                _write(built / path.relative_to(base), files[path], link=link)
            except OSError as error:
                unreadable = error.filename == str(files[path])
                raise OSError(
                    error.errno, error.strerror, str(files[path] if unreadable else path)
                ) from error
        _publish(built, base)
    advance("Writing files", len(new), len(new))
    return new


def finish_interrupted(folder: Path) -> None:
    """Clear up after killed processes: move in what they had built whole, and delete the rest."""
    for staging in folder.glob(STAGING):
        with suppress(OSError):  # its owner is alive and holds the lock, or is another user
            with FileLock(staging / _LOCK, timeout=0):
                for source, target in list(_moves(staging / MOVING, folder)):
                    if not os.path.lexists(target):
                        source.rename(target)
            shutil.rmtree(staging)


def _missing(files: Mapping[Path, Content]) -> list[Path]:
    present = [path for path in files if os.path.lexists(path)]
    if clashes := [path for path in present if not _holds(path, files[path])]:
        others = f" So do {counted(len(clashes) - 1, 'other file')}." if len(clashes) > 1 else ""
        raise InputError(
            f"It is there already, with other content.{others} Nothing was written: choose a new folder.",
            clashes[0],
        )
    return sorted(files.keys() - present)


def _holds(path: Path, content: Content) -> bool:
    if not path.is_file():
        return False
    return path.read_bytes() == content if isinstance(content, bytes) else filecmp.cmp(path, content, False)


@contextmanager
def staging_in(base: Path) -> Iterator[Path]:
    """A hidden folder to build in. If the process is killed, `finish_interrupted` deletes it."""
    staging = base / STAGING.replace("*", secrets.token_hex(4))
    try:
        staging.mkdir()
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(base)) from error
    try:
        with FileLock(staging / _LOCK):
            yield staging
    finally:
        if not (staging / MOVING).exists():
            shutil.rmtree(staging, ignore_errors=True)


def _write(path: Path, content: Content, *, link: bool) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, bytes):
        with path.open("xb") as file:
            file.write(content)
        return
    if link:
        with suppress(OSError):  # another drive, or a file system without links
            path.hardlink_to(content.resolve())
            return
    with content.open("rb") as source, path.open("xb") as file:
        shutil.copyfileobj(source, file)


def _publish(built: Path, base: Path) -> None:
    moves = list(_moves(built, base))
    if taken := [target for _, target in moves if os.path.lexists(target)]:
        raise InputError("It stands in the way of a new file or folder. Nothing was written.", taken[0])
    if len(moves) == 1:
        moves[0][0].rename(moves[0][1])
        return
    moving = built.with_name(MOVING)
    moves = [(moving / source.relative_to(built), target) for source, target in moves]
    built.rename(moving)
    try:
        for source, target in moves:
            source.rename(target)
    except BaseException:
        for source, target in moves:
            if not source.exists():
                target.rename(source)
        moving.rename(built)
        raise
    moving.rename(built)


def _moves(built: Path, folder: Path) -> Iterator[tuple[Path, Path]]:
    """The fewest renames that merge one tree into another."""
    for source in sorted(built.iterdir()) if built.is_dir() else ():
        target = folder / source.name
        if source.is_dir() and target.is_dir():
            yield from _moves(source, target)
        else:
            yield source, target
