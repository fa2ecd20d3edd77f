"""How much of a benchmark has a truth, and how much of that truth is a model's output."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from pagelens.scoring.benchmark import ModelId
from pagelens.scoring.common.arrays import Ints
from pagelens.scoring.common.memo import memoised
from pagelens.scoring.corrections.log import Correction
from pagelens.scoring.images.records import NOTHING, ImageBenchmark
from pagelens.scoring.notes import counted
from pagelens.scoring.splitting.findings.drafts import AGREEMENT, BLANK, is_same_split
from pagelens.scoring.splitting.records import SplitBenchmark


class Progress(NamedTuple):
    noun: str
    reviewed: int
    """The items that have a truth, from the truth files or from a reviewer."""
    total: int
    began_unlabelled: bool = False
    """Whether the truth files leave some items without a truth."""
    copied_from: tuple[str, ...] = ()
    """The models, as `SET/MODEL`, whose unchanged output is most of the truth."""
    copied: int = 0

    @property
    def phrase(self) -> str:
        """Empty where the truth files cover every item."""
        return f"{self.reviewed:,} of {self.total:,} reviewed" if self.began_unlabelled else ""

    @property
    def warning(self) -> str:
        if not self.copied_from:
            return ""
        names = " and ".join(source.partition("/")[2] or source for source in self.copied_from)
        return (
            f"Most of the truth ({self.copied:,} of {counted(self.reviewed, self.noun)}) is the output of "
            f"{names}, unchanged. This flatters {'its' if len(self.copied_from) == 1 else 'their'} scores."
        )

    @property
    def sentences(self) -> list[str]:
        """What must stand beside a score."""
        scope = f"{self.phrase}: only those are scored." if self.reviewed < self.total else f"{self.phrase}."
        return list(filter(None, [scope if self.phrase else "", self.warning]))

    def to_json(self) -> dict[str, object]:
        copied = {"models": list(self.copied_from), "count": self.copied} if self.copied_from else None
        return {"reviewed": self.reviewed, "total": self.total, "unchanged_output": copied}


@memoised
def document_progress(benchmark: SplitBenchmark) -> Progress:
    stated = {d.name: d.truth for d in (benchmark.saved or benchmark).documents}
    origins = []
    for name in benchmark.corrections.decisions.keys() & benchmark.positions.keys():
        line, truth = (
            benchmark.corrections.truth_of(name),
            benchmark.documents[benchmark.positions[name]].truth,
        )
        if line and truth and line.segments != stated[name]:
            answers = {model: found.predictions.get(name, ()) for model, found in benchmark.results.items()}
            origins.append(
                _origins(line, (m for m, answer in answers.items() if is_same_split(truth, answer)))
            )
    progress = Progress("document", int(benchmark.labelled.sum()), len(benchmark.documents))
    return _with_origins(progress._replace(began_unlabelled=not all(stated.values())), origins)


@memoised
def image_progress(benchmark: ImageBenchmark) -> Progress:
    catalogue, stated = benchmark.catalogue, (benchmark.saved or benchmark).catalogue
    if benchmark.judgements is not None:
        return Progress("judged query", len(benchmark.judgements.queries), len(benchmark.judgements.queries))
    labelled = (catalogue.labels != NOTHING) & benchmark.in_slice
    changed = np.flatnonzero((catalogue.labels != stated.labels) & labelled)
    agreeing: dict[int, set[ModelId]] = {image: set() for image in changed.tolist()}
    for model, results in benchmark.results.items() if agreeing else ():
        for saved in results.predictions.values():
            same = saved.images[saved.labels == catalogue.labels[saved.images]]
            for image in np.intersect1d(same, changed).tolist():
                agreeing[image].add(model)
    lines = {image: benchmark.corrections.truth_of(catalogue.ids[image]) for image in agreeing}
    reviewed = int(labelled.sum())
    progress = Progress(
        "image",
        reviewed,
        reviewed + len(unlabelled_images(benchmark)),
        bool((stated.labels == NOTHING)[benchmark.in_slice].any()),
    )
    return _with_origins(progress, [_origins(line, agreeing[image]) for image, line in lines.items() if line])


@memoised
def unlabelled_images(benchmark: ImageBenchmark) -> Ints:
    """The images that wait for a label. Judged pages need none, and excluded images have lost theirs."""
    catalogue = benchmark.catalogue
    waiting = (catalogue.labels == NOTHING) & benchmark.in_slice & (benchmark.judgements is None)
    waiting[
        [catalogue.positions[name] for name in benchmark.corrections.excluded & catalogue.positions.keys()]
    ] = False
    return np.flatnonzero(waiting)


def _origins(line: Correction, agreeing: Iterable[ModelId]) -> set[str]:
    """The models whose output an item's truth is. The log still knows one that has since changed or gone."""
    is_unchanged = line.confirmed or line.draft == (line.segments or line.label)
    is_a_models = is_unchanged and line.draft_source not in ("", AGREEMENT, BLANK)
    return {*map(str, agreeing), *([line.draft_source] if is_a_models else [])}


def _with_origins(progress: Progress, origins: Iterable[set[str]]) -> Progress:
    counts = Counter(model for models in origins for model in models)
    most = max(counts.values(), default=0)
    if 2 * most <= progress.reviewed:
        return progress
    return progress._replace(copied_from=tuple(sorted(m for m in counts if counts[m] == most)), copied=most)
