"""The wrong segments and documents that a threshold would let through."""

from collections.abc import Sequence

import numpy as np
from markupsafe import Markup

from pagelens.scoring.analysis.acceptance import as_stated
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.core.arrays import mask_of
from pagelens.scoring.splitting.alignment import Alignment
from pagelens.scoring.splitting.findings.cases import Case
from pagelens.scoring.splitting.findings.error_pages import first_differing_page
from pagelens.scoring.splitting.scores import SplitScores
from pagelens.scoring.statistics.confidences import Confidences
from pagelens.views.scene import Scene
from pagelens.views.splitting.strip import excerpt, legend
from pagelens.views.splitting.tables import described


def accepted_errors(
    scene: Scene[SplitScores], model: ModelId, confidences: Confidences, entries: Sequence[int]
) -> Markup:
    alignment = scene.scores.matches(model).alignment

    def draw(entry: int) -> Markup:
        document, stated = int(confidences.items[entry]), as_stated(confidences, confidences.values[entry])
        caption = f"Confidence: {stated if isinstance(stated, str) else f'{stated:.3f}'}."
        if confidences.unit == "segment":
            case = Case(document, alignment.predicted.segments[confidences.places[entry]], is_true=False)
            caption += f" Predicted: {described(case.segment)}."
        else:
            case = _first_inexact(alignment, document)
            side = "true" if case.is_true else "predicted"
            caption += f" The first correction concerns a {side} segment: {described(case.segment)}."
        return excerpt(scene, document, [model], first_differing_page(scene.scores, case, [model]), caption)

    return Markup().join([*map(draw, entries), legend()])


def _first_inexact(alignment: Alignment, document: int) -> Case:
    """The earliest segment of either side that the other lacks."""
    cases = []
    for layout, members in (
        (alignment.predicted, alignment.predicted_of),
        (alignment.truth, alignment.true_of),
    ):
        exact = mask_of(members[alignment.identical_pairs], len(layout))
        inexact = np.flatnonzero((layout.document == document) & ~exact).tolist()
        cases += [Case(document, layout.segments[index], layout is alignment.truth) for index in inexact]
    return min(cases, key=lambda case: case.segment.pages[0])
