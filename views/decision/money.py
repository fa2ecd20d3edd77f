"""Costs and times as people read them, and the costs that the reader typed."""

import math
from collections.abc import Mapping, Sequence

from pagelens.scoring.analysis.costs import Typed
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.base.scores import Scores
from pagelens.views.scene import Scene

UNKNOWN = "unknown"
COST_PARAMETER = "cost"
"""In the URL, once for each model: `SET/MODEL=AMOUNT`, the cost of 1,000 pages."""


def money(scores: Scores, amount: float | None) -> str:
    """With the config's currency: a sign stands before the number, and a code after it."""
    if amount is None:
        return UNKNOWN
    number, currency = _figure(amount), scores.benchmark.config.currency
    if not currency:
        return number
    return f"{number} {currency}" if currency[-1].isalpha() else f"{currency}{number}"


def duration(seconds: float | None) -> str:
    if seconds is None:
        return UNKNOWN
    return f"{_figure(1000 * seconds, 0)} ms" if seconds < 1 else f"{seconds:,.1f} s"


def _figure(amount: float, decimals: int = 2) -> str:
    """Only nothing reads as zero."""
    if 0 < amount < 10**-decimals:
        decimals = 1 - math.floor(math.log10(amount))
    return f"{amount:,.{decimals}f}"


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
