"""The controls that change an upload: boxes to drop files on, and a row for each part."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from pagelens.components import blocks
from pagelens.components.state.internals import forget_uploaded_file
from pagelens.components.state.uploads import select_upload, workspace
from pagelens.folders.uploads.dropped import Dropped
from pagelens.folders.uploads.parts import Contents, Doubt, Part, Role
from pagelens.scoring.core.notes import Choice, InputError, quoted
from pagelens.views.elements.markup import render
from pagelens.views.exports.table_formats import markdown_text

_FILES_LISTED = 8
_COLUMN_TITLES = {
    "start_page": "first page",
    "end_page": "last page",
    "from": "name to replace",
    "to": "new name",
}
_MOVES: dict[Role, str] = {
    "truth": "Use as the truth",
    "pages": "Add to the PDFs or images",
    "model": "Use as a model's results",
    "label_map": "Use as the label map",
}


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
    """With the questions about what was dropped on it."""
    _box(role, label, lambda files: workspace().add(role, files), many=many)
    failure(role)
    contents = workspace().contents()
    for doubt in contents.doubts:
        if doubt.box == role:
            _doubt(doubt, contents)


def _box(place: str, label: str, take: Callable[[list[Dropped]], None], *, many: bool) -> None:
    """Dropped files move into the upload, and a new, empty box takes this one's place."""
    used: dict[str, int] = st.session_state.setdefault("used boxes", {})
    key = f"drop-{place}-{used.get(place, 0)}"
    given: Any = st.file_uploader(label, accept_multiple_files=many, key=key, label_visibility="collapsed")
    if files := given if many else [given] if given else []:

        def add() -> None:
            # Counted first: Streamlit may stop this run while it builds, and the files must not come twice.
            used[place] = used.get(place, 0) + 1
            try:
                take([Dropped(file.name, file) for file in files])
            finally:
                for file in files:
                    forget_uploaded_file(file.file_id)

        change(place, add)


def _doubt(doubt: Doubt, contents: Contents) -> None:
    answers: dict[str, str] = {box: _MOVES[box] for box in doubt.boxes}
    for part in filter(None, map(contents.find, doubt.joins)):
        answers[part.id] = f"Add to {markdown_text(part.name)}"
    if doubt.replaces:
        answers["replace"] = "Replace"
        if all(part.role == "model" for part in doubt.parts):
            answers["both"] = "Keep both"
    answers["discard"] = "Discard the new files" if doubt.parts else "Dismiss"
    with st.container(key=f"doubt-{doubt.id}", gap="xsmall"):
        blocks.text(f"doubt {doubt.id}", doubt.text, "warning")
        with blocks.row(gap="xsmall"):
            chosen = [
                key for key, label in answers.items() if st.button(label, key=f"answer-{doubt.id}-{key}")
            ]
        if chosen:
            change(doubt.id, lambda: workspace().answer(doubt.id, chosen[0]))
        failure(doubt.id)


def part_row(
    part: Part, title: str, detail: str, *, fault: str = "", also_removes: tuple[str, ...] = ()
) -> None:
    """`fault` is what is wrong with a part that is in use all the same."""
    with st.container(key=f"part-{part.id}", gap="xsmall"):
        with blocks.row(vertical_alignment="center", gap="xsmall", wrap=False):
            state = "refused" if part.refusal else "faulty" if fault else "kept"
            blocks.show(f"part {part.id}", render("part", title=title, detail=detail, state=state))
            if part.role in ("pages", "model") and part.files:
                _files(part)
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


def _files(part: Part) -> None:
    with st.popover("Files", type="tertiary", icon=":material/folder_open:", key=f"files-{part.id}"):
        if part.role == "model":
            st.caption("Add more responses, or a files.csv. A file replaces the one of its name.")
            _box(part.id, "More files", lambda files: workspace().add_to(part.id, files), many=True)
        names = workspace().file_names(part)
        if len(names) > _FILES_LISTED:
            wanted = st.text_input(f"Find one of the {len(names):,} files", key=f"find-{part.id}").casefold()
            names = [name for name in names if wanted in name.casefold()]
        chosen = None
        for name in names[:_FILES_LISTED]:
            with blocks.row(vertical_alignment="center", horizontal_alignment="distribute", wrap=False):
                st.text(name)
                if st.button(
                    "Remove", key=f"remove-{part.id}-{name}", type="tertiary", icon=":material/close:"
                ):
                    chosen = name
        if len(names) > _FILES_LISTED:
            st.caption(f"and {len(names) - _FILES_LISTED:,} more")
    if chosen:
        change(part.id, lambda: workspace().remove_file(part.id, chosen))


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
    sheet, headers = part.sheet, part.headers
    options = [header for header in question.candidates if header not in headers.values()]
    options = (options or list(question.candidates)) + [""] * question.is_optional
    picked = st.selectbox(
        label, options, None, lambda header: header or "None of them", key=key, placeholder="Choose one"
    )
    if picked is not None:
        sheet, headers = (picked, headers) if column is None else (sheet, headers | {column: picked})
    if (sheet, headers) != (part.sheet, part.headers):
        change(part.id, lambda: workspace().choose(part.id, sheet, headers))


def _choices_made(part: Part) -> None:
    made = [
        f"{_title(column)} from {quoted(header)}" if header else f"no {_title(column)} column"
        for column, header in part.headers.items()
    ]
    if part.sheet:
        made.insert(0, f"sheet {quoted(part.sheet)}")
    with blocks.row(vertical_alignment="center", wrap=False):
        blocks.text(f"choices {part.id}", f"You chose: {', '.join(made)}.", "quiet")
        if st.button("Choose again", key=f"again-{part.id}", type="tertiary", icon=":material/undo:"):
            change(part.id, lambda: workspace().choose(part.id, None, {}))


def _title(column: str) -> str:
    return _COLUMN_TITLES.get(column, column.replace("_", " "))
