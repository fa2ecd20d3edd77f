"""Narrowing a benchmark to the items that meet some conditions."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import cast

import numpy as np

from pagelens.scoring.base.benchmark import Benchmark, OneKind, Results
from pagelens.scoring.core.arrays import Ints, Mask
from pagelens.scoring.core.attributes import PDF, Attribute, by_name, described, find_name
from pagelens.scoring.core.memo import memoised
from pagelens.scoring.core.notes import InputError, examples, quoted

_FEW, _MOST_OFFERED, _MOST_LISTED = 12, 200, 1000


def attribute(benchmark: Benchmark[Results], name: str) -> Attribute:
    advice = "Add it as a column of attributes.csv."
    if name.strip().casefold() == PDF and benchmark.kind == "splitting":
        advice = "To tell scanned PDFs from digital ones, put them in pdfs/ and run `pagelens init FOLDER`."
    return _attribute(benchmark, find_name(name, list(benchmark.attributes), advice))


@memoised
def _attribute(benchmark: Benchmark[Results], name: str) -> Attribute:
    return Attribute(name, benchmark.attributes[name], benchmark.sliced_items)


def grouping(benchmark: Benchmark[Results], name: str | None = None) -> str:
    """The attribute that groups the items, or "". The config's is the default, and has a note if wrong."""
    if name is not None:
        return name and attribute(benchmark, name).name
    wanted = benchmark.config.group_by.strip().casefold()
    return next((known for known in benchmark.attributes if known.casefold() == wanted), "")


@memoised
def groups_of(benchmark: Benchmark[Results], name: str) -> Ints:
    """For each item, the position of the first item of its group. One without a value is its own group."""
    first: dict[str, int] = {}
    cells = benchmark.attributes[name] if name else [""] * len(benchmark.item_names)
    return np.array([first.setdefault(cell, n) if cell else n for n, cell in enumerate(cells)], dtype=int)


def dividing_attributes(benchmark: Benchmark[Results]) -> list[str]:
    """Those that put the items in several groups, and not each item in its own."""
    most = min(_MOST_OFFERED, len(benchmark.sliced_items) - 1)
    counts = {name: len(attribute(benchmark, name).values) for name in benchmark.attributes}
    names = [name for name, count in counts.items() if 1 < count <= most]
    return sorted(names, key=lambda name: counts[name] > _FEW)


def listed_conditions(benchmark: Benchmark[Results]) -> list[str]:
    """What a list offers: the slices of the dividing attributes, then single values. Others can be typed."""
    slices = [(name, attribute(benchmark, name).values) for name in dividing_attributes(benchmark)]
    singles = [(name, attribute(benchmark, name).distinct) for name in benchmark.attributes]
    listed = [(name, values) for name, values in [*slices, *singles] if 1 < len(values) <= _MOST_LISTED]
    return list(dict.fromkeys(f"{name}={value}" for name, values in listed for value in values))


def as_condition(benchmark: Benchmark[Results], typed: str) -> str:
    """`NAME=VALUE` for `NAME: VALUE`, or for a value that only one attribute has. Other text is kept."""
    for name in benchmark.attributes:
        if match := re.fullmatch(rf"\s*{re.escape(name)}\s*[:=](.*)", typed, re.IGNORECASE):
            return f"{name}={match[1].strip()}"
    owners = [name for name in benchmark.attributes if attribute(benchmark, name).having(typed.strip()).any()]
    if len(owners) == 1:
        return f"{owners[0]}={typed.strip()}"
    return typed if owners or "=" in typed else re.sub(r"\s*:\s*", "=", typed, count=1)


def selected(benchmark: Benchmark[Results], where: Iterable[str]) -> Mask:
    """By item: whether it has, for each attribute that is named, one of the values. None raises an error."""
    where = tuple(where)
    mask = np.ones(len(benchmark.item_names), dtype=bool)
    for name, values in by_name(where).items():
        found = attribute(benchmark, name)
        having = [found.having(value) for value in values]
        for value, items in zip(values, having, strict=True):
            if not items.any():
                raise InputError(
                    f"Nothing that is scored has {quoted(value)} as its {quoted(found.name)}. "
                    f"The values are {examples(found.values, 12)}."
                )
        mask &= np.any(having, axis=0)
    if not mask.any():
        raise InputError(f"Nothing meets all of these conditions: {described(where)}.")
    return mask


def narrowed(benchmark: OneKind, where: tuple[str, ...]) -> OneKind:
    """The benchmark of only the items that meet the conditions."""
    return cast(OneKind, _narrowed(benchmark, where)) if where else benchmark


@memoised
def _narrowed(benchmark: Benchmark[Results], where: tuple[str, ...]) -> Benchmark[Results]:
    return replace(benchmark.only(selected(benchmark, where)).with_own_notes(), narrowed_to=described(where))
