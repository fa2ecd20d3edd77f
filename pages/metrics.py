"""What each metric means, from its declaration."""

from pagelens.components import blocks
from pagelens.components.shell import Page
from pagelens.scoring.discovery import AnyScores
from pagelens.scoring.splitting.scores import SplitScores
from pagelens.views import sentences
from pagelens.views.scene import Scene
from pagelens.views.splitting.strip import legend
from pagelens.views.worked_examples import metric_card


def draw(scene: Scene[AnyScores]) -> None:
    scores = scene.scores
    blocks.heading("Metrics", f"{sentences.method(scores)} The made-up examples use the default settings.")
    if isinstance(scores, SplitScores):
        blocks.show("legend", legend())
    for title, core in (("The benchmark's own", True), ("Further metrics", False)):
        blocks.section(title)
        blocks.show(title, *(metric_card(scores, metric) for metric in scores.metrics if metric.core == core))


PAGE = Page("metrics", "Metrics", "functions", draw)
