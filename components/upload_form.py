"""The boxes that files are dropped on."""

from collections.abc import Hashable
from itertools import count
from typing import Any

import streamlit as st

from pagelens.components import blocks
from pagelens.folders.uploads import Drop, Dropped
from pagelens.scoring.readers.formats.table import TABLE_SUFFIXES, TableChoices

_COLUMNS = {"document": "Document", "type": "Type", "start_page": "First page", "end_page": "Last page"}


def drop_boxes() -> tuple[Drop, Hashable] | None:
    """What was dropped, with a value that changes when that does. None until there is a truth."""
    seen: list[Any] = []

    def box(label: str, suffixes: list[str], key: str, *, many: bool) -> list[Dropped]:
        key = f"drop {key} {st.session_state.get('drops', 0)}"
        given: Any = st.file_uploader(label, suffixes, accept_multiple_files=many, key=key)
        files = given if many else [] if given is None else [given]
        seen.append(tuple(file.file_id for file in files))
        return [Dropped(file.name, file) for file in files]

    tables = list(TABLE_SUFFIXES)
    truth = box(
        "The truth, or a zip of a benchmark folder", [*tables, ".json", ".jsonl", ".zip"], "truth", many=False
    )
    if truth and truth[0].name.lower().endswith(".zip"):
        return Drop(truth[0]), tuple(seen)
    pdfs = box("The PDFs, or a zip of them", [".pdf", ".zip"], "pdfs", many=True)
    results = []
    for number in count(1):
        left, right = st.columns([3, 1])
        with left:
            files = box(
                f"Results of model {number}", [*tables, ".json", ".zip"], f"model {number}", many=True
            )
        name = right.text_input(f"Name of model {number}", placeholder="From its format")
        if files:
            results.append((name, files))
        # An emptied box in the middle must not hide those after it.
        elif not st.session_state.get(f"drop model {number + 1} {st.session_state.get('drops', 0)}"):
            break
    with st.expander("A label map, and the truth's sheet and headers"):
        label_map = box("A label map", tables, "map", many=False)
        with blocks.row():
            sheet = st.text_input("Sheet").strip()
            headers = {name: st.text_input(f"{title} header").strip() for name, title in _COLUMNS.items()}
    if not truth:
        return None
    choices = TableChoices(sheet or None, {name: header for name, header in headers.items() if header})
    names = tuple(name for name, _ in results)
    drop = Drop(truth[0], pdfs, results, next(iter(label_map), None), choices)
    return drop, (tuple(filter(None, seen)), names, sheet, *headers.values())


def empty_boxes() -> None:
    st.session_state["drops"] = st.session_state.get("drops", 0) + 1
