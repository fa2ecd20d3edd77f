"""Planning and running `learned:` models."""

import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from pagelens.media.sources import PictureError
from pagelens.runners.images.encoders import try_encoder
from pagelens.runners.run import located
from pagelens.runners.splitting.calls import Call
from pagelens.runners.splitting.family import Family, Splitter, Workplace
from pagelens.runners.splitting.learned.embedding import Embedded, embed
from pagelens.runners.splitting.learned.folds import Folds
from pagelens.runners.splitting.learned.labels import shortage
from pagelens.runners.splitting.local import as_output, save_answer
from pagelens.runners.work import FEATURES, Order
from pagelens.scoring.base.selection import narrowed
from pagelens.scoring.core.notes import InputError
from pagelens.scoring.core.progress import advance
from pagelens.scoring.core.run_record import Model
from pagelens.scoring.splitting.benchmark import SplitBenchmark
from pagelens.scoring.splitting.records import Document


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
        self._folds = self._folds or Folds(list(self._readable_training(self._work)))
        model = self._folds.model_for(target)
        started = time.perf_counter()
        segments = model.split(target.vectors)
        seconds = target.seconds + time.perf_counter() - started
        save_answer(call, as_output(segments))
        self._unanswered -= 1
        return seconds

    def tidy(self) -> None:
        """Remove the vectors, unless a resumed run will need them."""
        if self._work and not self._unanswered:
            shutil.rmtree(self._work, ignore_errors=True)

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
