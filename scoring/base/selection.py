"""Narrowing a benchmark to the items that meet some conditions."""

from collections.abc import Iterable
from dataclasses import replace
from typing import cast

import numpy as np

from pagelens.scoring.base.benchmark import Benchmark, OneKind, Results
from pagelens.scoring.core.arrays import Mask
from pagelens.scoring.core.attributes import Attribute, by_name, described, find_name
from pagelens.scoring.core.memo import memoised
from pagelens.scoring.core.notes import InputError, examples, quoted

_FEW, _MOST_OFFERED = 12, 200


def attribute(benchmark: Benchmark[Results], name: str) -> Attribute:
    return _attribute(benchmark, find_name(name, list(benchmark.attributes)))


@memoised
def _attribute(benchmark: Benchmark[Results], name: str) -> Attribute:
    return Attribute(name, benchmark.attributes[name], benchmark.sliced_items)


def dividing_attributes(benchmark: Benchmark[Results]) -> list[str]:
    """Those that put the items in several groups, and not each item in its own."""
    most = min(_MOST_OFFERED, len(benchmark.sliced_items) - 1)
    counts = {name: len(attribute(benchmark, name).values) for name in benchmark.attributes}
    names = [name for name, count in counts.items() if 1 < count <= most]
    return sorted(names, key=lambda name: counts[name] > _FEW)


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
