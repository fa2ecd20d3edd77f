"""Which model is best, by how much, and where it fails."""

from typing import Any

import streamlit as st

from pagelens.components import blocks, findings, pickers
from pagelens.components.agreement import agreement
from pagelens.components.conditions import drop_panel
from pagelens.components.frame.shell import Page
from pagelens.components.label_map import label_map_panel
from pagelens.components.requirements import requirements_panel
from pagelens.components.state import url
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.base.selection import dividing_attributes
from pagelens.scoring.core.metric import AnyMetric
from pagelens.scoring.wording import scope
from pagelens.views.corrections import effect_line
from pagelens.views.elements import charts
from pagelens.views.elements.markup import paragraph
from pagelens.views.kinds import views_of
from pagelens.views.overview.breakdowns import heat_map, slice_table, slice_verdict
from pagelens.views.overview.leaderboard import caveat, leaderboard, overall_verdict, published_table
from pagelens.views.scene import Scene


def draw(scene: Scene[AnyScores]) -> None:
    scores = scene.scores
    blocks.heading(scores.benchmark.name, scope.extent(scores))
    blocks.show("verdict", overall_verdict(scene))
    if corrections := effect_line(scene):
        blocks.show("corrections", corrections)
    label_map_panel(scores)
    metrics = scores.main_metrics(further=url.flag("further")) if scores.applicable() else []
    if metrics:
        _scores(scene, metrics)
    requirements_panel(scene)
    if metrics:
        drop_panel(scene)
        _breakdown(scene, metrics)
    if scores.progress.reviewed < scores.progress.total:
        agreement(scene)
    with st.expander("About the data and the method", icon=":material/info:"):
        about = (scores.benchmark.config.description, scope.method(scores, shown=metrics))
        blocks.show("method", *map(paragraph, about))
    findings.how_read(scores.benchmark)
    findings.notes(scores.benchmark)  # last, since checking the PDFs may take a while


def _scores(scene: Scene[AnyScores], metrics: list[AnyMetric]) -> None:
    scores = scene.scores
    for leader in scores.ranked()[:1]:
        if drawing := views_of(scene).typical_failure(leader):
            blocks.show("failure", drawing)
    blocks.section("Leaderboard", " ".join([*scope.counting(scores), scores.caveat]).strip())
    board = leaderboard(scene, metrics, with_costs=url.flag("further"))
    blocks.table("leaderboard", board, extras=lambda: url.toggle("More metrics", "further"))


def _breakdown(scene: Scene[AnyScores], metrics: list[AnyMetric]) -> None:
    """One table at a time, of those that the benchmark has."""
    scores, views = scene.scores, views_of(scene)
    heat, groups, published = heat_map(scene, metrics[0]), views.group_tables(), published_table(scores)
    attributes = dividing_attributes(scores.benchmark) if scores.ranked() else []
    titles = {
        "items": heat.items and f"By {heat.columns[0].title.lower()}",
        "attribute": attributes and "By attribute",
        "groups": groups and f"F1 by {views.group_noun}",
        "published": published.items and "Published figures",
    }
    if not (offered := {key: str(title) for key, title in titles.items() if title}):
        return
    blocks.section("In detail")
    tabs = blocks.row(horizontal_alignment="distribute")
    with tabs:
        linked = "attribute" if attributes and url.text("by") else None
        chosen = url.tabs("Detail", "detail", offered, linked)
    look: dict[str, Any] = {"width": 260, "label_visibility": "collapsed"}
    if chosen == "items":
        with tabs:
            metric = pickers.metric(list(dict.fromkeys([*metrics, *scores.applicable()])), **look)
        blocks.table("heat", heat_map(scene, metric), 16)
    elif chosen == "attribute":
        with tabs:
            name = url.select("Attribute", "by", attributes, **look)
        about = f"“{scores.ranking_metric.title}” with its 95% interval."
        blocks.text("slice verdict", f"{about} {slice_verdict(scores, name)}", "quiet")
        blocks.table("slices", slice_table(scene, name), 12)
    elif chosen == "groups":
        with tabs:
            model = pickers.model(scores, list(groups), **look)
        blocks.table("types", groups[model], 16)
    else:
        blocks.text("published caveat", caveat(scores), "quiet")
        blocks.chart("scores", charts.score_bars(scores, scores.main_metrics()), "With the published figures")
        blocks.table("published", published, 16)


PAGE = Page("", "Overview", "leaderboard", draw)
