"""Putting views on a page."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar

import streamlit as st
from markupsafe import Markup
from streamlit.delta_generator import DeltaGenerator

from pagelens.components import bridge
from pagelens.components.state import url
from pagelens.components.state.events import Handler
from pagelens.views.elements import markup
from pagelens.views.elements.charts import Figure
from pagelens.views.elements.tables import Table
from pagelens.views.exports.table_formats import latex, markdown

Item = TypeVar("Item")

_FORMATS: dict[str, tuple[str, Callable[[Table], bytes | str]]] = {
    "CSV": ("csv", lambda table: table.csv().encode("utf-8-sig")),
    "Markdown": ("md", markdown),
    "LaTeX": ("tex", latex),
}


def show(key: str, *parts: Markup, on_event: Handler | None = None) -> None:
    """Draw HTML. `key` tells the block from the others on its page, and keeps it in place from run to run.

    `on_event` is called once for each `send(event)` of the block's JavaScript, in order, before the page is
    drawn again. Streamlit may stop a run at any call into it and the event is then handled anew, so a handler
    makes no such call after it has saved something.
    """
    bridge.block(f"block-{_slug(key)}", str(Markup().join(parts)), on_event)


def provisional_heading(place: DeltaGenerator, title: str) -> None:
    """A title that stands in `place` until `heading` is called."""
    st.session_state["provisional_heading"] = place
    with place:
        show("provisional heading", Markup('<p class="pl-provisional" role="status">{}</p>').format(title))


def heading(title: str, detail: str = "") -> None:
    if place := st.session_state.pop("provisional_heading", None):
        place.empty()
    show("heading", markup.heading(title, detail))


def section(title: str, detail: str = "", *, key: str = "") -> None:
    """A title that changes with the data needs a `key` that does not."""
    show(f"section {key or title}", markup.section(title, detail, _slug(key or title)))


def text(key: str, sentence: str, style: str = "") -> None:
    show(key, markup.paragraph(sentence, style))


def row(**layout: Any) -> Any:
    """A container for controls side by side."""
    layout.setdefault("vertical_alignment", "bottom")
    return st.container(horizontal=True, **layout)


def table(
    key: str,
    content: Table,
    size: int = 100,
    extras: Callable[[], object] | None = None,
    *,
    on_event: Handler | None = None,
) -> Sequence[Any]:
    """A table, `size` rows at a time. `extras` adds controls to the row under it. Gives the items shown."""
    total = len(content.items)
    part = url.part(key, total, size)
    with st.container(gap="xsmall"):
        show(f"table {key}", content.html(part), on_event=on_event)
        with row(vertical_alignment="center"):
            url.pager(key, total, size)
            if extras:
                extras()
            st.space("stretch")
            with st.popover("Download", type="tertiary", key=f"downloads-{key}"):
                for label, (suffix, written) in _FORMATS.items():
                    name = f"{_slug(content.name)}.{suffix}"
                    download(label, name, partial(written, content), key=key)
    return content.items[part]


def listing(
    key: str, items: Sequence[Item], size: int, draw: Callable[[Sequence[Item]], Markup], if_empty: str = ""
) -> None:
    """A long list of pictures, `size` at a time."""
    if len(items) > size:
        with row(vertical_alignment="center"):
            url.pager(key, len(items), size)
    shown = items[url.part(key, len(items), size)]
    show(f"listing {key}", draw(shown) if shown else markup.paragraph(if_empty))


def download(
    label: str, file_name: str, content: Callable[[], bytes | str], *, key: str = "", **more: Any
) -> None:
    """The content is made only when the button is pressed."""
    options: dict[str, Any] = {"type": "tertiary", "icon": ":material/download:", "on_click": "ignore"} | more
    st.download_button(label, content, file_name, key=f"download-{key}-{label}", **options)


def chart(key: str, figure: Figure, description: str) -> None:
    st.plotly_chart(figure, key=f"chart-{key}", config={"displayModeBar": False}, alt=description)


def _slug(name: str) -> str:
    return re.sub(r"[\W_]+", "-", name.lower()).strip("-")
