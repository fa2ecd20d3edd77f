"""Files as bytes, text and JSON, within the limits and with errors that name the place."""

import gzip
import json
import os
import re
import stat
import zlib
from collections.abc import Callable, Collection, Iterator
from pathlib import Path, PurePath
from typing import Any

from pagelens.scoring.core import limits
from pagelens.scoring.core.notes import InputError, LimitError, quoted
from pagelens.scoring.core.readings import mark_opened
from pagelens.scoring.readers.formats.given import GivenPath, held_by

PICTURE_SUFFIXES = (
    *(".jpg", ".jpeg", ".jfif", ".png", ".tif", ".tiff", ".bmp", ".webp", ".gif", ".pdf"),
    *(".jp2", ".j2k", ".jpf", ".jpx", ".avif", ".pbm", ".pgm", ".ppm", ".pnm"),
)

_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")


_BINARY_FORMATS = {
    b"PAR1": "a Parquet file. If it is a table, end its name in .parquet",
    b"\x1f\x8b": "compressed with gzip. Add .gz to its name, or unpack it",
    b"PK\x03\x04": "a zip archive or a workbook. Unpack it, or end a workbook's name in .xlsx",
    b"\xd0\xcf\x11\xe0": "an old or encrypted Office file. Save it as .xlsx without a password",
    b"%PDF-": "a PDF. Give a table or a JSON file here",
    b"\x89PNG": "a PNG image. Give a table or a JSON file here",
    b"\xff\xd8\xff": "a JPEG image. Give a table or a JSON file here",
    b"\x93NUMPY": "a NumPy array. Save it as CSV or JSON",
    b"ARROW1": "an Arrow or Feather file. Save it as Parquet or CSV",
    b"SQLite format 3": "an SQLite database. Export the table as CSV",
    b"\x80\x04": "a Python pickle. Save it as CSV, Parquet or JSON",
    b"\x80\x05": "a Python pickle. Save it as CSV, Parquet or JSON",
    b"\x28\xb5\x2f\xfd": "compressed with Zstandard. Unpack it, or compress it with gzip",
    b"\xfd7zXZ": "compressed with xz. Unpack it, or compress it with gzip",
    b"BZh91AY": "compressed with bzip2. Unpack it, or compress it with gzip",
}


def suffix_of(path: PurePath) -> str:
    """The suffix that tells a file's format, in lower case: `.csv` for `Run.CSV.gz`."""
    return _unpacked(path).suffix.lower()


def stem_of(path: PurePath) -> str:
    """The name without its suffixes: `Run` for `Run.CSV.gz`."""
    return _unpacked(path).stem


def full_suffix_of(path: PurePath) -> str:
    """The suffix that a copy of the file must keep, in lower case: `.csv.gz` for `Run.CSV.gz`."""
    return path.name[len(stem_of(path)) :].lower()


def _unpacked(path: PurePath) -> PurePath:
    return path.with_suffix("") if path.suffix.lower() == ".gz" else path


def find_file(folder: Path, stem: str, suffixes: Collection[str]) -> Path | None:
    """The file with this stem and one of the suffixes, in any letter case, gzipped or not."""
    alike = children(folder, starting=stem)
    found = [path for path in alike if stem_of(path).lower() == stem and suffix_of(path) in suffixes]
    if len(found) > 1:
        raise InputError(f"{quoted(found[1].name)} lies beside it. Keep one of the two.", found[0])
    return found[0] if found else None


def is_visible(name: str) -> bool:
    """False for dot-files, and for the helper files that archivers, Office and Windows create."""
    return not name.startswith((".", "~$")) and name not in ("__MACOSX", "Thumbs.db", "desktop.ini")


def natural(name: str) -> list[str | int]:
    """A sort key that puts p2 before p10."""
    return [int(part) if index % 2 else part for index, part in enumerate(re.split(r"(\d{1,18})", name))]


def names_in(folder: Path) -> list[str]:
    try:
        given = folder.names() if isinstance(folder, GivenPath) else []
        return given or os.listdir(folder)  # noqa: PTH208 (names sort much faster than paths)
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError as error:
        raise InputError(f"The folder cannot be read: {error.strerror}.", folder) from error


def children(folder: Path, starting: str = "") -> list[Path]:
    """The visible ones whose names, in lower case, begin with `starting`."""
    wanted = (name for name in names_in(folder) if name.lower().startswith(starting) and is_visible(name))
    return [folder / name for name in sorted(wanted, key=natural)]


def files_under(
    folder: Path, depth: int = 8, listed: Callable[[Path], list[Path]] = children
) -> Iterator[Path]:
    """The visible files in and below a folder. The depth limit stops a loop of symbolic links."""
    for path in listed(folder):
        if not path.is_dir():
            yield path
        elif depth:
            yield from files_under(path, depth - 1, listed)


def check_file(path: Path, limit: int) -> None:
    try:
        status = path.stat()
    except OSError as error:
        raise InputError(f"The file cannot be read: {error.strerror}.", path) from error
    mark_opened(path)
    if not stat.S_ISREG(status.st_mode):
        raise InputError("This is not a regular file.", path)
    if status.st_size > limit:
        raise LimitError(limits.too_large("The file", status.st_size, limit), path)
    if not status.st_size:
        raise InputError("The file is empty. If it is still being written, it will be read when done.", path)


def read_bytes(path: Path, limit: int) -> bytes:
    """The file's content, unpacked if its name ends in `.gz`. The limit holds for the unpacked size too."""
    if isinstance(held := held_by(path), bytes):
        return held
    check_file(path, limit)
    try:
        if path.suffix.lower() != ".gz":
            return path.read_bytes()
        with gzip.open(path) as stream:
            content = stream.read(limit + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(
            f"The file cannot be unpacked with gzip ({error}). "
            "Copy it again or, if it is not compressed, take .gz off its name.",
            path,
        ) from error
    except OSError as error:
        raise InputError(f"The file cannot be read: {error.strerror}.", path) from error
    if len(content) > limit:
        raise LimitError(f"Unpacked, the file is past the limit of {limit // limits.MB:,} MB.", path)
    return content


def read_text(path: Path, limit: int = limits.TABLE_BYTES) -> str:
    """UTF-8, UTF-16 or UTF-32. Older code pages cannot be told apart, so they are refused, not guessed."""
    content = read_bytes(path, limit)
    for signature, what in _BINARY_FORMATS.items():
        if content.startswith(signature):
            raise InputError(f"This is not text. It is {what}.", path)
    try:
        return content.decode(json.detect_encoding(content))
    except UnicodeDecodeError as error:
        if b"\0\0\0" in content[:4096]:
            raise InputError("This is a binary file, not text. Save it as CSV or JSON.", path) from error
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
