"""How much of a benchmark has a truth, whether that stands for the rest, and how much is a model's output."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from pagelens.scoring.benchmark import Benchmark, ModelId, Results
from pagelens.scoring.common.arrays import Ints, Mask, mask_of
from pagelens.scoring.common.memo import memoised
from pagelens.scoring.corrections.log import Correction
from pagelens.scoring.corrections.sampling import is_random_sample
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
    """The models, as `SET/MODEL`, whose answers equal most of the `copied` items."""
    copied: int = 0
    """The items whose draft was taken unchanged, if they are most of the truth."""
    is_vote: bool = False
    """Whether no single model gave all of the `copied` drafts."""
    is_random: bool = True
    """Whether the items with a truth are known to be a random sample of all."""
    is_hand_picked: bool = False
    """Whether the review left its random order. Nothing is then claimed beyond the labelled items."""

    @property
    def phrase(self) -> str:
        """Empty where the truth files cover every item."""
        return f"{self.reviewed:,} of {self.total:,} reviewed" if self.began_unlabelled else ""

    @property
    def warning(self) -> str:
        if not self.copied:
            return ""
        names = " and ".join(source.partition("/")[2] or source for source in self.copied_from)
        start = f"Most of the truth ({self.copied:,} of {counted(self.reviewed, self.noun)}) is"
        if self.is_vote:
            most = f", most of all for {names}" if names else ""
            return f"{start} the models' draft, accepted unchanged. This flatters their scores{most}."
        whose = "its" if len(self.copied_from) == 1 else "their"
        return f"{start} the output of {names}, unchanged. This flatters {whose} scores."

    @property
    def caveat(self) -> str:
        """Empty where the scores stand for the unlabelled items too."""
        if self.is_random:
            return ""
        how = "were not picked at random" if self.is_hand_picked else "are not known to be a random sample"
        rest = f"the other {self.total - self.reviewed:,}"
        return f"The labelled {self.noun}s {how}, so the scores say nothing about {rest}."

    @property
    def sentences(self) -> list[str]:
        """What must stand beside a score."""
        scope = f"{self.phrase}: only those are scored." if self.reviewed < self.total else f"{self.phrase}."
        return list(filter(None, [scope if self.phrase else "", self.caveat, self.warning]))

    def to_json(self) -> dict[str, object]:
        copied = {"models": list(self.copied_from), "count": self.copied} if self.copied else None
        return {"reviewed": self.reviewed, "total": self.total, "unchanged_output": copied}


@memoised
def document_progress(benchmark: SplitBenchmark) -> Progress:
    filed, first_labels, waiting, origins = with_filed_truth(benchmark), [], [], []
    for document in benchmark.documents:
        if not document.truth:
            waiting.append(document.name)
        elif document.name not in filed:
            first_labels.append(document.name)
            if (line := benchmark.corrections.truth_of(document.name)) and _is_unchanged_draft(line):
                answers = {m: own.predictions.get(document.name, ()) for m, own in benchmark.results.items()}
                agreeing = (m for m, answer in answers.items() if is_same_split(document.truth, answer))
                origins.append(_origins(line, agreeing))
    labelled = [document.name for document in benchmark.documents if document.truth]
    progress = Progress("document", len(labelled), len(benchmark.documents), bool(waiting or first_labels))
    return _with_origins(_with_sample(progress, labelled, first_labels, waiting), origins)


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
        progress = _with_sample(progress, *groups)
    return _with_origins(progress, _image_origins(benchmark, labelled & unfiled))


@memoised
def unlabelled_images(benchmark: ImageBenchmark) -> Ints:
    """The images that wait for a label. Judged pages need none, and excluded images have lost theirs."""
    catalogue = benchmark.catalogue
    waiting = (catalogue.labels == NOTHING) & benchmark.in_slice & (benchmark.judgements is None)
    waiting[
        [catalogue.positions[name] for name in benchmark.corrections.excluded & catalogue.positions.keys()]
    ] = False
    return np.flatnonzero(waiting)


@memoised
def with_filed_truth(benchmark: Benchmark[Results]) -> frozenset[str]:
    """The items of which the truth files say something. Only those can be corrected."""
    if isinstance(benchmark, SplitBenchmark):
        return frozenset(d.name for d in (benchmark.saved or benchmark).documents if d.truth)
    saved = benchmark.require(ImageBenchmark, "A review")
    saved = saved.saved or saved
    return frozenset(_names(saved, (saved.catalogue.labels != NOTHING) | (saved.judgements is not None)))


def count_corrections(benchmark: Benchmark[Results]) -> int:
    """The items whose truth differs from the truth files. An item's first label is no correction."""
    return len(with_filed_truth(benchmark).intersection(benchmark.corrected)) if benchmark.corrected else 0


def _names(benchmark: ImageBenchmark, images: Mask) -> list[str]:
    return [benchmark.catalogue.ids[image] for image in np.flatnonzero(images).tolist()]


def _with_sample(
    progress: Progress, labelled: Collection[str], first_labels: Collection[str], waiting: Collection[str]
) -> Progress:
    if is_random_sample(labelled, waiting, len(labelled)):
        return progress
    kept_order = is_random_sample(first_labels, waiting, len(labelled))
    return progress._replace(is_random=False, is_hand_picked=not kept_order)


def _image_origins(benchmark: ImageBenchmark, first_labelled: Mask) -> list[set[str]]:
    catalogue = benchmark.catalogue
    lines = {
        catalogue.positions[name]: line
        for name in _names(benchmark, first_labelled)
        if (line := benchmark.corrections.truth_of(name)) and _is_unchanged_draft(line)
    }
    agreeing: dict[int, set[ModelId]] = {image: set() for image in lines}
    for model, results in benchmark.results.items() if lines else ():
        for saved in results.predictions.values():
            same = saved.images[saved.labels == catalogue.labels[saved.images]]
            for image in np.intersect1d(same, list(lines)).tolist():
                agreeing[image].add(model)
    return [_origins(line, agreeing[image]) for image, line in lines.items()]


def _is_unchanged_draft(line: Correction) -> bool:
    """A first label that a reviewer made is their own, however many models agree with it."""
    return line.draft_source != BLANK and (line.confirmed or line.draft == (line.segments or line.label))


def _origins(line: Correction, agreeing: Iterable[ModelId]) -> set[str]:
    """The models whose output a draft is. The log still knows one that has since changed or gone."""
    return {*map(str, agreeing), line.draft_source} - {"", AGREEMENT}


def _with_origins(progress: Progress, origins: Sequence[set[str]]) -> Progress:
    """`origins` has an entry for each draft that was taken unchanged."""
    if 2 * len(origins) <= progress.reviewed:
        return progress
    counts = Counter(model for models in origins for model in models)
    most = max(counts.values(), default=0)
    sources = tuple(sorted(model for model in counts if counts[model] == most))
    return progress._replace(copied_from=sources, copied=len(origins), is_vote=most < len(origins))
