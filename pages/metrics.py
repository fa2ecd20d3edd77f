"""What each metric means, from its declaration."""

from pagelens.components import blocks
from pagelens.components.frame.shell import Page
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.views.kinds import views_of
from pagelens.views.scene import Scene


def draw(scene: Scene[AnyScores]) -> None:
    scores = scene.scores
    metrics = scores.task_metrics()
    blocks.heading("Metrics", " ".join([*scores.rules(metrics), "The examples are made up."]))
    main = [metric for metric in metrics if scores.is_main(metric) or metric is scores.ranking_metric]
    further = [metric for metric in metrics if metric not in main]
    for title, listed in (("Main metrics", main), ("Further metrics", further)):
        blocks.section(title)
        blocks.show(title, *map(views_of(scene).metric_card, listed))


PAGE = Page("metrics", "Metrics", "help", draw, options=("iou", "tolerance", "k", "ap"))
