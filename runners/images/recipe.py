"""The settings of fine-tuning, its schedule, and when it stops."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, Field

from pagelens.runners.params import typed_params

_WARM_UP = 0.1


class Epoch(NamedTuple):
    epoch: int
    """Counted from 1."""
    train_loss: float
    val_loss: float
    val_accuracy: float


def best_epoch(history: Sequence[Epoch]) -> Epoch:
    """The epoch with the best validation accuracy. In a tie, the one with the lower validation loss."""
    return max(history, key=lambda epoch: (epoch.val_accuracy, -epoch.val_loss))


class Recipe(BaseModel):
    layers: Literal["last", "all"] = "last"
    """Whether only the network's last stage is trained, or all of it."""
    epochs: int = Field(default=6, ge=1)
    patience: int = Field(default=3, ge=1)
    """Training stops after this many epochs in a row that do not beat the best one."""
    learning_rate: float = Field(default=1e-3, gt=0, allow_inf_nan=False)
    batch_size: int = Field(default=32, ge=4)
    seed: int = Field(default=0, ge=0, lt=2**32)

    @classmethod
    def params(cls, written: Sequence[str]) -> dict[str, Any]:
        """The settings that `--param` gives."""
        types = {name: field.rebuild_annotation() for name, field in cls.model_fields.items()}
        return typed_params(written, "--fine-tune", types)

    def rate_at(self, step: int, steps_per_epoch: int) -> float:
        """The learning rate rises in a line over the first tenth of the steps, and then falls towards 0."""
        share = (step + 0.5) / (self.epochs * steps_per_epoch)
        return self.learning_rate * min(share / _WARM_UP, (1 - share) / (1 - _WARM_UP))

    def is_finished(self, history: Sequence[Epoch]) -> bool:
        if not history:
            return False
        return len(history) >= min(self.epochs, best_epoch(history).epoch + self.patience)
