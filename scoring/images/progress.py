"""How many of the images have a label, and where it came from."""

import numpy as np

from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.base.truth_progress import (
    Progress,
    draft_origins,
    is_unchanged_draft,
    with_origins,
    with_sample,
)
from pagelens.scoring.core.arrays import Ints, Mask, mask_of
from pagelens.scoring.core.memo import memoised
from pagelens.scoring.images.benchmark import ImageBenchmark
from pagelens.scoring.images.records import NOTHING


@memoised
def image_progress(benchmark: ImageBenchmark) -> Progress:
    catalogue, saved = benchmark.catalogue, benchmark.saved or benchmark
    if benchmark.judgements is not None:
        return Progress("judged query", len(benchmark.judgements.queries), len(benchmark.judgements.queries))
    labelled = (catalogue.labels != NOTHING) & benchmark.in_slice
    unfiled = (saved.catalogue.labels == NOTHING) & benchmark.in_slice
    waiting = mask_of(unlabelled_images(benchmark), len(catalogue))
    progress = Progress("image", int(labelled.sum()), int((labelled | waiting).sum()), bool(unfiled.any()))
    if waiting.any():
        # Only test images are scored, so only those can stand for others or lack a score.
        tests = [roles.test for roles in saved.partitions.values()]
        tested = mask_of(np.concatenate(tests), len(catalogue)) if tests else benchmark.in_slice
        groups = (_names(benchmark, own & tested) for own in (labelled, labelled & unfiled, waiting))
        progress = with_sample(progress, *groups)
    return with_origins(progress, _image_origins(benchmark, labelled & unfiled))


@memoised
def unlabelled_images(benchmark: ImageBenchmark) -> Ints:
    """The images that wait for a label. Judged pages need none, and excluded images have lost theirs."""
    catalogue = benchmark.catalogue
    waiting = (catalogue.labels == NOTHING) & benchmark.in_slice & (benchmark.judgements is None)
    waiting[
        [catalogue.positions[name] for name in benchmark.corrections.excluded & catalogue.positions.keys()]
    ] = False
    return np.flatnonzero(waiting)


def _names(benchmark: ImageBenchmark, images: Mask) -> list[str]:
    return [benchmark.catalogue.ids[image] for image in np.flatnonzero(images).tolist()]


def _image_origins(benchmark: ImageBenchmark, first_labelled: Mask) -> list[set[str]]:
    catalogue = benchmark.catalogue
    lines = {
        catalogue.positions[name]: line
        for name in _names(benchmark, first_labelled)
        if (line := benchmark.corrections.truth_of(name)) and is_unchanged_draft(line)
    }
    agreeing: dict[int, set[ModelId]] = {image: set() for image in lines}
    for model, results in benchmark.results.items() if lines else ():
        for saved in results.predictions.values():
            same = saved.images[saved.labels == catalogue.labels[saved.images]]
            for image in np.intersect1d(same, list(lines)).tolist():
                agreeing[image].add(model)
    return [draft_origins(line, agreeing[image]) for image, line in lines.items()]
