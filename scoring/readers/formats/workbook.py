"""The sheets of an .xlsx workbook, as rows of text."""

import datetime
import io
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pagelens.scoring.core import limits
from pagelens.scoring.core.notes import Choice, InputError, LimitError, examples, quoted
from pagelens.scoring.readers.formats.files import check_file


def read_sheets(path: Path, only: str | None) -> list[tuple[str, Iterator[list[str]]]]:
    """The named sheet, or all that are not hidden. A workbook with a single sheet needs no name."""
    import openpyxl  # slow to import, and most tables are CSV

    check_file(path, limits.TABLE_BYTES)
    with _explained(path):
        content = io.BytesIO(path.read_bytes())
        unpacked = sum(entry.file_size for entry in zipfile.ZipFile(content).infolist())
        if unpacked > limits.TABLE_BYTES:
            raise LimitError(limits.too_large("Unpacked, the workbook", unpacked, limits.TABLE_BYTES), path)
        sheets = openpyxl.load_workbook(content, read_only=True, data_only=True).worksheets
    if only is None:
        return [(sheet.title, _rows(path, sheet)) for sheet in sheets if sheet.sheet_state == "visible"]
    if named := [sheet for sheet in sheets if sheet.title.casefold() == only.casefold()]:
        return [(named[0].title, _rows(path, named[0]))]
    titles = tuple(sheet.title for sheet in sheets)
    message = f"There is no sheet {quoted(only)}. The workbook has {examples(titles, 10)}."
    raise InputError(message, path, Choice(None, titles))


def _rows(path: Path, sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # some writers state a wrong size, which would cut rows off
    with _explained(path):
        for row in sheet.iter_rows():
            yield [_text(cell) for cell in row]


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime.datetime):
        return value.date().isoformat()
    if isinstance(value, int | float) and not isinstance(value, bool) and float(value).is_integer():
        # A number formatted as 000 is shown, and meant, with its zeros.
        digits = len(cell.number_format) if set(cell.number_format) == {"0"} else 0
        return str(int(value)).zfill(digits)
    return "" if value is None else str(value)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    warnings.filterwarnings("ignore", module="openpyxl")  # it warns of styles, which are not read
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # a damaged workbook raises anything from KeyError to zlib.error
        raise InputError(
            f"The workbook cannot be read ({error}). Save it again as .xlsx, without a password, or as CSV.",
            path,
        ) from error
