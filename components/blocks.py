"""Putting views on a page."""

import json
import re
from collections.abc import Callable
from typing import Any

import streamlit as st
from markupsafe import Markup

from pagelens.components.state import url
from pagelens.components.state.routes import assets_route
from pagelens.views.charts import Figure
from pagelens.views.markup import paragraph, render, scripts
from pagelens.views.tables import Table

# Every block carries this, so it only points at files that the browser fetches once.
_LOADER = """
const assets = location.origin + %s;
const add = (rel, name) => document.head.appendChild(
  Object.assign(document.createElement("link"), { rel, href: `${assets}/${name}` }));
window.pagelensStyled ??= new Promise((onload) => {
  Object.assign(add("stylesheet", "styles.css"), { onload, onerror: onload });
  for (const name of %s) add("modulepreload", name);
});
const [{ mount }] = await Promise.all([import(`${assets}/block.js`), window.pagelensStyled]);
export default mount;
"""


@st.cache_resource(show_spinner=False)
def _component() -> Callable[..., Any]:
    loader = _LOADER % (json.dumps(assets_route()), json.dumps(list(scripts())))
    return st.components.v2.component("pagelens_block", js=loader, isolate_styles=False)


def show(key: str, *parts: Markup) -> None:
    """`key` tells the block from the others on its page, and keeps it in place from run to run."""
    _component()(key=f"block-{_slug(key)}", data={"html": str(Markup().join(parts))})


def heading(title: str, detail: str = "") -> None:
    show("heading", render("heading", title=title, detail=detail))


def section(title: str, detail: str = "", *, key: str = "") -> None:
    """A title that changes with the data needs a `key` that does not."""
    show(f"section {key or title}", render("section", title=title, detail=detail, name=_slug(key or title)))


def text(key: str, sentence: str, style: str = "") -> None:
    show(key, paragraph(sentence, style))


def row(**layout: Any) -> Any:
    """A container for controls side by side."""
    return st.container(horizontal=True, **{"vertical_alignment": "bottom"} | layout)


def table(key: str, content: Table, size: int = 100, extras: Callable[[], object] | None = None) -> None:
    """A table, `size` rows at a time. `extras` adds controls to the row under it."""
    total = len(content.items)
    with st.container(gap="xsmall"):
        show(f"table {key}", content.html(url.part(key, total, size)))
        with row(vertical_alignment="center"):
            url.pager(key, total, size)
            if extras:
                extras()
            st.space("stretch")
            download("CSV", f"{_slug(content.name)}.csv", lambda: content.csv().encode("utf-8-sig"), key=key)


def paged(key: str, total: int, size: int, draw: Callable[[slice], Markup]) -> None:
    """A long list of pictures, `size` at a time."""
    if total > size:
        with row(vertical_alignment="center"):
            url.pager(key, total, size)
    show(f"paged {key}", draw(url.part(key, total, size)))


def download(
    label: str, file_name: str, content: Callable[[], bytes | str], *, key: str = "", **more: Any
) -> None:
    """The content is made only when the button is pressed."""
    options = {"type": "tertiary", "icon": ":material/download:", "on_click": "ignore"} | more
    st.download_button(label, content, file_name, key=f"download-{key}-{label}", **options)


def chart(key: str, figure: Figure, description: str) -> None:
    st.plotly_chart(figure, key=f"chart-{key}", config={"displayModeBar": False}, alt=description)


def _slug(name: str) -> str:
    return re.sub(r"[\W_]+", "-", name.lower()).strip("-")
