"""Where every model says the same, and the truth says otherwise: labels that deserve a second look."""

from typing import NamedTuple

import numpy as np

from pagelens.scoring.common.arrays import mask_of
from pagelens.scoring.common.memo import memoised
from pagelens.scoring.splitting.alignment import truth_layout
from pagelens.scoring.splitting.cases import stretches
from pagelens.scoring.splitting.scores import SplitScores


class Suspect(NamedTuple):
    document: int
    pages: range
    truth_says: str
    models_say: str


@memoised
def suspects(scores: SplitScores) -> list[Suspect]:
    """Page types first, then extra cuts, then lacking ones. One model alone is no agreement."""
    if len(scores.models) < 2:
        return []
    truth, names = truth_layout(scores.benchmark), scores.benchmark.all_types
    axis, alignments = truth.axis, [scores.matches(model).alignment for model in scores.models]
    heard = np.all([scores.answered(model) for model in scores.models], axis=0)[axis.document] & axis.counted
    found = []

    types = np.array([alignment.predicted.page_type for alignment in alignments if alignment.typed])
    if len(types) > 1:
        said, true = types[0], truth.page_type
        against = heard & (types == said).all(axis=0) & (said != true) & (said >= 0)
        for document, pages in stretches(axis, against, said, true):
            at = axis.first_page[document] + pages[0] - 1
            stated = names[true[at]] if true[at] >= 0 else "no type"
            found.append(Suspect(document, pages, stated, names[said[at]]))

    cuts = np.array([mask_of(alignment.predicted.boundaries, len(heard)) for alignment in alignments])
    true_cuts, each_alone = mask_of(truth.boundaries, len(heard)), np.arange(len(heard))
    starts, goes_on = "a new segment starts", "the segment goes on"
    for against, verdicts in (
        (cuts.all(axis=0) & ~true_cuts, (goes_on, starts)),
        (~cuts.any(axis=0) & true_cuts, (starts, goes_on)),
    ):
        found += [Suspect(*stretch, *verdicts) for stretch in stretches(axis, heard & against, each_alone)]
    return found
