"""Training a network and a linear head by gradient descent, with early stopping and checkpoints.

This module imports PyTorch, so import it only when there is a network to train.
"""

import copy
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from pagelens import storage
from pagelens.runners.images.recipe import Epoch, Recipe, best_epoch
from pagelens.scoring.core.arrays import Ints
from pagelens.scoring.core.notes import InputError
from pagelens.scoring.core.progress import advance

_DROPOUT, _LABEL_SMOOTHING, _WEIGHT_DECAY = 0.2, 0.1, 0.05
_HEAD_SPEED = 5
"""The head starts from nothing, so its learning rate is this many times the network's."""


@dataclass(frozen=True)
class Examples:
    inputs: NDArray[Any]
    labels: Ints
    """From 0, without gaps in the training examples. A validation example of another class has -1."""


def forward(network: nn.Module, inputs: NDArray[Any], device: torch.device) -> Tensor:
    """Run a network on a batch of pictures or feature maps, in bfloat16 where the hardware has it."""
    batch = torch.tensor(inputs).to(device, torch.float32, memory_format=torch.channels_last)
    with torch.autocast(device.type, torch.bfloat16, enabled=_has_bfloat16(device)):
        outputs: Tensor = network(batch)
    return outputs.float()


def _has_bfloat16(device: torch.device) -> bool:
    """Emulated bfloat16 is many times slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


class Trainer:
    """Trains `network`, which turns a batch of inputs into vectors, in place."""

    def __init__(
        self, network: nn.Module, train: Examples, val: Examples, recipe: Recipe, device: torch.device
    ) -> None:
        self.network, self.train, self.val, self.recipe, self.device = network, train, val, recipe, device
        with torch.no_grad():
            length = forward(network.eval(), train.inputs[:1], device).shape[1]
        torch.manual_seed(recipe.seed)
        head = nn.Linear(length, int(train.labels.max()) + 1).to(device)
        self.classifier = nn.Sequential(network, nn.Dropout(_DROPOUT), head)
        groups = [{"params": network.parameters()}, {"params": head.parameters()}]
        self.optimiser = torch.optim.AdamW(groups, weight_decay=_WEIGHT_DECAY, fused=True)
        self.history: list[Epoch] = []
        self.best_weights: dict[str, Tensor] = {}

    def fit(self, checkpoint: Path, task: str) -> list[Epoch]:
        """Train from the checkpoint, if there is one, and leave the network with its best epoch's weights."""
        if checkpoint.exists():
            self._restore(checkpoint)
        while not self.recipe.is_finished(self.history):
            loss = self._train_epoch(self._describe(task))
            self.history.append(Epoch(len(self.history) + 1, loss, *self._validate()))
            if best_epoch(self.history) == self.history[-1]:
                self.best_weights = copy.deepcopy(self.network.state_dict())
            self._save(checkpoint)
        self.network.load_state_dict(self.best_weights)
        self.network.eval()
        return self.history

    def _describe(self, task: str) -> str:
        task = f"{task}, epoch {len(self.history) + 1} of at most {self.recipe.epochs}"
        if self.history:
            return f"{task} (best validation accuracy {best_epoch(self.history).val_accuracy:.3f})"
        return task

    def _train_epoch(self, task: str) -> float:
        # Each epoch has its own seed, so a resumed run draws the same numbers as an unbroken one.
        chance = np.random.default_rng([self.recipe.seed, len(self.history)])
        torch.manual_seed(int(chance.integers(2**32)))
        count, done, total_loss = len(self.train.labels), 0, 0.0
        batches = self._batches(chance.permutation(count))
        self.classifier.train()
        for step, rows in enumerate(batches, start=len(self.history) * len(batches)):
            advance(task, done, count)
            rate = self.recipe.rate_at(step, len(batches))
            for group, speed in zip(self.optimiser.param_groups, (1, _HEAD_SPEED), strict=True):
                group["lr"] = rate * speed
            loss = nn.functional.cross_entropy(
                forward(self.classifier, self.train.inputs[rows], self.device),
                torch.tensor(self.train.labels[rows], device=self.device),
                label_smoothing=_LABEL_SMOOTHING,
            )
            if not math.isfinite(loss.item()):
                raise InputError("Training diverged. Start a run with a lower --param learning_rate.")
            self.optimiser.zero_grad()
            torch.autograd.backward(loss)
            self.optimiser.step()
            done, total_loss = done + len(rows), total_loss + loss.item() * len(rows)
        advance(task, count, count)
        return total_loss / count

    def _validate(self) -> tuple[float, float]:
        """The loss and the accuracy. A class that no training image has is an error, and adds no loss."""
        self.classifier.eval()
        with torch.no_grad():
            batches = self._batches(np.arange(len(self.val.labels)))
            scores = torch.cat([forward(self.classifier, self.val.inputs[b], self.device) for b in batches])
        labels = torch.tensor(self.val.labels, device=self.device)
        loss = nn.functional.cross_entropy(scores, labels, ignore_index=-1, reduction="sum")
        return loss.item() / len(labels), int((scores.argmax(1) == labels).sum()) / len(labels)

    def _batches(self, rows: Ints) -> list[Ints]:
        """Batches of nearly equal size, because batch normalisation fails on a tiny last one."""
        return np.array_split(rows, math.ceil(len(rows) / self.recipe.batch_size))

    def _save(self, checkpoint: Path) -> None:
        state = {
            "classifier": self.classifier.state_dict(),
            "optimiser": self.optimiser.state_dict(),
            "best_weights": self.best_weights,
            "history": [tuple(epoch) for epoch in self.history],
        }
        with storage.atomic_file(checkpoint) as file:
            torch.save(state, file)

    def _restore(self, checkpoint: Path) -> None:
        state = torch.load(checkpoint, map_location=self.device, weights_only=True)
        self.classifier.load_state_dict(state["classifier"])
        self.optimiser.load_state_dict(state["optimiser"])
        self.best_weights, self.history = state["best_weights"], [Epoch(*row) for row in state["history"]]
