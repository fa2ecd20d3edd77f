"""A control for each scoring option. It starts at the value that the app was launched with."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import streamlit as st

from pagelens.components.server.launch import launch
from pagelens.components.state import url
from pagelens.scoring.core import limits
from pagelens.scoring.core.settings import AP_DENOMINATORS, Settings

_AP_LABELS: dict[Any, str] = {
    "hits": "Relevant results found",
    "min": "K, or all relevant if fewer",
    "all": "All relevant images",
}
_WORDS = {
    "iou": (
        "IoU threshold",
        "the share of their joint pages that two segments must have in common to match.",
    ),
    "tolerance": (
        "Boundary tolerance (pages)",
        "how many pages a predicted boundary may be from the true one.",
    ),
    "k": ("Results per query (K)", "only the top K results are scored."),
    "ap": (
        "Divide average precision by",
        "".join(f"\n- **{name}**: {meaning}" for name, meaning in AP_DENOMINATORS.items()),
    ),
    "pca": ("PCA dimensions", "longer embeddings are reduced to this length. 0 turns that off."),
    "normalise": (
        "L2-normalise embeddings",
        "also scale the embeddings that PCA does not reduce to unit length.",
    ),
    "common": (
        "Only what all answered",
        "score only what every chosen model answered. Otherwise no answer counts as wrong.",
    ),
    "original_truth": ("Original truth", "score against the truth files alone, and ignore the corrections."),
}
_RANGES: dict[str, tuple[Any, Any]] = {
    "iou": (1e-9, 1.0),
    "tolerance": (0, limits.PAGES_PER_DOCUMENT),
    "k": (1, limits.MAX_K),
    "pca": (0, limits.VECTOR_LENGTH),
}


def settings_in_url(names: Iterable[str], notices: list[str]) -> Settings:
    """The named options as the URL has them, whether or not a page has their controls."""
    start = launch().settings

    def value(name: str, default: Any) -> Any:
        found: Any
        if name in _RANGES:
            low, high = _RANGES[name]
            found = url.number_within(name, low, high)
            allowed = "above 0 and at most 1" if name == "iou" else f"a whole number from {low} to {high:,}"
        else:
            options: dict[Any, Any] = {"0": False, "1": True}
            options = {key: key for key in AP_DENOMINATORS} if name == "ap" else options
            found, allowed = options.get(url.text(name)), " or ".join(options)
        if found is None and url.text(name):
            notices.append(url.ignored(name, f"it must be {allowed}"))
        return default if found is None else found

    return replace(start, metric=None, **{name: value(name, getattr(start, name)) for name in names})


def control(name: str, settings: Settings) -> None:
    (label, meaning), value = _WORDS[name], getattr(settings, name)
    hint = f"`--{name.replace('_', '-')}`: {meaning}"
    start = getattr(launch().settings, name)
    if name == "ap":
        url.select(label, name, list(AP_DENOMINATORS), start, shown=_AP_LABELS.__getitem__, help=hint)
        return
    binding: dict[str, Any] = url.bound(name, value, default=start) | {"help": hint}
    if name == "iou":
        st.slider(label, min(value, 0.05), 1.0, step=0.05, **binding)
    elif name in _RANGES:
        st.number_input(label, *_RANGES[name], step=32 if name == "pca" else 1, **binding)
    else:
        st.toggle(label, **binding)


def changes(settings: Settings, names: Iterable[str]) -> list[str]:
    """The options that are not at their usual value, in words."""
    values = {name: getattr(settings, name) for name in names}
    return [
        _WORDS[name][0] if value is True else f"{_WORDS[name][0]}: {_AP_LABELS.get(value, value)}"
        for name, value in values.items()
        if value != getattr(Settings(), name)
    ]
