"""Dropping one's own files, to explore them without making a folder."""

from urllib.parse import urlencode

import streamlit as st

from pagelens.components import blocks, findings
from pagelens.components.shell import Page
from pagelens.components.state.benchmarks import OpenFolder
from pagelens.components.state.uploads import UPLOAD, upload
from pagelens.components.upload_form import drop_boxes, empty_boxes
from pagelens.folders.archive import pack
from pagelens.scoring.settings import Settings
from pagelens.views.contents import contents_table
from pagelens.views.elements.markup import render


def draw() -> None:
    blocks.heading(
        "Open",
        "Drop a table of true segments (document, type, first page, last page), each model's results in any "
        "vendor's format, and the PDFs. They are yours alone, and are deleted when you close or reload "
        "this tab.",
    )
    found = st.container()
    if (dropped := drop_boxes()) and dropped[1] != upload().signature:
        with found, st.spinner("Reading the files"):
            upload().replace(*dropped)
        st.rerun()
    with found:
        if folder := upload().folder:
            _recognised(folder)
        elif dropped:
            blocks.text("refusal", upload().refusal, "warning")


def _recognised(folder: OpenFolder) -> None:
    loaded = folder.load()
    scores = loaded.scores(tuple(loaded.benchmark.models()), Settings())
    query = urlencode({"benchmark": UPLOAD})
    links = [
        ("Explore it", f"./?{query}"),
        ("Compare the models", f"./compare?{query}" if len(scores.models) > 1 else ""),
    ]
    more = [] if scores.models else ["There are no results yet."]
    blocks.show("found", render("verdict", lead=f"Found {scores.extent()}.", more=more, links=links))
    if scores.models:
        blocks.table("models", contents_table(scores))
    findings.notes(loaded.benchmark)
    findings.label_map(loaded.benchmark)
    with blocks.row():
        name = folder.folder.name
        blocks.download(
            "Download as a benchmark folder",
            f"{name}.zip",
            lambda: pack(folder.folder, name),
            type="secondary",
        )
        st.button("Delete the upload", icon=":material/delete:", on_click=_delete)


def _delete() -> None:
    upload().clear()
    empty_boxes()


PAGE = Page("open", "Open", "upload_file", draw, needs_benchmark=False)
