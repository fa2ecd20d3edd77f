"""Whether B is better than A, and on which pages."""

import re
import string
from collections.abc import Mapping, Sequence, Sized
from functools import partial

import streamlit as st

from pagelens.components import blocks, pickers
from pagelens.components.agreement import agreement
from pagelens.components.frame.model_picker import sets_of
from pagelens.components.frame.shell import Page
from pagelens.components.state import url
from pagelens.scoring.analysis.comparison import Comparison, compare
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.base.scores import Change
from pagelens.scoring.core.metric import AnyMetric
from pagelens.scoring.wording import sentences, verdicts
from pagelens.scoring.wording.sentences import in_partition
from pagelens.views.comparison import ItemScores, difference_table, group_differences, item_table, scatter
from pagelens.views.elements.markup import verdict
from pagelens.views.kinds import views_of
from pagelens.views.scene import Scene

_SAVE_ANOTHER = "Save another one under results/<set>/<model>/."


def draw(scene: Scene[AnyScores]) -> None:
    scores = scene.scores
    if len(scores.benchmark.every_model) < 2:
        advice = "Add another under Models, on the left." if scores.benchmark.unread else _SAVE_ANOTHER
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
    cautions = [verdicts.unanswered(pair.scores), verdicts.type_warning(pair.scores)]
    blocks.show("verdict", verdict(lead, [*more, *cautions]))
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
    _disagreement(scene, comparison, metric, groups.items)


def _item_by_item(scene: Scene[AnyScores], comparison: Comparison, metric: AnyMetric) -> None:
    found, point = ItemScores.of(comparison, metric), url.number("point", -1, 0, 10**6)
    left, right = st.columns([2, 3])
    with left:
        blocks.show("scatter", scatter(scene, comparison, found))
    with right:
        blocks.table("items", item_table(scene, found, point), 8)
        if point >= 0:
            st.button("These belong to one point. List all", on_click=url.update, args=({"point": None},))


def _disagreement(
    scene: Scene[AnyScores], comparison: Comparison, metric: AnyMetric, groups: Sequence[str]
) -> None:
    """`groups` are the types or classes to filter by."""
    views, a, b = views_of(scene), comparison.a, comparison.b
    found = views.disagreements(a, b, metric, url.choice("group", groups, ""))
    label, where = scene.scores.label, in_partition(scene.scores, scene.partition)
    blocks.section(f"Disagreement{where}", found.rule, key="disagreement")
    with blocks.row():
        change = _pick_change(found.cases, _as_text(label(a)), _as_text(label(b)))
        if groups:
            noun = views.group_noun.capitalize()
            pickers.one_or_all(noun, "group", sorted(groups), width=260, label_visibility="collapsed")
    draw = partial(found.draw, change)
    blocks.listing("disagreement", found.cases[change], found.per_page, draw, "There is no such case.")


def _pick_change(found: Mapping[Change, Sized], baseline: str, challenger: str) -> Change:
    names: dict[Change, str] = {
        "fixed": f"Only {challenger} is right",
        "broke": f"Only {baseline} is right",
        "both": "Both wrong",
    }
    titles = {change: f"{title} ({len(found[change]):,})" for change, title in names.items()}
    return url.tabs("Cases", "change", titles, next((change for change in titles if found[change]), None))


def _as_text(name: str) -> str:
    """Streamlit reads a tab's title as Markdown, in which a backslash disarms any ASCII punctuation."""
    return re.sub(f"[{re.escape(string.punctuation)}]", r"\\\g<0>", name)


PAGE = Page(
    "compare", "Compare", "compare_arrows", draw, more_sets=lambda: sets_of([url.text("a"), url.text("b")])
)
