"""Each splitting metric on one small document. A test holds each working to the computed score."""

from collections.abc import Sequence
from functools import lru_cache

from pagelens.scoring.api import lists
from pagelens.scoring.core.metric import AnyMetric
from pagelens.scoring.core.notes import counted
from pagelens.scoring.core.settings import Settings
from pagelens.scoring.readers.objects.segments import SegmentLike
from pagelens.views.kind import WorkedExample
from pagelens.views.scene import NoPictures, Scene
from pagelens.views.splitting.strip import excerpt

_TRUTH = [("Invoice", 1, 5), ("Letter", 6, 7), ("Letter", 8, 9), ("Form", 10, 12)]
_MERGING = [("Invoice", 1, 4), ("Letter", 5, 9), ("Form", 10, 12)]
_SPLITTING = [("Invoice", 1, 2), ("Invoice", 3, 5), *_TRUTH[1:]]
_SWAPPING: list[SegmentLike] = [("Invoice", [1, 2, 4, 3, 5]), *_TRUTH[1:]]
_PREDICTIONS: dict[str, Sequence[SegmentLike]] = {
    "oversegmentation": _SPLITTING,
    "packet_ordering": _SWAPPING,
}

_WORKINGS = {
    "page_level_accuracy": "11 pages of the right type ÷ 12 pages",
    "typed_iou_f1": "2 × {segment_matches} ÷ (4 true + 3 predicted)",
    "boundary_f1": "2 × {boundary_matches} ÷ (3 true boundaries + 2 predicted)",
    "oversegmentation": "(5 predicted − 4 true) ÷ 4 true",
    "undersegmentation": "1 − (4 true − 3 predicted) ÷ 4 true",
    "straight_through_rate": "0 flawless documents ÷ 1 document",
    "page_moves": "12 pages − (4 + 2 + 3) that can stay",
    "start_page_f1": "2 × 2 exact starts ÷ (4 true + 3 predicted)",
    "panoptic_quality": "0.9 mean overlap × (4 ÷ 7) recognised",
    "segmentation_quality": "(0.8 for the invoice + 1 for the form) ÷ 2 matches",
    "recognition_quality": "2 × 2 matches ÷ (4 true + 3 predicted)",
    "typed_iou_precision": "{segment_matches} ÷ 3 predicted",
    "typed_iou_recall": "{segment_matches} ÷ 4 true",
    "boundary_precision": "{boundary_matches} ÷ 2 predicted",
    "boundary_recall": "{boundary_matches} ÷ 3 true boundaries",
    "start_page_accuracy": "(12 pages − 2 missed starts − 1 false start) ÷ 12 pages",
    "start_page_kappa": "(9 right pages − 7 right by chance) ÷ (12 pages − 7 right by chance)",
    "packet_clustering": "(2 × 1.0776 mutual information ÷ (1.3086 true entropy + 1.2861 predicted) "
    "+ 58 pairs of pages grouped rightly ÷ 66 pairs) ÷ 2",
    "packet_ordering": "((9 pairs in order − 1 swapped) ÷ 10 pairs in the invoice + 3 others in order) ÷ 4",
    "packet_score": "(0.8547 for clustering + 1 for ordering) ÷ 2",
}


def worked_example(metric: AnyMetric, settings: Settings) -> WorkedExample:
    return _worked(metric, Settings(iou=settings.iou, tolerance=settings.tolerance))


@lru_cache(maxsize=128)
def _worked(metric: AnyMetric, settings: Settings) -> WorkedExample:
    prediction = _PREDICTIONS.get(metric.key, _MERGING)
    example = lists.split_scores(_TRUTH, prediction, None, settings)
    matches = example.matches(lists.MODEL)
    true_boundaries, _ = matches.alignment.boundary_matches(settings.tolerance)
    working = _WORKINGS.get(metric.key, "").format(
        segment_matches=counted(len(matches.pairs), "match", "matches"),
        boundary_matches=counted(len(true_boundaries), "match", "matches"),
    )
    drawing = excerpt(
        Scene(example, NoPictures()), 0, example.models, None, pages=range(1, _TRUTH[-1][-1] + 1)
    )
    return WorkedExample(drawing, working, example.value(lists.MODEL, metric))
