"""A workspace for one's own files, to explore them without making a folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlencode

import streamlit as st

from pagelens.components import blocks, findings
from pagelens.components.frame.shell import Page
from pagelens.components.label_map import label_map_panel
from pagelens.components.state import url
from pagelens.components.state.uploads import UPLOAD, has_cookie, own_folder, select_upload, workspace
from pagelens.components.upload_form import change, drop_box, failure, part_row
from pagelens.folders.archive import pack
from pagelens.folders.inputs import portable
from pagelens.folders.uploads.parts import Contents, Part
from pagelens.media.sources import PictureError, pdf_source
from pagelens.scoring.analysis.kinds import AnyBenchmark, AnyScores
from pagelens.scoring.base.benchmark import ModelId, folder_name
from pagelens.scoring.core import limits
from pagelens.scoring.core.notes import InputError, Note, counted, examples
from pagelens.scoring.core.settings import Settings
from pagelens.scoring.readers.formats.files import PICTURE_SUFFIXES, suffix_of
from pagelens.scoring.splitting.benchmark import SplitBenchmark
from pagelens.scoring.wording import scope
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
        scores, faults = _summary(contents)
        if scores:
            label_map_panel(scores)
    left, right = st.columns(2)
    with left:
        _truth(contents, scores, faults)
        _pages(contents, scores, faults)
    with right:
        _models(contents, scores, faults)
        _label_map(contents)
    with left:
        _others(contents)
    if scores:
        findings.notes(scores.benchmark)
    if contents.stored:
        _footer(contents)


def _summary(contents: Contents) -> tuple[AnyScores | None, dict[str, str]]:
    """It says what to do next, and gives the scores with the faults of the parts."""
    if not (folder := own_folder()):
        if contents.parts:
            lead = "The truth cannot be read yet." if contents.of("truth") else "Add the truth, or the pages."
            more = ["Your files are kept. They open as soon as there is a truth, or PDFs or images to label."]
            blocks.show("found", verdict(lead, more))
        return None, {}
    try:
        loaded = folder.load()
    except InputError as error:
        blocks.text("unusable", str(error).replace(f"{folder.folder}/", ""), "warning")
        return None, {}
    scores = loaded.scores(tuple(loaded.benchmark.models()), Settings())
    query = urlencode({"benchmark": UPLOAD})
    links = [
        ("Explore it", f"./?{query}"),
        ("Compare the models", f"./compare?{query}" if len(scores.ranked()) > 1 else ""),
        ("Review it", f"./review?{query}" if scores.progress.reviewed < scores.progress.total else ""),
    ]
    faults = _faults(contents, scores)
    more = _to_settle(contents, faults) or ([] if scores.models else ["Add a model's results to get scores."])
    if not scores.progress.reviewed:
        more.append("Nothing is scored yet. Add the truth, or make it on the Review page.")
    blocks.show("found", verdict(f"Found {scope.extent(scores)}.", more, links))
    return scores, faults


def _to_settle(contents: Contents, faults: dict[str, str]) -> list[str]:
    steps = []
    if any(doubt.parts for doubt in contents.doubts):
        steps.append("Some files are not in use yet. Answer the question under their box.")
    if marked := [
        part.name or "PDFs or images" for part in contents.parts if part.refusal or part.id in faults
    ]:
        steps.append(f"Before you rely on the scores, see the note under {examples(marked)}.")
    return steps


def _faults(contents: Contents, scores: AnyScores) -> dict[str, str]:
    """By a part's id: the first thing that is wrong with it."""
    benchmark, faults = scores.benchmark, {}
    problems = [note for note in contents.notes if note.problem]
    of_pages = [note for note in problems if suffix_of(Path(note.file)) in PICTURE_SUFFIXES]
    if pages := contents.in_use("pages"):
        faults[pages.id] = _first(of_pages) or _lacking_pdfs(benchmark)
    if truth := contents.in_use("truth"):
        saved = benchmark.saved if isinstance(benchmark, SplitBenchmark) else None
        read = saved.truth_notes if saved else ()
        of_truth = [note for note in problems if note.file == truth.entry]
        faults[truth.id] = _first([*of_truth, *(note for note in read if note.problem)])
    faults |= {part.id: _model_fault(part, scores) for part in contents.of("model")}
    return {part_id: fault for part_id, fault in faults.items() if fault}


def _model_fault(part: Part, scores: AnyScores) -> str:
    if (model := ModelId(part.result_set, part.name)) not in scores.models:
        return ""
    coverage = scores.coverage(model)
    problems = [note for note in scores.benchmark.results[model].notes if note.problem]
    missing = "Some answers are missing. Add them under Files." if coverage.answered < coverage.total else ""
    return _first(problems).removeprefix(f"{part.name}: ") or missing


def _first(problems: list[Note]) -> str:
    if not problems:
        return ""
    more = f" See the notes below for {counted(len(problems) - 1, 'more problem')}." if problems[1:] else ""
    return f"{replace(problems[0], file=Path(problems[0].file).name)}{more}"


def _lacking_pdfs(benchmark: AnyBenchmark) -> str:
    lacking = []
    for document in benchmark.documents if isinstance(benchmark, SplitBenchmark) else ():
        try:
            pdf_source(benchmark.folder, document, confined=True)
        except PictureError:
            lacking.append(document.name)
    return f"There is no PDF for {examples(lacking)}. Drop what is missing here." if lacking else ""


@contextmanager
def _card(key: str, title: str, detail: str) -> Iterator[None]:
    with st.container(border=True, key=f"card-{key}"):
        blocks.section(title, detail, key=key)
        yield


def _truth(contents: Contents, scores: AnyScores | None, faults: dict[str, str]) -> None:
    detail = (
        "A new truth replaces this one once it has been read."
        if contents.in_use("truth")
        else "Optional. A table of segments (document, type, first page, last page) or of pages, "
        "a table of images and their labels, TREC qrels, or a zip of a benchmark or of your working folder."
    )
    with _card("truth", "Truth", detail):
        drop_box("truth", "The truth, or a zip of a benchmark folder")
        for part in contents.of("truth"):
            extent = scope.extent(scores) if scores and not part.refusal else _extent(part)
            part_row(part, part.name, extent, fault=faults.get(part.id, ""))


def _pages(contents: Contents, scores: AnyScores | None, faults: dict[str, str]) -> None:
    with _card(
        "pages", "PDFs or images", "Optional. They show the pages behind each number. A zip works too."
    ):
        drop_box("pages", "The PDFs or images, or a zip of them", many=True)
        for part in contents.of("pages"):
            waiting = "" if scores else " · not in use"
            part_row(
                part, counted(part.files, "file"), _size(part.size) + waiting, fault=faults.get(part.id, "")
            )


def _models(contents: Contents, scores: AnyScores | None, faults: dict[str, str]) -> None:
    detail = "A vendor's responses, a table, a TREC run or embeddings. A zip may hold several vendors."
    models = contents.of("model")
    has_sets = len({part.result_set for part in models}) > 1
    with _card("model", "Models' results", detail):
        drop_box("model", "A model's results", many=True)
        for part in models:
            model = ModelId(part.result_set, part.name)
            facts = ["a column of the truth's table" if part.column else _extent(part)]
            if scores and model in scores.models:
                results, coverage = scores.benchmark.results[model], scores.coverage(model)
                answered = [f"{coverage} answered"] if coverage.total else []
                facts = [*answered, *(facts if part.column else results.formats)]
            elif not scores:
                facts.append("waiting for the truth or the pages")
            if has_sets:
                facts.append(f"in the set {part.result_set}")
            part_row(part, part.name, " · ".join(facts), fault=faults.get(part.id, ""))


def _label_map(contents: Contents) -> None:
    detail = "Optional. A table (model, from, to) that gives the models' types the truth's names."
    with _card("label_map", "Label map", detail):
        drop_box("label_map", "A label map")
        maps = contents.of("label_map")
        if in_use := contents.in_use("label_map"):
            earlier = tuple(part.id for part in maps if not part.refusal and part is not in_use)
            state = "in use, and shown above" if contents.basis else "waiting for the truth"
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
            name = portable(folder_name(contents.title))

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
