"""Widgets whose value lives in the URL. The URL is the truth: a link, Back and a reload all work alike."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, TypeVar

import streamlit as st

from pagelens.components.state import address
from pagelens.components.state.internals import browser_has_widget
from pagelens.scoring.core.notes import quoted
from pagelens.scoring.core.settings import Settings
from pagelens.views.decision import terms

Option = TypeVar("Option")
Number = TypeVar("Number", int, float)

SELECTION = (
    "benchmark",
    "sets",
    "models",
    "partition",
    *terms.TYPED,
    *(field.name for field in fields(Settings)),
)
"""The parameters that every page shares. The others belong to one page."""


def current() -> dict[str, list[str]]:
    """Read the URL through this module only: `st.query_params` lacks the latest changes."""
    return address.parameters()


def values(name: str) -> list[str]:
    return current().get(name, [])


def text(name: str, default: str = "") -> str:
    return (values(name) or [default])[-1]


def update(changes: Mapping[str, object], drops: Sequence[str] = ()) -> None:
    """Change parameters in one step of the history. None or an empty list removes one."""
    dropped = list(drops)
    if not all(name.startswith("at_") for name in changes):
        # A page number means nothing once the list that it counts in has changed.
        dropped += [name for name in current() if name.startswith("at_")]
    address.request({name: _written(value) for name, value in {**dict.fromkeys(dropped), **changes}.items()})


def hold(name: str, value: object) -> None:
    """Write a default into the URL, with no history entry, so that it stays when the scores change."""
    if values(name) != _written(value):
        address.request({name: _written(value)}, is_default=True)


def choice(name: str, options: Sequence[Option], default: Option) -> Option:
    """The option that the URL names."""
    given = values(name)[-1:]
    return next((option for option in options if str(option) in given), default) if given else default


def choices(name: str, options: Sequence[Option], default: Sequence[Option]) -> list[Option]:
    given = values(name)
    return [option for option in options if str(option) in given] or list(default)


def number_within(name: str, low: Number, high: Number) -> Number | None:
    try:
        value = type(low)(text(name))
    except ValueError:
        return None
    return value if low <= value <= high else None


def number(name: str, default: Number, low: Number, high: Number) -> Number:
    value = number_within(name, type(default)(low), high)
    return default if value is None else value


def ignored(name: str, why: str) -> str:
    """The notice for a parameter that cannot be followed."""
    return f"The link's {quoted(f'{name}={text(name)}')} is ignored, because {why}."


def flag(name: str, default: bool = False) -> bool:
    return {"1": True, "0": False}.get(text(name), default)


@dataclass
class _Widget:
    name: str
    value: object
    labels: Sequence[str]
    on_change: Callable[[Any], None]
    generation: int = 0

    @property
    def key(self) -> str:
        return f"url_{self.name}-{self.generation}" if self.generation else f"url_{self.name}"

    def read(self) -> None:
        if browser_has_widget(self.key) and (chosen := st.session_state[self.key]) != self.value:
            self.on_change(chosen)
            self.value = chosen


def _widgets() -> dict[str, _Widget]:
    known: dict[str, _Widget] = st.session_state.setdefault("widgets", {})
    return known


def read_widgets() -> None:
    """Take up the changes whose callbacks were lost, because the next request stopped their run."""
    for widget in list(_widgets().values()):
        widget.read()


def controlled(
    name: str, value: object, on_change: Callable[[Any], None], labels: Sequence[str] = ()
) -> dict[str, Any]:
    """The arguments that make a widget show a value, and call `on_change` when the reader picks another.

    Every request carries the values of all widgets, and Streamlit takes an old one for a change. So a widget
    that the browser has is never given another value or other `labels`: a new widget takes its place.
    """
    widget = _widgets().setdefault(name, _Widget(name, value, labels, on_change))
    widget.on_change = on_change
    if (widget.value, widget.labels) != (value, labels):
        widget.value, widget.labels, widget.generation = value, labels, widget.generation + 1
    if not browser_has_widget(widget.key):
        st.session_state[widget.key] = value
    return {"key": widget.key, "on_change": widget.read}


def bound(
    name: str,
    value: object,
    *,
    default: object = None,
    drops: Sequence[str] = (),
    keeps: Mapping[str, object] | None = None,
    labels: Sequence[str] = (),
    if_empty: str | None = None,
) -> dict[str, Any]:
    """The arguments that make a widget show a value, and write a change of it to the URL.

    The change `drops` some parameters, and `keeps` others at values that were defaults until then.
    An emptied list is written as `if_empty`.
    """

    def write(chosen: object) -> None:
        written = if_empty if chosen == [] else chosen
        update({**(keeps or {}), name: None if chosen == default else written}, drops)

    return controlled(name, value, write, labels)


def select(
    label: str,
    name: str,
    options: Sequence[Option],
    default: Option | None = None,
    *,
    shown: Callable[[Option], str] = str,
    drops: Sequence[str] = (),
    keeps: Mapping[str, object] | None = None,
    held: bool = False,
    **widget: Any,
) -> Option:
    """A select box. Streamlit tells options apart by their labels, so `shown` must keep them distinct.

    A default that depends on the scores is `held`: see `hold`.
    """
    chosen = choice(name, options, options[0] if default is None else default)
    if held and not values(name):
        hold(name, chosen)
    binding = bound(name, chosen, drops=drops, keeps=keeps, labels=[shown(option) for option in options])
    st.selectbox(label, options, format_func=shown, **binding, **widget)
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
        **bound(name, chosen, labels=list(titles.values())),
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


def _written(value: object) -> list[str]:
    items = value if isinstance(value, list) else [value]
    return [str(int(item) if isinstance(item, bool) else item) for item in items if item is not None]
