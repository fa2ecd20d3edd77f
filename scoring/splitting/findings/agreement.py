"""Where splitters agree with each other, whatever the truth is."""

from itertools import combinations

import numpy as np

from pagelens.scoring.base.agreement import Agreement
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.core.arrays import Mask, mask_of
from pagelens.scoring.core.memo import memoised
from pagelens.scoring.splitting.alignment import align, truth_layout
from pagelens.scoring.splitting.scores import SplitScores


@memoised
def agreement(scores: SplitScores) -> Agreement:
    """Two models' agreement is the F1 of one's boundaries against the other's, on the exact page."""
    axis, is_open = truth_layout(scores.benchmark).axis, ~scores.benchmark.labelled
    answered = {model: own for model in scores.models if (own := scores.answered(model) & is_open).any()}
    pairs = {}
    for a, b in combinations(answered, 2):
        if (shared := (answered[a] & answered[b])[axis.document]).any():
            of_a, of_b = (_boundaries(scores, model) & shared for model in (a, b))
            total = of_a.sum() + of_b.sum()
            pairs[frozenset((a, b))] = float(2 * (of_a & of_b).sum() / total) if total else 1.0
    unlabelled = np.flatnonzero(is_open)
    disputes = axis.per_document(axis.document[_disputed(scores)])[unlabelled]
    return Agreement(
        models=list(answered),
        pairs=pairs,
        unlabelled=unlabelled[np.argsort(-disputes, kind="stable")].tolist(),
        compared=int((np.sum(list(answered.values()), axis=0) > 1).sum()),
        disputed=int(np.count_nonzero(disputes)),
    )


def disputed_pages(scores: SplitScores, document: int) -> list[int]:
    """The pages at which the answering models differ: on a boundary, or on the type of what starts there."""
    span = truth_layout(scores.benchmark).axis.pages_of(document)
    return list((np.flatnonzero(_disputed(scores)[span]) + 1).tolist())


@memoised
def _boundaries(scores: SplitScores, model: ModelId) -> Mask:
    predicted = align(scores.benchmark, model).predicted
    return mask_of(predicted.boundaries, len(predicted.axis.document))


@memoised
def _disputed(scores: SplitScores) -> Mask:
    axis = truth_layout(scores.benchmark).axis
    cut, uncut, typed, other_type = np.zeros((4, len(axis.document)), dtype=bool)
    first_type = np.zeros(len(axis.document), dtype=np.int32)
    for model in scores.models:
        heard, boundaries = scores.answered(model)[axis.document], _boundaries(scores, model)
        cut |= boundaries
        uncut |= heard & ~boundaries
        types = align(scores.benchmark, model).predicted.page_type
        other_type |= typed & (types >= 0) & (types != first_type)
        first_type = np.where(typed, first_type, types)
        typed |= types >= 0
    return np.asarray((cut & uncut) | (other_type & (cut | (axis.counted_before == 0))))
