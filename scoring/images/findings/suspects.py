"""Images whose label the models doubt, drafts for those with none, and a reviewer's choice about either."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.base.corrections import AGREEMENT, Correction
from pagelens.scoring.base.truth_progress import random_rank
from pagelens.scoring.core.arrays import Ints, Mask, ratio
from pagelens.scoring.core.memo import memoised
from pagelens.scoring.images.benchmark import ImageBenchmark, unlabelled_images
from pagelens.scoring.images.findings.opinions import candidate_classes, opinions
from pagelens.scoring.images.records import NOTHING
from pagelens.scoring.images.scores import ImageScores
from pagelens.scoring.statistics.votes import is_suspect


class Suspect(NamedTuple):
    image: int
    proposed: str
    """Of the answers other than the label, the one with most of the vote. Empty where there is none."""
    doubt: float
    """From 0 to 1: the share of the vote that the label does not get."""
    answers: Mapping[ModelId, str]
    """The class that each model prefers. A model with no answer is absent."""

    @property
    def backers(self) -> list[ModelId]:
        return [model for model, answer in self.answers.items() if answer == self.proposed]


@memoised
def suspects(scores: ImageScores) -> list[Suspect]:
    """Over all partitions. An image that a reviewer has decided on is none."""
    labels = scores.benchmark.catalogue.labels
    disputed = np.zeros(len(labels), dtype=bool)
    for opinion in opinions(scores).values():
        disputed |= opinion.disputes(labels)
    found, listed = _poll(scores, np.flatnonzero(disputed & (labels != NOTHING) & _undecided(scores)))
    return sorted((found[row] for row in np.flatnonzero(listed)), key=lambda suspect: -suspect.doubt)


@memoised
def drafts(scores: ImageScores) -> list[Suspect]:
    """The unlabelled images in a random order, so that the first ones to be labelled stand for the rest."""
    found = polled(scores, unlabelled_images(scores.benchmark))
    return sorted(found, key=lambda draft: random_rank(scores.item_name(draft.image)))


def by_class(found: Iterable[Suspect]) -> list[Suspect]:
    """Alike images together, which is quicker where every image is to be labelled."""
    return sorted(found, key=lambda draft: (not draft.proposed, draft.proposed, -len(draft.backers)))


def polled(scores: ImageScores, images: Ints) -> list[Suspect]:
    """The vote on any images, suspect or not."""
    return _poll(scores, images)[0]


def _undecided(scores: ImageScores) -> Mask:
    catalogue = scores.benchmark.catalogue
    undecided = scores.benchmark.in_slice.copy()
    undecided[list(catalogue.queries)] = False
    decided = (catalogue.positions.get(name) for name in scores.benchmark.corrections.decisions)
    undecided[[image for image in decided if image is not None]] = False
    return undecided


def _poll(scores: ImageScores, images: Ints) -> tuple[list[Suspect], Mask]:
    """The vote on each image, and whether it makes the image a suspect."""
    catalogue, rows = scores.benchmark.catalogue, np.arange(len(images))
    labels = catalogue.labels[images]
    # The last column stays empty. It stands for no class, which `NOTHING` indexes.
    names = [*candidate_classes(scores), ""]
    pooled, dissent, answers = np.zeros((len(images), len(names))), np.zeros(len(images)), {}
    is_answer = np.zeros(pooled.shape, dtype=bool)
    for model, opinion in opinions(scores).items():
        shares = opinion.on(images)
        said = np.where(shares.any(axis=1), shares.argmax(axis=1), NOTHING)
        pooled[:, :-1] += opinion.weight * shares
        dissent += opinion.weight * ((said != NOTHING) & (said != labels))
        is_answer[rows, said] = True
        answers[model] = said.tolist()
    weights = pooled.sum(axis=1)
    doubt = 1 - ratio(pooled[rows, labels], weights, empty=1.0)
    pooled[rows, labels] = 0
    proposed = np.where(dissent > 0, (pooled * is_answer).argmax(axis=1), NOTHING)
    found = [
        Suspect(
            image,
            names[proposed[row]],
            float(doubt[row]),
            {model: names[said[row]] for model, said in answers.items() if said[row] != NOTHING},
        )
        for row, image in enumerate(images.tolist())
    ]
    return found, is_suspect(doubt, ratio(dissent, weights))


def given_label(benchmark: ImageBenchmark, image: int) -> str:
    """The label in the truth files, whatever has been corrected since."""
    return (benchmark.saved or benchmark).catalogue.class_name(image)


def labelling(
    benchmark: ImageBenchmark, shown: Suspect, label: str, event: str, *, typed: bool = False
) -> Correction:
    """Choosing the label that was shown confirms it. The draft of an unlabelled image is recorded.

    A label that was `typed` is the reviewer's own, even where the draft is the same.
    """
    given = given_label(benchmark, shown.image)
    correction = Correction(benchmark.catalogue.ids[shown.image], label=label, event=event)
    if given or not shown.proposed or (typed and label == shown.proposed):
        return replace(correction, confirmed=label == given)
    source = str(shown.backers[0]) if len(shown.backers) == 1 else AGREEMENT
    return replace(correction, confirmed=label == shown.proposed, draft=shown.proposed, draft_source=source)
