"""The splitting metrics. A new one is a function and an entry, here or in `further_metrics.py`."""

import math

import numpy as np

from pagelens.scoring.core.arrays import Floats, Ints, ratio
from pagelens.scoring.core.metric import F1_COUNTS, F1Tally, Metric, Tally
from pagelens.scoring.splitting.alignment import UNCOVERED, Alignment, Matches

SUMMED = "Counts are summed over all documents, so long documents weigh more."
AVERAGED = "The mean of the documents' scores."


def always(matches: Matches) -> bool:
    return True


def both_have_types(matches: Matches) -> bool:
    return matches.alignment.typed


def has_needed_types(matches: Matches) -> bool:
    """False for a model without types against a truth with types, so that leaving them out cannot win."""
    return not matches.alignment.lacks_types


def segment_counts(matches: Matches) -> Floats:
    """The columns `F1_COUNTS` for segments."""
    alignment = matches.alignment
    matched = alignment.per_document(matches.pairs)
    return _f1_counts(alignment, matched, alignment.truth.counts, alignment.predicted.counts)


def boundary_counts(matches: Matches) -> Floats:
    """The columns `F1_COUNTS` for boundaries."""
    alignment = matches.alignment
    matched = alignment.boundary_hits(matches.settings.tolerance)
    return _f1_counts(
        alignment, matched, alignment.truth.boundary_counts, alignment.predicted.boundary_counts
    )


def page_level_accuracy(matches: Matches) -> Tally:
    alignment, axis = matches.alignment, matches.alignment.axis
    right = axis.per_document(axis.document[axis.counted & ~alignment.wrong_pages])
    return Tally.summed(matches.documents, right, axis.sizes)


def typed_iou_f1(matches: Matches) -> Tally:
    return F1Tally(matches.documents, segment_counts(matches))


def boundary_f1(matches: Matches) -> Tally:
    return F1Tally(matches.documents, boundary_counts(matches))


def oversegmentation(matches: Matches) -> Tally:
    true, predicted = matches.alignment.truth.counts, matches.alignment.predicted.counts
    return Tally.averaged(matches.documents, ratio(np.maximum(0, predicted - true), true))


def undersegmentation(matches: Matches) -> Tally:
    true, predicted = matches.alignment.truth.counts, matches.alignment.predicted.counts
    return Tally.averaged(matches.documents, 1 - ratio(np.maximum(0, true - predicted), true))


def panoptic_quality(matches: Matches) -> Tally:
    return Tally.averaged(matches.documents, _mean_iou(matches.alignment) * _recognition(matches.alignment))


def segmentation_quality(matches: Matches) -> Tally:
    return Tally.averaged(matches.documents, _mean_iou(matches.alignment))


def recognition_quality(matches: Matches) -> Tally:
    return Tally.averaged(matches.documents, _recognition(matches.alignment))


def start_counts(matches: Matches) -> Floats:
    """For each document: the starts of both sides, the true ones, the predicted ones, and its pages."""
    alignment = matches.alignment
    # Page 1 is a start on every side that has a segment, and the truth always has one.
    answered = alignment.predicted.counts > 0
    starts = alignment.truth.boundary_counts + 1, alignment.predicted.boundary_counts + answered
    both = alignment.boundary_hits(0) + answered
    return np.column_stack([both, *starts, alignment.axis.sizes]).astype(float)


def start_page_f1(matches: Matches) -> Tally:
    both, true, predicted, _ = start_counts(matches).T
    return Tally.averaged(matches.documents, 2 * both / (true + predicted))


def straight_through_rate(matches: Matches) -> Tally:
    alignment = matches.alignment
    identical = alignment.per_document(alignment.identical_pairs)
    return Tally.averaged(matches.documents, 2 * identical == _both_sides(alignment))


def page_moves(matches: Matches) -> Tally:
    alignment = matches.alignment
    in_place = alignment.per_document(alignment.pairs_left_in_place, alignment.shared)
    axis = alignment.axis
    covered = (alignment.truth.page_type != UNCOVERED) | (alignment.predicted.page_type != UNCOVERED)
    pages = axis.per_document(axis.document[axis.counted & covered])
    # If the segments overlap on both sides, a page can stay in place twice.
    return Tally.averaged(matches.documents, np.maximum(0, pages - in_place))


def _f1_counts(alignment: Alignment, matched: Ints | Floats, true: Ints, predicted: Ints) -> Floats:
    return np.column_stack([matched, true, predicted, ~alignment.answered]).astype(float)


def _both_sides(alignment: Alignment) -> Ints:
    return np.asarray(alignment.truth.counts + alignment.predicted.counts)


def _mean_iou(alignment: Alignment) -> Floats:
    pairs = alignment.panoptic_pairs
    return ratio(alignment.per_document(pairs, alignment.iou), alignment.per_document(pairs))


def _recognition(alignment: Alignment) -> Floats:
    return ratio(2 * alignment.per_document(alignment.panoptic_pairs), _both_sides(alignment))


METRICS: tuple[Metric[Matches], ...] = (
    Metric(
        key="page_level_accuracy",
        title="Page accuracy",
        plain="Pages with the right type",
        counts=("right pages", "pages"),
        meaning="The share of pages whose predicted type is the true type.",
        aggregation=SUMMED,
        tally=page_level_accuracy,
        applies=both_have_types,
        core=True,
    ),
    Metric(
        key="typed_iou_f1",
        title="Typed IoU F1",
        plain="Segments found",
        counts=F1_COUNTS,
        meaning="F1 of the segments that have the right type and nearly the right pages: "
        "their page overlap (IoU) reaches the threshold.",
        aggregation=SUMMED,
        tally=typed_iou_f1,
        applies=has_needed_types,
        core=True,
    ),
    Metric(
        key="boundary_f1",
        title="Boundary F1",
        plain="Boundaries found",
        counts=F1_COUNTS,
        meaning="F1 of the boundaries that lie within the tolerance of a true one. Page 1 is not a boundary.",
        aggregation=SUMMED,
        tally=boundary_f1,
        applies=always,
        core=True,
    ),
    Metric(
        key="oversegmentation",
        title="Oversegmentation",
        plain="Surplus segments",
        unit="share",
        bounds=(0.0, math.inf),
        meaning="How many more segments were predicted than there are, as a share of the true ones.",
        aggregation=AVERAGED,
        tally=oversegmentation,
        applies=always,
        higher_is_better=False,
        core=True,
    ),
    Metric(
        key="undersegmentation",
        title="Undersegmentation",
        plain="Enough segments",
        meaning="1 minus the share by which the predicted segments fall short of the true number.",
        aggregation=AVERAGED,
        tally=undersegmentation,
        applies=always,
        core=True,
    ),
    Metric(
        key="straight_through_rate",
        title="Straight-through rate",
        plain="Documents that need no correction",
        meaning="The share of documents whose segments and types are all exactly right.",
        aggregation=AVERAGED,
        tally=straight_through_rate,
        applies=has_needed_types,
    ),
    Metric(
        key="page_moves",
        title="Page moves",
        plain="Pages to move by hand",
        bounds=(0.0, math.inf),
        meaning="The fewest pages that a person must drag to another segment to correct a document.",
        aggregation=AVERAGED,
        tally=page_moves,
        applies=always,
        higher_is_better=False,
        unit="pages",
    ),
    Metric(
        key="start_page_f1",
        title="Start page F1",
        plain="Exact start pages found",
        meaning="F1 of the exact start pages, with page 1 counted on each side that has a segment.",
        aggregation=AVERAGED,
        tally=start_page_f1,
        applies=always,
    ),
    Metric(
        key="panoptic_quality",
        title="Panoptic quality",
        plain="Segments found, weighted by overlap",
        meaning="Segmentation quality times recognition quality.",
        aggregation=AVERAGED,
        tally=panoptic_quality,
        applies=always,
    ),
    Metric(
        key="segmentation_quality",
        title="Segmentation quality",
        plain="Overlap of the segments found",
        meaning="The mean IoU of the segments that match at an IoU above 0.5, whatever their types.",
        aggregation=AVERAGED,
        tally=segmentation_quality,
        applies=always,
    ),
    Metric(
        key="recognition_quality",
        title="Recognition quality",
        plain="Segments found, whatever their type",
        meaning="F1 of the segments that match at an IoU above 0.5, whatever their types.",
        aggregation=AVERAGED,
        tally=recognition_quality,
        applies=always,
    ),
)
