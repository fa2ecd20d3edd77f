"""Which model is best, by how much, and where it fails."""

import streamlit as st

from pagelens.components import blocks, findings, pickers
from pagelens.components.shell import Page
from pagelens.components.state import url
from pagelens.scoring.discovery import AnyScores
from pagelens.scoring.splitting.scores import SplitScores
from pagelens.views import sentences
from pagelens.views.elements import charts
from pagelens.views.heat_map import heat_map
from pagelens.views.leaderboard import leaderboard, shown_metrics, verdict
from pagelens.views.published import caveat, published_table
from pagelens.views.scene import Scene
from pagelens.views.splitting.tables import type_table


def draw(scene: Scene[AnyScores]) -> None:
    scores = scene.scores
    blocks.heading(
        scores.benchmark.name, f"{sentences.extent(scores)}. {scores.benchmark.config.description}"
    )
    blocks.show("verdict", verdict(scene))
    # Checking the PDFs may take a while, so the notes are filled in last.
    notes = st.container()
    findings.label_map(scores.benchmark)
    if scores.applicable():
        _scores(scene)
    with notes:
        findings.notes(scores.benchmark)


def _scores(scene: Scene[AnyScores]) -> None:
    scores = scene.scores
    metrics = shown_metrics(scores, further=url.flag("further"))
    ranking = f"Ranked by “{scores.ranking_metric.title}”."
    blocks.section("Leaderboard", f"{ranking} {sentences.method(scores)}")
    board = leaderboard(scene, metrics)
    blocks.table("leaderboard", board, extras=lambda: url.toggle("More metrics", "further"), for_papers=True)

    if heat_map(scene, metrics[0]).items:
        with blocks.row():
            blocks.section(
                "Where it fails", "Worst first. A stronger tint is worse, and a cell opens its pages."
            )
            metric = pickers.metric(
                list(dict.fromkeys([*metrics, *scores.applicable()])), width=260, label_visibility="collapsed"
            )
        blocks.table("heat", heat_map(scene, metric), 16)

    blocks.section("Side by side")
    blocks.chart("scores", charts.score_bars(scores, shown_metrics(scores)), "The leaderboard as bars")
    if (published := published_table(scores)).items:
        blocks.section("Published figures", caveat(scores))
        blocks.table("published", published, 16)

    if isinstance(scores, SplitScores) and (
        typed := [m for m in scores.standings() if scores.type_scores(m)]
    ):
        with blocks.row():
            blocks.section("By type", "Matched segments, worst type first.")
            model = pickers.model(scores, typed, width=260, label_visibility="collapsed")
        blocks.table("types", type_table(scene.of(scores), model), 16)


PAGE = Page("", "Overview", "leaderboard", draw)
