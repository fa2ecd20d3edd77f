"""Whether B is better than A, and on which pages."""

import streamlit as st

from pagelens.components import blocks, pickers
from pagelens.components.agreement import agreement
from pagelens.components.disagreement import disagreement
from pagelens.components.frame.shell import Page
from pagelens.components.frame.sidebar import sets_of
from pagelens.components.state import url
from pagelens.scoring.analysis.comparison import Comparison, compare
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.core.metric import AnyMetric
from pagelens.scoring.wording import sentences, verdicts
from pagelens.views.comparison import ItemScores, difference_table, group_differences, item_table, scatter
from pagelens.views.elements.markup import render
from pagelens.views.kinds import views_of
from pagelens.views.scene import Scene

_SAVE_ANOTHER = "Save another one under results/<set>/<model>/."


def draw(scene: Scene[AnyScores]) -> None:
    scores = scene.scores
    if len(scores.benchmark.every_model) < 2:
        advice = "Choose another result set on the left." if scores.benchmark.unread else _SAVE_ANOTHER
        blocks.heading("Compare", f"A comparison needs two models. {advice}")
        return
    if not scores.progress.reviewed:
        blocks.heading("Compare", sentences.NO_TRUTH)
        agreement(scene)
        return
    top = st.container()
    with blocks.row():
        a, b = pickers.two_models(scores)
        pickers.partition(scene)
        if len(scores.partitions) > 1:
            url.toggle("Test this partition only", "only")
    named = scene.partition if url.flag("only") else None
    pair = scene.with_models(a, b)
    with top:
        blocks.heading("Compare", pair.scores.method(medians=named is None))
    comparison = compare(scores, a, b, named)

    more = verdicts.qualifications(comparison)
    lead = verdicts.who_leads(comparison)
    blocks.show(
        "verdict",
        render(
            "verdict",
            lead=lead,
            more=[*more, verdicts.unanswered(pair.scores), verdicts.type_warning(pair.scores)],
            links=[],
        ),
    )
    if comparison.reported:
        table = difference_table(comparison, pair.scores.main_metrics(further=url.flag("further")))
        blocks.table("differences", table, extras=lambda: url.toggle("More metrics", "further"))
        shown = compare(scores, a, b, scene.partition)
        if shown.differences:
            _where(pair, shown)


def _where(scene: Scene[AnyScores], comparison: Comparison) -> None:
    shared = [m for m in scene.scores.main_metrics(further=True) if m.key in comparison.differences]
    with blocks.row():
        title = f"Where they differ{sentences.in_partition(scene.scores, scene.partition)}"
        blocks.section(title, "Click a point or a bar to see its pages.", key="items")
        metric = pickers.metric(shared, width=260, label_visibility="collapsed", drops=["point"])
    if views_of(scene).grades_items(metric):
        _item_by_item(scene, comparison, metric)
    if (groups := group_differences(scene, comparison, metric)).items:
        blocks.section(groups.name, "The largest difference first.", key="groups")
        blocks.table("groups", groups, 10)
    disagreement(scene, comparison, metric, groups.items)


def _item_by_item(scene: Scene[AnyScores], comparison: Comparison, metric: AnyMetric) -> None:
    found, point = ItemScores.of(comparison, metric), url.number("point", -1, 0, 10**6)
    left, right = st.columns([2, 3])
    with left:
        blocks.show("scatter", scatter(scene, comparison, found))
    with right:
        blocks.table("items", item_table(scene, found, point), 8)
        if point >= 0:
            st.button("These belong to one point. List all", on_click=url.update, args=({"point": None},))


PAGE = Page(
    "compare", "Compare", "compare_arrows", draw, more_sets=lambda: sets_of([url.text("a"), url.text("b")])
)
