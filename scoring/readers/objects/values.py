"""DataFrames, Series and arrays as plain values, and those as the content of a file."""

import csv
import io
import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pagelens.scoring.core.notes import InputError, examples
from pagelens.scoring.readers.formats.parquet import cell_text


def plain(value: Any) -> Any:
    """A Series as a dict by its index, an array or a tensor as a list, and a missing value as None."""
    if value is pd.NA or value is pd.NaT:
        return None
    if isinstance(value, pd.Series):
        if value.index.has_duplicates:
            raise InputError(
                f"The index of a Series repeats {examples(value.index[value.index.duplicated()])}."
            )
        return dict(zip(value.index, value.array, strict=True))
    if isinstance(value, np.floating):  # by way of text, so that a float32 of 0.9 stays 0.9
        return float(str(value))
    if isinstance(value, range | tuple):
        return list(value)
    return value.tolist() if hasattr(value, "tolist") else value


def text(value: object) -> str:
    return cell_text(plain(value))


def as_frame(value: object) -> pd.DataFrame | None:
    """A DataFrame with its named index among the columns, also from a list of rows. Otherwise None."""
    if isinstance(value, list) and value and all(isinstance(row, Mapping) for row in value):
        return pd.DataFrame(value, dtype=object)
    if not isinstance(value, pd.DataFrame):
        return None
    named = [name for name in value.index.names if name is not None and name not in value.columns]
    return value.reset_index(named) if named else value


def frame_bytes(frame: pd.DataFrame) -> bytes:
    columns = (frame.iloc[:, place].array for place in range(frame.shape[1]))
    return table_bytes(list(frame.columns), zip(*columns, strict=True))


def table_bytes(header: Sequence[object], rows: Iterable[Iterable[object]]) -> bytes:
    content = io.StringIO()
    writer = csv.writer(content, lineterminator="\n", quoting=csv.QUOTE_ALL)
    writer.writerow(map(text, header))
    writer.writerows(map(text, row) for row in rows)
    return content.getvalue().encode()


def json_lines(entries: Iterable[object]) -> bytes:
    return "".join(f"{json.dumps(entry, default=plain)}\n" for entry in entries).encode()


def by_text(value: Mapping[Any, Any]) -> dict[str, Any]:
    """The entries under their keys as text, since ids are always text."""
    found = {text(key): entry for key, entry in value.items()}
    if len(found) < len(value):
        raise InputError("Two keys are the same as text, as 1 and '1' are. Give each item its own.")
    return found
