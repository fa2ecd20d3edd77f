"""`learned:<encoder>`: a splitter that is trained on the labelled documents.

The vectors of the pages are kept in the run's folder, so that a resumed run does not repeat them. Classifiers
say where a segment starts, and what type it has. Their features and `_FREEDOM` were chosen by
cross-validation on the training part of Tobacco800.
"""

import shutil
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import cycle, pairwise
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from pagelens import storage
from pagelens.media.render import page_count
from pagelens.media.sources import PictureError, Source, pdf_source
from pagelens.runners.images.encoders import crop, load_encoder, try_encoder
from pagelens.runners.images.pages import BATCH, Arrays, saved_batch
from pagelens.runners.run import CallError, located
from pagelens.runners.splitting.calls import Call, as_output, local_pdf
from pagelens.runners.splitting.family import Family, Splitter, Workplace
from pagelens.runners.work import FEATURES, Order
from pagelens.scoring.base.selection import grouping, groups_of, narrowed
from pagelens.scoring.core.arrays import Floats
from pagelens.scoring.core.notes import InputError, counted
from pagelens.scoring.core.progress import advance
from pagelens.scoring.core.run_record import Model
from pagelens.scoring.core.segments import Segment, runs
from pagelens.scoring.splitting.benchmark import SplitBenchmark
from pagelens.scoring.splitting.records import Document
from pagelens.scoring.statistics.folds import FOLDS

_REGIONS = ("holistic", "header")
"""A letterhead or a page number is too small to see on the whole page."""

FEWEST_EXAMPLES = 5

_FREEDOM = 100
_MOST_LANDMARKS = 2000


@dataclass(frozen=True, eq=False)
class Embedded:
    document: Document
    vectors: Floats
    """A row for each page of the PDF."""
    seconds: float
    """The time that rendering and encoding took, even if an earlier attempt did it."""

    @cached_property
    def content(self) -> str:
        """The same for copies of one PDF under several names."""
        return storage.digest(self.vectors.tobytes())


def embed(benchmark: Path, document: Document, encoder: str, work: Path) -> Embedded:
    """Raises `PictureError` if the PDF or any of its pages cannot be read."""

    def extract(pictures: Sequence[Image.Image]) -> Arrays:
        views = ([crop(picture, region) for picture in pictures] for region in _REGIONS)
        return {"vectors": np.hstack([load_encoder(encoder).vectors(view, None) for view in views])}

    found, pdf = pdf_source(benchmark, document), local_pdf(benchmark, document)
    source = Source(pdf, version=found.version or found.url)
    pages = range(1, page_count(pdf, source.version) + 1)
    if (last := max((segment.pages[-1] for segment in document.truth), default=0)) > len(pages):
        raise PictureError(f"The truth goes to page {last:,}, and the PDF's last is {len(pages):,}.")
    vectors, seconds = [], 0.0
    for first in pages[::BATCH]:
        path = work / f"{storage.digest(encoder, document.name, source.version, str(first))}.npz"
        batch = saved_batch(path, {page: (source, page) for page in pages[first - 1 :][:BATCH]}, extract)
        if len(batch["unreadable"]):
            raise PictureError(f"Page {batch['unreadable'][0]:,}: {batch['reasons'][0]}")
        vectors.append(batch["vectors"])
        seconds += float(batch["seconds"])
    return Embedded(document, np.concatenate(vectors), seconds)


def start_labels(document: Document) -> dict[int, bool]:
    """By page: whether a segment starts or resumes there.

    Page 1 is left out, since it always starts one. So is a page that is in no segment.
    """
    starts = {run[0] for segment in document.truth for run in runs(segment.pages)}
    return {page: page in starts for segment in document.truth for page in segment.pages if page > 1}


def type_labels(document: Document) -> dict[int, str]:
    return {page: segment.type for segment in document.truth if segment.type for page in segment.pages}


def shortage(documents: Sequence[Document]) -> str:
    """Why some documents have too little truth to learn from. It is empty if they have enough."""
    labels = [label for document in documents for label in start_labels(document).values()]
    starts, others = labels.count(True), labels.count(False)
    if min(starts, others) >= FEWEST_EXAMPLES:
        return ""
    return (
        f"There is too little truth to learn from: {counted(len(documents), 'labelled document')}, with "
        f"{counted(starts, 'boundary', 'boundaries')} and {counted(others, 'other page')} after page 1. "
        f"Training needs at least {FEWEST_EXAMPLES} of each. Label more documents with `pagelens review`."
    )


class TrainedSplitter:
    def __init__(self, training: Sequence[Embedded]) -> None:
        from sklearn.preprocessing import StandardScaler

        self._scaler = StandardScaler().fit(np.concatenate([one.vectors for one in training]))
        pairs, starts, pages, types = [], list[bool](), [], list[str]()
        for one in training:
            vectors = self._scaled(one.vectors)
            by_page = start_labels(one.document)
            pairs.append(_pairs(vectors)[[page - 2 for page in by_page]])
            starts += by_page.values()
            typed = type_labels(one.document)
            pages.append(vectors[[page - 1 for page in typed]])
            types += typed.values()
        self._starts = _fitted(np.concatenate(pairs), starts)
        self._type_names = sorted(set(types))
        self._types = _fitted(np.concatenate(pages), types) if len(self._type_names) > 1 else None

    def split(self, vectors: Floats) -> list[Segment]:
        """A segment's confidence is the probability that its type and all its page decisions are right."""
        vectors = self._scaled(vectors)
        later = self._starts.predict_proba(_pairs(vectors))[:, 1] if len(vectors) > 1 else []
        starts = np.array([1, *later])
        certainty = np.maximum(starts, 1 - starts)
        segments = []
        for first, stop in pairwise([*np.flatnonzero(starts > 0.5).tolist(), len(vectors)]):
            name, of_type = self._type(vectors[first:stop])
            confidence = round(float(certainty[first : stop + 1].prod() * of_type), 4)
            segments.append(Segment.of(name, range(first + 1, stop + 1), confidence))
        return segments

    def _type(self, vectors: Floats) -> tuple[str | None, float]:
        if self._types is None:
            return next(iter(self._type_names), None), 1.0
        shares = self._types.predict_proba(vectors).mean(axis=0)
        return self._type_names[shares.argmax()], float(shares.max())

    def _scaled(self, vectors: Floats) -> Floats:
        """At a length of about 1, so that the cosine weighs as much as a whole page."""
        return np.asarray(self._scaler.transform(vectors) / vectors.shape[1] ** 0.5, dtype=np.float32)


def _pairs(vectors: Floats) -> Floats:
    """For each page after the first: its vector, that of the page before it, and their cosine."""
    unit = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
    return np.hstack([vectors[1:], vectors[:-1], (unit[1:] * unit[:-1]).sum(axis=1, keepdims=True)])


def _fitted(features: Floats, labels: Sequence[object]) -> Any:
    """Logistic regression on an RBF kernel. With landmarks, its time grows in line with the pages."""
    from sklearn.kernel_approximation import Nystroem
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline

    gamma = 1 / max(float(features.var(axis=0).sum()), 1e-12)
    kernel = Nystroem(gamma=gamma, n_components=min(len(features), _MOST_LANDMARKS), random_state=0)
    return make_pipeline(kernel, LogisticRegression(C=_FREEDOM, max_iter=2000)).fit(features, labels)


class Folds:
    """The training documents, dealt into folds. No model sees a copy of its target, or any of its group."""

    def __init__(self, training: Sequence[Embedded], groups: Mapping[str, int]) -> None:
        """`groups` has the group of each document by its name."""
        self._groups = groups
        self._folds: dict[Embedded, int] = {}
        dealt: dict[str | int, int] = {}
        turns = cycle(range(FOLDS))
        for one in training:
            keys = (groups[one.document.name], one.content)
            known = [dealt[key] for key in keys if key in dealt]
            self._folds[one] = known[0] if known else next(turns)
            dealt |= {key: self._folds[one] for key in keys if key not in dealt}
        self._models: dict[frozenset[int], TrainedSplitter] = {}

    def model_for(self, target: Embedded) -> TrainedSplitter:
        """Trained on the other folds or, if the target is in none, on all of them."""
        group = self._groups[target.document.name]
        own = frozenset(
            fold
            for one, fold in self._folds.items()
            if one.content == target.content or self._groups[one.document.name] == group
        )
        if own not in self._models:
            others = [one for one, fold in self._folds.items() if fold not in own]
            if reason := shortage([one.document for one in others]):
                held_out = "Its own fold is kept out of training. " if own else ""
                raise CallError(held_out + reason)
            self._models[own] = TrainedSplitter(others)
        return self._models[own]


class Learned(Family):
    choices = "learned:<image encoder>"
    prefix = "learned"
    libraries = ("torch", "transformers")
    trains = True

    def plan(self, model: Model, order: Order) -> Model:
        if not (encoder := model.name.partition(":")[2]):
            raise InputError("Name a Hugging Face image encoder, as in learned:facebook/dinov2-small.")
        options = {"encoder": located(encoder), "train_where": list(order.train_where)}
        return super().plan(model, order).model_copy(update={"options": options})

    @contextmanager
    def open(self, model: Model, workplace: Workplace) -> Iterator[Splitter]:
        training = _training_documents(workplace.benchmark, model.options["train_where"])
        try_encoder(model.options["encoder"])
        learner = _Learner(model.options["encoder"], training, workplace)
        yield learner.split
        learner.tidy()


def _training_documents(benchmark: SplitBenchmark, where: Sequence[str]) -> list[Document]:
    part = narrowed(benchmark, tuple(where))
    training = [document for document in part.documents if document.truth]
    if reason := shortage(training):
        raise InputError(f"{reason} Only those where {part.narrowed_to} count." if where else reason)
    if len(benchmark.documents) == 1:
        raise InputError(
            "There is too little truth to learn from. A document is never predicted by a model that saw it, "
            "so this one needs another labelled document to train on."
        )
    return training


class _Learner:
    """One model in one run. It trains at the first call, when the run has a folder."""

    def __init__(self, encoder: str, training: Sequence[Document], workplace: Workplace) -> None:
        self._encoder, self._training, self._workplace = encoder, training, workplace
        self._folds: Folds | None = None
        self._work: Path | None = None
        self._unanswered = 0

    def split(self, call: Call) -> float:
        """The seconds are those of rendering, encoding and predicting. Training is not counted."""
        self._work = call.result.parent / FEATURES
        self._unanswered += 1
        target = self._embed(call.document, self._work)
        self._folds = self._folds or Folds(list(self._readable_training(self._work)), self._groups())
        model = self._folds.model_for(target)
        started = time.perf_counter()
        segments = model.split(target.vectors)
        seconds = target.seconds + time.perf_counter() - started
        call.save(output=as_output(segments))
        self._unanswered -= 1
        return seconds

    def tidy(self) -> None:
        """Remove the vectors, unless a resumed run will need them."""
        if self._work and not self._unanswered:
            shutil.rmtree(self._work, ignore_errors=True)

    def _groups(self) -> dict[str, int]:
        benchmark = self._workplace.benchmark
        groups = groups_of(benchmark, grouping(benchmark)).tolist()
        return dict(zip(benchmark.item_names, groups, strict=True))

    def _readable_training(self, work: Path) -> Iterator[Embedded]:
        task = "Encoding the training documents"
        for done, document in enumerate(self._training):
            advance(task, done, len(self._training))
            try:
                yield self._embed(document, work)
            except PictureError as error:
                self._workplace.tell(f"{document.name} was left out of training: {error}")
        advance(task, len(self._training), len(self._training))

    def _embed(self, document: Document, work: Path) -> Embedded:
        return embed(self._workplace.benchmark.folder, document, self._encoder, work)
