"""The kinds of image model. A new kind is a subclass of `ImageFamily`, listed in `FAMILIES`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from pagelens import scoring
from pagelens.runners.images import classifiers
from pagelens.runners.images.encoders import REGIONS, encoded, try_encoder
from pagelens.runners.images.method import Method
from pagelens.runners.images.pages import Pages
from pagelens.runners.images.recipe import Recipe
from pagelens.runners.images.visual_words import POOLINGS, bags_of_words
from pagelens.runners.run import located
from pagelens.runners.work import Family, Order
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.core.notes import InputError, quoted
from pagelens.scoring.core.run_record import Model
from pagelens.scoring.images.benchmark import ImageBenchmark
from pagelens.scoring.images.embeddings.pca import Pca
from pagelens.scoring.images.records import EVERY_PARTITION, Embeddings, serving

BACKBONE = "microsoft/resnet-50"
_CNN_SIDE, _ENSEMBLE_LENGTH = 227, 128


class ImageFamily(Family, ABC):
    @abstractmethod
    def load(self, model: Model, pages: Pages) -> Callable[[Path], None]:
        """What writes the model's results into a folder. Raises `InputError` for what is known to fail."""


class BagOfWords(ImageFamily):
    names = tuple(f"bow-{name}" for name in POOLINGS)
    choices = ", ".join(names)
    libraries = ("cv2",)

    def load(self, model: Model, pages: Pages) -> Method:
        def embed(name: str) -> Embeddings:
            return bags_of_words(
                pages, model.name.removeprefix("bow-"), pages.benchmark.partitions[name].train
            )

        return Method(model.name, pages, embed, frozen=False, candidates=classifiers.forest)


class Network(ImageFamily):
    names = tuple(f"cnn-{name}" for name in [*REGIONS, "ensemble"])
    choices = ", ".join(names)
    libraries = ("torch", "transformers")

    def plan(self, model: Model, order: Order) -> Model:
        options = {"encoder": located(order.backbone or BACKBONE)}
        return super().plan(model, order).model_copy(update={"options": options})

    def load(self, model: Model, pages: Pages) -> Method:
        variant, encoder = model.name.removeprefix("cnn-"), model.options["encoder"]
        regions = list(REGIONS) if variant == "ensemble" else [variant]
        if "fine_tune" in model.options:
            return _fine_tuned(model, regions, pages)
        try_encoder(encoder, _CNN_SIDE)
        of_region = cache(lambda region: encoded(pages, encoder, region, _CNN_SIDE))

        def embed(name: str) -> Embeddings:
            return _joined(list(map(of_region, regions)), pages, name)

        return Method(model.name, pages, embed, frozen=len(regions) == 1)


class HuggingFace(ImageFamily):
    prefix = "hf"
    choices = "hf:<name or folder>"
    libraries = ("torch", "transformers")

    def plan(self, model: Model, order: Order) -> Model:
        options = {"encoder": located(model.name.partition(":")[2])}
        return super().plan(model, order).model_copy(update={"options": options})

    def load(self, model: Model, pages: Pages) -> Method:
        try_encoder(model.options["encoder"])
        embeddings = cache(lambda: encoded(pages, model.options["encoder"]))
        return Method(model.name, pages, lambda _: embeddings(), frozen=True)


class LinearProbe(ImageFamily):
    prefix = "linear"
    choices = "linear:<model>"

    def plan(self, model: Model, order: Order) -> Model:
        saved = scoring.open_benchmark(order.folder).find_model(model.name.partition(":")[2])
        return super().plan(model, order).model_copy(update={"options": {"on": list(saved)}})

    def load(self, model: Model, pages: Pages) -> Method:
        source, partitions = ModelId(*model.options["on"]), pages.benchmark.partitions
        benchmark = scoring.open_benchmark(pages.benchmark.folder, results=source.results)
        saved = (
            benchmark.require(ImageBenchmark, "A linear probe")
            .results[benchmark.find_model(source)]
            .retrievals
        )
        found = {
            name: vectors for name in partitions if isinstance(vectors := serving(saved, name), Embeddings)
        }
        if lacking := [name for name in partitions if name not in found]:
            raise InputError(f"{source} has no readable embeddings for the partition {quoted(lacking[0])}.")
        # Without partitions a probe would only copy the vectors, so `Method` is left to refuse it.
        frozen = bool(partitions) and list(saved) == [EVERY_PARTITION]
        return Method(model.name, pages, found.__getitem__, frozen)


FAMILIES = (BagOfWords(), Network(), HuggingFace(), LinearProbe())


def _fine_tuned(model: Model, regions: list[str], pages: Pages) -> Method:
    from pagelens.runners.images.fine_tuning import FineTuner

    partitions = pages.benchmark.partitions
    if unchecked := [name for name, partition in partitions.items() if not len(partition.val)]:
        raise InputError(
            f"The partition {quoted(unchecked[0])} has no validation images, "
            "which tell fine-tuning when to stop."
        )
    tuner = FineTuner(pages, model.options["encoder"], _CNN_SIDE, Recipe(**model.options["fine_tune"]))

    def embed(name: str) -> Embeddings:
        return _joined([tuner.tuned(region, name)[0] for region in regions], pages, name)

    return Method(model.name, pages, embed, frozen=False, tuner=tuner, regions=regions)


def _joined(parts: Sequence[Embeddings], pages: Pages, partition: str) -> Embeddings:
    """The vectors of one region, or those of several side by side, each reduced on the training images."""
    if len(parts) == 1:
        return parts[0]
    train = np.flatnonzero(np.isin(parts[0].images, pages.benchmark.partitions[partition].train))
    reduced = [Pca.fit(part.vectors, train, _ENSEMBLE_LENGTH)(part.vectors) for part in parts]
    return Embeddings(parts[0].images, np.hstack(reduced))
