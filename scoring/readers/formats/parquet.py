"""A Parquet file as rows of text, the first of which holds the columns' names."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pagelens.scoring.core import limits
from pagelens.scoring.core.notes import InputError, LimitError
from pagelens.scoring.readers.formats.files import check_file

_ROWS_PER_BATCH = 1024


def parquet_rows(path: Path) -> Iterator[list[str]]:
    import pyarrow as pa  # slow to import, and most tables are CSV
    import pyarrow.parquet as pq

    check_file(path, limits.TABLE_BYTES)
    try:
        with path.open("rb") as stream:
            file = pq.ParquetFile(stream)
            groups = map(file.metadata.row_group, range(file.num_row_groups))
            _check_size(path, sum(group.total_byte_size for group in groups))
            _check_size(path, file.metadata.num_rows * file.metadata.num_columns)
            yield file.schema_arrow.names
            size = 0
            for batch in file.iter_batches(_ROWS_PER_BATCH):
                size += batch.nbytes  # a repeated value is stored once, so the stated size can be far too low
                _check_size(path, size)
                yield from map(list, zip(*map(_cells, batch.columns), strict=True))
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
