"""Precision, recall and F1 of one type or class, under the keys that a requirement names them by."""

from collections.abc import Collection, Mapping
from typing import Literal, NamedTuple, cast

from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.base.scores import Row, Scores
from pagelens.scoring.core.memo import memoised
from pagelens.scoring.images.scores import ImageScores
from pagelens.scoring.splitting.benchmark import SplitBenchmark
from pagelens.scoring.splitting.findings.cases import page_types
from pagelens.scoring.splitting.scores import SplitScores
from pagelens.scoring.statistics.per_class import group_scores

Member = Literal["page", "segment", "image"]


class GroupFigure(NamedTuple):
    title: str
    member: Member
    """What it counts."""
    measure: Literal["precision", "recall", "f1"]


_OF_TYPES = {
    "page_recall": GroupFigure("Page recall", "page", "recall"),
    "page_precision": GroupFigure("Page precision", "page", "precision"),
    "typed_iou_f1": GroupFigure("Typed IoU F1", "segment", "f1"),
    "typed_iou_precision": GroupFigure("Typed IoU precision", "segment", "precision"),
    "typed_iou_recall": GroupFigure("Typed IoU recall", "segment", "recall"),
}
_OF_CLASSES = {
    "recall": GroupFigure("Recall", "image", "recall"),
    "precision": GroupFigure("Precision", "image", "precision"),
    "f1": GroupFigure("F1", "image", "f1"),
    # An image is a page, so one requirement serves a splitter and a page classifier.
    "page_recall": GroupFigure("Recall", "image", "recall"),
    "page_precision": GroupFigure("Precision", "image", "precision"),
}


class Groups(NamedTuple):
    noun: str
    figures: Mapping[str, GroupFigure]
    names: Collection[str]
    """Those that the benchmark knows, also outside a slice."""


def groups_of(scores: Scores) -> Groups:
    if isinstance(scores, SplitScores):
        whole = cast(SplitBenchmark, scores.unsliced)
        asked_for = (subdocument.name for subdocument in scores.benchmark.config.subdocuments)
        return Groups("type", _OF_TYPES, sorted({*whole.types, *asked_for}))
    if isinstance(scores, ImageScores):
        return Groups("class", _OF_CLASSES, scores.reviewed.catalogue.classes)
    return Groups("type", {}, ())


@memoised
def group_counts(scores: Scores, model: ModelId, member: Member, partition: str) -> Mapping[str, Row] | None:
    """What `group_scores` gives for a model's pages, segments or images. None if it names no types."""
    if isinstance(scores, ImageScores):
        return scores.class_f1(model, partition) if model in scores.classifiers else None
    if not (isinstance(scores, SplitScores) and scores.matches(model).alignment.typed):
        return None
    if member == "segment":
        return scores.type_scores(model)
    true, predicted, scored = page_types(scores, model)
    matched = true[scored & (true == predicted)]
    return group_scores(
        scores.benchmark.all_types, true=true[scored], predicted=predicted[scored], matched=matched
    )
