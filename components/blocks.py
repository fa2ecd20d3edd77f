"""Putting views on a page."""

import json
import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar

import streamlit as st
from markupsafe import Markup

from pagelens.components.state import url
from pagelens.views.elements.charts import Figure
from pagelens.views.elements.markup import paragraph, render, script, stylesheet
from pagelens.views.elements.tables import Table
from pagelens.views.exports.table_formats import latex, markdown

Item = TypeVar("Item")

# The scripts travel once, with the first block. The others wait for them.
_SHARED = "(window.pagelens ??= Promise.withResolvers())"
_BLOCK = f"export default await {_SHARED}.promise;\n// Streamlit takes a single line for a path."


@st.cache_resource(show_spinner=False)
def _components() -> tuple[Callable[..., Any], Callable[..., Any]]:
    installer = (
        f"{script('block.js')}\ninstall({json.dumps(stylesheet())}, {_SHARED});\nexport default () => {{}};"
    )
    declare = partial(st.components.v2.component, isolate_styles=False)
    return declare("pagelens_scripts", js=installer), declare("pagelens_block", js=_BLOCK)


def install_scripts() -> None:
    """Once on each page, and ahead of its widgets, so that the browser does not fetch their code first."""
    _components()[0](key="scripts")


def show(key: str, *parts: Markup) -> None:
    """`key` tells the block from the others on its page, and keeps it in place from run to run."""
    _components()[1](key=f"block-{_slug(key)}", data={"html": str(Markup().join(parts))})


def heading(title: str, detail: str = "") -> None:
    show("heading", render("heading", title=title, detail=detail))


def section(title: str, detail: str = "", *, key: str = "") -> None:
    """A title that changes with the data needs a `key` that does not."""
    show(f"section {key or title}", render("section", title=title, detail=detail, name=_slug(key or title)))


def text(key: str, sentence: str, style: str = "") -> None:
    show(key, paragraph(sentence, style))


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
    for_papers: bool = False,
) -> Sequence[Any]:
    """A table, `size` rows at a time. `extras` adds controls to the row under it. Gives the items shown."""
    total = len(content.items)
    part = url.part(key, total, size)
    with st.container(gap="xsmall"):
        show(f"table {key}", content.html(part))
        with row(vertical_alignment="center"):
            url.pager(key, total, size)
            if extras:
                extras()
            st.space("stretch")
            if for_papers:
                download("Markdown", f"{_slug(content.name)}.md", lambda: markdown(content), key=key)
                download("LaTeX", f"{_slug(content.name)}.tex", lambda: latex(content), key=key)
            download("CSV", f"{_slug(content.name)}.csv", lambda: content.csv().encode("utf-8-sig"), key=key)
    return content.items[part]


def listing(
    key: str, items: Sequence[Item], size: int, draw: Callable[[Sequence[Item]], Markup], if_empty: str = ""
) -> None:
    """A long list of pictures, `size` at a time."""
    if len(items) > size:
        with row(vertical_alignment="center"):
            url.pager(key, len(items), size)
    shown = items[url.part(key, len(items), size)]
    show(f"listing {key}", draw(shown) if shown else paragraph(if_empty))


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
