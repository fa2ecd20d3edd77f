"""The Decision page's section on cost and speed, where the reader can type a price."""

import streamlit as st

from pagelens.components import blocks, pickers
from pagelens.components.state import url
from pagelens.scoring.analysis.costs import Typed, model_costs, price_notes
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.views.decision.costs import cost_table, priced_models, quality_against_cost
from pagelens.views.decision.money import COST_PARAMETER, cost_entries
from pagelens.views.scene import Scene

_MOST_COST = 1e9


def draw(scene: Scene[AnyScores], typed: Typed) -> None:
    scores, costs = scene.scores, model_costs(scene.scores, typed)
    if scores.benchmark.config.example_prices:
        advice = "The config's prices are made-up examples. Type your own below."
    else:
        advice = "Prices come from the results or from benchmark_config.json, unless you type one below."
    blocks.section("Cost and speed", " ".join([advice, *map(str, price_notes(scores))]), key="costs")
    blocks.table("costs", cost_table(scene, costs), 20)
    _type_a_price(scores, typed)
    if len(priced_models(scores, costs)) > 1:
        blocks.chart("costs", quality_against_cost(scores, costs), "Each model's score against its cost")


def _type_a_price(scores: AnyScores, typed: Typed) -> None:
    with blocks.row():
        model = pickers.model(scores, scores.standings(), "Type a price for", "priced", width=280)

        def write(amount: float | None) -> None:
            others = {other: cost for other, cost in typed.items() if other != model}
            url.update({COST_PARAMETER: cost_entries(others if amount is None else others | {model: amount})})

        st.number_input(
            "Cost for 1,000 pages",
            0.0,
            _MOST_COST,
            value=None,
            step=1.0,
            format="%g",
            placeholder="Not typed",
            width=220,
            **url.controlled(
                "price", min(typed[model], _MOST_COST) if model in typed else None, write, [str(model)]
            ),
        )
