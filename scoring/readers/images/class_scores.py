"""The columns of a table of predictions that each hold one class's scores."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from pagelens.scoring.core.arrays import Floats
from pagelens.scoring.core.notes import InputError, quoted
from pagelens.scoring.core.spelling import composed
from pagelens.scoring.readers.formats.numbers import real_number
from pagelens.scoring.readers.formats.packed import Packed
from pagelens.scoring.readers.formats.table import Table, plain
from pagelens.scoring.readers.images.labels import without_point_zero
from pagelens.scoring.readers.images.rvl_cdip import numbered_classes

_PREFIXES = ("score", "prob", "probability", "p", "logit")
_PREFIX = re.compile(rf"({'|'.join(_PREFIXES)})[\W_]+(?=\w)", re.IGNORECASE)
_ROUNDING = 0.005
"""How far a probability with two decimals may be from its value."""

Columns = dict[str, Sequence[str]]


def class_scores(table: Table, classes: Sequence[str]) -> Columns:
    """By class: the column headed with its name, as in `memo` or `prob_memo`.

    A model may know classes that the truth lacks. Their columns have the same prefix as the others, or
    hold the probability that the others leave over.
    """
    spellings = {prefix + _key(name): name for prefix in (*_PREFIXES, "") for name in classes}
    spellings |= numbered_classes(classes)
    found, rest, prefixes = Columns(), Columns(), set()
    for written, cells in table.others.items():
        header = composed(written)
        if name := header if header in classes else spellings.get(_key(header)):
            if name in found:
                raise InputError(f"Two columns hold scores for {quoted(name)}. Keep one.", table.path)
            found[name] = cells
            prefixes.add("" if _key(header) == _key(name) else _prefix_of(header))
        else:
            rest[header] = cells
    alike = {
        header.removeprefix(prefix): cells
        for header, cells in rest.items()
        if (prefix := _prefix_of(header)) and prefix in prefixes and not np.isnan(numbers(cells)).all()
    }
    return found | (alike or _left_over(found, rest)) if found else {}


def numbers(cells: Sequence[str]) -> Floats:
    if isinstance(cells, Packed) and cells.numbers is not None:
        return cells.numbers
    if not any(cells):
        return np.full(len(cells), np.nan)
    return np.fromiter(map(real_number, cells), float, len(cells))


def _key(name: str) -> str:
    return plain(without_point_zero(name))


def _prefix_of(header: str) -> str:
    return found[0] if (found := _PREFIX.match(header)) else ""


def _left_over(known: Mapping[str, Sequence[str]], rest: Columns) -> Columns:
    """The columns with which each row's scores add up to 1, or to 100, if they do not without them."""
    if not rest:
        return {}
    stated = np.sum([numbers(cells) for cells in known.values()], axis=0)
    rows = ~np.isnan(stated)
    values = {header: numbers(cells)[rows] for header, cells in rest.items()}
    for total in (1, 100):
        left, slack = total - stated[rows], total * _ROUNDING * (len(known) + len(rest))
        fitting = {
            header: own for header, own in values.items() if ((own >= 0) & (own <= left + slack)).all()
        }
        if (left > slack).any() and np.allclose(sum(fitting.values()), left, atol=slack):
            return {header: rest[header] for header in fitting}
    return {}
