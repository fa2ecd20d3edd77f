"""Which model to use, by what it costs in all: the inputs, the answer, and the curves behind it."""

import math

import streamlit as st
from markupsafe import Markup

from pagelens.components import blocks, pickers
from pagelens.components.decision_inputs import inputs
from pagelens.components.frame.shell import Page
from pagelens.components.requirements import requirements_panel
from pagelens.components.state import url
from pagelens.scoring.analysis import acceptance
from pagelens.scoring.analysis.acceptance import Acceptance, Threshold
from pagelens.scoring.analysis.costs import price_notes
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.analysis.recommendation import Recommendation, recommend
from pagelens.scoring.analysis.savings import proposed
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.base.model_choice import ALL
from pagelens.scoring.core.notes import counted
from pagelens.scoring.readers.formats.numbers import real_number
from pagelens.scoring.statistics.confidences import Confidences
from pagelens.scoring.wording import savings, scope, sentences
from pagelens.scoring.wording.advice import worded
from pagelens.views.agreement import why_unscored
from pagelens.views.decision import acceptance as wording
from pagelens.views.decision.charts import error_curve, quality_against_cost, reliability_diagram
from pagelens.views.decision.costs import cost_table, speed_table
from pagelens.views.decision.terms import typed_terms
from pagelens.views.elements.colours import model_colour
from pagelens.views.elements.markup import link, render
from pagelens.views.kinds import views_of
from pagelens.views.scene import Scene

_USUAL_THRESHOLD = 0.9


def draw(scene: Scene[AnyScores]) -> None:
    scores = scene.scores
    if not scores.applicable():
        blocks.heading("Decision", why_unscored(scores))
        return
    blocks.heading("Decision", f"{scores.benchmark.name}: {scope.extent(scores)}.")
    typed = typed_terms(scene)
    found = recommend(scores, typed)
    inputs(scene, typed, found)
    if unused := price_notes(scores):
        blocks.text("unused prices", " ".join(map(str, unused)), "warning")
    blocks.show("recommendation", render("recommendation", advice=worded(found)), _left_out(scene))
    parts = _parts(scores, found)
    opened = url.text("part", "threshold" if url.values("threshold") else "")
    blocks.table("costs", cost_table(scene, found), 20, lambda: _pick_part(parts, opened))
    if opened != "cost" and (saving := proposed(found)):
        more = link("See the curve, and how to save it", scene.link("decision#more", part="cost"))
        blocks.show("cascade", Markup("<p>{} {}</p>").format(savings.sentence(saving), more))
    if opened in parts:
        blocks.section(parts[opened].title, key="more")
        parts[opened].draw(scene)
    requirements_panel(scene)


def _left_out(scene: Scene[AnyScores]) -> Markup:
    if not (said := sentences.left_out_models(scene.scores)):
        return Markup()
    add = link("Add the models that are left out", scene.link("decision", models=ALL))
    return Markup('<p class="pl-quiet">{} {}</p>').format(said, add)


def _parts(scores: AnyScores, found: Recommendation) -> dict[str, pickers.Part]:
    """What lies a click away. Only the parts with something to show are offered."""
    parts = {}
    if any(total.acceptance for total in found.totals.values()):
        parts["threshold"] = pickers.Part("What can go unchecked", lambda scene: _threshold(scene, found))
        parts["calibration"] = pickers.Part("Calibration", lambda scene: _calibration(scene, found))
    if sum(found.cost(model) is not None for model in scores.ranked()) > 1:
        parts["cost"] = pickers.Part("Score against cost", lambda scene: _score_and_cost(scene, found))
    if any(cost.p50 is not None for cost in found.costs.values()):
        parts["speed"] = pickers.Part("Speed", lambda scene: _speed(scene, found))
    return parts


def _pick_part(parts: dict[str, pickers.Part], opened: str) -> None:
    if parts:
        binding = url.bound(
            "part", opened if opened in parts else None, drops=["threshold"], labels=list(parts)
        )
        st.pills(
            "More",
            list(parts),
            format_func=lambda key: parts[key].title,
            label_visibility="collapsed",
            **binding,
        )


def _score_and_cost(scene: Scene[AnyScores], found: Recommendation) -> None:
    if saving := proposed(found):
        said = (savings.sentence(saving), savings.invitation(saving), savings.command(saving))
        blocks.show("cascade", Markup("<p>{} {}</p><p><code>{}</code></p>").format(*said))
    blocks.chart("costs", quality_against_cost(scene.scores, found), "Each model's score against its cost")


def _speed(scene: Scene[AnyScores], found: Recommendation) -> None:
    blocks.table("speed", speed_table(scene.scores, found))


def _pick_model(scores: AnyScores, found: Recommendation) -> tuple[ModelId, Confidences]:
    unit = found.terms.unit
    models = sorted(scores.standings(), key=lambda model: model != found.model)
    rated = {m: each for m in models if (each := acceptance.confidences_of(scores, m, unit))}
    model = pickers.model(
        scores, list(rated), drops=["threshold"], keeps={"part": url.text("part", "threshold")}, width=280
    )
    return model, rated[model]


def _threshold(scene: Scene[AnyScores], found: Recommendation) -> None:
    scores, max_error = scene.scores, found.terms.max_error or acceptance.DEFAULT_MAX_ERROR
    with blocks.row():
        model, confidences = _pick_model(scores, found)
        promised = acceptance.for_max_error(confidences, max_error)
        threshold = _pick_threshold(confidences, promised)
    tried = acceptance.at_threshold(confidences, threshold)
    unrated = wording.without_confidences(
        [scores.label(m) for m, t in found.totals.items() if not t.acceptance]
    )
    blocks.text("promise", f"{wording.promise(promised, max_error)} {unrated}".strip())
    blocks.text("outcome", wording.outcome(tried), "lead")
    curve = error_curve(confidences, tried, max_error, model_colour(scores, model))
    blocks.chart("acceptance", curve, "The share that is wrong against the share that goes through unchecked")
    blocks.text(
        "counts", " ".join([wording.counts(tried, confidences), *wording.method(confidences)]), "quiet"
    )
    _slipping_through(scene, model, confidences, threshold)


def _calibration(scene: Scene[AnyScores], found: Recommendation) -> None:
    model, confidences = _pick_model(scene.scores, found)
    blocks.text("calibration", wording.calibration(confidences))
    if acceptance.reliability(confidences):
        diagram = reliability_diagram(confidences, model_colour(scene.scores, model))
        blocks.chart("reliability", diagram, "The share of right answers against their confidence")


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
        hint = "The totals above stay at the promised threshold."
        st.select_slider("Try a threshold", stops, format_func=wording.threshold_text, help=hint, **binding)
        if promised.threshold is not None:
            back = ({"threshold": None, "part": "threshold"},)
            st.button("Use the promised one", on_click=url.update, args=back, disabled=threshold == default)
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


PAGE = Page("decision", "Decision", "balance", draw)
