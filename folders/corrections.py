"""Adding to `corrections.jsonl`. No other file of the benchmark is written, and no saved line is changed."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from filelock import FileLock, Timeout

from pagelens.scoring.base.benchmark import OneKind
from pagelens.scoring.base.corrections import LOG_FILE, Correction, Corrections
from pagelens.scoring.core.notes import InputError, quoted
from pagelens.scoring.readers.correction_log import line_of, parsed_line, read_corrections
from pagelens.scoring.readers.splitting.truth import holds_splitting

_LOCK = ".corrections.lock"
_LOCK_SECONDS = 10


class ConflictError(InputError):
    """Items were changed after the version that an edit began from."""

    items: frozenset[str] = frozenset()


def save(
    benchmark: OneKind, corrections: Sequence[Correction], *, based_on: Mapping[str, int] | None = None
) -> OneKind:
    """Check corrections of the truth as it is shown, `append` them, and return the corrected benchmark."""
    stated = [benchmark.as_stated(correction) for correction in corrections]
    return benchmark.with_corrections(append(benchmark.folder, stated, based_on=based_on))


def append(
    folder: Path,
    corrections: Sequence[Correction],
    *,
    based_on: Mapping[str, int] | None = None,
    copy_of: Path | None = None,
) -> Corrections:
    """Store all of the corrections or none, and return the whole log once they are on the disk.

    Args:
        folder: The benchmark folder.
        corrections: One whose `event` the log already has for its item is skipped.
        based_on: By item, the `Corrections.revision` that the edit began from.
        copy_of: The benchmark folder, where `folder` holds nothing but a private log for it.

    Raises:
        ConflictError: If an item's revision is no longer the one in `based_on`.
        InputError: If the log cannot be written. It is then as it was.
    """
    path = folder / LOG_FILE
    try:
        with FileLock(folder / _LOCK, timeout=_LOCK_SECONDS):
            log = read_corrections(folder)
            if log.is_foreign:
                advice = "Mend the file or move it away."
                raise InputError(f"Nothing was saved. {advice} {log.notes[0].message}", path)
            new = [correction for correction in corrections if not _is_stored(correction, log)]
            if not new:
                return log
            _check_revisions(new, log, based_on or {})
            is_document = holds_splitting(copy_of or folder)
            lines = [line_of(correction, is_document=is_document) for correction in new]
            entries = [parsed_line(line) for line in lines]  # what could not be read back is not written
            _add_lines(path, lines)
            return Corrections((*log.entries, *entries), log.notes)
    except Timeout as error:
        raise InputError("Nothing was saved: another program is writing it. Try again.", path) from error
    except OSError as error:
        raise InputError(
            f"Nothing was saved: {error.strerror}. The earlier corrections are unharmed.", path
        ) from error


def _is_stored(correction: Correction, log: Corrections) -> bool:
    return bool(correction.event) and any(old.event == correction.event for old in log.of(correction.item))


def _check_revisions(new: Sequence[Correction], log: Corrections, based_on: Mapping[str, int]) -> None:
    edited = (correction.item for correction in new if not correction.is_note)
    contested = [item for item in edited if item in based_on and based_on[item] != log.revision(item)]
    if not contested:
        return
    last = next((entry for entry in reversed(log.of(contested[0])) if not entry.is_note), None)
    who = last.by if last and last.by else "Somebody else"
    when = f" at {last.at}" if last and last.at else ""
    error = ConflictError(
        f"{who} changed {quoted(contested[0])}{when}, after you opened it. Your edit was not saved. "
        "Look at their version, then edit it again."
    )
    error.items = frozenset(contested)
    raise error


def _add_lines(path: Path, lines: Sequence[bytes]) -> None:
    with path.open("a+b", buffering=0) as file:
        size = file.seek(0, os.SEEK_END)
        file.seek(max(size - 1, 0))
        # A half-written last line is ended first, so that it cannot swallow the next one.
        ending = b"" if file.read(1) in (b"", b"\n") else b"\n"
        rest = ending + b"".join(line + b"\n" for line in lines)
        try:
            while rest:
                rest = rest[file.write(rest) :]
            os.fsync(file.fileno())
        except OSError:
            file.truncate(size)
            raise
    if not size and os.name == "posix":  # a new file lasts only once its folder is on the disk too
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
