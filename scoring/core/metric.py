"""What a metric is: a declaration, and a function that gives counts per item.

Counts come first and ratios last. The same counts then give an item's score, the corpus score, and every
resampled score behind an interval.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Generic, Literal, Protocol, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from pagelens.scoring.core.arrays import Floats, Ints, Mask, ratio
from pagelens.scoring.core.notes import InputError, quoted

Task = Literal["splitting", "classification", "retrieval"]

_ROUNDING = 1e-9


class Answers(Protocol):
    """What a metric is counted from: one model's answers beside the truth."""

    @property
    def items(self) -> Ints:
        """The items that a tally may count, ascending."""

    @property
    def unanswered(self) -> Ints:
        """The items for which the model has no answer."""


Evidence = TypeVar("Evidence", bound=Answers)


@dataclass(frozen=True, eq=False)
class Tally:
    """A numerator and a denominator for each item. The score is the ratio of their sums, and 1 for 0 / 0.

    Build one with `Tally.summed` or `Tally.averaged`.

    >>> tally = Tally.summed([0, 1], numerator=[1, 8], denominator=[2, 8])
    >>> tally.value, tally.per_item.tolist()
    (0.9, [0.5, 1.0])
    """

    items: Ints
    """Positions of the documents or images in their benchmark. `Metric.count` puts them in order."""
    counts: Floats
    """A row for each item, and a column for each name in `Metric.counts`."""
    unanswered: Ints = field(default_factory=lambda: np.zeros(0, dtype=int), kw_only=True)
    """Those of the items for which the model has no answer. `Metric.count` fills this in."""
    groups: Ints | None = field(default=None, kw_only=True)
    """The group of each of the benchmark's items, if they have groups. The scores fill this in."""

    @classmethod
    def summed(cls, items: ArrayLike, numerator: ArrayLike, denominator: ArrayLike) -> Self:
        """A tally whose score is the sum of the numerators divided by the sum of the denominators.

        Args:
            items: The positions of the items, as the metric's argument gives them.
            numerator: A number for each item.
            denominator: A number for each item.
        """
        positions, columns = np.asarray(items), [np.asarray(numerator), np.asarray(denominator)]
        if any(column.shape != positions.shape for column in columns):
            raise InputError(f"A tally needs one number for each of its {len(positions):,} items.")
        return cls(positions, np.column_stack(columns).astype(float))

    @classmethod
    def averaged(cls, items: ArrayLike, values: ArrayLike) -> Self:
        """A tally whose score is the mean of the items' values.

        Args:
            items: The positions of the items, as the metric's argument gives them.
            values: A number or a truth value for each item.
        """
        return cls.summed(items, values, np.ones(np.shape(items)))

    @property
    def value(self) -> float:
        """The score of all items together."""
        return float(self.score(self.totals(np.ones((1, len(self.items)))))[0])

    @property
    def per_item(self) -> Floats:
        """The score of each item alone."""
        return self.score(self.counts)

    @property
    def answered(self) -> Mask:
        """For each item, whether the model answered it."""
        return ~np.isin(self.items, self.unanswered)

    @property
    def units(self) -> Ints:
        """For each item, what it is resampled with: its group, or else itself."""
        return self.items if self.groups is None else self.groups[self.items]

    @property
    def addends(self) -> Any:
        """What each item adds to the totals: an array, dense or sparse, with a row for each item."""
        return self.counts

    def totals(self, weights: Floats) -> Floats:
        """The summed counts, once for each row of weights on the items."""
        return np.asarray(weights @ self.addends)

    def score(self, totals: Floats) -> Floats:
        """The score for each row of summed counts."""
        return ratio(totals[:, 0], totals[:, 1], empty=1.0)

    def scores_of(self, items: Ints) -> list[float | None]:
        """The score of each of some items alone, or None for one that is not counted."""
        counted = self if np.array_equal(self.items, items) else self.only(items)
        values = dict(zip(counted.items.tolist(), counted.per_item.tolist(), strict=True))
        return [values.get(item) for item in items.tolist()]

    def by_group(self, groups: Ints) -> Floats:
        """The score of each group, aggregated as `value` is. `groups` has a number from 0 for each item."""
        return self.score(np.column_stack([np.bincount(groups, column) for column in self.counts.T]))

    def only(self, items: Ints) -> Self:
        """The tally of some of the items."""
        kept, unanswered = np.isin(self.items, items), self.unanswered[np.isin(self.unanswered, items)]
        return replace(self, items=self.items[kept], counts=self.counts[kept], unanswered=unanswered)


F1_COUNTS = ("matched", "true", "predicted", "unanswered")


class F1Tally(Tally):
    """F1 from the columns `F1_COUNTS`. With nothing to find it is 1, or 0 if an item is unanswered."""

    def score(self, totals: Floats) -> Floats:
        matched, true, predicted, unanswered = totals.T
        return np.where(true + predicted > 0, ratio(2 * matched, true + predicted), unanswered == 0)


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

    def score(self, totals: Floats) -> Floats:
        doubled_hits, sizes = np.hsplit(totals, 2)
        return ratio(ratio(doubled_hits, sizes).sum(axis=1), (sizes > 0).sum(axis=1))

    @cached_property
    def _entries(self) -> tuple[Ints, Ints, Floats]:
        """The column, item and amount of each addend. A class has two columns: 2 × hits, true + predicted."""
        true, predicted = self.counts.astype(int).T
        everyone, answered = np.arange(len(true)), np.flatnonzero(predicted >= 0)
        return (
            np.concatenate([true, self.class_count + true, self.class_count + predicted[answered]]),
            np.concatenate([everyone, everyone, answered]),
            np.concatenate([2.0 * (true == predicted), np.ones(len(true) + len(answered))]),
        )

    @cached_property
    def addends(self) -> Any:
        from scipy.sparse import csr_array  # slow to import, and only resampling needs it

        columns, items, amounts = self._entries
        return csr_array((amounts, (items, columns)), shape=(len(self.items), 2 * self.class_count))


@dataclass(frozen=True, kw_only=True)
class Metric(Generic[Evidence]):
    """One metric, declared once for the library, the app, the command line and the report.

    Pass your own to `score(..., metrics=[...])`.

    Args:
        key: Its name in tables, in JSON and in `Settings.metric`. `@K` is replaced by the setting `k`.
        title: The name that the field uses for it, such as "Boundary F1".
        tally: A function that counts one model's answers and returns a `Tally`, or None where the metric
            does not apply. It receives `Matches`, `Classification` or `TopK`, according to `task`.
        task: "splitting", "classification" or "retrieval".
        plain: A short phrase for readers who do not know the title.
        meaning: A sentence that defines it.
        aggregation: A sentence on how the items' scores become one score.
        counts: The names of the tally's columns.
        bounds: The lowest and the highest score that an item can have. A tally outside them is refused.
        higher_is_better: False for a metric that counts errors.
        core: Whether the published benchmark reports it.
        unit: A "share" is shown as a percentage, and a "number" as it is. Any other word, such as "USD" or
            "minutes", is shown with the number. By default, a metric is a share if its bounds lie between
            -1 and 1, and else a number.
        applies: A quick function that says whether a model has the metric, from the same argument as `tally`.
            With it, a splitting metric is counted only when its score is needed.

    >>> def any_boundary(matches):
    ...     return Tally.averaged(matches.documents, [len(split) > 1 for split in matches.predicted])
    >>> Metric(key="split_rate", title="Split rate", tally=any_boundary).best
    1.0
    """

    key: str
    title: str
    tally: Callable[[Evidence], Tally | None]
    task: Task = "splitting"
    plain: str = ""
    meaning: str = ""
    aggregation: str = ""
    counts: tuple[str, ...] = ("summed scores", "items")
    bounds: tuple[float, float] = (0.0, 1.0)
    higher_is_better: bool = True
    core: bool = False
    unit: str = "auto"
    applies: Callable[[Evidence], bool] | None = None

    def __post_init__(self) -> None:
        # Scores are remembered by metric, so a list given here must not make it unhashable.
        object.__setattr__(self, "counts", tuple(self.counts))
        object.__setattr__(self, "bounds", tuple(self.bounds))
        if self.unit == "auto":
            object.__setattr__(self, "unit", "share" if max(map(abs, self.bounds)) <= 1 else "number")

    @property
    def sign(self) -> int:
        """Multiplying by this makes higher better."""
        return 1 if self.higher_is_better else -1

    @property
    def best(self) -> float:
        """The score of an exact answer."""
        return self.bounds[1] if self.higher_is_better else self.bounds[0]

    def is_worst(self, score: float | None) -> bool:
        """Whether no answer could score worse."""
        worst = self.bounds[0] if self.higher_is_better else self.bounds[1]
        return score is not None and abs(score - worst) <= _ROUNDING

    def count(self, evidence: Evidence, labelled: Mask | None = None) -> Tally | None:
        """The checked tally of one model's answers, in the order of its items, with the unanswered marked.

        Args:
            evidence: What the metric's function receives.
            labelled: By position, which items have a truth. The others' values are never scored or checked.
        """
        try:
            if (self.applies and not self.applies(evidence)) or (tally := self.tally(evidence)) is None:
                return None
            if not isinstance(tally, Tally):
                raise InputError("Its function must return a Tally, such as Tally.averaged(...).")
            tally = _in_order(tally, evidence.items)
            is_whole = labelled is None or labelled.all()
            _check_values(tally if is_whole else tally.only(evidence.items[labelled]), self.bounds)
        except InputError as error:
            raise InputError(f"The metric {quoted(self.key)} cannot be used. {error}") from error
        unanswered = evidence.unanswered
        return replace(tally, unanswered=unanswered[np.isin(unanswered, tally.items)])

    def named_counts(self, tally: Tally) -> dict[str, Floats]:
        """Each column of a tally of this metric, by its name."""
        return dict(zip(self.counts, tally.counts.T, strict=True))

    @property
    def key_without_k(self) -> str:
        """`map` for `map@10`, which names the metric at any K."""
        return self.key.partition("@")[0]

    def at(self, k: int) -> Self:
        """The metric with K spelt out: `map@K` becomes `map@10`."""
        return replace(
            self,
            key=self.key.replace("@K", f"@{k}"),
            title=self.title.replace("{K}", str(k)),
            plain=self.plain.replace("{K}", str(k)),
            meaning=self.meaning.replace("{K}", str(k)),
        )


AnyMetric = Metric[Any]


def _in_order(tally: Tally, possible: Ints) -> Tally:
    """The tally by ascending items, each of which must be possible and be counted once."""
    given = tally.items
    if given.dtype.kind in "iu" and np.array_equal(given, possible):
        return tally
    advice = "A tally's items are the positions that the metric receives, such as `matches.documents`."
    if given.ndim != 1 or given.dtype.kind not in "iuf":
        raise InputError(advice)
    if len(unknown := given[~np.isin(given, possible)]):
        raise InputError(f"It counts item {unknown[0]}, which it was not given. {advice}")
    items, rows, repeats = np.unique(given.astype(int), return_index=True, return_counts=True)
    if len(repeated := items[repeats > 1]):
        raise InputError(f"It counts item {repeated[0]} more than once. Give each item one number.")
    return replace(tally, items=items, counts=tally.counts[rows])


def _check_values(tally: Tally, bounds: tuple[float, float]) -> None:
    if not np.isfinite(tally.counts).all():
        item = tally.items[~np.isfinite(tally.counts).all(axis=1)][0]
        raise InputError(f"It gives item {item} NaN or infinity. Give it a number, or leave the item out.")
    (low, high), values = bounds, tally.per_item
    if len(outside := np.flatnonzero((values < low - _ROUNDING) | (values > high + _ROUNDING))):
        raise InputError(
            f"It gives item {tally.items[outside[0]]} the score {values[outside[0]]:g}, outside its bounds "
            f"of {low:g} to {high:g}. If that is right, declare wider ones, such as bounds=(0, math.inf)."
        )


def with_own(built_in: Sequence[AnyMetric], own: Sequence[AnyMetric]) -> list[AnyMetric]:
    """A kind's metrics and then a user's, which must have new keys and suit the kind."""
    metrics, tasks = list(built_in), sorted({metric.task for metric in built_in})
    for metric in own:
        if not isinstance(metric, Metric):
            raise InputError("`metrics` takes your own Metric objects. To rank by a key, use `metric`.")
        if metric.task not in tasks:
            choices = " or ".join(f"task={task!r}" for task in tasks)
            raise InputError(
                f"{quoted(metric.key)} is a {metric.task} metric. This benchmark needs {choices}."
            )
        taken = ["model", "results", "answered", "total", "document", "partition", "class"]
        if metric.key_without_k.lower() in taken + [m.key_without_k.lower() for m in metrics]:
            raise InputError(f"The key {quoted(metric.key)} is in use. Give your metric another one.")
        metrics.append(metric)
    return metrics
