"""Charts of each model's score against a setting."""

import streamlit as st

from pagelens.components import blocks, pickers
from pagelens.components.state import url
from pagelens.scoring.discovery import AnyScores
from pagelens.scoring.images import protocol
from pagelens.scoring.images.scores import ImageScores
from pagelens.scoring.images.search import LARGE_GALLERY
from pagelens.scoring.splitting.scores import SplitScores
from pagelens.scoring.statistics.sensitivity import (
    Sweep,
    against_iou,
    against_k,
    against_pca,
    against_tolerance,
    longest_embedding,
)
from pagelens.views.elements import charts
from pagelens.views.scene import Scene
from pagelens.views.verdicts import dependence


def of_splitters(scene: Scene[SplitScores]) -> None:
    sweep_chart(scene.scores, against_iou(scene.scores))
    sweep_chart(scene.scores, against_tolerance(scene.scores))


def of_retrievers(scene: Scene[ImageScores]) -> None:
    scores = scene.scores
    sweep_chart(scores, against_k(scores))
    if longest_embedding(scores, scene.partition):
        pickers.partition(scene, width=260)
        slow = len(protocol.gallery(scores.benchmark, scene.partition)) > LARGE_GALLERY
        if not slow or url.toggle("Try other PCA sizes. Each takes a search of this large gallery", "sizes"):
            with st.spinner("Searching at each size"):
                sweep = against_pca(scores, scene.partition)
            sweep_chart(scores, sweep)


def sweep_chart(scores: AnyScores, sweep: Sweep) -> None:
    if sweep.curves:
        title = charts.sweep_title(sweep)
        blocks.section(
            title, f"{dependence(scores, sweep)} The dotted line marks the value in use.", key=sweep.setting
        )
        blocks.chart(sweep.setting, charts.sweep_lines(scores, sweep), title)
