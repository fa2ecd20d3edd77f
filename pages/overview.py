"""Which model is best, by how much, and where it fails."""

import streamlit as st

from pagelens.components import blocks, findings, pickers
from pagelens.components.agreement import agreement
from pagelens.components.frame.shell import Page
from pagelens.components.label_map import label_map_panel
from pagelens.components.requirements import requirements_panel
from pagelens.components.slices import by_attribute
from pagelens.components.state import url
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.views.corrections import effect_line
from pagelens.views.elements import charts
from pagelens.views.elements.markup import render
from pagelens.views.kinds import views_of
from pagelens.views.overview.breakdowns import heat_map
from pagelens.views.overview.leaderboard import caveat, leaderboard, overall_verdict, published_table
from pagelens.views.scene import Scene


def draw(scene: Scene[AnyScores]) -> None:
    scores = scene.scores
    blocks.heading(scores.benchmark.name, f"{scores.extent()}. {scores.benchmark.config.description}")
    blocks.show("verdict", overall_verdict(scene))
    if corrections := effect_line(scene):
        blocks.show("corrections", corrections)
    requirements_panel(scene)
    # Checking the PDFs may take a while, so the notes are filled in last.
    notes = st.container()
    label_map_panel(scores)
    if scores.applicable():
        _scores(scene)
    if scores.progress.reviewed < scores.progress.total:
        agreement(scene)
    findings.how_read(scores.benchmark)
    with notes:
        findings.notes(scores.benchmark)


def _scores(scene: Scene[AnyScores]) -> None:
    scores = scene.scores
    for leader in scores.ranked()[:1]:
        if drawing := views_of(scene).typical_failure(leader):
            blocks.show("failure", render("failure", model=scores.label(leader), drawing=drawing))
    metrics = scores.main_metrics(further=url.flag("further"))
    ranking = f"Ranked by “{scores.ranking_metric.title}”. Higher is better, unless a column says otherwise."
    blocks.section("Leaderboard", f"{ranking} {scores.method()} {scores.caveat}".strip())
    board = leaderboard(scene, metrics)
    blocks.table("leaderboard", board, extras=lambda: url.toggle("More metrics", "further"))

    if heat_map(scene, metrics[0]).items:
        with blocks.row():
            blocks.section(
                "Where it fails",
                "The worst row is first, and a stronger tint is worse. Click a score to see its pages.",
            )
            metric = pickers.metric(
                list(dict.fromkeys([*metrics, *scores.applicable()])), width=260, label_visibility="collapsed"
            )
        blocks.table("heat", heat_map(scene, metric), 16)

    by_attribute(scene)

    blocks.section("Side by side")
    blocks.chart("scores", charts.score_bars(scores, scores.main_metrics()), "The leaderboard as bars")
    if (published := published_table(scores)).items:
        blocks.section("Published figures", caveat(scores))
        blocks.table("published", published, 16)

    if tables := views_of(scene).group_tables():
        with blocks.row():
            noun = views_of(scene).group_noun
            blocks.section(f"By {noun}", f"The {noun} with the lowest F1 is first.")
            model = pickers.model(scores, list(tables), width=260, label_visibility="collapsed")
        blocks.table("types", tables[model], 16)


PAGE = Page("", "Overview", "leaderboard", draw)
