"""What the reader typed on the Decision page. It lives in the URL, so every page and link has it."""

import math
from collections.abc import Mapping, Sequence

from pagelens.scoring.analysis.costs import Terms
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.readers.formats.numbers import real_number
from pagelens.views.scene import Scene

UNIT_COSTS = ("review_cost", "correction_cost")
"""They are for one of the URL's `unit`."""

PARAMETERS = ("cost", "currency", "max_error", "unit", *UNIT_COSTS)
"""`cost` stands once for each model, as `SET/MODEL=AMOUNT`."""

TYPED = (*PARAMETERS, "conclusion", "hide")
"""These and what was changed in the briefing belong to one benchmark."""

LEAST_ERROR, MOST_ERROR = 0.0001, 0.99
MOST_COST = 1e9
CURRENCY_LENGTH = 8


def typed_terms(scene: Scene[AnyScores]) -> Terms:
    """An impossible value, and a price for another benchmark's model, are ignored."""
    selection: Mapping[str, Sequence[str]] = scene.selection or {}
    given = {name: (selection.get(name) or [""])[-1] for name in PARAMETERS}
    models = {str(model): model for model in scene.scores.benchmark.every_model}
    entries = (entry.rpartition("=") for entry in selection.get("cost", ()))
    return Terms(
        prices={
            models[name]: amount
            for name, _, written in entries
            if name in models and (amount := _number(written)) is not None
        },
        currency=given["currency"].strip()[:CURRENCY_LENGTH] or None,
        review_cost=_number(given["review_cost"]),
        correction_cost=_number(given["correction_cost"]),
        max_error=_number(given["max_error"], LEAST_ERROR, MOST_ERROR),
        unit=next((unit for unit in scene.scores.acceptance_units if unit == given["unit"]), None),
    )


def cost_entries(prices: Mapping[ModelId, float]) -> list[str]:
    return [f"{model}={amount:.12g}" for model, amount in prices.items()]


def _number(written: str, lowest: float = 0.0, highest: float = MOST_COST) -> float | None:
    number = real_number(written) if written else math.nan
    return number if lowest <= number <= highest else None
