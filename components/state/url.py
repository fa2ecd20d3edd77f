"""Widgets whose value lives in the URL. The URL is the truth: a link, Back and a reload all work alike."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields
from typing import Any, TypeVar

import streamlit as st

from pagelens.scoring.settings import Settings

Option = TypeVar("Option")
Number = TypeVar("Number", int, float)

SELECTION = ("benchmark", "sets", "models", "partition", *(field.name for field in fields(Settings)))
"""The parameters that every page shares. The others belong to one page."""


def current() -> dict[str, list[str]]:
    return {name: st.query_params.get_all(name) for name in st.query_params}


def update(changes: Mapping[str, object], drops: Sequence[str] = ()) -> None:
    """In one step of the history. None removes a parameter, and so does a list's being empty."""
    # A page number means nothing once the list that it counts in has changed.
    kept = {
        name: values for name, values in current().items() if name not in drops and not name.startswith("at_")
    }
    if all(name.startswith("at_") for name in changes):
        kept = current()
    merged = {**kept, **changes}
    st.query_params.from_dict(
        {name: _written(value) for name, value in merged.items() if value not in (None, [])}
    )


def choice(name: str, options: Sequence[Option], default: Option) -> Option:
    """The option that the URL names."""
    given = st.query_params.get(name)
    return default if given is None else next((option for option in options if str(option) == given), default)


def choices(name: str, options: Sequence[Option], default: Sequence[Option]) -> list[Option]:
    given = st.query_params.get_all(name)
    return [option for option in options if str(option) in given] or list(default)


def number(name: str, default: Number, low: Number, high: Number) -> Number:
    try:
        value = type(default)(st.query_params[name])
    except (KeyError, ValueError):
        return default
    return value if low <= value <= high else default


def flag(name: str, default: bool = False) -> bool:
    return {"1": True, "0": False}.get(st.query_params.get(name, ""), default)


def bound(
    name: str,
    value: object,
    *,
    default: object = None,
    drops: Sequence[str] = (),
    keeps: Mapping[str, object] | None = None,
) -> dict[str, Any]:
    """The arguments that make a widget show a value, and write a change of it to the URL.

    The change `drops` some parameters, and `keeps` others at values that were defaults until then.
    """
    key = f"url_{name}"
    st.session_state[key] = value

    def write() -> None:
        chosen = st.session_state[key]
        update({**(keeps or {}), name: None if chosen == default else chosen}, drops)

    return {"key": key, "on_change": write}


def select(
    label: str,
    name: str,
    options: Sequence[Option],
    default: Option | None = None,
    *,
    shown: Callable[[Option], str] = str,
    drops: Sequence[str] = (),
    keeps: Mapping[str, object] | None = None,
    **widget: Any,
) -> Option:
    """A select box. Streamlit tells options apart by their labels, so `shown` must keep them distinct."""
    chosen = choice(name, options, options[0] if default is None else default)
    st.selectbox(label, options, format_func=shown, **bound(name, chosen, drops=drops, keeps=keeps), **widget)
    return chosen


def tabs(label: str, name: str, titles: Mapping[Option, str], default: Option | None = None) -> Option:
    """Streamlit reads the titles as Markdown, so they must hold no user's text."""
    chosen = choice(name, list(titles), next(iter(titles)) if default is None else default)
    st.segmented_control(
        label,
        list(titles),
        format_func=titles.__getitem__,
        required=True,
        label_visibility="collapsed",
        **bound(name, chosen),
    )
    return chosen


def toggle(label: str, name: str, default: bool = False, **widget: Any) -> bool:
    value = flag(name, default)
    st.toggle(label, **bound(name, value, default=default), **widget)
    return value


def page_count(total: int, size: int) -> int:
    return max(1, math.ceil(total / size))


def part(name: str, total: int, size: int) -> slice:
    """The part of a long list that the URL asks for."""
    page = number(f"at_{name}", 1, 1, page_count(total, size))
    return slice((page - 1) * size, min(page * size, total))


def pager(name: str, total: int, size: int) -> None:
    """The buttons that move `part` on. A list that fits one page gets none."""
    if total > size:
        shown = part(name, total, size)
        st.pagination(page_count(total, size), **bound(f"at_{name}", shown.start // size + 1, default=1))
        st.caption(f"{shown.start + 1:,}–{shown.stop:,} of {total:,}", width="content")


def _written(value: object) -> str | list[str]:
    if isinstance(value, list):
        return [str(item) for item in value]
    return str(int(value) if isinstance(value, bool) else value)
