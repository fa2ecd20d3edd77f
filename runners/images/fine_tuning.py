"""The vectors of a network that is fine-tuned on one region of a partition's training images.

The network is cut in two. The part that stays frozen runs once on each image, for all epochs and partitions.
"""

import copy
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image
from torch import Tensor, nn

from pagelens import storage
from pagelens.runners.images.encoders import crop, load_encoder, pooled
from pagelens.runners.images.pages import Arrays, Pages
from pagelens.runners.images.recipe import Epoch, Recipe
from pagelens.runners.images.training import Examples, Trainer, forward
from pagelens.scoring.core.arrays import Ints
from pagelens.scoring.core.notes import InputError, quoted
from pagelens.scoring.images.records import Embeddings


class _States(nn.Module):  # type: ignore[misc]
    """A Hugging Face model as a function from pixels to its last hidden state."""

    def __init__(self, model: nn.Module) -> None:
        super().__init__()
        self.model = model

    def forward(self, pixels: Tensor) -> Any:
        return self.model(pixel_values=pixels).last_hidden_state


class _Pooling(nn.Module):  # type: ignore[misc]
    def __init__(self, has_class_token: bool) -> None:
        super().__init__()
        self.has_class_token = has_class_token

    def forward(self, states: Tensor) -> Any:
        return pooled(states.float(), self.has_class_token)


class FineTuner:
    def __init__(self, pages: Pages, name: str, side: int, recipe: Recipe) -> None:
        self.pages, self.side, self.recipe = pages, side, recipe
        self.encoder = load_encoder(name)
        model = copy.deepcopy(self.encoder.model).to(memory_format=torch.channels_last)
        self.frozen: nn.Module = nn.Identity()
        trained: nn.Module = _States(model)
        if recipe.layers == "last":
            stages = getattr(getattr(model, "encoder", None), "stages", None)
            if stages is None:
                raise InputError(
                    f"{quoted(name)} is not built of stages, as ResNet is, so it has no last stage to train. "
                    "Add --param layers=all."
                )
            self.frozen, trained = _States(model), stages.pop(-1)
        self.pretrained = nn.Sequential(trained, _Pooling(self.encoder.has_class_token))
        blank = self._inputs([Image.new("L", (side, side))])
        with self.encoder.explaining_errors(), torch.no_grad():  # so that an unfit network fails at once
            forward(self.pretrained, blank, self.encoder.device)
        self.bytes_per_image = blank.nbytes
        """What the frozen part's output takes on disk, for one region."""

    def tuned(self, region: str, partition: str) -> tuple[Embeddings, list[Epoch]]:
        """Every image's vector, and how training went. A network is trained once in a run."""
        benchmark = self.pages.benchmark
        roles, labels = benchmark.partitions[partition], benchmark.catalogue.labels
        learned_from = (roles.train, labels[roles.train], roles.val, labels[roles.val])
        version = storage.digest(
            self.encoder.name,
            region,
            self.recipe.model_dump_json(),
            self.pages.version,
            *(array.tobytes() for array in learned_from),
        )
        result, checkpoint = (self.pages.work / f"{version}.{suffix}" for suffix in ("npz", "pt"))
        if not result.exists():
            network = copy.deepcopy(self.pretrained)
            history = self._train(network, region, partition, checkpoint)
            images, vectors = self._embed(network, region)
            with storage.atomic_file(result) as file:
                np.savez(file, images=images, vectors=vectors, history=np.array(history))
        checkpoint.unlink(missing_ok=True)
        with np.load(result) as saved:
            history = [Epoch(int(number), *scores) for number, *scores in saved["history"].tolist()]
            return Embeddings(saved["images"], saved["vectors"]), history

    def _train(self, network: nn.Module, region: str, partition: str, checkpoint: Path) -> list[Epoch]:
        roles, labels = self.pages.benchmark.partitions[partition], self.pages.benchmark.catalogue.labels
        with (
            self._gathered(region, roles.train) as (train, train_inputs),
            self._gathered(region, roles.val) as (val, val_inputs),
        ):
            classes = np.unique(labels[train])
            if len(classes) < 2 or not len(val):
                raise InputError(
                    f"Fine-tuning in the partition {quoted(partition)} needs readable training images "
                    "in two classes, and a readable validation image."
                )
            codes = np.where(np.isin(labels, classes), np.searchsorted(classes, labels), -1)
            examples = Examples(train_inputs, codes[train]), Examples(val_inputs, codes[val])
            trainer = Trainer(network, *examples, self.recipe, self.encoder.device)
            return trainer.fit(checkpoint, f"{region} in {partition}")

    @contextmanager
    def _gathered(self, region: str, wanted: Ints) -> Iterator[tuple[Ints, NDArray[Any]]]:
        """The readable ones of some images, and their inputs in a file, since they may not fit memory."""
        self.pages.work.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=self.pages.work) as file:
            found = []
            for batch in self._batches(region):
                kept = np.isin(batch["images"], wanted)
                found.append(batch["images"][kept])
                file.write(batch["inputs"][kept].tobytes())
            file.flush()
            images = np.concatenate(found)
            shape = (len(images), *batch["inputs"].shape[1:])
            yield images, np.memmap(file, np.float16, "r", shape=shape) if len(images) else np.empty(shape)

    def _embed(self, network: nn.Module, region: str) -> tuple[Ints, NDArray[Any]]:
        images, vectors = [], []
        for batch in self._batches(region):
            images.append(batch["images"])
            with torch.no_grad():
                vectors.append(forward(network, batch["inputs"], self.encoder.device).cpu().numpy())
        return np.concatenate(images), np.concatenate(vectors)

    def _batches(self, region: str) -> Iterator[Arrays]:
        def extract(pictures: Sequence[Image.Image]) -> Arrays:
            return {"inputs": self._inputs([crop(picture, region) for picture in pictures])}

        part = "before its last stage" if self.recipe.layers == "last" else "as pixels"
        return self.pages.batches(f"{self.encoder.name}, {region}, {part}", extract)

    def _inputs(self, pictures: Sequence[Image.Image]) -> NDArray[Any]:
        """What the trained part of the network gets for each picture."""
        with self.encoder.explaining_errors(), torch.no_grad():
            pixels = self.encoder.pixels(pictures, self.side).numpy()
            return np.asarray(forward(self.frozen, pixels, self.encoder.device).half().cpu())
