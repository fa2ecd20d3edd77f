"""An attribute's values, the slices that they form, and the conditions that select them."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from pagelens.scoring.core.arrays import Floats, Ints, Mask
from pagelens.scoring.core.notes import InputError, examples, quoted
from pagelens.scoring.core.spelling import NOT_STATED, composed

NO_VALUE = "(none)"
LENGTH = "length"
"""A document's number of pages."""
BATCH = "batch"
"""What `init --batch` calls the documents that it adds."""
PDF, SCANNED, DIGITAL = "pdf", "scanned", "digital"

_MOST_UNBANDED = 8
_BANDS = 4
_JOINT = re.compile(r"(?<=[^\W\d_])[\s_-]+(?=[^\W_])|(?<=\d)[\s_-]+(?=[^\W\d_])")
_RANGE = re.compile(r"(.+?)\s*(?:–|\.\.|to|(?<=\d)\s*-)\s*(.+)")


class Notation:
    """A way of writing numbers."""

    def __init__(self, decimal: str, thousands: str) -> None:
        self._plain = str.maketrans(decimal, ".", f"{thousands} ")
        # A leading zero marks a code, such as a postcode, which has no order.
        whole = rf"0|[1-9]\d{{0,14}}|[1-9]\d{{0,2}}(?:[{thousands} ]\d{{3}}){{1,4}}"
        self._pattern = re.compile(rf"-?(?:{whole})(?:[{decimal}]\d+)?(?:[eE][-+]?\d{{1,2}})?")

    def plain(self, number: str) -> str:
        """With a decimal point, and no separator of thousands."""
        return number.translate(self._plain)

    def read(self, text: str) -> float | None:
        return float(self.plain(text)) if self._pattern.fullmatch(text) else None


WITH_POINT, WITH_COMMA = Notation(".", ","), Notation(",", ".")


def spelling_key(value: str) -> str:
    """What `FAX`, `fax.` and `fax` share, or `W-2` and `w2`. `A-` and `A` differ, as do `1-12` and `11-2`."""
    return _JOINT.sub("", value.casefold().rstrip(".,;: ")) or value


class Attribute:
    """One attribute of the items that can be scored. `cells` has an entry for every item of the benchmark."""

    def __init__(self, name: str, cells: Sequence[str], items: Ints) -> None:
        self.name, self._size, self._items = name, len(cells), items
        own = [cells[item] or NO_VALUE for item in items.tolist()]
        self._counts = Counter(own)
        code_of = {value: code for code, value in enumerate(self._counts)}
        self._codes = np.fromiter(map(code_of.__getitem__, own), int, len(own))
        self._code_of = code_of

    @cached_property
    def _numbers(self) -> Floats | None:
        """Each distinct value as a number, if all are numbers. NaN stands for no value."""
        stated = [value for value in self._counts if value != NO_VALUE]
        if not stated or any(math.isnan(_number(value)) for value in stated):
            return None
        return np.array([_number(value) for value in self._counts])

    @cached_property
    def distinct(self) -> list[str]:
        """Numbers in order, texts by size, and last the items with no value."""
        stated = [value for value in self._counts if value != NO_VALUE]
        missing = [NO_VALUE] if NO_VALUE in self._counts else []
        if self._numbers is None:
            return [*sorted(stated, key=lambda value: (-self._counts[value], value)), *missing]
        spelt = {_number(value): value for value in stated}
        return [*(spelt[number] for number in sorted(spelt)), *missing]

    @cached_property
    def values(self) -> list[str]:
        """The names of the slices: the distinct values, with bands in place of many numbers."""
        stated = [value for value in self.distinct if value != NO_VALUE]
        if self._numbers is None or len(stated) <= _MOST_UNBANDED:
            return self.distinct
        spelt, missing = {_number(value): value for value in stated}, self.distinct[len(stated) :]
        numbers, distinct = self._numbers[self._codes], np.array(sorted(spelt))
        tops = np.nanquantile(numbers, np.arange(1, _BANDS) / _BANDS, method="lower")
        bands = np.split(distinct, np.unique(np.searchsorted(distinct, tops, "right")))
        ends = [dict.fromkeys([spelt[band[0]], spelt[band[-1]]]) for band in bands if len(band)]
        return [*("–".join(pair) for pair in ends), *missing]

    def having(self, value: str) -> Mask:
        """By item of the benchmark: whether it has a value, or a number within a range such as 5-20."""
        mask = np.zeros(self._size, dtype=bool)
        mask[self._items] = self._fitting(value)[self._codes]
        return mask

    def _fitting(self, value: str) -> Mask:
        if self._numbers is None:
            if value in self._code_of:
                return np.asarray(np.arange(len(self._counts)) == self._code_of[value])
            return np.array([spelling_key(known) == spelling_key(value) for known in self._counts], bool)
        if value == NO_VALUE or value.casefold() in NOT_STATED:
            return np.asarray(np.isnan(self._numbers))
        ends = span.groups() if (span := _RANGE.fullmatch(value)) else (value, value)
        # A condition may have decimal commas, as its column had. Among small fractions, 1,250 is one too.
        are_small = np.nanmax(np.abs(self._numbers)) < 1000 and np.nansum(self._numbers % 1) > 0
        comma_first = are_small and "," in value
        for notation in (WITH_COMMA, WITH_POINT) if comma_first else (WITH_POINT, WITH_COMMA):
            low, high = map(notation.read, ends)
            if low is not None and high is not None:
                return np.asarray((self._numbers >= low) & (self._numbers <= high))
        return np.zeros(len(self._counts), dtype=bool)


def parse_condition(condition: str) -> tuple[str, str]:
    """The name and the value in `NAME=VALUE`."""
    name, equals, value = composed(condition).partition("=")
    if not equals or not name.strip():
        raise InputError(f"where must be NAME=VALUE, such as length=1-10, not {quoted(condition)}.")
    return name.strip(), value.strip() or NO_VALUE


def by_name(where: Iterable[str]) -> dict[str, list[str]]:
    """The values that are asked for, by attribute."""
    wanted: dict[str, list[str]] = {}
    for name, value in map(parse_condition, where):
        known = next((other for other in wanted if other.casefold() == name.casefold()), name)
        wanted[known] = list(dict.fromkeys([*wanted.get(known, ()), value]))
    return wanted


def described(where: Iterable[str]) -> str:
    """As in "source is fax or post and length is 1–10"."""
    return " and ".join(f"{name} is {' or '.join(values)}" for name, values in by_name(where).items())


def find_name(name: str, known: Sequence[str], advice: str) -> str:
    """An attribute's name as the benchmark spells it."""
    for candidate in known:
        if candidate.casefold() == composed(name).strip().casefold():
            return candidate
    has = f"The benchmark has {examples(known, 20)}." if known else "The benchmark has none."
    raise InputError(f"There is no attribute {quoted(name)}. {has} {advice}")


def _number(text: str) -> float:
    return math.nan if (number := WITH_POINT.read(text)) is None else number
