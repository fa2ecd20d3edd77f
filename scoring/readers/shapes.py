"""Checking JSON against a declared shape, with an error that names the place."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from pagelens.scoring.core.config import CONFIG_FILE, Config
from pagelens.scoring.core.notes import InputError, Note, quoted
from pagelens.scoring.readers.formats.files import read_json
from pagelens.scoring.splitting.metrics import METRICS as SPLIT_METRICS

Declared = TypeVar("Declared", bound=BaseModel)


def json_or_none(path: Path) -> Any:
    """For telling what a file is. If it is broken, its reader says why."""
    try:
        return read_json(path)
    except InputError:
        return None


def json_place(steps: Iterable[str | int]) -> str:
    """Keys and indexes as a path, such as `results[0].page`."""
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in steps).lstrip(".")


def validated(shape: type[Declared], body: Any, path: Path) -> Declared:
    try:
        return shape.model_validate(body)
    except ValidationError as error:
        fault = error.errors()[0]
        place = json_place(fault["loc"])
        given = "" if fault["type"] == "missing" else f" It is {quoted(fault['input'])}."
        problem = fault["msg"].removeprefix("Value error, ").rstrip(".")
        if not place and fault["type"] == "value_error":  # the error concerns the whole file
            raise InputError(f"{problem}.", path) from error
        raise InputError(f"At {place or 'the top'}: {problem}.{given}", path) from error


def read_config(folder: Path) -> Config:
    path = folder / CONFIG_FILE
    config = validated(Config, read_json(path), path) if path.exists() else Config()
    highest = {metric.key: metric.bounds[1] for metric in SPLIT_METRICS}
    for place, published in enumerate(config.published):
        if any(value > highest.get(key, 1) for key, value in published.metrics.items()):
            raise InputError(
                f"At published[{place}].metrics: Write a share, as in 0.799, and not a percentage. "
                f"It is {quoted(published.metrics)}.",
                path,
            )
    return config


def config_or_note(folder: Path, notes: list[Note]) -> Config:
    """Read the config. A broken one only gets a note, because no score depends on it."""
    try:
        return read_config(folder)
    except InputError as error:
        notes.append(Note(error.note.file, f"{error.note.message} The config was left unused."))
        return Config()
