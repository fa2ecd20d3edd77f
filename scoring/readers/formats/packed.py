"""The columns of a very wide CSV file, such as scores for 1,000 classes, with no object for each cell."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from pagelens.scoring.core.arrays import Floats

PACKED_FROM_COLUMNS = 100


class Packed(Sequence[str]):
    """A column that stays in Arrow's memory until its text is asked for."""

    def __init__(self, cells: Any) -> None:
        self._cells = cells

    @cached_property
    def _texts(self) -> list[str]:
        return [cell.strip() for cell in self._cells.to_pylist()]

    def __len__(self) -> int:
        return len(self._cells)

    def __getitem__(self, at: Any) -> Any:
        return self._texts[at]

    def __iter__(self) -> Iterator[str]:
        return iter(self._texts)

    def __eq__(self, other: object) -> bool:
        return self._texts == other

    @cached_property
    def numbers(self) -> Floats | None:
        """None unless every cell is a plain number."""
        try:
            return np.concatenate([np.from_dlpack(chunk) for chunk in self._cells.cast("float64").chunks])
        except ValueError:
            return None


def packed_columns(content: bytes, separator: str, lines_before: int, width: int) -> list[Packed] | None:
    """None unless every row has `width` cells, and every pair of quotation marks encloses a whole cell."""
    from pyarrow import csv, py_buffer  # slow to import

    enclosed = rf'"(?<![^{separator}\n]")[^"\r\n]*"(?![^{separator}\r\n])'.encode()
    if b'"' in content and 2 * len(re.findall(enclosed, content)) != content.count(b'"'):
        return None
    names = list(map(str, range(width)))
    try:
        table = csv.read_csv(
            py_buffer(content),
            csv.ReadOptions(use_threads=False, block_size=2**24, skip_rows=lines_before, column_names=names),
            csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
            csv.ConvertOptions(column_types=dict.fromkeys(names, "string"), check_utf8=False),
        )
    except ValueError:
        return None
    return list(map(Packed, table.columns)) if table.num_rows else None
