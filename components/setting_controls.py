"""A control for each scoring option. It starts at the value that the app was launched with."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

import streamlit as st

from pagelens.components.server.launch import launch
from pagelens.components.state import url
from pagelens.scoring import limits
from pagelens.scoring.settings import AP_DENOMINATORS, ApDenominator, Settings

_AP_LABELS = {
    "hits": "Relevant results found",
    "min": "K, or all relevant if fewer",
    "all": "All relevant images",
}


def pick_settings(names: Iterable[str]) -> Settings:
    start = launch().settings
    return replace(start, metric=None, **{name: _CONTROLS[name](getattr(start, name)) for name in names})


def _iou(start: float) -> float:
    iou = url.number("iou", float(start), 1e-9, 1.0)
    st.slider(
        "IoU threshold",
        min(iou, 0.05),
        1.0,
        step=0.05,
        help="`--iou`: the share of their joint pages that two segments must have in common to match.",
        **url.bound("iou", iou, default=start),
    )
    return iou


def _tolerance(start: int) -> int:
    meaning = "how many pages a predicted boundary may be from the true one."
    return _whole_number(
        "Boundary tolerance (pages)", "tolerance", start, 0, limits.PAGES_PER_DOCUMENT, meaning
    )


def _k(start: int) -> int:
    return _whole_number(
        "Results per query (K)", "k", start, 1, limits.MAX_K, "only the top K results are scored."
    )


def _ap(start: ApDenominator) -> ApDenominator:
    meanings = "\n".join(f"- **{name}**: {meaning}" for name, meaning in AP_DENOMINATORS.items())
    return url.select(
        "Divide average precision by",
        "ap",
        list(AP_DENOMINATORS),
        start,
        shown=_AP_LABELS.__getitem__,
        help=f"`--ap`\n{meanings}",
    )


def _pca(start: int) -> int:
    meaning = "longer embeddings are reduced to this length. 0 turns that off."
    return _whole_number("PCA dimensions", "pca", start, 0, limits.VECTOR_LENGTH, meaning, step=32)


def _normalise(start: bool) -> bool:
    meaning = "`--normalise`: also scale the embeddings that PCA does not reduce to unit length."
    return url.toggle("L2-normalise embeddings", "normalise", start, help=meaning)


def _whole_number(label: str, name: str, start: int, low: int, high: int, meaning: str, step: int = 1) -> int:
    value = url.number(name, start, low, high)
    st.number_input(
        label, low, high, step=step, help=f"`--{name}`: {meaning}", **url.bound(name, value, default=start)
    )
    return value


_CONTROLS: dict[str, Callable[[Any], Any]] = {
    "iou": _iou,
    "tolerance": _tolerance,
    "k": _k,
    "ap": _ap,
    "pca": _pca,
    "normalise": _normalise,
}
