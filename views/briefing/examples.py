"""Slides that show real pages, and how their documents or images are chosen."""

from collections.abc import Callable, Sequence, Set
from typing import NamedTuple

import numpy as np

from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.base.scores import Scores
from pagelens.scoring.core.arrays import Floats, Ints
from pagelens.scoring.core.notes import counted
from pagelens.views.briefing.slides import Figure

Places = Set[tuple[int, int]]
"""Items, each with a page. An image has only page 1."""


class Shown(NamedTuple):
    claim: str
    figure: Figure
    places: Places
    detail: str = ""


class Example(NamedTuple):
    rule: str
    candidates: Sequence[int]
    """The rule's choice first, and then those that come closest."""
    show: Callable[[int, Places], Shown | None]
    """It avoids the places that other slides show. None if the item then has nothing to show."""


def out_of(count: int, total: int, one: str, many: str = "") -> str:
    """As in "3 of the 8 pages", "all 8 pages" or "the only page"."""
    if total == 1:
        return f"the only {one}"
    return f"{'all' if count == total else f'{count:,} of the'} {counted(total, one, many or f'{one}s')}"


def commonest(name: str, mistake: str, counts: Sequence[int]) -> str:
    """`counts` has one for each kind of mistake. Of several that tie, none is the commonest."""
    is_tied = counts.count(max(counts, default=0)) > 1
    return f"{'One' if is_tied else 'The commonest'} mistake of {name} is {mistake}."


def rival_name(scores: Scores, model: ModelId) -> str:
    return "the one in use today" if model == scores.baseline else scores.label(model)


def drawn_name(scores: Scores, model: ModelId) -> str:
    """The name beside a bar, a band or a row of results."""
    return f"Today: {scores.label(model)}" if model == scores.baseline else scores.label(model)


def from_the_middle(items: Ints, values: Floats | Ints) -> list[int]:
    """The item with the median value, then its neighbours either side."""
    ordered = items[np.argsort(values, kind="stable")]
    distance = np.abs(np.arange(len(items)) - (len(items) - 1) // 2)
    return list(ordered[np.argsort(distance, kind="stable")].tolist())
