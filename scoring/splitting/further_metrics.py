"""Metrics that place a result beside other work: precision and recall, the page stream's, and DocSplit's."""

import numpy as np

from pagelens.scoring.core.arrays import Floats, ratio
from pagelens.scoring.core.metric import F1_COUNTS, Metric, Tally
from pagelens.scoring.splitting import packets
from pagelens.scoring.splitting.alignment import Matches
from pagelens.scoring.splitting.metrics import (
    AVERAGED,
    METRICS,
    SUMMED,
    always,
    boundary_counts,
    has_needed_types,
    segment_counts,
    start_counts,
)

START_COUNTS = ("starts of both", "true starts", "predicted starts", "pages")


class PrecisionTally(Tally):
    """From the columns `F1_COUNTS`. Predicting nothing scores 1 only where that is the right answer."""

    def score(self, totals: Floats) -> Floats:
        matched, true, predicted, unanswered = totals.T
        return np.where(predicted > 0, ratio(matched, predicted), true + unanswered == 0)


class RecallTally(Tally):
    """From the columns `F1_COUNTS`. With nothing to find it is 1, or 0 if an item is unanswered."""

    def score(self, totals: Floats) -> Floats:
        matched, true, _, unanswered = totals.T
        return np.where(true > 0, ratio(matched, true), unanswered == 0)


class KappaTally(Tally):
    """Cohen's kappa from the columns `START_COUNTS`. It is 1 if both sides start a segment on every page."""

    def score(self, totals: Floats) -> Floats:
        both, true, predicted, pages = totals.T
        wrong_by_chance = true * (pages - predicted) + predicted * (pages - true)
        return 1 - ratio((true + predicted - 2 * both) * pages, wrong_by_chance)


def typed_iou_precision(matches: Matches) -> Tally:
    return PrecisionTally(matches.documents, segment_counts(matches))


def typed_iou_recall(matches: Matches) -> Tally:
    return RecallTally(matches.documents, segment_counts(matches))


def boundary_precision(matches: Matches) -> Tally:
    return PrecisionTally(matches.documents, boundary_counts(matches))


def boundary_recall(matches: Matches) -> Tally:
    return RecallTally(matches.documents, boundary_counts(matches))


def start_page_accuracy(matches: Matches) -> Tally:
    both, true, predicted, pages = start_counts(matches).T
    return Tally.summed(matches.documents, pages - (true + predicted - 2 * both), pages)


def start_page_kappa(matches: Matches) -> Tally:
    return KappaTally(matches.documents, start_counts(matches))


def packet_clustering(matches: Matches) -> Tally:
    return Tally.averaged(matches.documents, packets.clustering(matches.alignment))


def packet_ordering(matches: Matches) -> Tally:
    return Tally.averaged(matches.documents, packets.ordering(matches.alignment))


def packet_score(matches: Matches) -> Tally:
    alignment = matches.alignment
    return Tally.averaged(
        matches.documents, (packets.clustering(alignment) + packets.ordering(alignment)) / 2
    )


ALL_METRICS: tuple[Metric[Matches], ...] = (
    *METRICS,
    Metric(
        key="typed_iou_precision",
        title="Typed IoU precision",
        plain="Predicted segments that are right",
        counts=F1_COUNTS,
        meaning="The share of predicted segments that match a true one, as in Typed IoU F1.",
        aggregation=SUMMED,
        tally=typed_iou_precision,
        applies=has_needed_types,
    ),
    Metric(
        key="typed_iou_recall",
        title="Typed IoU recall",
        plain="True segments that are found",
        counts=F1_COUNTS,
        meaning="The share of true segments that match a predicted one, as in Typed IoU F1.",
        aggregation=SUMMED,
        tally=typed_iou_recall,
        applies=has_needed_types,
    ),
    Metric(
        key="boundary_precision",
        title="Boundary precision",
        plain="Predicted boundaries that are right",
        counts=F1_COUNTS,
        meaning="The share of predicted boundaries that match a true one, as in Boundary F1.",
        aggregation=SUMMED,
        tally=boundary_precision,
        applies=always,
    ),
    Metric(
        key="boundary_recall",
        title="Boundary recall",
        plain="True boundaries that are found",
        counts=F1_COUNTS,
        meaning="The share of true boundaries that match a predicted one, as in Boundary F1.",
        aggregation=SUMMED,
        tally=boundary_recall,
        applies=always,
    ),
    Metric(
        key="start_page_accuracy",
        title="Start page accuracy",
        plain="Pages rightly called a start or not",
        counts=("right pages", "pages"),
        meaning="The share of pages for which the model is right about whether they start a segment.",
        aggregation=SUMMED,
        tally=start_page_accuracy,
        applies=always,
    ),
    Metric(
        key="start_page_kappa",
        title="Start page kappa",
        plain="Agreement on start pages beyond chance",
        counts=START_COUNTS,
        bounds=(-1.0, 1.0),
        meaning="Cohen's kappa of whether each page starts a segment. Guessing scores 0.",
        aggregation=SUMMED,
        tally=start_page_kappa,
        applies=always,
    ),
    Metric(
        key="packet_clustering",
        title="Packet clustering",
        plain="Pages grouped rightly",
        meaning="The mean of the V-measure and the Rand index of the pages' segments, as in DocSplit. "
        "A page of the wrong type, or in no segment, is a cluster of its own.",
        aggregation=AVERAGED,
        tally=packet_clustering,
        applies=has_needed_types,
    ),
    Metric(
        key="packet_ordering",
        title="Packet ordering",
        plain="Pages in the right order",
        bounds=(-1.0, 1.0),
        meaning="The mean over true segments of Kendall's tau-b between the true and predicted page order.",
        aggregation=AVERAGED,
        tally=packet_ordering,
        applies=always,
    ),
    Metric(
        key="packet_score",
        title="Packet score",
        plain="Pages grouped and ordered rightly",
        bounds=(-0.5, 1.0),
        meaning="The mean of packet clustering and packet ordering, as in DocSplit.",
        aggregation=AVERAGED,
        tally=packet_score,
        applies=has_needed_types,
    ),
)
