"""An image benchmark as it is scored: its labels corrected, its results audited, and how much is labelled."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pagelens.scoring.base.corrections import Correction, Corrections
from pagelens.scoring.base.stamps import stamped
from pagelens.scoring.base.truth_progress import (
    Progress,
    draft_origins,
    is_unchanged_draft,
    with_origins,
    with_sample,
)
from pagelens.scoring.core.arrays import Ints, Mask, mask_of
from pagelens.scoring.core.attributes import BATCH
from pagelens.scoring.core.memo import memoised
from pagelens.scoring.core.notes import counted, relative_to
from pagelens.scoring.images.audit import model_notes, truth_notes
from pagelens.scoring.images.corrections import corrected, position_of
from pagelens.scoring.images.protocol import Relevance, relevance
from pagelens.scoring.images.records import NOTHING, ImageRecords


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class ImageBenchmark(ImageRecords):
    """A benchmark of page images to classify and retrieve."""

    @property
    def relevance(self) -> Relevance:
        return relevance(self)

    @cached_property
    def progress(self) -> Progress:
        return _progress(self)

    def sizes(self, scored: Ints | None = None) -> list[str]:
        catalogue, judgements, sizes = self.catalogue, self.judgements, []
        inside = self.in_slice
        images = counted(int(inside.sum() - inside[list(catalogue.queries)].sum()), "image")
        if self.has_labels:
            sizes.append(images)
        if catalogue.classes:
            sizes.append(counted(len(catalogue.classes), "class", "classes"))
        if judgements:
            sizes.append(counted(len(judgements.queries), "judged query", "judged queries"))
            if not catalogue.classes and (catalogue.texts or any(catalogue.paths)):
                sizes.append(counted(catalogue.image_count, "page"))
        if len(self.partitions) > 1:
            sizes.append(counted(len(self.partitions), "partition"))
        return sizes

    def with_own_notes(self) -> "ImageBenchmark":
        return with_audit(self, self.saved) if self.saved else self

    def with_corrections(self, corrections: Corrections) -> "ImageBenchmark":
        return audited(replace(self.saved or self, corrections=corrections))

    def as_stated(self, correction: Correction) -> Correction:
        if not correction.reverted:
            position_of(self.catalogue, correction)
        return stamped(self, correction)


def audited(saved: ImageBenchmark) -> ImageBenchmark:
    """The step between reading and scoring: apply the corrections, and add these notes. It reads no file."""
    benchmark = corrected(saved)
    notes = (*benchmark.notes, *truth_notes(benchmark.catalogue))
    return replace(with_audit(benchmark, saved), notes=notes, saved=saved)


def with_audit(benchmark: ImageBenchmark, saved: ImageBenchmark) -> ImageBenchmark:
    """Each model gets the notes of its reader, and those on what `benchmark` scores."""
    results = {}
    for model, found in benchmark.results.items():
        notes = [*saved.results[model].notes, *model_notes(benchmark, model)]
        results[model] = replace(found, notes=relative_to(saved.folder, notes))
    return replace(benchmark, results=results)


def _progress(benchmark: ImageBenchmark) -> Progress:
    catalogue, saved = benchmark.catalogue, benchmark.saved or benchmark
    if benchmark.judgements is not None:
        return Progress("judged query", len(benchmark.judgements.queries), len(benchmark.judgements.queries))
    labelled = (catalogue.labels != NOTHING) & benchmark.in_slice
    unfiled = (saved.catalogue.labels == NOTHING) & benchmark.in_slice
    waiting = mask_of(unlabelled_images(benchmark), len(catalogue))
    counts = int(labelled.sum()), int((labelled | waiting).sum())
    progress = Progress("image", *counts, bool(unfiled.any()), bool((labelled & ~unfiled).any()))
    if waiting.any():
        # Only test images are scored, so only those can stand for others or lack a score.
        tests = [roles.test for roles in saved.partitions.values()]
        tested = mask_of(np.concatenate(tests), len(catalogue)) if tests else benchmark.in_slice
        scored, first, rest = (
            _names(benchmark, own & tested) for own in (labelled, labelled & unfiled, waiting)
        )
        batches = dict(zip(benchmark.item_names, benchmark.attributes.get(BATCH, ()), strict=False))
        progress = with_sample(progress, scored, first, rest, batches)
    return with_origins(progress, _image_origins(benchmark, labelled & unfiled), benchmark.model_names)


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
    agreeing: dict[int, set[str]] = {image: set() for image in lines}
    for model, results in benchmark.results.items() if lines else ():
        for saved in results.predictions.values():
            same = saved.images[saved.labels == catalogue.labels[saved.images]]
            for image in np.intersect1d(same, list(lines)).tolist():
                agreeing[image].add(str(model))
    return [draft_origins(line, agreeing[image]) for image, line in lines.items()]
