"""Charts of each model's score against a setting."""

from pagelens.components import blocks, pickers
from pagelens.components.state import url
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.analysis.sensitivity import (
    Sweep,
    against_iou,
    against_k,
    against_pca,
    against_tolerance,
    longest_embedding,
    pca_sweep_seconds,
)
from pagelens.scoring.core.notes import counted
from pagelens.scoring.images.scores import ImageScores
from pagelens.scoring.splitting.scores import SplitScores
from pagelens.scoring.wording.verdicts import dependence
from pagelens.views.elements import charts
from pagelens.views.scene import Scene

_SECONDS_UNASKED = 3


def of_splitters(scene: Scene[SplitScores]) -> None:
    sweep_chart(scene.scores, against_iou(scene.scores))
    sweep_chart(scene.scores, against_tolerance(scene.scores))


def of_retrievers(scene: Scene[ImageScores]) -> None:
    scores = scene.scores
    pickers.partition(scene, marks_median=False, width=260)
    sweep_chart(scores, against_k(scores, scene.partition))
    if not longest_embedding(scores, scene.partition):
        return
    if (seconds := pca_sweep_seconds(scores, scene.partition)) > _SECONDS_UNASKED:
        wait = counted(round(seconds), "second") if seconds < 100 else counted(round(seconds / 60), "minute")
        if not url.toggle(f"Try other PCA sizes. That may take about {wait}", "sizes"):
            return
    sweep_chart(scores, against_pca(scores, scene.partition))


def sweep_chart(scores: AnyScores, sweep: Sweep) -> None:
    if sweep.curves:
        title = charts.sweep_title(sweep)
        blocks.section(
            title, f"{dependence(scores, sweep)} The dotted line marks the value in use.", key=sweep.setting
        )
        blocks.chart(sweep.setting, charts.sweep_lines(scores, sweep), title)
