"""A splitting benchmark: a file in `inputs/` for each document, its PDF, and the models' answers."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from pagelens.folders.check import PageCounter
from pagelens.folders.importing.forms import require_segments
from pagelens.folders.importing.plan import (
    Files,
    ScanTest,
    add_file,
    attribute_files,
    beside_truth,
    pdf_kinds,
    place_in,
    source_of,
)
from pagelens.folders.importing.tables import TruthColumns, csv_file, read_result, require_known_columns
from pagelens.folders.inputs import base_name, file_stem, input_file, stored_name
from pagelens.folders.new_files import Content
from pagelens.media.sources import PictureError, pdf_source
from pagelens.scoring.base.corrections import LOG_FILE
from pagelens.scoring.core.attributes import BATCH, PDF
from pagelens.scoring.core.notes import InputError, Note, counted, examples, quoted
from pagelens.scoring.core.readings import How, recording, report, report_attributes
from pagelens.scoring.readers.attributes import Stated, further_columns
from pagelens.scoring.readers.formats.files import (
    children,
    files_under,
    full_suffix_of,
    stem_of,
    suffix_of,
)
from pagelens.scoring.readers.formats.table import (
    NO_CHOICES,
    Table,
    TableChoices,
    is_table_file,
    predicted_columns,
    read_table,
)
from pagelens.scoring.readers.shapes import json_or_none
from pagelens.scoring.readers.splitting.drafts import Draft, document_name
from pagelens.scoring.readers.splitting.envelopes import responses_in
from pagelens.scoring.readers.splitting.flags import looks_like_flags
from pagelens.scoring.readers.splitting.folder import read_saved_splits
from pagelens.scoring.readers.splitting.page_columns import page_column
from pagelens.scoring.readers.splitting.response_files import RESPONSE_SUFFIXES, vendor_of
from pagelens.scoring.readers.splitting.results import is_result_table
from pagelens.scoring.readers.splitting.segment_table import SCHEMA, missing_end, read_segment_table
from pagelens.scoring.readers.splitting.truth import (
    checked_documents,
    holds_splitting,
    read_truth_file,
    truth_files,
)
from pagelens.scoring.readers.splitting.truth_json import read_inputs

# Unmarked flags beside start probabilities could be taken for the truth's.
_STORED_AS = {"start_flag": "predicted_start_flag", "segment": "predicted_segment"}


class SplittingPlan:
    def __init__(
        self,
        folder: Path,
        truth: Path | None,
        choices: TableChoices,
        pdfs: Path | None,
        count_pages: PageCounter,
        is_scanned: ScanTest | None,
        notes: list[Note],
    ) -> None:
        self.files: Files = {}
        self._folder, self._count_pages, self._notes = folder, count_pages, notes
        require_known_columns(choices, SCHEMA.spellings)
        drafts = _read_truth(truth, folder / "inputs", choices, notes) if truth else []
        table = _truth_table(truth, choices) if truth else None
        self.truth = TruthColumns(choices, table, lists_segments=table is not None and not page_column(table))
        pdfs = pdfs or _in_own_benchmark(truth, "pdfs")
        if log := _in_own_benchmark(truth, LOG_FILE):
            message = (
                "Not read, so the truth is the one before these corrections. Copy it into the new folder."
            )
            notes.append(Note(str(log), message))
        found, unnamed = _find_pdfs(drafts, pdfs) if pdfs else ({}, [])
        self.placeholders: Collection[Path] = self._fill_placeholders(drafts)
        self._add_pdfs(drafts, found)
        if truth:
            checked_documents(drafts, truth, [])
        unlabelled = _unlabelled(folder, unnamed, count_pages, notes)
        for draft in unlabelled:
            self._add_pdf(draft, draft.source)
        if truth and unlabelled:
            names = examples([draft.file_name for draft in unlabelled])
            message = f"Added as unlabelled documents, since the truth does not name them: {names}."
            notes.append(Note(str(pdfs), message, problem=False))
        drafts += unlabelled
        if pdfs and not drafts and not holds_splitting(folder):
            raise InputError("The folder holds no PDF that can be read.", pdfs)
        # Where a name is changed for Windows, results still find the document by its file_name.
        self.files |= {_input_path(folder, draft): input_file(draft) for draft in drafts}
        found |= {draft.name: draft.source for draft in unlabelled}
        kinds = pdf_kinds(_pdfs_of_unknown_kind(folder) | found, is_scanned)
        self._attributes = [beside_truth(truth, notes), _truth_attributes(table), kinds]
        self._new = [draft.name for draft in drafts if not _input_path(folder, draft).exists()]
        self._plan_attributes()

    def name_batch(self, name: str) -> None:
        """Give the attribute `batch` to the documents that the folder does not have yet."""
        if self._new:
            self._attributes.insert(0, {BATCH: dict.fromkeys(self._new, name)})
            self._plan_attributes()
        else:
            message = f"No document is new, so none was put in the batch {quoted(name)}."
            self._notes.append(Note(str(self._folder), message, problem=False))

    def _plan_attributes(self) -> None:
        added = attribute_files(self._folder, self._attributes, self._notes)
        self.files |= added
        self.placeholders = {*self.placeholders, *(path for path in added if path.exists())}

    def _fill_placeholders(self, drafts: Iterable[Draft]) -> set[Path]:
        """The files of unlabelled documents that get a truth now. Their drafts keep what the files knew."""
        with recording():
            waiting = {own.source: own for own in read_inputs(self._folder / "inputs") if own.unlabelled}
        filled = set()
        for draft in drafts:
            if own := waiting.get(_input_path(self._folder, draft)):
                filled.add(own.source)
                draft.page_count, draft.file_name = own.page_count, own.file_name
                draft.pdf_path, draft.pdf_url = own.pdf_path, own.pdf_url or draft.pdf_url
        return filled

    def _add_pdfs(self, drafts: Iterable[Draft], pdfs: Mapping[str, Path]) -> None:
        for draft in drafts:
            if pdf := pdfs.get(draft.name):
                _take_page_count(draft, pdf, self._count_pages, self._notes)
                self._add_pdf(draft, pdf)
            elif draft.starts_only and draft.page_count is None:
                raise InputError(
                    f"Document {quoted(draft.name)} has start pages only, and no PDF tells where it ends. "
                    "Give its PDF, or add a column: end_page, segment_length or page_count.",
                    draft.source,
                    missing_end(self.truth.table) if self.truth.table else None,
                )

    def _add_pdf(self, draft: Draft, pdf: Path) -> None:
        stored = place_in(self._folder / "pdfs", Path(pdf.name))
        draft.file_name = pdf.name
        draft.pdf_path = "" if stored.name == pdf.name else f"pdfs/{stored.name}"
        self.files[stored] = pdf

    def models_in_truth(self) -> Mapping[str, TableChoices]:
        table = self.truth.table
        if table is None:
            return {}
        models = predicted_columns(table.path, SCHEMA, self.truth.choices)
        if not models and (header := table.headers.get("start_probability")):
            return {header: TableChoices(None, {"start_probability": header})}
        return models

    def result_files(self, model: Path, source: Path, choices: TableChoices) -> Files:
        if source.is_dir():
            return self._folder_files(model, source, choices)
        if is_table_file(source):
            suffix, content = self._stored_table(source, choices)
            return {model.with_name(model.name + suffix): content}
        if not _may_be_response(source):
            raise InputError("A splitter's results are JSON files, a folder of them, or a table.", source)
        if looks_like_flags(body := json_or_none(source)) and not responses_in(body):
            return {model.with_name(model.name + full_suffix_of(source)): source}
        return self._responses(model, source.parent, [source])

    def _folder_files(self, model: Path, source: Path, choices: TableChoices) -> Files:
        paths = list(files_under(source))
        kept = [path for path in paths if _may_be_response(path) or is_table_file(path)]
        if not kept:
            raise InputError("The folder holds no JSON file and no table.", source)
        if skipped := sorted(path.name for path in {*paths} - {*kept}):
            message = f"Not copied, since they are no JSON files or tables: {examples(skipped)}."
            self._notes.append(Note(str(source), message, problem=False))
        # Beside responses a table is not read.
        has_responses = any(suffix_of(path) in RESPONSE_SUFFIXES for path in kept)
        tables = [] if has_responses else list(filter(is_result_table, kept))
        files = self._responses(model, source, [path for path in kept if path not in tables])
        for path in tables:
            stored = place_in(model, path.relative_to(source))
            try:
                suffix, content = self._stored_table(path, choices)
            except InputError:
                if len(tables) == 1 or choices.columns or self.truth.choices.columns:
                    raise
                suffix, content = "", path  # checking the folder reports it
            name = stored.name if content == path else stem_of(stored) + suffix
            add_file(files, stored.with_name(name), content, path)
        return files

    def _stored_table(self, path: Path, own: TableChoices) -> tuple[str, Content]:
        """The suffix and content: the file itself, or a CSV of what was read, with our own headers."""
        table, choices = read_result(path, SCHEMA, self.truth, own)
        how = _how_read(path, choices)
        report(path, how.form, dict(how.used), how.unread)
        places = {table.headers[name] for name in SCHEMA.answers[1:] if name in table.headers}
        is_truths_table = self.truth.lies_in(path) and choices.sheet == self.truth.choices.sheet
        if is_truths_table and places and places <= set(self.truth.headers.values()):
            message = (
                f"{quoted(table.headers.get('type', ''))} holds only types, so its model gets the true page "
                "ranges. Metrics that ignore types are then perfect, and say nothing about it."
            )
            self._notes.append(Note(str(path), message, problem=False))
        with suppress(InputError):
            if _how_read(path, NO_CHOICES) == how:
                return full_suffix_of(path), path
        cells = {header: table[name] for name, header in table.headers.items()}
        return ".csv", csv_file({_STORED_AS.get(name, name): cells[header] for header, name in how.used})

    def _responses(self, model: Path, source: Path, paths: Iterable[Path]) -> Files:
        files: Files = {}
        for path in paths:
            add_file(files, place_in(model, path.relative_to(source)), path, path)
        return files


def _truth_attributes(table: Table | None) -> Stated:
    if table is None:
        return {}
    stated = further_columns(table, [base_name(name) for name in table["document"]], [SCHEMA])
    report_attributes(table.path, stated)
    return stated


def _input_path(folder: Path, draft: Draft) -> Path:
    return place_in(folder / "inputs", Path(f"{draft.name}.json"))


def _how_read(path: Path, choices: TableChoices) -> How:
    with recording() as record:
        read_segment_table(path, choices, "result")
    return record.reports[path]


def _may_be_response(path: Path) -> bool:
    """Textract's files have no suffix, and others are saved as `.txt` or `.out`."""
    return suffix_of(path) in (*RESPONSE_SUFFIXES, "") or (
        not is_table_file(path) and vendor_of(path) is not None
    )


def _truth_table(truth: Path, choices: TableChoices) -> Table | None:
    if not truth.is_file() or suffix_of(truth) in (".json", ".jsonl"):
        return None
    with recording():  # the truth's reader has reported on this table
        return read_table(truth, SCHEMA, choices, "truth")


def _read_truth(path: Path, inputs: Path, choices: TableChoices, notes: list[Note]) -> list[Draft]:
    require_segments(path, choices)
    drafts = read_truth_file(path, notes, choices)
    if faults := [draft for draft in drafts if draft.fault]:
        more = len(faults) - 1
        others = f" {counted(more, 'more document')} cannot be read either." if more else ""
        raise InputError(f"Document {quoted(faults[0].name)}: {faults[0].fault}{others}", path)
    seen: dict[str, str] = {}
    for draft in drafts:
        stated, draft.name = draft.name, file_stem(base_name(draft.name), "document")
        draft.file_name = base_name(draft.file_name)
        if (key := stored_name(draft.name, inputs, ".json").casefold()) in seen:
            raise InputError(
                f"{quoted(seen[key])} and {quoted(stated)} would share one file. Rename one.", path
            )
        seen[key] = stated
    return drafts


def _in_own_benchmark(truth: Path | None, name: str) -> Path | None:
    """A file or folder of the benchmark whose `inputs/` is given as the truth."""
    if truth is None or not truth.is_dir():
        return None
    root = truth.parent if truth.name == "inputs" else truth
    return root / name if (root / "inputs").is_dir() and (root / name).exists() else None


def _find_pdfs(drafts: Sequence[Draft], folder: Path) -> tuple[dict[str, Path], list[list[Path]]]:
    """The PDF of each document, and the other PDFs, grouped by the name that they would have."""
    if not folder.is_dir() and not (folder.is_file() and folder.suffix.lower() == ".pdf"):
        raise InputError("No such folder.", folder)
    by_name = defaultdict(list)
    for path in files_under(folder) if folder.is_dir() else [folder]:
        if path.suffix.lower() == ".pdf":
            by_name[document_name(path.name).casefold()].append(path)
    found, names = {}, {draft.name.casefold() for draft in drafts}
    for draft in drafts:
        alias = document_name(draft.file_name).casefold()
        alias = "" if alias in names else alias
        paths = by_name.pop(draft.name.casefold(), []) or by_name.pop(alias, [])
        if len(paths) > 1:
            raise InputError(f"It and {paths[1]} could each be the document {quoted(draft.name)}.", paths[0])
        if paths:
            found[draft.name] = paths[0]
    return found, list(by_name.values())


def _pdfs_of_unknown_kind(folder: Path) -> dict[str, Path]:
    """The PDFs that the folder has already, of the documents that lack the attribute `pdf`."""
    pdfs = {}
    with recording(), suppress(InputError):  # a new folder has no documents yet
        saved = read_saved_splits(folder, None, with_results=False)
        known = {name.casefold(): values for name, values in saved.attributes.items()}.get(PDF, {})
        for document in saved.documents:
            with suppress(PictureError):  # checking the folder reports it
                if document.name not in known and (path := pdf_source(folder, document, confined=True).path):
                    pdfs[document.name] = path
    return pdfs


def _unlabelled(
    folder: Path, groups: Iterable[list[Path]], count_pages: PageCounter, notes: list[Note]
) -> list[Draft]:
    """A document for each PDF that the benchmark lacks so far."""
    known = {stem_of(path).casefold() for path in children(folder / "inputs")}
    drafts = []
    for pdf, *namesakes in groups:
        try:
            name = file_stem(document_name(pdf.name), "document")
            if not known and (stated := truth_files(folder)):
                raise InputError(f"{stated[0].name} lists the benchmark's documents.")
            if namesakes:
                raise InputError(f"It and {namesakes[0]} would be the same document. Rename one.")
            if stored_name(name, folder / "inputs", ".json").casefold() not in known:
                count = count_pages(source_of(pdf))
                drafts.append(Draft(name, pdf, page_count=count, unlabelled=True))
        except (InputError, PictureError) as error:
            notes.append(Note(str(pdf), f"Not copied. {error}"))
    return drafts


def _take_page_count(draft: Draft, pdf: Path, count_pages: PageCounter, notes: list[Note]) -> None:
    with suppress(PictureError):  # checking the folder reports it
        count = count_pages(source_of(pdf))
        if draft.page_count not in (None, count):
            message = f"It has {counted(count, 'page')}, and the truth says {draft.page_count:,}."
            notes.append(Note(str(pdf), f"{message} The PDF's count is used."))
        draft.page_count = count
