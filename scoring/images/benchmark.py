"""An image benchmark as it is scored: with its labels corrected and its results audited."""

from dataclasses import dataclass, replace

from pagelens.scoring.base.corrections import Correction, Corrections
from pagelens.scoring.base.stamps import stamped
from pagelens.scoring.core.arrays import Ints
from pagelens.scoring.core.notes import counted, relative_to
from pagelens.scoring.images.audit import model_notes, truth_notes
from pagelens.scoring.images.corrections import corrected, position_of
from pagelens.scoring.images.protocol import Relevance, relevance
from pagelens.scoring.images.records import ImageRecords


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class ImageBenchmark(ImageRecords):
    """A benchmark of page images to classify and retrieve."""

    @property
    def relevance(self) -> Relevance:
        return relevance(self)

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
