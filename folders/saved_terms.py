"""Saving what was typed in the app, such as prices or a conclusion, to a benchmark's config."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pagelens.scoring.analysis.costs import PAGES, Terms, model_costs, priced_by
from pagelens.scoring.base.scores import Scores
from pagelens.scoring.core.config import CONFIG_FILE
from pagelens.scoring.core.notes import InputError
from pagelens.scoring.readers.formats.files import read_json
from pagelens.scoring.readers.shapes import read_config
from pagelens.storage import write_atomic

_UNIT_COSTS = ("review_cost", "correction_cost")


def save_terms(scores: Scores, typed: Terms) -> list[str]:
    """Returns what the reader should know."""
    with _changed_config(scores) as saved:
        keys = ("currency", "max_error", *_UNIT_COSTS)
        remarks = [*_put_unit(saved, scores, typed), *_put_prices(saved, scores, typed)]
        saved |= {key: value for key in keys if (value := getattr(typed, key)) is not None}
    return remarks


def save_conclusion(scores: Scores, conclusion: str) -> list[str]:
    with _changed_config(scores) as saved:
        saved["conclusion"] = conclusion
    return []


@contextmanager
def _changed_config(scores: Scores) -> Iterator[dict[str, Any]]:
    """The config's keys, which are written back afterwards.

    Raises:
        InputError: If nothing was saved. A config that cannot be read is never replaced.
    """
    path = scores.benchmark.folder / CONFIG_FILE
    read_config(path.parent)
    saved: Any = read_json(path) if path.exists() else {}
    if not isinstance(saved, dict):
        raise InputError("Nothing was saved, since the config is not a JSON object.", path)
    yield saved
    try:
        write_atomic(path, json.dumps(saved, indent=1, ensure_ascii=False) + "\n")
    except OSError as error:
        raise InputError(f"Nothing was saved: {error.strerror}.", path) from error


def _put_unit(saved: dict[str, Any], scores: Scores, typed: Terms) -> list[str]:
    """The config has room for one unit's costs, and they are never taken for another's."""
    unit = saved.get("unit") or scores.acceptance_units[0]
    if typed.unit in (None, unit):
        return []
    saved["unit"] = typed.unit
    removed = [key for key in _UNIT_COSTS if saved.pop(key, None) is not None]
    return (
        [f"It is now for each {typed.unit}, and no longer has the costs for each {unit}."] if removed else []
    )


def _put_prices(saved: dict[str, Any], scores: Scores, typed: Terms) -> list[str]:
    if not typed.prices:
        return []
    part = "query" if priced_by(scores) == "queries" else "page"
    real = {"example": False} if saved.get("example_prices") else {}
    saved["prices"] = (saved.get("prices") or {}) | {
        str(model): {part: float(f"{amount / PAGES:.12g}"), **real} for model, amount in typed.prices.items()
    }
    return [
        f"The results of {scores.label(model)} state a cost, which comes before the config's."
        for model, cost in model_costs(scores).items()
        if model in typed.prices and cost.source == "results"
    ]
