"""What each model thinks of each image's class, as shares of one vote, and where the models agree."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from pagelens.scoring.base.agreement import Agreement
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.core.arrays import Floats, Ints, Mask, mask_of, ratio
from pagelens.scoring.core.memo import memoised
from pagelens.scoring.images import protocol
from pagelens.scoring.images.benchmark import unlabelled_images
from pagelens.scoring.images.records import NOTHING, Predictions, serving
from pagelens.scoring.images.scores import ImageScores
from pagelens.scoring.statistics import votes


class _Ballots(NamedTuple):
    """One answer for each of some images. What `shares` leaves over is divided among the other classes."""

    images: Ints
    said: Ints
    classes: Ints
    """A row for each image: the classes that get a share."""
    shares: Floats
    """NaN where the model saved no confidence."""


@dataclass(frozen=True, eq=False)
class Opinion:
    """One model's answers in all partitions."""

    ballots: Sequence[_Ballots]
    accuracy: float
    image_count: int
    class_count: int

    @property
    def weight(self) -> float:
        return votes.class_weight(self.accuracy, self.class_count)

    def disputes(self, labels: Ints) -> Mask:
        """By image: whether the model ever answers other than the label."""
        disputed = [found.images[found.said != labels[found.images]] for found in self.ballots]
        return mask_of(np.concatenate(disputed), self.image_count)

    def on(self, images: Ints) -> Floats:
        """A row for each image and a column for each class. A row adds up to 1, or to 0 with no answer."""
        row_of = np.full(self.image_count, NOTHING)
        row_of[images] = np.arange(len(images))
        total = np.zeros((len(images), self.class_count))
        for found in self.ballots:
            kept = row_of[found.images] != NOTHING
            total[row_of[found.images[kept]]] += self._spread(found.classes[kept], found.shares[kept])
        return ratio(total, total.sum(axis=1, keepdims=True))

    def _spread(self, classes: Ints, shares: Floats) -> Floats:
        shares = np.nan_to_num(shares, nan=self.accuracy)
        if classes.shape[1] == 1:  # the model's first choice must stay ahead of an even share
            shares = np.maximum(shares, 1 / (self.class_count - 0.5))
        rows = np.arange(len(classes))[:, None]
        rest = np.maximum(1 - shares.sum(axis=1, keepdims=True), 0) / (self.class_count - 1)
        spread = np.repeat(rest, self.class_count, axis=1)
        spread[rows, classes] = 0
        np.add.at(spread, (rows, classes), shares)
        return spread


@memoised
def candidate_classes(scores: ImageScores) -> list[str]:
    """The labels' classes. While images wait for a label, those that only the models name follow."""
    benchmark = scores.benchmark
    models = scores.classifiers if len(unlabelled_images(benchmark)) else []
    saved = [found for model in models for found in benchmark.results[model].predictions.values()]
    return list(dict.fromkeys([*benchmark.catalogue.classes, *(name for s in saved for name in s.classes)]))


@memoised
def opinions(scores: ImageScores) -> dict[ModelId, Opinion]:
    """A model that both classifies and retrieves votes once, as a classifier."""
    catalogue, class_count, found = scores.benchmark.catalogue, len(candidate_classes(scores)), {}
    for model in scores.models if class_count > 1 else ():
        if model in scores.classifiers or (model in scores.retrievers and catalogue.classes):
            cast = _predicted if model in scores.classifiers else _retrieved
            ballots = [one for name in scores.partitions if (one := cast(scores, model, name))]
            if ballots:
                said = np.concatenate([one.said for one in ballots])
                labels = catalogue.labels[np.concatenate([one.images for one in ballots])]
                accuracy = votes.agreement((said == labels)[labels != NOTHING])
                found[model] = Opinion(ballots, accuracy, len(catalogue), class_count)
    return found


def _predicted(scores: ImageScores, model: ModelId, partition: str) -> _Ballots | None:
    """Training images are left out, since a model has learnt their labels, right or wrong."""
    benchmark, catalogue = scores.benchmark, scores.benchmark.catalogue
    saved = serving(benchmark.results[model].predictions, partition)
    if saved is None:
        return None
    unseen = mask_of(protocol.tested(benchmark, partition), len(catalogue)) | (catalogue.labels == NOTHING)
    codes = {name: code for code, name in enumerate(candidate_classes(scores))}
    said = np.array([codes.get(name, NOTHING) for name in saved.classes], dtype=int)[saved.labels]
    _, rows = np.unique(saved.images, return_index=True)
    rows = rows[unseen[saved.images[rows]] & (said[rows] != NOTHING)]
    return _Ballots(saved.images[rows], said[rows], *_shares(saved, said, rows))


def _shares(saved: Predictions, said: Ints, rows: Ints) -> tuple[Ints, Floats]:
    if saved.class_scores is not None:
        shares = _probabilities(saved.class_scores[rows])
        return np.broadcast_to(np.arange(shares.shape[1]), shares.shape), shares
    confidence = saved.confidence[rows]
    if (confidence < 0).any() or (confidence > 1).any():  # on an unknown scale
        confidence = np.full(len(rows), np.nan)
    return said[rows, None], confidence[:, None]


def _probabilities(class_scores: Floats) -> Floats:
    """Scores from 0 to 1 and percentages are scaled to add up to 1. Any others are taken for logits."""
    given = np.nan_to_num(class_scores).astype(float)
    percentages = np.allclose(given.sum(axis=1), 100, atol=2)
    if (given < 0).any() or ((given > 1).any() and not percentages):
        logits = np.where(np.isnan(class_scores), -np.inf, given)
        given = np.exp(logits - logits.max(axis=1, keepdims=True))
    return ratio(given, given.sum(axis=1, keepdims=True))


def _retrieved(scores: ImageScores, model: ModelId, partition: str) -> _Ballots:
    """The labels of a query's top K results vote, each with the inverse of its rank."""
    retrieval, labels = scores.retrieval(model, partition), scores.benchmark.catalogue.labels
    results = np.where(retrieval.results < len(labels), retrieval.results, NOTHING)
    classes = np.append(labels, NOTHING)[results]
    kept = (classes != NOTHING).any(axis=1)
    classes = classes[kept]
    shares = (classes != NOTHING) / np.arange(1, retrieval.depth + 1)
    shares, classes = ratio(shares, shares.sum(axis=1, keepdims=True)), np.maximum(classes, 0)
    by_class = np.zeros((len(classes), len(candidate_classes(scores))))
    np.add.at(by_class, (np.arange(len(classes))[:, None], classes), shares)
    return _Ballots(retrieval.queries[kept], by_class.argmax(axis=1), classes, shares)


@memoised
def agreement(scores: ImageScores) -> Agreement:
    """Two models' agreement is the share of the images, of those both answered, with the same class."""
    said = {model: own for model in scores.classifiers if (own := unlabelled_answers(scores, model))}
    pairs = {
        frozenset((a, b)): sum(said[a][image] == said[b][image] for image in shared) / len(shared)
        for a, b in combinations(said, 2)
        if (shared := said[a].keys() & said[b].keys())
    }
    votes = {
        image: Counter(own[image] for own in said.values() if image in own)
        for image in unlabelled_images(scores.benchmark).tolist()
    }
    dissent = {image: found.total() - max(found.values(), default=0) for image, found in votes.items()}
    return Agreement(
        models=list(said),
        pairs=pairs,
        unlabelled=sorted(dissent, key=lambda image: -dissent[image]),
        compared=sum(found.total() > 1 for found in votes.values()),
        disputed=sum(map(bool, dissent.values())),
    )


@memoised
def unlabelled_answers(scores: ImageScores, model: ModelId) -> dict[int, str]:
    """The class that a model gives each unlabelled image. Of several partitions, the last one counts."""
    wanted = set(unlabelled_images(scores.benchmark).tolist())
    return {
        image: saved.classes[code]
        for saved in scores.benchmark.results[model].predictions.values()
        for image, code in zip(saved.images.tolist(), saved.labels.tolist(), strict=True)
        if image in wanted and code != NOTHING
    }
