"""Why a segment found no match. Every unmatched segment, true or predicted, gets exactly one kind."""

from collections import defaultdict
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from pagelens.scoring.core.arrays import Ints, Mask, mask_of
from pagelens.scoring.core.memo import memoised
from pagelens.scoring.splitting.alignment import Alignment, Matches


class Outcome(IntEnum):
    MATCHED = 0
    MERGED = 1
    CUT_IN_PIECES = 2
    BOUNDARY_SHIFTED = 3
    WRONG_TYPE = 4
    MISSED = 5
    SPURIOUS = 6

    def __str__(self) -> str:
        return self.name.lower().replace("_", " ")


ERROR_KINDS = {
    Outcome.MERGED: "With a missed boundary, one predicted segment holds most of two or more true ones.",
    Outcome.CUT_IN_PIECES: "With an extra boundary, a true segment is divided among several predicted ones.",
    Outcome.BOUNDARY_SHIFTED: "The type is right, but a boundary is too far off.",
    Outcome.WRONG_TYPE: "The pages are right, or mostly so, under another type.",
    Outcome.MISSED: "No predicted segment corresponds to the true one.",
    Outcome.SPURIOUS: "A predicted segment corresponds to no true one, or repeats another.",
}


@dataclass(frozen=True, eq=False)
class Outcomes:
    """An `Outcome` for each segment, and its partner on the other side, or -1.

    The partner is its match, or else the segment that explains its error, or else the one it overlaps best.
    """

    true: Ints
    predicted: Ints
    true_partner: Ints
    predicted_partner: Ints


class Error(NamedTuple):
    """One mistake, with the positions of the segments that it involves."""

    kind: Outcome
    document: int
    true: tuple[int, ...]
    predicted: tuple[int, ...]


@memoised
def outcomes(matches: Matches) -> Outcomes:
    """The rules apply in turn, each to the segments that no earlier one explained."""
    alignment = matches.alignment
    true_of, predicted_of = alignment.true_of, alignment.predicted_of
    true = np.where(matches.found, Outcome.MATCHED, Outcome.MISSED)
    predicted = np.where(matches.confirmed, Outcome.MATCHED, Outcome.SPURIOUS)
    original = _originals(matches)[predicted_of]
    true_partner, predicted_partner = _partners(alignment, matches.pairs)

    def unexplained() -> tuple[Mask, Mask]:
        return true[true_of] == Outcome.MISSED, original & (predicted[predicted_of] == Outcome.SPURIOUS)

    def explain(pairs: Mask, outcome: Outcome) -> None:
        for side, own, other, partner, is_open in zip(
            (true, predicted),
            (true_of, predicted_of),
            (predicted_of, true_of),
            (true_partner, predicted_partner),
            unexplained(),
            strict=True,
        ):
            chosen = np.flatnonzero(pairs & is_open)
            best_last = chosen[np.argsort(alignment.iou[chosen], kind="stable")]
            side[own[best_last]], partner[own[best_last]] = outcome, other[best_last]

    def explain_one_to_one(allowed: Mask, outcome: Outcome) -> None:
        pairs = alignment.match(allowed & np.logical_and(*unexplained()))
        explain(mask_of(pairs, len(true_of)), outcome)

    def count(side: Ints, pairs: Mask) -> Ints:
        """For each pair: how many of some pairs its segment on one side is in."""
        return np.bincount(side[pairs], minlength=int(side.max(initial=0)) + 1)[side]

    holds = original & (2 * alignment.shared > alignment.truth.size[true_of])
    held_whole = count(true_of, alignment.shared == alignment.truth.size[true_of]) > 0
    piece = original & ~held_whole & (2 * alignment.shared > alignment.predicted.size[predicted_of])

    explain_one_to_one((alignment.iou >= matches.settings.iou) & ~alignment.same_type, Outcome.WRONG_TYPE)
    explain(holds & (count(predicted_of, holds) > 1), Outcome.MERGED)
    explain(piece & (count(true_of, piece) > 1), Outcome.CUT_IN_PIECES)
    explain_one_to_one(alignment.same_type, Outcome.BOUNDARY_SHIFTED)
    explain_one_to_one((alignment.iou >= 0.5) & ~alignment.same_type, Outcome.WRONG_TYPE)
    explain(piece & (count(true_of, original) > 1), Outcome.CUT_IN_PIECES)
    return Outcomes(true, predicted, true_partner, predicted_partner)


@memoised
def errors(matches: Matches) -> list[Error]:
    """Every mistake once: a merge for each predicted segment, and a cut for each true one.

    Each unmatched segment is in an error of its kind. So is a matched pair that swallowed a neighbour or lost
    a piece.
    """
    found, alignment = outcomes(matches), matches.alignment
    kinds = [side.tolist() for side in (found.true, found.predicted)]
    partners = [side.tolist() for side in (found.true_partner, found.predicted_partner)]
    groups = defaultdict[tuple[int, int, int], tuple[set[int], set[int]]](lambda: (set(), set()))
    for side, matched in enumerate((matches.found, matches.confirmed)):
        for index in np.flatnonzero(~matched).tolist():
            kind = kinds[side][index]
            centre_side = int(kind in (Outcome.MERGED, Outcome.SPURIOUS))
            centre = index if side == centre_side else partners[side][index]
            involved = groups[kind, centre_side, centre]
            involved[side].add(index)
            involved[centre_side].add(centre)
            if kinds[centre_side][centre] == Outcome.MATCHED:
                involved[1 - centre_side].add(partners[centre_side][centre])
    layouts = (alignment.truth, alignment.predicted)
    return [
        Error(Outcome(kind), int(layouts[side].document[centre]), tuple(sorted(true)), tuple(sorted(said)))
        for (kind, side, centre), (true, said) in sorted(
            groups.items(), key=lambda group: layouts[group[0][1]].start[group[0][2]]
        )
    ]


def _originals(matches: Matches) -> Mask:
    """False for a predicted segment that repeats another. Of equal ones, a matched one is the original."""
    layout = matches.alignment.predicted
    order = np.lexsort((~matches.confirmed, layout.type, layout.size, layout.start))
    alike = np.flatnonzero((np.diff(layout.start[order]) == 0) & (np.diff(layout.size[order]) == 0))
    repeats = [
        order[at + 1] for at in alike if layout.segments[order[at]][:2] == layout.segments[order[at + 1]][:2]
    ]
    return ~mask_of(np.array(repeats, dtype=int), len(layout))


def _partners(alignment: Alignment, matched: Ints) -> tuple[Ints, Ints]:
    best_first = np.argsort(-(alignment.iou + mask_of(matched, len(alignment.iou))), kind="stable")

    def best(own: Ints, other: Ints, size: int) -> Ints:
        partner = np.full(size, -1)
        segments, first = np.unique(own[best_first], return_index=True)
        partner[segments] = other[best_first[first]]
        return partner

    return (
        best(alignment.true_of, alignment.predicted_of, len(alignment.truth)),
        best(alignment.predicted_of, alignment.true_of, len(alignment.predicted)),
    )
