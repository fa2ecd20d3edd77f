"""What copies among the images mean for a benchmark: leaks, labels that disagree, and flattered scores."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pagelens.scoring.core.arrays import Mask, mask_of
from pagelens.scoring.images.benchmark import ImageBenchmark
from pagelens.scoring.images.scores import ImageScores

DUPLICATE = "duplicate"
"""The attribute that says whether an image has a copy."""


class Copies(NamedTuple):
    groups: Sequence[Sequence[int]]
    """Each holds the positions of two or more images that are one picture."""
    compared: int
    blank: int
    """Blank pages are all alike, so they are not called copies."""
    unreadable: int

    def mask(self, size: int) -> Mask:
        return mask_of(np.array([image for group in self.groups for image in group], dtype=int), size)


class CopyGroup(NamedTuple):
    images: Sequence[int]
    labels: list[str]
    """The distinct labels. With more than one, the copies disagree."""
    leaks: list[str]
    """The partitions in which one copy is tested and another is trained or validated on."""


def examined(benchmark: ImageBenchmark, groups: Sequence[Sequence[int]]) -> list[CopyGroup]:
    """Leaks and disagreements come first. In a slice, only the groups that have one of its images."""
    size, whole = len(benchmark.catalogue), benchmark.whole or benchmark
    sides = {
        name: (mask_of(roles.test, size), mask_of(np.append(roles.train, roles.val).astype(int), size))
        for name, roles in whole.partitions.items()
    }
    found = [
        CopyGroup(
            images,
            list(dict.fromkeys(filter(None, map(benchmark.catalogue.class_name, images)))),
            [name for name, (tested, seen) in sides.items() if tested[images].any() and seen[images].any()],
        )
        for images in map(list, groups)
        if benchmark.in_slice[images].any()
    ]
    return sorted(found, key=lambda group: (len(group.labels) < 2, -len(group.leaks)))


def without_copies(scores: ImageScores, copies: Copies) -> ImageScores | None:
    """The scores on the images that have no copy. None where that leaves all or none of the scored ones."""
    benchmark = scores.benchmark
    has_copy = copies.mask(len(benchmark.catalogue))
    if len(set(has_copy[benchmark.sliced_items].tolist())) < 2 or not scores.applicable():
        return None
    return ImageScores(
        benchmark.only(~has_copy),
        scores.models,
        replace(scores.settings, where=(), original_truth=False),
        scores.own_metrics,
    )
