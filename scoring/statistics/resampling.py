"""Seeded bootstrap intervals and paired permutation tests on per-item counts.

Each draw recomputes the corpus score from resampled counts. Tallies of equally many items share their draws,
so a figure is the same whatever else is computed beside it.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pagelens.scoring.common.arrays import Floats
from pagelens.scoring.common.progress import advance
from pagelens.scoring.metric import Tally

FEWEST_ITEMS = 6
"""With fewer, not even a clean sweep could reach p < 0.05."""
SIGNIFICANCE = 0.05
EQUAL_WITHIN = 1e-12

_ENUMERATED_UP_TO = 13
_WEIGHTS_PER_STEP = 2**17

Pair = tuple[Tally, Tally]
"""Two models' counts for the same items."""


class Interval(NamedTuple):
    low: float
    high: float


def score_intervals(tallies: Sequence[Tally], seed: int = 0) -> list[Interval | None]:
    """The 95% interval of each score, or None where there are too few items."""
    totals = _drawn_totals(tallies, _bootstrap_weights, seed)
    return [_interval(tally.score(totals[tally])) if tally in totals else None for tally in tallies]


def difference_intervals(pairs: Sequence[Pair], seed: int = 0) -> list[Interval | None]:
    """The 95% interval of B − A for each pair."""
    totals = _drawn_totals([tally for pair in pairs for tally in pair], _bootstrap_weights, seed)
    return [_interval(b.score(totals[b]) - a.score(totals[a])) if a in totals else None for a, b in pairs]


def p_values(pairs: Sequence[Pair], seed: int = 0) -> list[float | None]:
    """Two-sided: how often swapping the models' answers on some items gives a difference as large."""
    swapped = _drawn_totals([tally for pair in pairs for tally in pair], _swaps, seed)

    def p_value(a: Tally, b: Tally) -> float:
        everything, moved = np.ones((1, len(a.items))), swapped[a] - swapped[b]
        differences = b.score(b.totals(everything) + moved) - a.score(a.totals(everything) - moved)
        as_large = int((np.abs(differences) >= abs(b.value - a.value) - EQUAL_WITHIN).sum())
        observed = len(a.items) > _ENUMERATED_UP_TO  # a sample of the swaps lacks the one that was seen
        return (as_large + observed) / (len(differences) + observed)

    return [p_value(a, b) if a in swapped else None for a, b in pairs]


def holm(values: Sequence[float | None]) -> list[float | None]:
    """P-values corrected for being looked at together."""
    tested = sorted((value, index) for index, value in enumerate(values) if value is not None)
    corrected, floor = list(values), 0.0
    for rank, (value, index) in enumerate(tested):
        corrected[index] = floor = max(floor, min(1.0, (len(tested) - rank) * value))
    return corrected


def _interval(drawn: Floats) -> Interval:
    return Interval(*np.quantile(drawn, [0.025, 0.975]).tolist())


def _drawn_totals(
    tallies: Sequence[Tally], draw: Callable[[int, np.random.Generator], Iterator[Floats]], seed: int
) -> dict[Tally, Floats]:
    """A row of summed counts for each draw, of those tallies that have items enough."""
    by_size: dict[int, dict[Tally, list[Floats]]] = defaultdict(dict)
    for tally in tallies:
        if len(tally.items) >= FEWEST_ITEMS:
            by_size[len(tally.items)][tally] = []
    for size, parts in by_size.items():
        for weights in draw(size, np.random.default_rng(seed)):
            for tally, rows in parts.items():
                rows.append(tally.totals(weights))
    return {tally: np.concatenate(rows) for parts in by_size.values() for tally, rows in parts.items()}


def _steps(size: int) -> Iterator[int]:
    """How many draws to make at a time, so that their weights stay in the processor's cache."""
    draws, step = 10_000 if size <= 1000 else 2000, max(1, _WEIGHTS_PER_STEP // size)
    for done in range(0, draws, step):
        if done // step % 50 == 0:
            advance("Resampling", done, draws)
        yield min(step, draws - done)
    advance("Resampling", draws, draws)


def _bootstrap_weights(size: int, chance: np.random.Generator) -> Iterator[Floats]:
    for draws in _steps(size):
        picks = chance.integers(size, size=(draws, size)) + size * np.arange(draws)[:, None]
        yield np.bincount(picks.ravel(), minlength=picks.size).reshape(picks.shape).astype(float)


def _swaps(size: int, chance: np.random.Generator) -> Iterator[Floats]:
    if size <= _ENUMERATED_UP_TO:
        yield ((np.arange(2**size)[:, None] >> np.arange(size)) & 1).astype(float)
        return
    for draws in _steps(size):
        yield chance.integers(2, size=(draws, size), dtype=bool).astype(float)
