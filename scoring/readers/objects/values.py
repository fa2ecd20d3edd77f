"""DataFrames, Series and arrays as plain values and tables.

They are told by what they can do, since pandas is slow to import.
"""

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from pagelens.scoring.core.notes import InputError, examples
from pagelens.scoring.readers.formats.given import Cells
from pagelens.scoring.readers.formats.parquet import cell_text


def plain(value: Any) -> Any:
    """A Series as a dict by its index, an array or a tensor as a list, and a missing value as None."""
    if type(value) in (str, int, float, list, dict):
        return value
    if type(value).__name__ in ("NAType", "NaTType"):
        return None
    if is_series(value):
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
    return str(value) if type(value) in (str, int) else cell_text(plain(value))


def is_collection(value: object) -> bool:
    return isinstance(value, Collection) and not isinstance(value, str | bytes)


def is_series(value: Any) -> bool:
    return hasattr(value, "iloc") and value.ndim == 1


def is_frame(value: Any) -> bool:
    return hasattr(value, "iloc") and value.ndim == 2


def as_path(value: object) -> Path | None:
    if not isinstance(value, str | os.PathLike):
        return None
    if not os.path.exists(path := Path(value).expanduser().absolute()):  # noqa: PTH110 (any text is safe here)
        raise InputError(f"A string is read as a path, and there is no file {examples([value])}.")
    return path


def columns_of(value: Any) -> list[tuple[str, Sequence[Any]]] | None:
    """The columns of a DataFrame, with its named index among them, or of a list of rows. Otherwise None."""
    if isinstance(value, list) and value and all(isinstance(row, Mapping) for row in value):
        keys = dict.fromkeys(key for row in value for key in row)
        return [(text(key), [row.get(key) for row in value]) for key in keys]
    if not is_frame(value):
        return None
    named = [name for name in value.index.names if name is not None and name not in value.columns]
    return [(text(key), own.array) for key, own in (value.reset_index(named) if named else value).items()]


def as_table(value: object) -> Cells | None:
    if (columns := columns_of(value)) is None:
        return None
    return Cells([header for header, _ in columns], [list(map(text, own)) for _, own in columns])


def table_of(header: Iterable[object], rows: Iterable[Iterable[object]]) -> Cells:
    return Cells(list(map(text, header)), [list(map(text, own)) for own in zip(*rows, strict=True)])


def by_text(value: Mapping[Any, Any]) -> dict[str, Any]:
    """The entries under their keys as text, since ids are always text."""
    found = dict(zip(map(text, value), value.values(), strict=True))
    if len(found) < len(value):
        raise InputError("Two keys are the same as text, as 1 and '1' are. Give each item its own.")
    return found


def aligned(answers: Any, truth: Any, ids: Sequence[str]) -> Any:
    """A Series of answers as a list if its order pairs it with the truth's `ids`. Otherwise as it is.

    A list has no ids, and pandas's default index is not meant as any.
    """
    if not is_series(answers):
        return answers
    names = list(map(text, answers.index))
    is_list = not (is_series(truth) or isinstance(truth, Mapping | str | os.PathLike) or columns_of(truth))
    if is_list or names == list(ids):
        return list(answers.array)
    if not (_is_default(answers) or (_is_default(truth) and len(names) == len(ids))):
        return answers
    if set(names) == set(ids):
        raise InputError(
            "The answers have the truth's index in another order, and one of the two is pandas's default. "
            "Give `answers.to_dict()` to pair them by index, or `answers.tolist()` to pair them by position."
        )
    return list(answers.array)


def _is_default(value: Any) -> bool:
    return is_series(value) and value.index.name is None and list(value.index) == list(range(len(value)))
