"""Where models fail, which labels they all doubt, and whether the ranking depends on a setting."""

from collections.abc import Callable
from typing import Any

from pagelens.components import blocks, image_errors, split_errors
from pagelens.components.sensitivity import sensitivity
from pagelens.components.shell import Page
from pagelens.components.state import url
from pagelens.scoring.discovery import AnyScores
from pagelens.scoring.splitting.scores import SplitScores
from pagelens.views import sentences
from pagelens.views.scene import Scene


def draw(scene: Scene[AnyScores]) -> None:
    scores = scene.scores
    if not scores.applicable():
        blocks.heading("Errors", "Nothing is scored." if scores.models else sentences.NO_RESULTS)
        return
    blocks.heading("Errors", sentences.method(scores, medians=False))
    parts: dict[str, tuple[str, Callable[[Any], None], object]]
    if isinstance(scores, SplitScores):
        parts = {
            "kinds": ("Kinds of error", split_errors.kinds, True),
            "types": ("Page types", split_errors.page_types, split_errors.typed_models(scores)),
            "suspects": ("Suspect labels", split_errors.suspect_labels, True),
        }
    else:
        parts = {
            "mistakes": ("Mistakes", image_errors.mistakes, scores.classifiers),
            "queries": ("Failed queries", image_errors.failed_queries, scores.retrievers),
            "suspects": ("Suspect labels", image_errors.suspect_labels, scores.benchmark.catalogue.classes),
        }
    parts["sensitivity"] = ("Sensitivity", sensitivity, isinstance(scores, SplitScores) or scores.retrievers)
    offered = {key: title for key, (title, _, applies) in parts.items() if applies}
    parts[url.tabs("Part", "part", offered)][1](scene)


PAGE = Page("errors", "Errors", "troubleshoot", draw)
