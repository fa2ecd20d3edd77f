"""An Opticon load file, as e-discovery tools export it. Each volume becomes one document.

A line stands for an image: key, volume, path, document break, folder break, box break and page count.
What Opticon calls a document is a segment here.
"""

import re
from collections import Counter
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from pagelens.scoring.core.notes import InputError, Note, counted, quoted
from pagelens.scoring.core.readings import report
from pagelens.scoring.readers.formats.files import read_text, stem_of, suffix_of
from pagelens.scoring.readers.formats.numbers import whole_number
from pagelens.scoring.readers.formats.table import DelimitedRows
from pagelens.scoring.readers.truth_formats import Converted, TruthFormat

_FIELDS = ("key", "volume", "path", "document break", "folder break", "box break", "page count")
_FIRST_LINE = re.compile(r"[^,\n]+,[^,\n]*,[^,\n]+\.\w{3,4},[Yy],[^,\n]*,[^,\n]*,\d*\r?(\n|$)")


class _Image(NamedTuple):
    line: int
    key: str
    volume: str
    suffix: str
    is_first: bool
    page_count: int | None


def _recognises(path: Path) -> bool:
    """Concordance also saves the format as `.log` and `.txt`."""
    if suffix_of(path) in (".log", ".txt"):
        with suppress(InputError):
            return bool(_FIRST_LINE.match(read_text(path)))
    return suffix_of(path) == ".opt" and path.is_file()


def _convert(path: Path, _notes: list[Note]) -> Converted:
    segments = _segments(path)
    has_line_per_page = any(len(images) > 1 for images in segments)
    table: dict[str, list[str]] = {"document": [], "start_page": [], "end_page": []}
    pages = Counter[str]()
    for images in segments:
        volume = images[0].volume or stem_of(path)
        table["document"].append(volume)
        table["start_page"].append(str(pages[volume] + 1))
        pages[volume] += _length(path, images, has_line_per_page=has_line_per_page)
        table["end_page"].append(str(pages[volume]))
    used = {"volume": "document", "document break": "start_flag", "page count": "segment_length"}
    report(path, "Opticon load file", used, [name for name in _FIELDS if name not in used])
    return Converted({"truth": table})


def _segments(path: Path) -> list[list[_Image]]:
    segments: list[list[_Image]] = []
    lines: dict[tuple[str, str], int] = {}
    for line, row in enumerate(DelimitedRows(path, read_text(path), ","), start=1):
        if not any(cells := [cell.strip() for cell in row]):
            continue
        try:
            image = _image(line, cells)
            if (earlier := lines.setdefault((image.volume, image.key), line)) != line:
                raise InputError(f"the key {quoted(image.key)} stands on line {earlier} too. Keep one.")
            if not segments and not image.is_first:
                raise InputError("the first image starts no document. Put a Y in its fourth field.")
        except InputError as error:
            raise error.at(f"Line {line}", path) from error
        if image.is_first:
            segments.append([])
        segments[-1].append(image)
    if not segments:
        raise InputError("It lists no image.", path)
    return segments


def _image(line: int, cells: list[str]) -> _Image:
    key, volume, image_path, mark, _, _, count, *rest = cells + [""] * len(_FIELDS)
    suffix = PureWindowsPath(image_path).suffix.lower()
    if len(cells) < 4 or any(rest) or not (key and suffix):
        raise InputError(
            f"it holds {quoted(','.join(cells))}. An Opticon file has no header or total. Each line has "
            f"these fields, with commas between them: {', '.join(_FIELDS)}."
        )
    if mark.upper() not in ("Y", ""):
        raise InputError(f"the document break is {quoted(mark)}. Write Y, or leave it blank.")
    return _Image(line, key, volume, suffix, bool(mark), whole_number(count, "page count") if count else None)


def _length(path: Path, images: list[_Image], *, has_line_per_page: bool) -> int:
    """A PDF, or a TIFF of several pages, has one line with its page count."""
    first, stated = images[0], images[0].page_count
    is_one_file = len(images) == 1 and (first.suffix == ".pdf" or not has_line_per_page)
    if is_one_file and stated and stated > 0:
        return stated
    if is_one_file and first.suffix == ".pdf":
        raise InputError(f"Line {first.line}: the PDF has no page count. Put it in the seventh field.", path)
    if stated not in (None, len(images)):
        raise InputError(
            f"Line {first.line}: the page count is {stated}, but the document has "
            f"{counted(len(images), 'line')}. Give each page a line, or correct the count.",
            path,
        )
    return len(images)


FORMAT = TruthFormat("an Opticon load file (.opt)", _recognises, _convert)
