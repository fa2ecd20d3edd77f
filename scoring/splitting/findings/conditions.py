"""How each model's score changes from `clean` to another condition, such as `fax`, on the same packets."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.base.scores import WHOLE
from pagelens.scoring.core.memo import memoised
from pagelens.scoring.splitting.records import Document
from pagelens.scoring.splitting.scores import SplitScores
from pagelens.scoring.statistics.ranking import EQUAL_WITHIN

CONDITION, PACKET, CLEAN = "condition", "packet", "clean"


class Pair(NamedTuple):
    """The positions of one packet's two documents."""

    clean: int
    changed: int


class Drop(NamedTuple):
    """One model's score on the ranking metric, over the packets that exist both clean and in a condition."""

    model: ModelId
    condition: str
    pairs: list[Pair]
    """The packet that loses most is first."""
    clean: float
    changed: float
    size: float
    """It is positive where the score gets worse."""
    unanswered: int
    """How many of these documents have no answer, which counts as wrong."""


@memoised
def drops(scores: SplitScores) -> list[Drop]:
    """The largest first. A model has none for a condition that it was not run on."""
    found = (_drop(scores, m, name, pairs) for name, pairs in _pairs(scores).items() for m in scores.ranked())
    return sorted(filter(None, found), key=lambda drop: -drop.size)


def _pairs(scores: SplitScores) -> dict[str, list[Pair]]:
    attributes = scores.benchmark.attributes
    by_condition: dict[str, dict[str, int]] = defaultdict(dict)
    cells = zip(attributes.get(CONDITION, ()), attributes.get(PACKET, ()), strict=False)
    for position, (condition, packet) in enumerate(cells):
        if condition and packet and scores.benchmark.labelled[position]:
            by_condition[condition].setdefault(packet, position)
    clean = by_condition.pop(CLEAN, {})
    return {
        condition: [Pair(clean[packet], position) for packet, position in packets.items() if packet in clean]
        for condition, packets in by_condition.items()
    }


def _drop(scores: SplitScores, model: ModelId, condition: str, pairs: list[Pair]) -> Drop | None:
    metric = scores.ranking_metric
    if (tally := scores.tally(model, metric, WHOLE)) is None:
        return None
    value_of = dict(zip(tally.items.tolist(), (metric.sign * tally.per_item).tolist(), strict=True))
    pairs = [pair for pair in pairs if pair.clean in value_of and pair.changed in value_of]
    sides = np.array(pairs, dtype=int).reshape(-1, 2).T
    answered = scores.answered(model)[sides]
    if not answered.any(axis=1).all():
        return None
    clean, changed = (tally.only(np.sort(side)).value for side in sides)
    if clean is None or changed is None:
        return None
    size = metric.sign * (clean - changed) if abs(clean - changed) > EQUAL_WITHIN else 0.0
    pairs.sort(key=lambda pair: value_of[pair.changed] - value_of[pair.clean])
    return Drop(model, condition, pairs, clean, changed, size, int((~answered).sum()))


def same_pages(clean: Document, changed: Document) -> dict[int, int]:
    """By page of `changed`: its number in `clean`. Blank backs have none, nor have segments that differ.

    A condition may move pages or add backs, but it keeps the order of the segments and of the pages in each.
    """
    sides = max(1, changed.page_count // clean.page_count)
    waiting, found = list(clean.truth), dict[int, int]()
    for segment in changed.truth:
        fronts = segment.pages[::sides]
        if twin := next((s for s in waiting if (s.type, len(s.pages)) == (segment.type, len(fronts))), None):
            waiting.remove(twin)
            found |= dict(zip(fronts, twin.pages, strict=True))
    return found
