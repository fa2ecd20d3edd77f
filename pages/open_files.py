"""A workspace for one's own files, to explore them without making a folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode

import streamlit as st

from pagelens.components import blocks, findings
from pagelens.components.frame.shell import Page
from pagelens.components.state import url
from pagelens.components.state.uploads import UPLOAD, has_cookie, own_folder, select_upload, workspace
from pagelens.components.upload_form import change, drop_box, failure, part_row
from pagelens.folders.archive import pack
from pagelens.folders.uploads.parts import Contents, Part
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.core import limits
from pagelens.scoring.core.notes import InputError, counted
from pagelens.scoring.core.settings import Settings
from pagelens.views.elements.markup import verdict


def draw() -> None:
    contents = workspace().contents()
    if own_folder() and not url.values("benchmark"):
        select_upload()
        st.rerun()
    blocks.heading(
        "Open",
        "Score your own files. Add them in any order: each part can be changed without touching the rest. "
        f"Only this browser sees them, and they are deleted "
        f"after {limits.UPLOAD_IDLE_DAYS} days without use.",
    )
    with st.container():
        if not has_cookie():
            advice = (
                "This browser refuses cookies, so pictures will not show and a reload will lose the upload. "
                "Allow cookies, and reload."
            )
            blocks.text("no cookie", advice, "warning")
        scores = _summary(contents)
    left, right = st.columns(2)
    with left:
        _truth(contents, scores)
        _pages(contents, scores)
    with right:
        _models(contents, scores)
        _label_map(contents)
    with left:
        _others(contents)
    if scores:
        findings.label_map(scores.benchmark)
        findings.notes(scores.benchmark)
    if contents.parts:
        _footer(contents)


def _summary(contents: Contents) -> AnyScores | None:
    if not (folder := own_folder()):
        if contents.parts:
            lead = "The truth cannot be read yet." if contents.of("truth") else "Add the truth, or the pages."
            more = ["Your files are kept. They open as soon as there is a truth, or PDFs or images to label."]
            blocks.show("found", verdict(lead, more))
        return None
    try:
        loaded = folder.load()
    except InputError as error:
        blocks.text("unusable", str(error).replace(f"{folder.folder}/", ""), "warning")
        return None
    scores = loaded.scores(tuple(loaded.benchmark.models()), Settings())
    query = urlencode({"benchmark": UPLOAD})
    links = [
        ("Explore it", f"./?{query}"),
        ("Compare the models", f"./compare?{query}" if len(scores.ranked()) > 1 else ""),
        ("Review it", f"./review?{query}" if scores.progress.reviewed < scores.progress.total else ""),
    ]
    more = [] if scores.models else ["Add a model's results to get scores."]
    if not scores.progress.reviewed:
        more.append("Nothing is scored yet. Add the truth, or make it on the Review page.")
    blocks.show("found", verdict(f"Found {scores.extent()}.", more, links))
    return scores


@contextmanager
def _card(key: str, title: str, detail: str) -> Iterator[None]:
    with st.container(border=True, key=f"card-{key}"):
        blocks.section(title, detail, key=key)
        yield


def _truth(contents: Contents, scores: AnyScores | None) -> None:
    detail = (
        "A new truth replaces this one once it has been read."
        if contents.in_use("truth")
        else "Optional. A table of segments (document, type, first page, last page) or of pages, "
        "a table of images and their labels, TREC qrels, or a zip of a benchmark folder."
    )
    with _card("truth", "Truth", detail):
        drop_box("truth", "The truth, or a zip of a benchmark folder")
        for part in contents.of("truth"):
            part_row(part, part.name, scores.extent() if scores and not part.refusal else _extent(part))


def _pages(contents: Contents, scores: AnyScores | None) -> None:
    with _card(
        "pages", "PDFs or images", "Optional. They show the pages behind each number. A zip works too."
    ):
        drop_box("pages", "The PDFs or images, or a zip of them", many=True)
        for part in contents.of("pages"):
            waiting = "" if scores else " · not in use"
            part_row(part, counted(part.files, "file"), _size(part.size) + waiting)


def _models(contents: Contents, scores: AnyScores | None) -> None:
    detail = "A vendor's responses, a table, a TREC run or embeddings. Drop one model at a time."
    models = contents.of("model")
    has_sets = len({part.result_set for part in models}) > 1
    with _card("model", "Models' results", detail):
        drop_box("model", "A model's results", many=True)
        for part in models:
            model, fault = ModelId(part.result_set, part.name), ""
            facts = ["a column of the truth's table" if part.column else _extent(part)]
            if scores and model in scores.models:
                results, coverage = scores.benchmark.results[model], scores.coverage(model)
                answered = [f"{coverage} answered"] if coverage.total else []
                facts = [*answered, *(facts if part.column else results.formats)]
                if not coverage.answered and (problems := [note for note in results.notes if note.problem]):
                    fault = f"{Path(problems[0].file).name}: {problems[0].message}"
            elif not scores:
                facts.append("waiting for the truth or the pages")
            if has_sets:
                facts.append(f"in the set {part.result_set}")
            part_row(part, part.name, " · ".join(facts), fault=fault)


def _label_map(contents: Contents) -> None:
    detail = "Optional. A table (model, from, to) that gives the models' types the truth's names."
    with _card("label_map", "Label map", detail):
        drop_box("label_map", "A label map")
        maps = contents.of("label_map")
        if in_use := contents.in_use("label_map"):
            earlier = tuple(part.id for part in maps if not part.refusal and part is not in_use)
            state = "in use, and shown below" if contents.basis else "waiting for the truth"
            part_row(in_use, in_use.name, state, also_removes=earlier)
        for part in maps:
            if part.refusal:
                part_row(part, part.name, _extent(part))


def _others(contents: Contents) -> None:
    if others := contents.of("other"):
        with _card("other", "Other files", "They came with the benchmark folder."):
            for part in others:
                part_row(part, part.name, _extent(part))


def _footer(contents: Contents) -> None:
    own = workspace()
    with blocks.row(vertical_alignment="center"):
        if contents.basis:
            name = "benchmark"
            if truth := contents.in_use("truth"):
                name = truth.name if truth.verbatim else truth.name.partition(".")[0]

            def packed() -> bytes:
                with own.lock:
                    return pack(own.folder, name)

            blocks.download("Download as a benchmark folder", f"{name}.zip", packed, type="secondary")
        with st.popover("Delete the upload", icon=":material/delete:"):
            st.write("All its parts are deleted from the server. This cannot be undone.")
            is_confirmed = st.button("Delete everything", type="primary")
        st.caption(f"{_size(contents.size)} of {_size(limits.UNPACKED_BYTES)} used", width="content")
    if is_confirmed:
        change("footer", own.delete)
    failure("footer")


def _extent(part: Part) -> str:
    return f"{counted(part.files, 'file')}, {_size(part.size)}"


def _size(size: int) -> str:
    return f"{size / limits.MB:,.0f} MB" if size >= limits.MB else f"{max(1, size // 1024):,} kB"


PAGE = Page("open", "Open", "upload_file", draw, needs_benchmark=False)
