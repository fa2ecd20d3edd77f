"""Boundaries and page types of the truth that the models doubt, most likely wrong first."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.core.arrays import Floats, Mask, mask_of, ratio
from pagelens.scoring.core.memo import memoised
from pagelens.scoring.splitting.alignment import Layout, truth_layout
from pagelens.scoring.splitting.findings.cases import stretches
from pagelens.scoring.splitting.scores import SplitScores
from pagelens.scoring.statistics import votes

STARTS, GOES_ON = "a new segment starts", "the segment goes on"


class Suspect(NamedTuple):
    document: int
    pages: range
    truth_says: str
    models_say: str
    doubt: float
    """From 0 to 1: the share of the vote that the truth does not get."""
    backers: tuple[ModelId, ...]
    """The models that say `models_say`."""


@memoised
def suspects(scores: SplitScores) -> list[Suspect]:
    """A document that a reviewer has decided on has none."""
    decided, everywhere = scores.benchmark.corrections.decisions, [*_page_types(scores), *_boundaries(scores)]
    found = [suspect for suspect in everywhere if scores.item_name(suspect.document) not in decided]
    return sorted(found, key=lambda suspect: -suspect.doubt)


def _heard(scores: SplitScores, model: ModelId) -> Mask:
    """By page: whether there is both a truth and an answer."""
    truth = truth_layout(scores.benchmark)
    return np.asarray((scores.answered(model) & (truth.counts > 0))[truth.axis.document] & truth.axis.counted)


def _confidences(layout: Layout) -> Floats:
    """By segment. NaN where there is none, or only a vendor's word."""
    given = [segment.confidence for segment in layout.segments]
    return np.array([value if isinstance(value, int | float) else np.nan for value in given], dtype=float)


def _start_probabilities(scores: SplitScores, model: ModelId) -> Floats:
    """By page, as far as the model saved them. NaN elsewhere."""
    benchmark, predicted = scores.benchmark, scores.matches(model).alignment.predicted
    saved = np.full(len(predicted.axis.document), np.nan)
    saved[predicted.start] = _confidences(predicted)
    for name, by_page in benchmark.results[model].start_probabilities.items():
        if name in benchmark.positions:
            of_document = saved[predicted.axis.pages_of(benchmark.positions[name])]
            for page, probability in by_page.items():
                if 1 <= page <= len(of_document):
                    of_document[page - 1] = probability
    return saved


def _boundaries(scores: SplitScores) -> Iterator[Suspect]:
    truth = truth_layout(scores.benchmark)
    axis, size = truth.axis, len(truth.axis.document)
    true = mask_of(truth.boundaries, size)
    weights, against, dissent, dissenting = np.zeros(size), np.zeros(size), np.zeros(size), {}
    for model in scores.models:
        heard = _heard(scores, model) & (axis.counted_before > 0)
        said = mask_of(scores.matches(model).alignment.predicted.boundaries, size)
        # Boundaries are rare, so a model is judged apart on the pages where it finds one and on the others.
        if_said, if_not = (votes.agreement(true[heard & side]) for side in (said, ~said))
        weight = heard * votes.weight(votes.log_odds(if_said) - votes.log_odds(if_not))
        saved = _start_probabilities(scores, model)
        starts = np.where(np.isnan(saved), np.where(said, if_said, if_not), saved)
        dissenting[model] = heard & (said != true)
        weights += weight
        against += weight * np.where(true, 1 - starts, starts)
        dissent += weight * dissenting[model]
    doubt = ratio(against, weights)
    for at in np.flatnonzero(votes.is_suspect(doubt, ratio(dissent, weights))).tolist():
        document = int(axis.document[at])
        page = at - int(axis.first_page[document]) + 1
        truth_says, models_say = (STARTS, GOES_ON) if true[at] else (GOES_ON, STARTS)
        backers = tuple(model for model, pages in dissenting.items() if pages[at])
        yield Suspect(document, range(page, page + 1), truth_says, models_say, float(doubt[at]), backers)


def _page_types(scores: SplitScores) -> Iterator[Suspect]:
    truth, names = truth_layout(scores.benchmark), scores.benchmark.all_types
    models = [model for model in scores.models if scores.matches(model).alignment.typed]
    if not models:
        return
    axis, true = truth.axis, truth.page_type
    said = np.array([scores.matches(model).alignment.predicted.page_type for model in models])
    weights, sureness = np.zeros(said.shape), np.zeros(said.shape)
    for row, model in enumerate(models):
        predicted, heard = scores.matches(model).alignment.predicted, _heard(scores, model) & (said[row] >= 0)
        accuracy = votes.agreement((said[row] == true)[heard])
        weights[row] = heard * votes.class_weight(accuracy, len(names))
        by_segment = np.nan_to_num(_confidences(predicted), nan=accuracy)
        sureness[row, predicted.claimed_page] = by_segment[predicted.claimant]
    total, against = weights.sum(axis=0), weights * (said != true)
    doubt = 1 - ratio(
        (weights * votes.label_share(said == true, sureness, len(names))).sum(axis=0), total, 1.0
    )
    support = np.array([(against * sureness * (said == answer)).sum(axis=0) for answer in said])
    proposed = said[np.where(against > 0, support, -1).argmax(axis=0), np.arange(len(true))]
    listed = votes.is_suspect(doubt, ratio(against.sum(axis=0), total))
    for document, pages in stretches(axis, listed, proposed, true):
        at = int(axis.first_page[document]) + pages[0] - 1
        span = slice(at, at + len(pages))
        backing = ((said[:, span] == proposed[at]) & (against[:, span] > 0)).any(axis=1)
        yield Suspect(
            document,
            pages,
            names[true[at]] if true[at] >= 0 else "no type",
            names[proposed[at]],
            float(doubt[span].mean()),
            tuple(model for model, backs in zip(models, backing, strict=True) if backs),
        )
