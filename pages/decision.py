"""Which model to use, what it costs, and how much of its work can go through unchecked."""

import math

import streamlit as st

from pagelens.components import blocks, pickers
from pagelens.components.frame.shell import Page
from pagelens.components.state import url
from pagelens.scoring.analysis import acceptance
from pagelens.scoring.analysis.acceptance import DEFAULT_MAX_ERROR, Acceptance, Threshold
from pagelens.scoring.analysis.costs import Typed, model_costs, price_notes
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.core.notes import counted
from pagelens.scoring.readers.formats.numbers import real_number
from pagelens.scoring.statistics.confidences import Confidences, Unit
from pagelens.views.agreement import why_unscored
from pagelens.views.decision import acceptance as wording
from pagelens.views.decision.acceptance import Costing, cost_sentence, total_table
from pagelens.views.decision.charts import error_curve, quality_against_cost, reliability_diagram
from pagelens.views.decision.costs import cost_table, priced_models
from pagelens.views.decision.recommendation import COST_PARAMETER, advice, cost_entries, typed_costs
from pagelens.views.elements.colours import model_colour
from pagelens.views.kinds import views_of
from pagelens.views.scene import Scene

_TITLE = "Automatic acceptance"
_USUAL_THRESHOLD = 0.9
_LEAST_ERROR, _MOST_ERROR = 0.0001, 0.99
_MOST_COST = 1e9


def draw(scene: Scene[AnyScores]) -> None:
    scores = scene.scores
    if not scores.applicable():
        blocks.heading("Decision", why_unscored(scores))
        return
    blocks.heading("Decision", f"{scores.benchmark.name}: {scores.extent()}.")
    typed = typed_costs(scene)
    blocks.show("recommendation", advice(scene, _max_error_in_url()).html())
    _costs(scene, typed)
    if not scores.progress.is_hand_picked:  # a threshold is a promise about the rest
        _acceptance(scene, typed)


def _costs(scene: Scene[AnyScores], typed: Typed) -> None:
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


def _acceptance(scene: Scene[AnyScores], typed: Typed) -> None:
    scores = scene.scores
    unit = url.choice("unit", scores.acceptance_units, scores.acceptance_units[0])
    rated = {m: found for m in scores.standings() if (found := acceptance.confidences_of(scores, m, unit))}
    unrated = wording.without_confidences([scores.label(m) for m in scores.standings() if m not in rated])
    if not rated:
        blocks.section(_TITLE, unrated, key="acceptance")
        if any(acceptance.confidences_of(scores, model) for model in scores.models):
            _pick_unit(scores)  # the reader can go back to the unit that has confidences
        return
    rule = "An answer goes through unchecked if its confidence reaches the threshold. People review the rest."
    blocks.section(_TITLE, f"{rule} {unrated}".strip(), key="acceptance")
    with blocks.row():
        model = pickers.model(scores, list(rated), drops=["threshold"], width=280)
        _pick_unit(scores)
        max_error = _pick_max_error()
    confidences = rated[model]
    promised = acceptance.for_max_error(confidences, max_error)
    blocks.text("promise", wording.promise(promised, max_error))
    threshold = _pick_threshold(confidences, promised)
    chosen = acceptance.at_threshold(confidences, threshold)
    blocks.text("outcome", wording.outcome(chosen), "lead")
    blocks.text(
        "counts", " ".join([wording.counts(chosen, confidences), *wording.method(confidences)]), "quiet"
    )
    curve = error_curve(confidences, chosen, max_error, model_colour(scores, model))
    blocks.chart("acceptance", curve, "The share that is wrong against the share that goes through unchecked")

    _slipping_through(scene, model, confidences, threshold)
    blocks.section("Can the confidence be trusted?", wording.calibration(confidences), key="reliability")
    if acceptance.reliability(confidences):
        diagram = reliability_diagram(confidences, model_colour(scores, model))
        blocks.chart("reliability", diagram, "The share of right answers against their confidence")
    _total_cost(scene, model, chosen, max_error, typed)


def _pick_unit(scores: AnyScores) -> None:
    if len(scores.acceptance_units) > 1:
        drops = ["threshold", "review_cost"]
        url.select("Accept each", "unit", scores.acceptance_units, drops=drops, width=160)


def _max_error_in_url() -> float:
    return url.number("max_error", DEFAULT_MAX_ERROR, _LEAST_ERROR, _MOST_ERROR)


def _pick_max_error() -> float:
    """The box shows a percentage, and the URL holds a share, as `--max-error` does."""
    max_error = _max_error_in_url()

    def write(percentage: float) -> None:
        url.update({"max_error": round(percentage / 100, 8)}, ["threshold"])

    binding = url.controlled("max_error", round(100 * max_error, 6), write)
    lowest, highest = 100 * _LEAST_ERROR, 100 * _MOST_ERROR
    st.number_input("Error you can bear (%)", lowest, highest, step=1.0, format="%g", width=200, **binding)
    return max_error


def _pick_threshold(confidences: Confidences, promised: Acceptance) -> Threshold:
    """It follows the promise until the reader moves it."""
    stops = acceptance.thresholds_to_offer(confidences)
    usual = _USUAL_THRESHOLD if _USUAL_THRESHOLD in stops else stops[-1]
    default = usual if promised.threshold is None else promised.threshold
    asked = url.text("threshold") if confidences.in_words else real_number(url.text("threshold", "nan"))
    threshold = asked if math.isfinite(acceptance.on_scale(confidences, asked)) else default
    stops = sorted({*stops, default, threshold}, key=lambda stop: acceptance.on_scale(confidences, stop))
    if len(stops) > 1:
        labels = [wording.threshold_text(stop) for stop in stops]
        binding = url.bound("threshold", threshold, labels=labels)
        with blocks.row():
            st.select_slider("Threshold", stops, format_func=wording.threshold_text, **binding)
            if promised.threshold is not None:
                back = ({"threshold": None},)
                st.button(
                    "Use the promised one", on_click=url.update, args=back, disabled=threshold == default
                )
    return threshold


def _slipping_through(
    scene: Scene[AnyScores], model: ModelId, confidences: Confidences, threshold: Threshold
) -> None:
    entries, views = acceptance.slipping_through(confidences, threshold).tolist(), views_of(scene)
    count = counted(len(entries), f"wrong {confidences.unit}")
    detail = f"{count} would be accepted. The most confident comes first." if entries else ""
    blocks.section("What would slip through", detail, key="slips")
    blocks.listing(
        "slips",
        entries,
        views.accepted_errors_per_page,
        lambda shown: views.accepted_errors(model, confidences, shown),
        f"No wrong {confidences.unit} of this benchmark reaches the threshold.",
    )


def _total_cost(
    scene: Scene[AnyScores], model: ModelId, chosen: Acceptance, max_error: float, typed: Typed
) -> None:
    detail = "A reviewer is taken to correct every error that they are shown."
    blocks.section("Total cost, with people reviewing the rest", detail, key="total")
    config = scene.scores.benchmark.config
    costing = Costing(_pick_review_cost(chosen.unit, config.review_cost), typed)
    blocks.text("total", cost_sentence(scene.scores, model, chosen, costing))
    examples = " The config's prices are examples." if config.example_prices else ""
    aim = f"Each model at the threshold that keeps the error at or below {wording.bearable(max_error)}."
    blocks.text("totals", f"{aim} A model that has none is reviewed in full.{examples}", "quiet")
    kept = {name: values for name, values in url.current().items() if not name.startswith("at_")}

    def link(other: ModelId) -> str:
        return scene.link("decision#acceptance", **(kept | {"model": [str(other)], "threshold": []}))

    blocks.table("totals", total_table(scene, chosen.unit, max_error, costing, link))


def _pick_review_cost(unit: Unit, configured: float | None) -> float | None:
    typed = url.number("review_cost", math.nan, 0.0, _MOST_COST)
    st.number_input(
        f"Cost of reviewing one {unit}",
        0.0,
        _MOST_COST,
        value=None,
        step=0.05,
        format="%g",
        placeholder="Unknown" if configured is None else f"{configured:g}, from the config",
        width=260,
        **url.bound("review_cost", None if math.isnan(typed) else typed),
    )
    return configured if math.isnan(typed) else typed


PAGE = Page("decision", "Decision", "balance", draw)
