"""Files as bytes, text and JSON, within the limits and with errors that name the place."""

import json
import os
import re
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pagelens.scoring import limits
from pagelens.scoring.notes import InputError, LimitError, quoted

PICTURE_SUFFIXES = (".jpg", ".jpeg", ".png", ".tif", ".tiff", ".bmp", ".webp", ".gif", ".pdf")

_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")


def is_visible(name: str) -> bool:
    """False for dot-files, and for the helper files that archivers, Office and Windows create."""
    return not name.startswith((".", "~$")) and name not in ("__MACOSX", "Thumbs.db", "desktop.ini")


def natural(name: str) -> list[str | int]:
    """A sort key that puts p2 before p10."""
    return [int(part) if index % 2 else part for index, part in enumerate(re.split(r"(\d{1,18})", name))]


def children(folder: Path) -> list[Path]:
    try:
        names = os.listdir(folder)  # noqa: PTH208 (names sort much faster than paths)
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError as error:
        raise InputError(f"The folder cannot be read: {error.strerror}.", folder) from error
    return [folder / name for name in sorted(filter(is_visible, names), key=natural)]


def files_under(folder: Path, depth: int = 8) -> Iterator[Path]:
    """The visible files in and below a folder. The depth limit stops a loop of symbolic links."""
    for path in children(folder):
        if not path.is_dir():
            yield path
        elif depth:
            yield from files_under(path, depth - 1)


def check_file(path: Path, limit: int) -> None:
    try:
        status = path.stat()
    except OSError as error:
        raise InputError(f"The file cannot be read: {error.strerror}.", path) from error
    if not stat.S_ISREG(status.st_mode):
        raise InputError("This is not a regular file.", path)
    if status.st_size > limit:
        raise LimitError(limits.too_large("The file", status.st_size, limit), path)
    if not status.st_size:
        raise InputError("The file is empty. If it is still being written, it will be read when done.", path)


def read_text(path: Path, limit: int = limits.TABLE_BYTES) -> str:
    """UTF-8, UTF-16 or UTF-32. Older code pages cannot be told apart, so they are refused, not guessed."""
    check_file(path, limit)
    try:
        content = path.read_bytes()
        return content.decode(json.detect_encoding(content))
    except OSError as error:
        raise InputError(f"The file cannot be read: {error.strerror}.", path) from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"Line {line}: the encoding is not UTF-8 or UTF-16, so the text cannot be read. "
            "Save the file as UTF-8 (in Excel, as “CSV UTF-8”).",
            path,
        ) from error


def read_json(path: Path) -> Any:
    return parse_json(read_text(path, limits.JSON_BYTES), path)


def parse_json(text: str, path: Path, first_line: int = 1) -> Any:
    try:
        parsed = json.loads(text, object_pairs_hook=_without_repeats)
        if _SURROGATE_ESCAPE.search(text):
            json.dumps(parsed, ensure_ascii=False).encode()  # a lone surrogate cannot be shown or saved
    except json.JSONDecodeError as error:
        cut_short = error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated")
        advice = "It is cut short, or still being written." if cut_short else "Correct it or save it again."
        place = f"Line {first_line + error.lineno - 1}, column {error.colno}"
        raise InputError(f"{place}: not valid JSON ({error.msg}). {advice}", path) from error
    except RecursionError as error:
        raise InputError("The JSON is nested too deeply to be read.", path) from error
    except ValueError as error:
        raise InputError(f"The JSON cannot be used: {error}.", path) from error
    return parsed


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        for key, value in pairs:
            if found[key] is not value and found[key] != value:
                raise ValueError(f"the key {quoted(key)} stands twice, with different values. Keep one")
    return found
