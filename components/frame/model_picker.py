"""The sidebar's picker of models, and the result sets that its choice needs to be read."""

from collections.abc import Iterable
from itertools import chain

import streamlit as st

from pagelens.components.server.launch import launch
from pagelens.components.state import url
from pagelens.scoring.analysis.kinds import AnyBenchmark
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.base.model_choice import (
    default_models,
    linked_models,
    offered_models,
    whole_set,
)
from pagelens.scoring.base.model_names import run_name
from pagelens.scoring.core.notes import examples
from pagelens.scoring.readers.result_sets import Shown

_NONE_CHOSEN = "(none)"
"""In the URL: the reader removed the last model."""


def sets_of(models: Iterable[str]) -> list[str]:
    """The result sets of some models, each written `SET/MODEL`. `ALL` stays as it is."""
    return [model.rpartition("/")[0] or model for model in models if model]


def shown_sets(also: Iterable[str] = ()) -> Shown:
    """The result sets that the URL needs to be read."""
    return Shown(frozenset(sets_of(_linked() or launch().models)), frozenset(also))


def with_baseline(shown: Shown, benchmark: AnyBenchmark) -> Shown:
    """Only a first reading can tell which set holds the baseline."""
    name = launch().settings.baseline or benchmark.config.baseline
    unread = [model.results for model in benchmark.models_called(name) if model not in benchmark.results]
    return shown._replace(also=shown.also.union(unread))


def _linked() -> list[str]:
    """What the URL chooses. `sets` counts only where it names no models."""
    names = url.values("models") or [whole_set(name) for name in url.values("sets")]
    return [name for name in names if name.removesuffix("/") != _NONE_CHOSEN]


def pick_models(benchmark: AnyBenchmark, notices: list[str]) -> list[ModelId]:
    if not benchmark.every_set:
        if _linked():
            notices.append("The link names results, but this benchmark has none.")
        return []
    asked = _linked() or launch().models
    found = linked_models(benchmark, asked)
    sets = [name for name in sets_of(asked) if name in benchmark.result_sets]
    usual = benchmark.models(*sets) if sets else default_models(benchmark)
    chosen = {*chain(*found.values())} or set(usual)
    if not _linked():
        chosen.update(benchmark.models_called(launch().settings.baseline or "")[:1])
    labels = _labels(benchmark, chosen)
    models = [model for model in labels if model in chosen and model in benchmark.results]
    if _NONE_CHOSEN in (*url.values("models"), *url.values("sets")):
        notices.append("At least one model is needed, so the default ones are shown.")
    elif gone := [name.removesuffix("/") for name in _linked() if not found[name]]:
        instead = "." if any(found.values()) else ", so other models are shown."
        notices.append(f"This benchmark has no results {examples(gone)}{instead}")
    binding = url.bound("models", models, drops=["sets"], labels=[*labels.values()], if_empty=_NONE_CHOSEN)
    st.multiselect("Models", list(labels), format_func=labels.__getitem__, wrap=True, **binding)
    return models


def _labels(benchmark: AnyBenchmark, chosen: set[ModelId]) -> dict[ModelId, str]:
    """Set by set. A label ends in its set, unless the name says that or it is the only saved set."""
    saved = [name for name in benchmark.every_set if name not in benchmark.runs]

    def label(model: ModelId) -> str:
        own_set = run_name(model)
        name = benchmark.label(model) or f"Other models ({own_set})"
        says_set = name == str(model) or any(
            f" {said} ".casefold() in f" {name} ".casefold() for said in (own_set, f"({own_set})")
        )
        return name if says_set or saved == [model.results] else f"{name} · {own_set}"

    return {model: label(model) for model in offered_models(benchmark, chosen)}
