"""A model's answers with their confidences, bounds on their error rate, and a threshold that keeps a promise.

Items come in clusters, such as the segments of one document. Clusters are independent, and the items of one
are not. An independent item is a cluster of its own.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from pagelens.scoring.core.arrays import Floats, Ints, Mask
from pagelens.scoring.statistics.rounding import shortest_threshold

RISK = 0.05
"""How often a bound or a promise may fail."""

_CANDIDATES = 100
_MOST_STARTS = 4
_START_SPACING = 3
_MORE_LABELS = 1.1 ** np.arange(2, 146)  # up to a million times as many


class Accepted(NamedTuple):
    """Sums over the clusters of `a`, a cluster's accepted items, and `w`, the wrong ones among those."""

    a: Floats
    w: Floats
    aa: Floats
    aw: Floats
    ww: Floats
    distinct: Floats
    """`a` if the documents or images of each group were copies of one. With no groups it is `a`."""

    def at(self, index: int | Ints) -> "Accepted":
        return Accepted(*(np.asarray(column[index]) for column in self))

    def times(self, factor: float | Floats) -> "Accepted":
        """The sums of a larger sample that is like this one."""
        return Accepted(*(column * factor for column in self))

    @property
    def effective_clusters(self) -> Floats:
        """Kish's count: how many clusters of equal size would carry as much information."""
        return self.a**2 / self.aa

    def error_bound(self, risk: float = RISK) -> Floats:
        """The one-sided upper bound on the share of wrong items: Clopper–Pearson's for independent items.

        That bound is a quantile of the beta distribution that one more wrong item would give. Here one more
        cluster is wrong throughout, and the spread between the clusters sets the distribution's width. So a
        few documents without an error prove little, however many segments they have.
        """
        from scipy.special import betaincinv  # slower to import than a small folder is to score

        extra = self.aa / self.a
        count = self.a + extra
        rate = (self.w + extra) / count
        spread = self.ww - 2 * rate * self.aw + rate**2 * self.aa + (extra * (1 - rate)) ** 2
        with np.errstate(divide="ignore", invalid="ignore"):
            most = np.maximum(self.distinct, self.effective_clusters) + 1
            size = np.minimum(rate * (1 - rate) * count**2 / spread, most)
            return np.where(self.w < self.a, betaincinv(rate * size, (1 - rate) * size, 1 - risk), 1.0)


@dataclass(frozen=True, eq=False)
class ErrorCurve:
    """What is accepted at each distinct confidence, from the highest down."""

    thresholds: Floats
    accepted: Accepted

    @classmethod
    def of(cls, confidence: Floats, wrong: Mask, cluster: Ints, copies: Ints | int = 1) -> "ErrorCurve":
        """An item whose confidence is NaN is never accepted. `copies` is the size of each item's group."""
        rated = np.flatnonzero(~np.isnan(confidence))
        order = rated[np.argsort(-confidence[rated], kind="stable")]
        confidence, cluster, is_wrong = confidence[order], cluster[order], wrong[order].astype(float)
        ones, distinct = np.ones(len(order)), (np.ones(len(wrong)) / copies)[order]
        a, w = _earlier_in_cluster(is_wrong, cluster)
        gains = (ones, is_wrong, 2 * a + 1, w + (a + 1) * is_wrong, (2 * w + 1) * is_wrong, distinct)
        last_of_value = np.flatnonzero(np.diff(confidence, append=-np.inf))
        return cls(confidence[last_of_value], Accepted(*(np.cumsum(gain)[last_of_value] for gain in gains)))

    def step_at(self, threshold: float) -> int | None:
        """The step that accepts the same items as a threshold, or None if it accepts none."""
        passed = int((self.thresholds >= threshold).sum())
        return passed - 1 if passed else None

    @cached_property
    def candidates(self) -> Ints:
        """The steps worth testing or drawing: about one for each percent of the items."""
        counts = self.accepted.a
        shares = np.arange(1, _CANDIDATES + 1) / _CANDIDATES
        return np.unique(np.searchsorted(counts, shares * counts[-1])) if len(counts) else np.zeros(0, int)

    def promised_step(self, max_error: float) -> int | None:
        """The lowest threshold whose true error is shown to be at most `max_error`, or None.

        This is fixed-sequence testing with several starts (Learn then Test, Angelopoulos et al., 2021).
        Each start has an equal share of the risk. A test that passes hands its risk on to the next lower
        threshold, and one that fails uses it up (Wiens, 2003). The labels have no say in the sequence.
        """
        starts, risk, found = self._starts(max_error), 0.0, None
        for step in sorted({*starts, *self.candidates.tolist()}):
            risk += RISK * starts.count(step) / max(len(starts), 1)
            if risk and self.accepted.at(step).error_bound(risk) <= max_error:
                found = step
            else:
                risk = 0.0
        return found

    def _starts(self, max_error: float) -> list[int]:
        """The first is where a sample with no error would pass. Each later one survives more errors."""
        sizes = np.maximum.accumulate(self.accepted.effective_clusters)
        for count in range(_MOST_STARTS, 0, -1):
            least = math.log(RISK / count) / math.log1p(-max_error)
            starts = np.searchsorted(sizes, least * _START_SPACING ** np.arange(count))
            if starts[-1] < len(sizes):
                return list(starts.tolist())
        return []

    def growth_needed(self, max_error: float) -> float | None:
        """Roughly how many times the labels a promise would take, if the error rates stay as measured.

        None if no threshold has a measured error below `max_error`.
        """
        accepted = self.accepted.at(self.candidates)
        bounds = accepted.times(_MORE_LABELS[:, None]).error_bound(RISK / _MOST_STARTS)
        enough = (bounds <= max_error).any(axis=1)
        return float(_MORE_LABELS[enough.argmax()]) if enough.any() else None

    def rounded(self, step: int) -> float:
        """A step's threshold with as few decimals, two at least, as accept the same items."""
        exact = float(self.thresholds[step])
        below = self.thresholds[step + 1] if step + 1 < len(self.thresholds) else -math.inf
        return shortest_threshold(exact, below)


def _earlier_in_cluster(values: Floats, cluster: Ints) -> tuple[Floats, Floats]:
    """For each item, the count of those before it in its cluster, and the sum of their values."""
    places = np.arange(len(cluster))
    order = np.argsort(cluster.astype(np.int64) * len(cluster) + places)  # stable, and quicker without ties
    first = np.searchsorted(cluster[order], cluster[order])
    before = np.cumsum(values[order]) - values[order]
    counts, sums = np.empty((2, len(values)))
    counts[order], sums[order] = places - first, before - before[first]
    return counts, sums


Unit = Literal["image", "segment", "document"]

LEVELS = ("very low", "low", "medium", "high", "very high")
"""The words that vendors give as confidences, in order."""

_DECIMALS = 12  # so that 1 − 0.07 passes a threshold of 0.93


class TrueUnits(NamedTuple):
    """Each array has an entry for each image, segment or document of the truth."""

    values: Floats
    """The highest threshold at which it lies wholly within accepted answers. NaN if there is none."""
    right: Mask
    items: Ints


@dataclass(frozen=True, eq=False)
class Confidences:
    """Each array has an entry for each scored image, segment or document."""

    unit: Unit
    values: Floats
    """NaN where there is no answer or no confidence. With `in_words`, positions in `LEVELS`."""
    right: Mask
    items: Ints
    """The image or the document. Entries of one item are not independent."""
    places: Ints
    """Where the kind finds the answer again: an image's partition, or a segment's number."""
    in_words: bool = False
    remarks: tuple[str, ...] = ()
    """Sentences on what was counted."""
    of_truth: TrueUnits | None = None
    """Only where the answers and the true units differ, as segments do."""
    groups: Ints | None = None
    """The group of each of the benchmark's items, if they have groups. A group is then the cluster."""
    group_noun: str = ""
    """What the groups are called, in the plural."""

    def __len__(self) -> int:
        return len(self.values)

    @property
    def true_units(self) -> TrueUnits:
        return self.of_truth or TrueUnits(self.values, self.right, self.items)

    @cached_property
    def rated(self) -> Mask:
        return np.asarray(~np.isnan(self.values))

    @property
    def clusters(self) -> Ints:
        return self.items if self.groups is None else self.groups[self.items]

    @cached_property
    def curve(self) -> ErrorCurve:
        clusters = self.clusters
        members = np.bincount(clusters[np.unique(self.items, return_index=True)[1]])
        return ErrorCurve.of(self.values, ~self.right, clusters, members[clusters])


def comparable(numbers: Floats) -> Floats:
    return np.where(np.isfinite(numbers), np.round(numbers, _DECIMALS), np.nan)


def level_of(word: str) -> float:
    """A word's position in `LEVELS`, or NaN."""
    plain = " ".join(word.lower().replace("_", " ").split())
    return LEVELS.index(plain) if plain in LEVELS else np.nan


def on_one_scale(stated: Sequence[float | str | None]) -> tuple[Floats, bool]:
    """Confidences as numbers, and whether they are levels. In a mix, the rarer form counts as absent."""
    numbers = comparable(np.array([None if isinstance(value, str) else value for value in stated], float))
    levels = np.array([level_of(value) if isinstance(value, str) else np.nan for value in stated], float)
    in_words = bool(np.isnan(levels).sum() < np.isnan(numbers).sum())
    return levels if in_words else numbers, in_words
