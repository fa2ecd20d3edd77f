"""What a metric is: a declaration, and a function that gives counts per item.

Counts come first and ratios last. The same counts then give an item's score, the corpus score, and every
resampled score behind an interval.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Generic, Literal, Self, TypeVar

import numpy as np

from pagelens.scoring.common.arrays import Floats, Ints, Mask, ratio

Evidence = TypeVar("Evidence")


@dataclass(frozen=True, eq=False)
class Tally:
    """A numerator and a denominator per item. The score is the ratio of their sums, and 1 for 0 / 0."""

    items: Ints
    """Positions of the documents or images in their benchmark, ascending."""
    counts: Floats
    """A row per item."""

    @classmethod
    def summed(cls, items: Ints, numerator: Ints | Floats, denominator: Ints | Floats) -> Self:
        return cls(items, np.column_stack([numerator, denominator]).astype(float))

    @classmethod
    def averaged(cls, items: Ints, values: Floats | Ints | Mask) -> Self:
        return cls.summed(items, values.astype(float), np.ones(len(items)))

    @property
    def value(self) -> float:
        return float(self.score(self.totals(np.ones((1, len(self.items)))))[0])

    @property
    def per_item(self) -> Floats:
        return self.score(self.counts)

    def totals(self, weights: Floats) -> Floats:
        """The summed counts, once for each row of weights on the items."""
        return weights @ self.counts

    def score(self, totals: Floats) -> Floats:
        return ratio(totals[:, 0], totals[:, 1], empty=1.0)

    def only(self, items: Ints) -> Self:
        kept = np.isin(self.items, items)
        return replace(self, items=self.items[kept], counts=self.counts[kept])


@dataclass(frozen=True, eq=False)
class MacroF1Tally(Tally):
    """The mean of the classes' F1. An item's row is its true and its predicted class (-1 for none)."""

    class_count: int

    @property
    def value(self) -> float:
        columns, _, amounts = self._entries
        return float(self.score(np.bincount(columns, amounts, 2 * self.class_count)[None].astype(float))[0])

    @property
    def per_item(self) -> Floats:
        return np.asarray(self.counts[:, 0] == self.counts[:, 1], dtype=float)

    def totals(self, weights: Floats) -> Floats:
        return np.asarray((self._matrix @ weights.T).T)

    def score(self, totals: Floats) -> Floats:
        doubled_hits, sizes = np.hsplit(totals, 2)
        return ratio(ratio(doubled_hits, sizes).sum(axis=1), (sizes > 0).sum(axis=1))

    @cached_property
    def _entries(self) -> tuple[Ints, Ints, Floats]:
        """Column, item and amount of each count: a class's doubled hits, then its true + predicted size."""
        true, predicted = self.counts.astype(int).T
        everyone, answered = np.arange(len(true)), np.flatnonzero(predicted >= 0)
        return (
            np.concatenate([true, self.class_count + true, self.class_count + predicted[answered]]),
            np.concatenate([everyone, everyone, answered]),
            np.concatenate([2.0 * (true == predicted), np.ones(len(true) + len(answered))]),
        )

    @cached_property
    def _matrix(self) -> Any:
        from scipy.sparse import csr_array  # slow to import, and only resampling needs it

        columns, items, amounts = self._entries
        return csr_array((amounts, (columns, items)), shape=(2 * self.class_count, len(self.items)))


@dataclass(frozen=True, kw_only=True)
class Metric(Generic[Evidence]):
    """One metric, declared once for the app, the command line and the report."""

    key: str
    title: str
    meaning: str
    aggregation: str
    tally: Callable[[Evidence], Tally | None]
    """The counts, or None where the metric does not apply."""
    higher_is_better: bool = True
    core: bool = False
    """Whether the published benchmark reports it."""
    unit: Literal["share", "pages"] = "share"

    @property
    def sign(self) -> int:
        """Multiplying by this makes higher better."""
        return 1 if self.higher_is_better else -1

    def at(self, k: int) -> Self:
        """The metric with K spelt out: `map@K` becomes `map@10`."""
        return replace(
            self,
            key=self.key.replace("@K", f"@{k}"),
            title=self.title.format(K=k),
            meaning=self.meaning.format(K=k),
        )


AnyMetric = Metric[Any]
