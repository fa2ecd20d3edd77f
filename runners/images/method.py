"""Writing an image model's embeddings, and its predictions for each partition."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from pagelens import storage
from pagelens.runners.images.classifiers import Candidates, linear, predict
from pagelens.runners.images.pages import Pages
from pagelens.runners.images.recipe import Epoch, best_epoch
from pagelens.runners.output import write_csv, write_json
from pagelens.runners.run import is_done, mark_done
from pagelens.scoring.core.limits import MB
from pagelens.scoring.core.notes import InputError, counted, quoted
from pagelens.scoring.core.progress import advance
from pagelens.scoring.images.records import EVERY_PARTITION, Embeddings

if TYPE_CHECKING:
    from pagelens.runners.images.fine_tuning import FineTuner


@dataclass(frozen=True)
class Method:
    """Where a model's vectors come from, and what classifies them."""

    model: str
    pages: Pages
    embed: Callable[[str], Embeddings]
    """The vectors for a partition."""
    frozen: bool
    """Whether they are the same in every partition, since nothing in them is fitted."""
    candidates: Candidates = linear
    tuner: "FineTuner | None" = None
    regions: Sequence[str] = ()
    """Those for which the `tuner` trains a network in each partition."""

    def __post_init__(self) -> None:
        partitions = self.pages.benchmark.partitions
        if not partitions and not self.frozen:
            raise InputError(
                f"{self.model} is fitted on training images. Make some with `pagelens partition`."
            )
        if untrained := [name for name, partition in partitions.items() if not len(partition.train)]:
            raise InputError(f"The partition {quoted(untrained[0])} has no training images.")

    def __call__(self, folder: Path) -> None:
        """Write one model's results. Files that an earlier attempt made from the same input are kept."""
        pages = self.pages
        catalogue, partitions = pages.benchmark.catalogue, pages.benchmark.partitions
        if self.frozen and not is_done(folder, pages.version):
            _write_embeddings(folder, self.embed(next(iter(partitions), EVERY_PARTITION)), pages)
            mark_done(folder, pages.version)
        for done, (name, partition) in enumerate(partitions.items()):
            advance(f"{folder.name}, partitions", done, len(partitions))
            inputs = (catalogue.labels, partition.train, partition.val, partition.test)
            version = storage.digest(pages.version, *(array.tobytes() for array in inputs))
            if is_done(folder / name, version):
                continue
            embeddings = self.embed(name)
            if not self.frozen:
                _write_embeddings(folder / name, embeddings, pages)
            if self.tuner:
                logs = {region: _training_log(self.tuner.tuned(region, name)[1]) for region in self.regions}
                write_json(folder / name / "training.json", logs)
            try:
                answers = predict(self.candidates, embeddings, catalogue.labels, partition)
            except InputError as error:
                raise error.at(f"{folder.name} in the partition {quoted(name)}") from error
            rows = (
                (catalogue.ids[image], catalogue.classes[label], f"{confidence:.4f}")
                for image, label, confidence in zip(*answers, strict=True)
            )
            write_csv(folder / name / "predictions.csv", ("id", "label", "confidence"), rows)
            mark_done(folder / name, version)
        advance(f"{folder.name}, partitions", len(partitions), len(partitions))


def training_work(methods: Iterable[object], pages: Pages) -> list[str]:
    """Sentences on how much fine-tuning a run holds, if any. Its models share their recipe and networks."""
    tuned = [
        (method.tuner, method.regions) for method in methods if isinstance(method, Method) and method.tuner
    ]
    if not tuned:
        return []
    tuner, regions = tuned[0][0], len({region for _, own in tuned for region in own})
    partitions = pages.benchmark.partitions
    seen = regions * tuner.recipe.epochs * sum(len(roles.train) for roles in partitions.values())
    gathered = max(len(roles.train) + len(roles.val) for roles in partitions.values())
    disk = (regions * pages.benchmark.catalogue.image_count + gathered) * tuner.bytes_per_image
    layers = "the last stage" if tuner.recipe.layers == "last" else "all layers"
    sentences = [
        f"Fine-tuning trains {layers} of {counted(regions * len(partitions), 'network')} "
        f"({counted(regions, 'region')} in {counted(len(partitions), 'partition')}) "
        f"on {tuner.encoder.device}.",
        f"Each trains for at most {counted(tuner.recipe.epochs, 'epoch')}, "
        f"which is {seen:,} training images in all.",
        f"Until the run is done, their inputs take up to {math.ceil(disk / MB):,} MB in its folder.",
    ]
    return [*sentences, "--partition NAME picks one partition."] if len(partitions) > 1 else sentences


def _training_log(history: list[Epoch]) -> dict[str, object]:
    return {"kept_epoch": best_epoch(history).epoch, "epochs": [epoch._asdict() for epoch in history]}


def _write_embeddings(folder: Path, embeddings: Embeddings, pages: Pages) -> None:
    names = [*pages.benchmark.catalogue.ids, *embeddings.unknown_ids]
    with storage.atomic_file(folder / "embeddings.npz") as file:
        ids = np.array([names[image] for image in embeddings.images])
        np.savez_compressed(file, ids=ids, vectors=embeddings.vectors.astype(np.float32))
