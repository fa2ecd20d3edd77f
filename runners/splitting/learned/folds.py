"""Choosing, for each document, a model that did not see it."""

from collections.abc import Sequence

from pagelens.runners.run import CallError
from pagelens.runners.splitting.learned.embedding import Embedded
from pagelens.runners.splitting.learned.labels import shortage
from pagelens.runners.splitting.learned.model import TrainedSplitter

FOLDS = 5


class Folds:
    """The training documents, dealt into folds. Copies of one PDF share a fold."""

    def __init__(self, training: Sequence[Embedded]) -> None:
        self._training = training
        contents = dict.fromkeys(one.content for one in training)
        self._folds = {content: place % FOLDS for place, content in enumerate(contents)}
        self._models: dict[int | None, TrainedSplitter] = {}

    def model_for(self, target: Embedded) -> TrainedSplitter:
        """Trained on the other folds or, if the target is in none, on all of them."""
        fold = self._folds.get(target.content)
        if fold not in self._models:
            others = [one for one in self._training if self._folds[one.content] != fold]
            if reason := shortage([one.document for one in others]):
                held_out = "" if fold is None else "Its own fold is kept out of training. "
                raise CallError(held_out + reason)
            self._models[fold] = TrainedSplitter(others)
        return self._models[fold]
