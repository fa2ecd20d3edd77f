"""Whether B is better than A, and on which pages."""

import re
import string
from collections.abc import Mapping, Sized

import streamlit as st

from pagelens.components import blocks, pickers
from pagelens.components.agreement import agreement
from pagelens.components.frame.model_picker import sets_of
from pagelens.components.frame.shell import Page
from pagelens.components.state import url
from pagelens.scoring.analysis.comparison import Comparison, compare
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.base.pairs import Change
from pagelens.scoring.core.metric import AnyMetric
from pagelens.scoring.wording import scope, sentences, verdicts
from pagelens.views.comparison import difference_table, group_differences, item_table
from pagelens.views.elements.markup import paragraph, verdict
from pagelens.views.kinds import views_of
from pagelens.views.scene import Scene

_ROWS = 8


def draw(scene: Scene[AnyScores]) -> None:
    scores = scene.scores
    # Once the reader has chosen models in the sidebar, no others are compared.
    others = [] if url.values("models") else scores.benchmark.every_model
    if len(models := list(dict.fromkeys([*scores.standings(), *others]))) < 2:
        has_more = len(scores.benchmark.every_model) > 1
        advice = (
            "Add one under Models, on the left." if has_more else "Save one under results/<set>/<model>/."
        )
        blocks.heading("Compare", f"A comparison needs a second model. {advice}")
        return
    blocks.heading("Compare", "" if scores.progress.reviewed else sentences.NO_TRUTH)
    if not scores.progress.reviewed:
        agreement(scene)
        return
    with blocks.row():
        a, b = _pick_pair(scores, models)
        named = _pick_partition(scene)
    pair, comparison = scene.with_models(a, b), compare(scores, a, b, named)
    cautions = [
        *verdicts.cautions(comparison),
        verdicts.unanswered(pair.scores),
        verdicts.type_warning(pair.scores),
    ]
    limits = [*verdicts.limits(comparison), scope.method(pair.scores, medians=named is None)]
    blocks.show("verdict", verdict(verdicts.who_leads(comparison), cautions, folded=limits))

    in_view = compare(scores, a, b, scene.partition)
    shared = {m.key: m for m in pair.scores.main_metrics(further=True) if m.key in in_view.differences}
    metric = shared.get(url.text("show")) or next(iter(shared.values()), None)
    # Each task has its own cases, so with two tasks the metric is chosen above those.
    is_above = len({m.task for m in shared.values()}) > 1
    if metric:
        _pages(pair, in_view, metric, [*shared.values()] if is_above else [])
    if comparison.reported:
        blocks.section("Metrics")
        table = difference_table(comparison, pair.scores.main_metrics(further=url.flag("further")))
        blocks.table("differences", table, extras=lambda: url.toggle("More metrics", "further"))
    if metric:
        _breakdown(pair, in_view, metric, [] if is_above else [*shared.values()])


def _pick_pair(scores: AnyScores, models: list[ModelId]) -> tuple[ModelId, ModelId]:
    """At first the baseline or else the runner-up, and the best other model."""

    def besides(taken: object) -> list[ModelId]:
        return [model for model in models if str(model) != str(taken)]

    challengers = besides(url.text("a"))
    b = url.choice("b", models, next((m for m in challengers if m != scores.baseline), challengers[0]))
    usual = scores.baseline if scores.baseline in besides(b) else None
    a = url.select("Reference", "a", besides(b), usual, shown=scores.label)
    st.button("Swap", icon=":material/swap_horiz:", on_click=url.update, args=({"a": b, "b": a},))
    url.select("Challenger", "b", besides(a), b, shown=scores.label)
    url.hold("a", a)
    url.hold("b", b)
    if not {a, b} <= scores.benchmark.results.keys():  # a default, or a link's fallback, in an unread set
        st.rerun()
    return a, b


def _pick_partition(scene: Scene[AnyScores]) -> str | None:
    """The partition that the verdict is about, or None for all. It takes `only` to narrow it."""
    if len(names := list(scene.scores.partitions)) < 2:
        return None
    named = scene.partition if url.flag("only") else None
    options = [pickers.ALL, *names]

    def write(chosen: str) -> None:
        url.update({"only": True, "partition": chosen} if chosen in names else {"only": None})

    st.selectbox(
        "Partition", options, width=160, **url.controlled("only", named or pickers.ALL, write, options)
    )
    return named


def _pages(
    scene: Scene[AnyScores], comparison: Comparison, metric: AnyMetric, offered: list[AnyMetric]
) -> None:
    scores, views, a, b = scene.scores, views_of(scene), comparison.a, comparison.b
    groups = sorted(group_differences(scene, comparison, metric).items)
    found = views.disagreements(a, b, metric, url.choice("group", groups, ""))
    with blocks.row():
        blocks.section(
            f"Where they differ{sentences.in_partition(scores, scene.partition)}", key="disagreement"
        )
        if groups:
            noun = views.group_noun
            url.select(
                noun.capitalize(),
                "group",
                ["", *groups],
                shown=lambda name: name or f"Any {noun}",
                width=220,
                label_visibility="collapsed",
            )
        _pick_metric(offered)
    with blocks.row(vertical_alignment="center"):
        change = _pick_change(found.cases, _as_text(scores.label(a)), _as_text(scores.label(b)))
        cases = found.cases[change]
        st.space("stretch")
        url.pager("disagreement", len(cases), found.per_page)
    shown = cases[url.part("disagreement", len(cases), found.per_page)]
    drawing = found.draw(change, shown) if shown else paragraph("There is no such case.")
    blocks.show("listing disagreement", drawing, paragraph(found.rule, "quiet"))


def _breakdown(
    scene: Scene[AnyScores], comparison: Comparison, metric: AnyMetric, offered: list[AnyMetric]
) -> None:
    where = sentences.in_partition(scene.scores, scene.partition)
    if (groups := group_differences(scene, comparison, metric)).items:
        blocks.section(f"{groups.name}{where}", key="groups")
        blocks.table("groups", groups, _ROWS)
    if views_of(scene).grades_items(metric):
        with blocks.row():
            blocks.section(f"{metric.title} by {scene.scores.item_noun(metric)[0]}{where}", key="items")
            _pick_metric(offered)
        blocks.table("items", item_table(scene, comparison, metric), _ROWS)


def _pick_metric(offered: list[AnyMetric]) -> None:
    if offered:
        pickers.metric(offered, width=220, label_visibility="collapsed")


def _pick_change(found: Mapping[Change, Sized], baseline: str, challenger: str) -> Change:
    names: dict[Change, str] = {
        "fixed": f"Only {challenger} is right",
        "broke": f"Only {baseline} is right",
        "both": "Neither is right",
    }
    titles = {change: f"{title} ({len(found[change]):,})" for change, title in names.items()}
    commoner: Change = "broke" if len(found["broke"]) > len(found["fixed"]) else "fixed"
    return url.tabs("Cases", "change", titles, commoner if found[commoner] or not found["both"] else "both")


def _as_text(name: str) -> str:
    """Streamlit reads a tab's title as Markdown, in which a backslash disarms any ASCII punctuation."""
    return re.sub(f"[{re.escape(string.punctuation)}]", r"\\\g<0>", name)


PAGE = Page(
    "compare", "Compare", "compare_arrows", draw, more_sets=lambda: sets_of([url.text("a"), url.text("b")])
)
