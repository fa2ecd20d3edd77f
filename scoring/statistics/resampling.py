"""Seeded bootstrap intervals and paired permutation tests on per-item counts.

Each draw recomputes the score from resampled counts. With several partitions, an image has the same weight
in every partition that tests it, and the median is taken again. Samples of the same items share their draws,
so a figure is the same whatever else is computed beside it. Where a tally has groups, a group is one item.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from pagelens.scoring.core.arrays import Floats, Ints, offsets
from pagelens.scoring.core.metric import Tally
from pagelens.scoring.core.progress import advance
from pagelens.scoring.statistics.ranking import EQUAL_WITHIN as EQUAL_WITHIN
from pagelens.scoring.statistics.ranking import Sample, headline

FEWEST_ITEMS = 6
"""With fewer items, p is above 0.05 even if one model wins on all of them."""
SIGNIFICANCE = 0.05

_ENUMERATED_UP_TO = 13
_WEIGHTS_PER_STEP = 2**17
_DRAWS_PER_BLOCK = 500
_POOLED_FROM, _ITEMS_PER_POOL = 10_000, 20

Pair = tuple[Sample, Sample]
"""Two models' counts for the same items, partition by partition."""

Totals = dict[Tally, Floats]
"""For each tally, a row of summed counts for each draw."""

Draw = Callable[[Ints, np.random.Generator], Iterator[Floats]]
"""From how many items each row stands for, to the rows' weights in each draw."""


class Interval(NamedTuple):
    low: float
    high: float


class Spread(NamedTuple):
    """Standard deviations of a difference."""

    resampled: float
    """From one sample of items to the next."""
    swapped: float
    """If the two models were equally good."""


def items_of(sample: Sample) -> Ints:
    """The items that any partition scores, ascending."""
    return sample[0].items if len(sample) == 1 else np.unique(np.concatenate([t.items for t in sample]))


def units_of(sample: Sample) -> Ints:
    """What is resampled, ascending: the groups of the items, or else the items."""
    items, groups = items_of(sample), sample[0].groups
    return items if groups is None else np.unique(groups[items])


def score_intervals(samples: Sequence[Sample], seed: int = 0) -> list[Interval | None]:
    """The 95% interval of each sample's score, or None where there are too few items."""

    def score(index: int, totals: Totals) -> Floats:
        return _median_score(samples[index], totals)

    return [_interval(drawn) for drawn in _resample(samples, _bootstrap_weights, score, seed)]


def difference_intervals(pairs: Sequence[Pair], seed: int = 0) -> list[Interval | None]:
    """The 95% interval of B − A for each pair, or None where there are too few items."""
    return [_interval(drawn) for drawn in _resampled_differences(pairs, seed)]


def p_values(pairs: Sequence[Pair], seed: int = 0) -> list[float | None]:
    """Two-sided: how often swapping the models' answers on some items gives a difference as large."""

    def p_value(a: Sample, b: Sample, drawn: Floats) -> float:
        as_large = int((np.abs(drawn) >= abs(headline(b) - headline(a)) - EQUAL_WITHIN).sum())
        # Random swaps do not include the observed arrangement, so it is added.
        observed = int(len(units_of(a)) > _ENUMERATED_UP_TO)
        return (as_large + observed) / (len(drawn) + observed)

    draws = _swapped_differences(pairs, seed)
    return [p_value(*pair, drawn) if len(drawn) else None for pair, drawn in zip(pairs, draws, strict=True)]


def spread_of_difference(pair: Pair, seed: int = 0) -> Spread | None:
    """How much B − A varies in the draws of the interval and of the test. None with too few items."""
    (resampled,), (swapped,) = _resampled_differences([pair], seed), _swapped_differences([pair], seed)
    return Spread(float(resampled.std()), float(swapped.std())) if len(resampled) else None


def holm(values: Sequence[float | None]) -> list[float | None]:
    """Correct p-values for their number, by Holm's method. A None stays None."""
    tested = sorted((value, index) for index, value in enumerate(values) if value is not None)
    corrected, floor = list(values), 0.0
    for rank, (value, index) in enumerate(tested):
        corrected[index] = floor = max(floor, min(1.0, (len(tested) - rank) * value))
    return corrected


def _resampled_differences(pairs: Sequence[Pair], seed: int) -> list[Floats]:
    def difference(index: int, totals: Totals) -> Floats:
        a, b = pairs[index]
        return _median_score(b, totals) - _median_score(a, totals)

    return _resample([[*a, *b] for a, b in pairs], _bootstrap_weights, difference, seed)


def _swapped_differences(pairs: Sequence[Pair], seed: int) -> list[Floats]:
    samples = [[*a, *b] for a, b in pairs]
    whole = {tally: tally.totals(np.ones((1, len(tally.items)))) for sample in samples for tally in sample}

    def difference(index: int, swapped: Totals) -> Floats:
        a, b = pairs[index]
        of_a: Totals = {x: whole[x] - swapped[x] + swapped[y] for x, y in zip(a, b, strict=True)}
        of_b: Totals = {y: whole[y] - swapped[y] + swapped[x] for x, y in zip(a, b, strict=True)}
        return _median_score(b, of_b) - _median_score(a, of_a)

    return _resample(samples, _swaps, difference, seed)


def _interval(drawn: Floats) -> Interval | None:
    return Interval(*np.quantile(drawn, [0.025, 0.975]).tolist()) if len(drawn) else None


def _median_score(sample: Sample, totals: Totals) -> Floats:
    """The score in each draw. A partition of which no item was drawn is left out of the median."""
    scores = np.array([tally.score(totals[tally]) for tally in sample])
    if len(sample) == 1:
        return np.asarray(scores[0])
    present = np.array([totals[tally].any(axis=1) for tally in sample])
    present |= ~present.any(axis=0)
    if present.all():
        return np.asarray(np.median(scores, axis=0))
    return np.asarray(np.nanmedian(np.where(present, scores, np.nan), axis=0))


def _resample(
    samples: Sequence[Sample], draw: Draw, statistic: Callable[[int, Totals], Floats], seed: int
) -> list[Floats]:
    """Each sample's statistic in every draw. A sample with too few items gets no draws."""
    by_items: dict[bytes, list[int]] = defaultdict(list)
    blocks: list[list[Floats]] = [[np.zeros(0)] for _ in samples]
    for index, sample in enumerate(samples):
        if pools := _pools(sample):
            rows, sizes = pools
            for weights in draw(sizes, np.random.default_rng(seed)):
                blocks[index].append(statistic(index, {t: weights @ t.addends[rows] for t in sample}))
        elif len(items := units_of(sample)) >= FEWEST_ITEMS:
            by_items[items.astype(np.int64).tobytes()].append(index)
    for indices in by_items.values():
        tallies = list(dict.fromkeys(tally for index in indices for tally in samples[index]))
        for totals in _drawn_totals(tallies, units_of(samples[indices[0]]), draw, seed):
            for index in indices:
                blocks[index].append(statistic(index, totals))
    return [np.concatenate(found) for found in blocks]


def _pools(sample: Sample) -> tuple[Ints, Ints] | None:
    """Where many items have few different counts, as right or wrong answers do: one of each, and how many.

    To draw how often each comes is the same as to draw the items, and much faster.
    """
    items = sample[0].items if sample else np.zeros(0, dtype=int)
    if len(items) < _POOLED_FROM or sample[0].groups is not None:
        return None
    if not all(isinstance(t.addends, np.ndarray) and np.array_equal(t.items, items) for t in sample):
        return None
    counts = np.ascontiguousarray(np.hstack([tally.addends for tally in sample]))
    _, rows, sizes = np.unique(counts.view(f"V{counts[0].nbytes}"), return_index=True, return_counts=True)
    return (rows, sizes) if len(rows) * _ITEMS_PER_POOL <= len(items) else None


def _drawn_totals(tallies: Sequence[Tally], items: Ints, draw: Draw, seed: int) -> Iterator[Totals]:
    """The totals of a few hundred draws at a time, which bounds the memory that many classes take."""
    rows = {tally: np.searchsorted(items, tally.units) for tally in tallies}
    dense = [tally for tally in tallies if isinstance(tally.addends, np.ndarray)]
    sparse = [tally for tally in tallies if tally not in dense]
    edges = offsets(np.array([tally.addends.shape[1] for tally in [*dense, *sparse]]))
    columns = dict(zip([*dense, *sparse], map(slice, edges, edges[1:]), strict=True))

    # The tallies stand side by side in one matrix, so that one product sums all of them.
    stacked = np.zeros((len(items), edges[len(dense)]))
    for tally in dense:
        np.add.at(stacked[:, columns[tally]], rows[tally], tally.addends)
    matrices: list[Any] = [stacked]
    if sparse:
        from scipy.sparse import csr_array, hstack  # slow to import, and only macro F1 needs it

        def over_all_items(tally: Tally) -> csr_array:
            entries = tally.addends.tocoo()
            places = (rows[tally][entries.row], entries.col)
            return csr_array((entries.data, places), shape=(len(items), entries.shape[1]))

        matrices.append(hstack([over_all_items(tally) for tally in sparse], format="csc"))

    steps = draw(np.ones(len(items), dtype=int), np.random.default_rng(seed))
    summed = (np.hstack([weights @ matrix for matrix in matrices]) for weights in steps)
    while block := list(islice(summed, max(1, _DRAWS_PER_BLOCK * len(items) // _WEIGHTS_PER_STEP))):
        totals = np.concatenate(block)
        yield {tally: totals[:, columns[tally]] for tally in tallies}


def _steps(size: int) -> Iterator[int]:
    """How many draws to make at a time, so that their weights stay in the processor's cache."""
    draws, step = 10_000 if size <= 1000 else 2000, min(_DRAWS_PER_BLOCK, max(1, _WEIGHTS_PER_STEP // size))
    for done in range(0, draws, step):
        if done // step % 50 == 0:
            advance("Resampling", done, draws)
        yield min(step, draws - done)
    advance("Resampling", draws, draws)


def _bootstrap_weights(sizes: Ints, chance: np.random.Generator) -> Iterator[Floats]:
    if (size := int(sizes.sum())) > len(sizes):
        yield from (
            chance.multinomial(size, sizes / size, draws).astype(float) for draws in _steps(len(sizes))
        )
        return
    for draws in _steps(size):
        picks = chance.integers(size, size=(draws, size)) + size * np.arange(draws)[:, None]
        yield np.bincount(picks.ravel(), minlength=picks.size).reshape(picks.shape).astype(float)


def _swaps(sizes: Ints, chance: np.random.Generator) -> Iterator[Floats]:
    if (size := int(sizes.sum())) > len(sizes):
        yield from (
            chance.binomial(sizes, 0.5, (draws, len(sizes))).astype(float) for draws in _steps(len(sizes))
        )
        return
    if size <= _ENUMERATED_UP_TO:
        yield ((np.arange(2**size)[:, None] >> np.arange(size)) & 1).astype(float)
        return
    for draws in _steps(size):
        yield chance.integers(2, size=(draws, size), dtype=bool).astype(float)
