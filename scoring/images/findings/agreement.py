"""Where classifiers agree with each other on the images that have no label."""

from collections import Counter
from itertools import combinations

from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.base.truth_progress import Agreement
from pagelens.scoring.core.memo import memoised
from pagelens.scoring.images.benchmark import unlabelled_images
from pagelens.scoring.images.records import NOTHING
from pagelens.scoring.images.scores import ImageScores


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
