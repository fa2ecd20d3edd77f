"""The record that `pagelens run` keeps in a run's folder: what ran, how, and when."""

from collections.abc import Mapping
from pathlib import PureWindowsPath
from typing import Any, Literal

from pydantic import AwareDatetime, BaseModel, field_validator


class Code(BaseModel):
    """The version of the user's code that a run called."""

    digest: str | None = None
    """A hash of its source. None if the source is unknown, or changed before the run was finished."""
    commit: str | None = None
    has_uncommitted_changes: bool = False


class Source(BaseModel):
    """A model whose saved answers another was made from."""

    model: str
    """As `SET/MODEL`."""
    place: str
    """Its file or folder, from the benchmark's."""
    version: str
    """A hash of what that held."""
    share: float
    """The share of the pages that it would be called on."""
    price: dict[str, Any] | None = None
    """The config's price, which the saved costs rest on."""

    @field_validator("place")
    @classmethod
    def _among_results(cls, place: str) -> str:
        """Opening someone else's folder must not read files outside it."""
        if not place.startswith("results/") or ".." in PureWindowsPath(place).parts:
            raise ValueError("A source lies under results/")
        return place


class Model(BaseModel):
    name: str
    options: dict[str, Any] = {}
    """The other options that affect its answers. With them, a resumed run notices a changed config."""
    family: str = ""
    """The prefix of a splitter such as `learned:x`, which tells it from a function of the same name."""
    params: dict[str, Any] = {}
    """What `--param` set."""
    code: Code | None = None
    """Only the user's own function has this."""
    sources: list[Source] = []
    """Only a model that was made from saved answers has these."""
    choice: str = ""
    """In words, what it chose on all labels."""

    @property
    def is_function(self) -> bool:
        """Whether it is the user's own splitter, `package.module:function`."""
        return ":" in self.name and not self.family and "subdocuments" in self.options


class Swept(BaseModel):
    """The values that `--sweep` tried. The sweep's own model is `best:` over their single runs."""

    key: str
    sets: dict[str, str]
    """The result set of each value's run."""


class Plan(BaseModel):
    format: Literal[1] = 1
    models: dict[str, Model]
    """By the name of each one's folder."""
    documents: list[str] = []
    """Empty for all."""
    where: list[str] = []
    """The conditions that select the test images or the queries."""
    partitions: list[str] = []
    """Empty for all."""
    sweep: Swept | None = None
    note: str = ""
    timeout: float | None = None
    started: AwareDatetime | None = None
    is_unfinished: bool = False
    """Whether it is still running, or was stopped. A run that ended with failed calls is finished."""

    @property
    def work(self) -> dict[str, Any]:
        """What the run computes, which resuming cannot change."""
        changing = dict.fromkeys(["note", "timeout", "started", "is_unfinished"], True)
        return self.model_dump(exclude={**changing, "models": {"__all__": {"code", "sources", "choice"}}})


def single_runs(runs: Mapping[str, Plan]) -> set[str]:
    """The result sets that a sweep stands for. They are compared only where they are named."""
    return {name for plan in runs.values() if plan.sweep for name in plan.sweep.sets.values()}
