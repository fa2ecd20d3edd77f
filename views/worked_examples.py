"""Each metric on one small example. The result is computed live, and a test holds each working to it."""

from typing import NamedTuple

from markupsafe import Markup

from pagelens.scoring import in_memory
from pagelens.scoring.discovery import AnyScores
from pagelens.scoring.images.scores import is_classification
from pagelens.scoring.metric import AnyMetric
from pagelens.scoring.settings import Settings
from pagelens.scoring.splitting.scores import SplitScores
from pagelens.views.elements import numbers
from pagelens.views.elements.markup import render
from pagelens.views.scene import NoPictures, Scene
from pagelens.views.splitting.strip import excerpt

_TRUTH = [("Invoice", 1, 5), ("Letter", 6, 7), ("Letter", 8, 9), ("Form", 10, 12)]
_MERGING = [("Invoice", 1, 4), ("Letter", 5, 9), ("Form", 10, 12)]
_CUTTING = [("Invoice", 1, 2), ("Invoice", 3, 5), *_TRUTH[1:]]
_LABELS = ["form", "form", "form", "form", "letter", "memo"]
_PREDICTED = ["form", "form", "form", "letter", "letter", "form"]
_RELEVANT, _HITS, _RANKS = 20, (2, 3, 6), 10

_WORKINGS = {
    "page_level_accuracy": "11 pages of the right type ÷ 12 pages",
    "typed_iou_f1": "2 × 2 matches ÷ (4 true + 3 predicted)",
    "boundary_f1": "2 × 2 matches ÷ (3 true cuts + 2 predicted)",
    "oversegmentation": "(5 predicted − 4 true) ÷ 4 true",
    "undersegmentation": "1 − (4 true − 3 predicted) ÷ 4 true",
    "straight_through_rate": "0 flawless documents ÷ 1 document",
    "page_moves": "12 pages − (4 + 2 + 3) that can stay",
    "start_page_f1": "2 × 2 exact starts ÷ (4 true + 3 predicted)",
    "panoptic_quality": "0.9 mean overlap × (4 ÷ 7) recognised",
    "segmentation_quality": "(0.8 for the invoice + 1 for the form) ÷ 2 matches",
    "recognition_quality": "2 × 2 matches ÷ (4 true + 3 predicted)",
    "accuracy": "4 right ÷ 6 images",
    "macro_f1": "(6/8 for form + 2/3 for letter + 0 for memo) ÷ 3 classes",
    "map hits": "(1/2 + 2/3 + 3/6) ÷ 3 found",
    "map min": "(1/2 + 2/3 + 3/6) ÷ 10 places",
    "map all": "(1/2 + 2/3 + 3/6) ÷ 20 relevant",
    "nearest_neighbour_accuracy": "0 relevant first results ÷ 1 query",
    "precision": "3 found ÷ 10 places",
    "recall": "3 found ÷ 20 relevant",
    "mrr": "1 ÷ rank 2",
    "ndcg": "(0.6309 + 0.5 + 0.3562) ÷ 4.5436 for ten relevant results",
}


class Example(NamedTuple):
    drawing: Markup
    working: str
    """Empty for a metric that has none written."""
    value: float | None


def worked_example(scores: AnyScores, metric: AnyMetric) -> Example:
    """At the default settings, but with the denominator of average precision that is in use."""
    key, settings = metric.key.partition("@")[0], Settings(ap=scores.settings.ap)
    example: AnyScores
    if isinstance(scores, SplitScores):
        example = in_memory.split_scores(
            _TRUTH, _CUTTING if key == "oversegmentation" else _MERGING, None, settings
        )
        drawing = excerpt(Scene(example, NoPictures()), 0, example.models, None, length=_TRUTH[-1][-1])
    elif is_classification(metric):
        example = in_memory.label_scores(_LABELS, _PREDICTED)
        chips = [(true, said, true == said) for true, said in zip(_LABELS, _PREDICTED, strict=True)]
        drawing = render("chips", caption="Each image's true class, over its prediction", chips=chips)
    else:
        ranks = range(1, _RANKS + 1)
        example = in_memory.ranking_scores([{*_HITS, *range(len(_HITS) - _RELEVANT, 0)}], [ranks], settings)
        caption = f"One query's top {_RANKS}. The gallery holds {_RELEVANT} relevant images"
        drawing = render("chips", caption=caption, chips=[(rank, "", rank in _HITS) for rank in ranks])
    working = _WORKINGS.get(f"{key} {settings.ap}") or _WORKINGS.get(key, "")
    return Example(drawing, working, example.value(in_memory.MODEL, example.metric(key)))


def metric_card(scores: AnyScores, metric: AnyMetric) -> Markup:
    example = worked_example(scores, metric)
    return render(
        "metric",
        metric=metric,
        direction=numbers.direction(metric),
        example=example,
        value=numbers.shown(metric, example.value),
    )
