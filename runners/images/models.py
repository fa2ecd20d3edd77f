"""The image models by name: where each one's vectors come from, and what classifies them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from pagelens import scoring
from pagelens.runners.images import classifiers
from pagelens.runners.images.encoders import REGIONS, encoded, try_encoder
from pagelens.runners.images.pages import Pages
from pagelens.runners.images.recipe import Recipe
from pagelens.runners.images.visual_words import POOLINGS, bags_of_words
from pagelens.runners.libraries import require_libraries
from pagelens.runners.run import by_folder, located
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.core.notes import InputError, examples, quoted
from pagelens.scoring.core.run_record import Model, Plan
from pagelens.scoring.images.benchmark import ImageBenchmark
from pagelens.scoring.images.embeddings.pca import Pca
from pagelens.scoring.images.records import EVERY_PARTITION, Embeddings, Partition, serving
from pagelens.scoring.readers.shapes import read_config

if TYPE_CHECKING:
    from pagelens.runners.images.fine_tuning import FineTuner

BACKBONE = "microsoft/resnet-50"
NAMES = (*(f"bow-{name}" for name in POOLINGS), *(f"cnn-{name}" for name in [*REGIONS, "ensemble"]))

_CHOICES = f"There are {', '.join(NAMES)}, hf:<name or folder> and linear:<model>."
_CNN_SIDE, _ENSEMBLE_LENGTH = 227, 128
_LIBRARIES = {"bow": ["cv2"], "cnn": ["torch", "transformers"], "hf": ["torch", "transformers"], "linear": []}


@dataclass(frozen=True)
class Method:
    embed: Callable[[str], Embeddings]
    """The vectors for a partition."""
    frozen: bool
    """Whether they are the same in every partition, since nothing in them is fitted."""
    candidates: classifiers.Candidates = classifiers.linear
    tuner: "FineTuner | None" = None
    regions: Sequence[str] = ()
    """Those for which the `tuner` trains a network in each partition."""


def plan_images(
    benchmark: ImageBenchmark, names: Sequence[str], backbone: str, tuning: dict[str, Any] | None = None
) -> Plan:
    """With `tuning`, which holds settings of the `Recipe`, the cnn- models are fine-tuned."""
    stated = {name: name for name in names} or read_config(benchmark.folder).models
    if not stated:
        raise InputError(f"Name a model with --model. {_CHOICES}")

    def model(name: str) -> Model:
        family, _, argument = name.partition(":")
        if family == "linear":
            saved = scoring.open_benchmark(benchmark.folder)
            return Model(name=name, options={"on": list(saved.find_model(argument))})
        if family == "hf" and argument:
            return Model(name=name, options={"encoder": located(argument)})
        if name not in NAMES:
            raise InputError(f"There is no model {quoted(name)}. {_CHOICES}")
        return Model(name=name, options={"encoder": located(backbone)} if name.startswith("cnn-") else {})

    models = {label: model(str(name)) for label, name in stated.items()}
    return Plan(models=by_folder((models if tuning is None else _with_fine_tuning(models, tuning)).items()))


def _with_fine_tuning(models: dict[str, Model], params: dict[str, Any]) -> dict[str, Model]:
    networks = {label: model for label, model in models.items() if model.name.startswith("cnn-")}
    if not networks:
        raise InputError("--fine-tune trains the cnn- models. Name one, such as --model cnn-holistic.")
    return {label: model for label, model in models.items() if label not in networks} | {
        f"{label}-fine-tuned": Model(
            name=model.name,
            options=model.options | {"fine_tune": Recipe(**params).model_dump()},
            params=params,
        )
        for label, model in networks.items()
    }


def has_networks(plan: Plan, backbone: str | None, *, fine_tuned: bool) -> bool:
    """Whether the plan's cnn- models use this backbone, if one is named, and are fine-tuned, if asked."""
    networks = [model.options for model in plan.models.values() if model.name.startswith("cnn-")]
    if fine_tuned and not any("fine_tune" in options for options in networks):
        return False
    return not backbone or all(options["encoder"] == located(backbone) for options in networks)


def in_partitions(benchmark: ImageBenchmark, names: Sequence[str]) -> ImageBenchmark:
    """The benchmark with only the named partitions, or with all if none is named."""
    if unknown := [name for name in names if name not in benchmark.partitions]:
        known = examples(benchmark.partitions) or "none"
        raise InputError(f"There is no partition {quoted(unknown[0])}. The benchmark has {known}.")
    return (
        replace(benchmark, partitions={name: benchmark.partitions[name] for name in names})
        if names
        else benchmark
    )


def method(model: Model, pages: Pages) -> Method:
    """Raises `InputError` for what can be known to fail before any work is done."""
    family, variant = model.name.replace(":", "-").split("-", 1)
    require_libraries(model.name, _LIBRARIES[family])
    if "encoder" in model.options and "fine_tune" not in model.options:
        try_encoder(model.options["encoder"], _CNN_SIDE if family == "cnn" else None)
    found, partitions = _method(family, variant, model, pages), pages.benchmark.partitions
    if not partitions and (family == "linear" or not found.frozen):
        raise InputError(f"{model.name} is fitted on training images. Make some with `pagelens partition`.")
    if untrained := [name for name, partition in partitions.items() if not len(partition.train)]:
        raise InputError(f"The partition {quoted(untrained[0])} has no training images.")
    return found


def _method(family: str, variant: str, model: Model, pages: Pages) -> Method:
    partitions = pages.benchmark.partitions
    if family == "bow":
        return Method(
            lambda name: bags_of_words(pages, variant, partitions[name].train), False, classifiers.forest
        )
    if family == "linear":
        return _saved(pages.benchmark.folder, ModelId(*model.options["on"]), list(partitions))

    if "fine_tune" in model.options:
        return _fine_tuned(model, list(REGIONS) if variant == "ensemble" else [variant], pages)

    @cache
    def of_region(region: str) -> Embeddings:
        return encoded(pages, model.options["encoder"], region, _CNN_SIDE if family == "cnn" else None)

    if model.name == "cnn-ensemble":
        return Method(lambda name: _ensemble(list(map(of_region, REGIONS)), partitions[name]), False)
    return Method(lambda _: of_region(variant if family == "cnn" else "holistic"), True)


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
        parts = [tuner.tuned(region, name)[0] for region in regions]
        return _ensemble(parts, partitions[name]) if len(parts) > 1 else parts[0]

    return Method(embed, False, tuner=tuner, regions=regions)


def _ensemble(parts: Sequence[Embeddings], partition: Partition) -> Embeddings:
    train = np.flatnonzero(np.isin(parts[0].images, partition.train))
    reduced = [Pca.fit(part.vectors, train, _ENSEMBLE_LENGTH)(part.vectors) for part in parts]
    return Embeddings(parts[0].images, np.hstack(reduced))


def _saved(folder: Path, model: ModelId, partitions: list[str]) -> Method:
    benchmark = scoring.open_benchmark(folder, results=model.results).require(
        ImageBenchmark, "A linear probe"
    )
    saved = benchmark.results[benchmark.find_model(model)].retrievals
    found = {name: vectors for name in partitions if isinstance(vectors := serving(saved, name), Embeddings)}
    if lacking := [name for name in partitions if name not in found]:
        raise InputError(f"{model} has no readable embeddings for the partition {quoted(lacking[0])}.")
    return Method(found.__getitem__, frozen=list(saved) == [EVERY_PARTITION])
