"""A benchmark folder from files that lie elsewhere. They are copied, and never changed."""

import csv
import io
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from pagelens.folders.check import PageCounter
from pagelens.folders.inputs import base_name, file_stem, input_file
from pagelens.folders.new_files import Content, add_files
from pagelens.media.sources import PictureError, Source
from pagelens.scoring.benchmark import folder_name
from pagelens.scoring.notes import InputError, Note, counted, examples, quoted
from pagelens.scoring.readers.formats.files import files_under, read_json
from pagelens.scoring.readers.formats.table import NO_CHOICES, TABLE_SUFFIXES, TableChoices, read_table
from pagelens.scoring.readers.splitting.drafts import Draft, document_name
from pagelens.scoring.readers.splitting.flags import looks_like_flags
from pagelens.scoring.readers.splitting.segment_table import SCHEMA
from pagelens.scoring.readers.splitting.truth import checked_documents, read_truth_file
from pagelens.scoring.readers.splitting.vendors import recognise

RESULT_SET = "imported"


def init_folder(
    folder: Path,
    truth: Path,
    pdfs: Path | None,
    results: Sequence[tuple[str, Path]],
    count_pages: PageCounter,
    choices: TableChoices = NO_CHOICES,
    *,
    images: Path | None = None,
    result_choices: Mapping[str, TableChoices] | None = None,
    link: bool = False,
) -> list[Note]:
    """Notes on the source files. If it raises `InputError`, nothing was written."""
    if images:
        raise InputError("This truth is about PDFs, so it takes no images.", images)
    notes: list[Note] = []
    drafts = _read_truth(truth, choices, notes)
    files: dict[Path, Content] = {}
    found = _find_pdfs(drafts, pdfs, notes) if pdfs else {}
    for draft in drafts:
        if pdf := found.get(draft.name):
            _take_page_count(draft, pdf, count_pages, notes)
            draft.file_name, draft.pdf_path = pdf.name, ""
            files[folder / "pdfs" / pdf.name] = pdf
        elif draft.starts_only and draft.page_count is None:
            raise InputError(
                f"Document {quoted(draft.name)} has start pages only, and no PDF tells where it ends. "
                "Give its PDF, or add a page_count column.",
                truth,
            )
    checked_documents(drafts, truth, [])
    files |= {folder / "inputs" / f"{draft.name}.json": input_file(draft) for draft in drafts}
    for name, source in results:
        model = folder / "results" / RESULT_SET / file_stem(folder_name(name), "model")
        chosen = (result_choices or {}).get(name, replace(choices, sheet=None))
        for path, content in _result_files(model, source, chosen).items():
            if files.setdefault(path, content) != content:
                raise InputError(
                    f"Another result of {quoted(name)} has the same name. Name the models apart.", source
                )
    add_files(files, folder, link=link)
    return notes


def _read_truth(path: Path, choices: TableChoices, notes: list[Note]) -> list[Draft]:
    if unknown := [name for name in choices.columns if name not in SCHEMA.spellings]:
        raise InputError(f"There is no column {quoted(unknown[0])}. There are {', '.join(SCHEMA.spellings)}.")
    drafts = read_truth_file(path, notes, choices)
    if faults := [draft for draft in drafts if draft.fault]:
        more = len(faults) - 1
        others = f" {counted(more, 'more document')} cannot be read either." if more else ""
        raise InputError(f"Document {quoted(faults[0].name)}: {faults[0].fault}{others}", path)
    seen: dict[str, str] = {}
    for draft in drafts:
        stated, draft.name = draft.name, file_stem(base_name(draft.name), "document")
        draft.file_name = base_name(draft.file_name)
        if (key := draft.name.casefold()) in seen:
            raise InputError(
                f"{quoted(seen[key])} and {quoted(stated)} would share one file. Rename one.", path
            )
        seen[key] = stated
    return drafts


def _find_pdfs(drafts: Iterable[Draft], folder: Path, notes: list[Note]) -> dict[str, Path]:
    if not folder.is_dir():
        raise InputError("No such folder.", folder)
    by_name = defaultdict(list)
    for path in files_under(folder):
        if path.suffix.lower() == ".pdf":
            by_name[document_name(path.name).casefold()].append(path)
    found = {}
    for draft in drafts:
        paths = by_name.pop(draft.name.casefold(), [])
        if len(paths) > 1:
            raise InputError(f"It and {paths[1]} could each be the document {quoted(draft.name)}.", paths[0])
        if paths:
            found[draft.name] = paths[0]
    if unused := [path.name for paths in by_name.values() for path in paths]:
        notes.append(
            Note(str(folder), f"Not copied, since the truth does not name them: {examples(unused)}.")
        )
    return found


def _take_page_count(draft: Draft, pdf: Path, count_pages: PageCounter, notes: list[Note]) -> None:
    with suppress(PictureError):  # checking the folder reports it
        count = count_pages(Source(pdf, version=str(pdf.stat().st_mtime_ns)))
        if draft.page_count not in (None, count):
            message = f"It has {counted(count, 'page')}, and the truth says {draft.page_count:,}."
            notes.append(Note(str(pdf), f"{message} The PDF's count is used."))
        draft.page_count = count


def _result_files(model: Path, source: Path, choices: TableChoices) -> dict[Path, Content]:
    suffix = source.suffix.lower()
    if source.is_dir():
        paths = [path for path in files_under(source) if path.suffix.lower() in (".json", *TABLE_SUFFIXES)]
        if not paths:
            raise InputError("The folder holds no .json, .csv or .xlsx file.", source)
        return {model / path.relative_to(source): path for path in paths}
    if not source.is_file():
        raise InputError("No such file or folder.", source)
    if suffix in TABLE_SUFFIXES:
        if renamed := _with_own_headers(source, choices):
            return {model.with_name(f"{model.name}.csv"): renamed}
        return {model.with_name(model.name + suffix): source}
    if suffix != ".json":
        raise InputError("Results are .json files, a folder of them, or a .csv or .xlsx table.", source)
    with suppress(InputError):  # checking the folder reports it
        if looks_like_flags(body := read_json(source)) and not recognise(body):
            return {model.with_name(f"{model.name}.json"): source}
    return {model / source.name: source}


def _with_own_headers(path: Path, choices: TableChoices) -> bytes | None:
    """The table as a CSV with pagelens's own headers, or None if it can be read as it is."""
    table = read_table(path, SCHEMA, choices, "result")
    with suppress(InputError):
        if not choices.columns or read_table(path, SCHEMA, role="result").columns == table.columns:
            return None
    text = io.StringIO()
    csv.writer(text).writerows([list(table.columns), *zip(*table.columns.values(), strict=True)])
    return text.getvalue().encode()
