"""The costs that the reader typed."""

import math
from collections.abc import Mapping, Sequence

from pagelens.scoring.analysis.costs import Typed
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.base.benchmark import ModelId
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
