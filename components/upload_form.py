"""The controls that change an upload: boxes to drop files on, and a row for each part."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from pagelens.components import blocks
from pagelens.components.state.internals import forget_uploaded_file
from pagelens.components.state.uploads import select_upload, workspace
from pagelens.folders.uploads.dropped import Dropped
from pagelens.folders.uploads.parts import Part, Role
from pagelens.scoring.core.notes import Choice, InputError, quoted
from pagelens.views.elements.markup import render

_COLUMN_TITLES = {"start_page": "first page", "end_page": "last page"}


def change(place: str, action: Callable[[], None], *, keeps_selection: bool = False) -> None:
    """Change the upload and draw the page again. If it is refused, `failure(place)` says why."""
    try:
        with st.spinner("Reading the files"):
            action()
    except InputError as error:
        st.session_state["upload failure"] = place, str(error)
    else:
        st.session_state["upload failure"] = None
    if not keeps_selection:
        select_upload()
    st.rerun()


def failure(place: str) -> None:
    where, message = st.session_state.get("upload failure") or ("", "")
    if where == place:
        blocks.text(f"failure {place}", message, "warning")


def drop_box(role: Role, label: str, *, many: bool = False) -> None:
    """Dropped files move into the upload, and a new, empty box takes this one's place."""
    used: dict[Role, int] = st.session_state.setdefault("used boxes", {})
    key = f"drop-{role}-{used.get(role, 0)}"
    given: Any = st.file_uploader(label, accept_multiple_files=many, key=key, label_visibility="collapsed")
    if files := given if many else [given] if given else []:

        def add() -> None:
            own = workspace()
            # Counted first: Streamlit may stop this run while it builds, and the files must not come twice.
            used[role] = used.get(role, 0) + 1
            try:
                own.add(role, [Dropped(file.name, file) for file in files])
            finally:
                for file in files:
                    forget_uploaded_file(file.file_id)

        change(role, add)
    failure(role)


def part_row(
    part: Part, title: str, detail: str, *, fault: str = "", also_removes: tuple[str, ...] = ()
) -> None:
    """`fault` is shown for a part that was read, and gave nothing to score."""
    with st.container(key=f"part-{part.id}", gap="xsmall"):
        with blocks.row(vertical_alignment="center", gap="xsmall", wrap=False):
            state = "refused" if part.refusal or fault else "kept"
            blocks.show(f"part {part.id}", render("part", title=title, detail=detail, state=state))
            if part.role in ("truth", "model"):
                _renaming(part)
            if st.button("Remove", key=f"remove-{part.id}", type="tertiary", icon=":material/close:"):
                change(part.id, lambda: workspace().remove(part.id, *also_removes))
        if part.refusal or fault:
            blocks.text(f"refusal {part.id}", part.refusal or fault, "warning")
        if part.sheet or part.headers:
            _choices_made(part)
        if part.question:
            _ask(part, part.question)
        failure(part.id)


def _renaming(part: Part) -> None:
    # The key changes with the name, which closes the popover once the name is saved.
    key = f"{part.id}-{part.name}"
    with (
        st.popover("Rename", type="tertiary", icon=":material/edit:", key=f"rename-{key}"),
        st.form(f"name-{key}", border=False),
    ):
        name = st.text_input("New name", part.name, key=f"new-name-{key}")
        is_saved = st.form_submit_button("Save the name", type="primary")
    if is_saved:
        change(part.id, lambda: workspace().rename(part.id, name))


def _ask(part: Part, question: Choice) -> None:
    column = question.column
    label = "Which sheet holds the table?" if column is None else f"Which column holds the {_title(column)}?"
    # A new box after each change, or the browser would send the old answer again.
    key = f"pick-{part.id}-{workspace().contents().build}"
    picked = st.selectbox(label, question.candidates, None, key=key, placeholder="Choose one")
    sheet, headers = part.sheet, part.headers
    if picked is not None:
        sheet, headers = (picked, headers) if column is None else (sheet, headers | {column: picked})
    if (sheet, headers) != (part.sheet, part.headers):
        change(part.id, lambda: workspace().choose(part.id, sheet, headers))


def _choices_made(part: Part) -> None:
    made = [f"{_title(column)} from {quoted(header)}" for column, header in part.headers.items()]
    if part.sheet:
        made.insert(0, f"sheet {quoted(part.sheet)}")
    with blocks.row(vertical_alignment="center", wrap=False):
        blocks.text(f"choices {part.id}", f"You chose: {', '.join(made)}.", "quiet")
        if st.button("Choose again", key=f"again-{part.id}", type="tertiary", icon=":material/undo:"):
            change(part.id, lambda: workspace().choose(part.id, None, {}))


def _title(column: str) -> str:
    return _COLUMN_TITLES.get(column, column.replace("_", " "))
