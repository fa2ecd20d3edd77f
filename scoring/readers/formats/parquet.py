"""A Parquet file as rows of text, the first of which holds the columns' names; and the pictures in it."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from pagelens.scoring.core import limits
from pagelens.scoring.core.notes import InputError, LimitError
from pagelens.scoring.readers.formats.files import check_file

_ROWS_PER_BATCH = 1024


def parquet_rows(path: Path, without: str = "") -> Iterator[list[str]]:
    """`without` names a column of pictures. It is not read, and does not count towards the limit."""
    with _opened(path, sys.maxsize if without else limits.TABLE_BYTES) as file:
        names = [name for name in file.schema_arrow.names if name != without or not without]
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        chunks = (group.column(index) for group in groups for index in range(group.num_columns))
        read = (chunk for chunk in chunks if not chunk.path_in_schema.startswith(f"{without}."))
        _check_size(path, sum(chunk.total_uncompressed_size for chunk in read))
        _check_size(path, file.metadata.num_rows * file.metadata.num_columns)
        yield names
        size = 0
        for batch in file.iter_batches(_ROWS_PER_BATCH, columns=names if without else None):
            size += batch.nbytes  # a repeated value is stored once, so the stated size can be far too low
            _check_size(path, size)
            yield from map(list, zip(*map(_cells, batch.columns), strict=True))


def picture_column(path: Path) -> str:
    """The first column that holds pictures as Hugging Face's datasets store them. Empty if none does."""
    with _opened(path) as file:
        leaves = (column.path.rpartition(".") for column in file.schema)
        return next((name for name, _, leaf in leaves if leaf == "bytes" and name and "." not in name), "")


def picture_in(path: Path, row: int) -> bytes:
    """The picture of a row, counted from 1. Only its row group is read. Empty if there is none."""
    column, index = picture_column(path), row - 1
    with _opened(path) as file:
        for group in range(file.num_row_groups if column and index >= 0 else 0):
            if index < (count := file.metadata.row_group(group).num_rows):
                batches = file.iter_batches(1, row_groups=[group], columns=[column])
                cell = next(islice(batches, index, None)).column(0)[0].as_py()
                return (cell or {}).get("bytes") or b""
            index -= count
    return b""


@contextmanager
def _opened(path: Path, limit: int = sys.maxsize) -> Iterator[Any]:
    import pyarrow as pa  # slow to import, and most tables are CSV
    import pyarrow.parquet as pq

    check_file(path, limit)
    try:
        with path.open("rb") as stream:
            yield pq.ParquetFile(stream, buffer_size=limits.MB)
    except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
        raise InputError(
            f"The file cannot be read as Parquet ({str(error).strip().rstrip('.')}). Save it again.", path
        ) from error


def _check_size(path: Path, size: int) -> None:
    if size > limits.TABLE_BYTES:
        raise LimitError(limits.too_large("Unpacked, the table", size, limits.TABLE_BYTES), path)


def _cells(column: Any) -> list[str]:
    import pyarrow as pa

    if pa.types.is_float32(column.type):  # by way of text, so that 0.9 does not become 0.899999976
        column = column.cast(pa.string()).cast(pa.float64())
    elif pa.types.is_temporal(column.type):
        column = column.cast(pa.string())
    return list(map(cell_text, column.to_pylist()))


def cell_text(value: object) -> str:
    """A value as a table's cell would hold it."""
    match value:
        case str():
            return value
        case None:
            return ""
        case bool():
            return "true" if value else "false"
        case float():  # pandas stores whole numbers as floats, and blanks as NaN
            return str(int(value)) if value.is_integer() else str(value).replace("nan", "")
        case list():
            return ", ".join(map(cell_text, value))
        case {"bytes": _, "path": name}:  # an image, as Hugging Face's datasets store it
            return cell_text(name)
        case bytes():  # text from an older writer, or content such as a picture, which is no cell
            try:
                return value.decode()
            except UnicodeDecodeError:
                return ""
        case _:
            return str(value)
