"""The recommendation as the app and the briefing draw it, with the costs that the reader typed."""

import math
from collections.abc import Mapping, Sequence

from markupsafe import Markup

from pagelens.scoring.analysis.acceptance import DEFAULT_MAX_ERROR
from pagelens.scoring.analysis.costs import Typed
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.analysis.recommendation import Recommendation, recommend
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.wording import advice as wording
from pagelens.views.elements.markup import render
from pagelens.views.scene import Scene

COST_PARAMETER = "cost"
"""In the URL, once for each model: `SET/MODEL=AMOUNT`, the cost of 1,000 pages."""


def typed_costs(scene: Scene[AnyScores]) -> dict[ModelId, float]:
    """The costs in the URL. An entry for another benchmark's model, or with no amount, is ignored."""
    models, typed = {str(model): model for model in scene.scores.benchmark.every_model}, {}
    selection: Mapping[str, Sequence[str]] = scene.selection or {}
    for entry in selection.get(COST_PARAMETER, ()):
        name, _, written = entry.rpartition("=")
        try:
            amount = float(written)
        except ValueError:
            continue
        if name in models and 0 <= amount < math.inf:
            typed[models[name]] = amount
    return typed


def cost_entries(typed: Typed) -> list[str]:
    """The reverse of `typed_costs`."""
    return [f"{model}={amount:.12g}" for model, amount in typed.items()]


class Advice(wording.Advice):
    def html(self, *, with_headline: bool = True) -> Markup:
        return render("recommendation", advice=self, with_headline=with_headline)


def advice(scene: Scene[AnyScores], max_error: float = DEFAULT_MAX_ERROR) -> Advice:
    """The recommendation for a scene, with the costs that its reader typed."""
    return worded(scene.scores, recommend(scene.scores, typed_costs(scene), max_error))


def worded(scores: AnyScores, found: Recommendation) -> Advice:
    return Advice(*wording.worded(scores, found))
