"""The inputs of the decision, side by side. An empty box shows in grey what holds until it is typed in."""

import re
from dataclasses import replace
from typing import Any

import streamlit as st

from pagelens.components import blocks
from pagelens.components.saving import save_button, saved_outcome
from pagelens.components.state import url
from pagelens.components.state.typed import exchanged
from pagelens.folders.saved_terms import save_terms
from pagelens.scoring.analysis.acceptance import DEFAULT_MAX_ERROR
from pagelens.scoring.analysis.costs import Terms, model_costs
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.analysis.recommendation import Recommendation
from pagelens.scoring.base.benchmark import ModelId
from pagelens.views.decision import terms as parameters
from pagelens.views.decision.costs import price_heading, priced_name
from pagelens.views.decision.terms import LEAST_ERROR, MOST_COST, MOST_ERROR
from pagelens.views.scene import Scene

_ROWS_OF_PRICES = 4


def inputs(scene: Scene[AnyScores], typed: Terms, found: Recommendation) -> None:
    scores = scene.scores
    with st.container(border=True, key="terms", gap="xsmall"):
        prices, others = st.columns(2, gap="medium")
        with prices, st.container(gap="xxsmall"):
            blocks.text("prices", price_heading(found), "label")
            _prices(scores, typed, found)
        with others, st.container(gap="xsmall"):
            with blocks.row():
                if found.totals:
                    _costs_of_people(typed, found)
                binding = url.bound("currency", typed.currency or "", default="")
                hint = scores.benchmark.config.currency or "None"
                st.text_input(
                    "Currency", max_chars=parameters.CURRENCY_LENGTH, placeholder=hint, width=80, **binding
                )
            with blocks.row():
                if found.totals:
                    _acceptance(scene, found)
                _save_or_reset(scene, typed)
        saved_outcome(scores, typed)


def _prices(scores: AnyScores, typed: Terms, found: Recommendation) -> None:
    untyped, models = model_costs(scores), scores.models
    across = 1 if len(models) <= 3 else 2
    is_long = len(models) > across * _ROWS_OF_PRICES
    with st.container(key="prices", height=185 if is_long else "content", border=False):
        for start in range(0, len(models), across):
            for column, model in zip(st.columns(across), models[start : start + across], strict=False):
                with column, blocks.row(vertical_alignment="center", gap="xsmall", wrap=False):
                    _price(scores, model, typed, untyped[model].per_1000_pages)
                    blocks.show(f"priced {models.index(model)}", priced_name(found, model))


def _price(scores: AnyScores, model: ModelId, typed: Terms, untyped: float | None) -> None:
    def write(amount: float | None) -> None:
        # The URL is read anew, since another price may have been typed after this box was drawn.
        others = [entry for entry in url.values("cost") if entry.rpartition("=")[0] != str(model)]
        url.update({"cost": others + parameters.cost_entries({} if amount is None else {model: amount})})

    binding = url.controlled(f"price {model}", typed.prices.get(model), write)
    label = "Price of " + re.sub(r"[\W_]+", " ", scores.label(model))  # a label is read as Markdown
    _amount(label, untyped, label_visibility="collapsed", width=95, **binding)


def _amount(label: str, untyped: float | None, **widget: Any) -> None:
    hint = "Unknown" if untyped is None else f"{round(untyped, 2) if untyped >= 1 else untyped:g}"
    st.number_input(label, 0.0, MOST_COST, value=None, format="%g", placeholder=hint, **widget)


def _costs_of_people(typed: Terms, found: Recommendation) -> None:
    terms = found.terms
    _amount(
        f"Cost to review one {terms.unit}", terms.review_cost, **url.bound("review_cost", typed.review_cost)
    )
    _amount(
        f"Cost to correct one {terms.unit}",
        terms.correction,
        **url.bound("correction_cost", typed.correction_cost),
    )


def _acceptance(scene: Scene[AnyScores], found: Recommendation) -> None:
    def bear(percentage: float) -> None:
        """The box shows a percentage, and the URL holds a share, as `--max-error` does."""
        url.update({"max_error": round(percentage / 100, 8)}, ["threshold"])

    def accept_each(unit: str) -> None:
        """A cost for one unit is never reused for another."""
        folder = scene.scores.benchmark.folder
        costs = exchanged(parameters.UNIT_COSTS, f"{folder} {found.terms.unit}", f"{folder} {unit}")
        url.update({"unit": unit, **costs}, ["threshold"])

    lowest, highest = 100 * LEAST_ERROR, 100 * MOST_ERROR
    shown = min(max(round(100 * (found.terms.max_error or DEFAULT_MAX_ERROR), 6), lowest), highest)
    st.number_input(
        "Bearable error (%)",
        lowest,
        highest,
        step=1.0,
        format="%g",
        width=135,
        help="The share of the answers that go through unchecked that may be wrong.",
        **url.controlled("max_error", shown, bear),
    )
    if len(units := scene.scores.acceptance_units) > 1:
        st.selectbox("Accept each", units, width=125, **url.controlled("unit", found.terms.unit, accept_each))


def _save_or_reset(scene: Scene[AnyScores], typed: Terms) -> None:
    if replace(typed, unit=None) == Terms():
        return
    save_button(scene.scores, typed, save_terms)
    cleared = {name: None for name in parameters.PARAMETERS if name != "unit"}
    st.button("Reset", type="tertiary", help="Clear what you typed.", on_click=url.update, args=(cleared,))
