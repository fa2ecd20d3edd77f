"""The models of a result set, in any of their forms, checked against the documents."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from pagelens.scoring.benchmark import ModelId, folder_name
from pagelens.scoring.notes import InputError, Note, counted, examples, quoted
from pagelens.scoring.readers.formats.files import children, files_under, read_json
from pagelens.scoring.readers.formats.table import TABLE_SUFFIXES
from pagelens.scoring.readers.splitting.document_names import DocumentNames, the_one
from pagelens.scoring.readers.splitting.drafts import Draft
from pagelens.scoring.readers.splitting.flags import looks_like_flags, parse_flags
from pagelens.scoring.readers.splitting.response_files import SavedFile, by_document, one_response
from pagelens.scoring.readers.splitting.segment_table import read_segment_table
from pagelens.scoring.readers.splitting.vendors import recognise
from pagelens.scoring.splitting.label_map import Renames, renamed, renames_for, without_pages
from pagelens.scoring.splitting.records import Cost, Document, Segment, SplitResults
from pagelens.scoring.splitting.tidy import tidy_prediction

SECONDS_FILE = ".seconds.json"
"""In a model's folder: how long each document took, where a run recorded it."""


class Truth:
    """The documents that results are read against."""

    def __init__(
        self, documents: Sequence[Document], left_out: Sequence[str], label_map: Mapping[str, Renames]
    ) -> None:
        self.label_map = label_map
        self.documents = {document.name: document for document in documents}
        self.names = DocumentNames({d.name: d.file_name for d in documents} | dict.fromkeys(left_out, ""))


class _Model:
    """One model's answers, gathered file by file."""

    def __init__(self, model: ModelId, source: Path, truth: Truth) -> None:
        self.source, self.truth, self.renames = source, truth, renames_for(truth.label_map, model)
        self.predictions: dict[str, tuple[Segment, ...]] = {}
        self.costs: dict[str, Cost] = {}
        self.failed: set[str] = set()
        self.formats: dict[str, None] = {}
        self.notes: list[Note] = []

    def add_responses(self, files: Sequence[SavedFile], folder: Path) -> None:
        seconds = recorded_seconds(folder)
        remarks: dict[str, list[str]] = defaultdict(list)
        for name, parts in by_document(files, folder, self.truth.names, self.notes).items():
            if document := self.truth.documents.get(name):
                path = parts[0].path
                try:
                    self._require_unanswered(name, path.name)
                    self.formats |= {part.response.title: None for part in parts if part.response}
                    path, response, segments = one_response(name, parts, self.notes)
                    self._add(document, segments, path)
                except InputError as error:
                    self._fail(name, error, path)
                    continue
                cost = response.cost()
                self.costs[name] = cost._replace(seconds=seconds.get(name, cost.seconds))
                for remark in response.remarks(document.page_count):
                    remarks[remark].append(name)
        self.notes += [
            Note(str(self.source), f"{remark} This concerns {examples(names)}.", problem=False)
            for remark, names in remarks.items()
        ]

    def add_drafts(self, drafts: Iterable[Draft], path: Path, form: str) -> None:
        self.formats[form] = None
        strays: dict[str, list[str]] = defaultdict(list)
        for draft in drafts:
            try:
                name = the_one(self.truth.names.fitting(draft.name))
            except InputError as error:
                strays[error.note.message].append(draft.name)
                continue
            if document := self.truth.documents.get(name):
                try:
                    self._require_unanswered(name, draft.name)
                    if draft.fault:
                        raise draft.fault
                    self._add(document, draft.completed(document.page_count), path)
                except InputError as error:
                    self._fail(name, error, path)
        self.notes += [Note(str(path), f"Document {examples(names)}: {why}") for why, names in strays.items()]

    def finished(self) -> SplitResults:
        missing = [
            name for name in self.truth.documents if name not in self.predictions and name not in self.failed
        ]
        if missing:
            message = (
                f"No result for {counted(len(missing), 'document')}, scored as empty: {examples(missing)}."
            )
            self.notes.append(Note(str(self.source), message))
        return SplitResults(
            source=str(self.source),
            formats=tuple(self.formats),
            notes=tuple(self.notes),
            predictions=self.predictions,
            costs=self.costs,
        )

    def _require_unanswered(self, name: str, written: str) -> None:
        if name in self.predictions or name in self.failed:
            raise InputError(f"The model answers twice, once as {quoted(written)}. Keep one answer.")

    def _add(self, document: Document, entries: Sequence[Segment], path: Path) -> None:
        segments, remarks = tidy_prediction(entries, document)
        mapped = renamed(segments, self.renames) if self.renames else segments
        self.predictions[document.name] = without_pages(mapped, document.ignored)
        self.notes += [Note(str(path), f"Document {quoted(document.name)}: {remark}") for remark in remarks]

    def _fail(self, name: str, error: InputError, path: Path) -> None:
        self.failed.add(name)
        self.predictions.pop(name, None)
        message = f"{error.note.message} Document {quoted(name)} is scored as empty."
        self.notes.append(Note(error.note.file or str(path), message))


def read_split_set(set_name: str, folder: Path, truth: Truth, notes: list[Note]) -> dict[str, SplitResults]:
    """The results of a set by model. Notes that concern no model are added to `notes`."""
    models: dict[str, _Model] = {}
    loose: dict[str, list[SavedFile]] = defaultdict(list)

    def model(name: str, source: Path) -> _Model:
        if name in models:  # `x.csv` beside `x/` is another model, not more of the same
            name = source.name if source.name not in models else f"{name} (2)"
        return models.setdefault(name, _Model(ModelId(set_name, name), source, truth))

    for path in sorted(children(folder), key=lambda path: not path.is_dir()):
        suffix = path.suffix.lower()
        if path.is_dir():
            _read_folder(model(path.name, path), path)
        elif suffix in TABLE_SUFFIXES and path.stem.lower() != "files":
            _read_table(model(path.stem, path), path)
        elif suffix == ".json":
            try:
                body = read_json(path)
            except InputError as error:
                # Named after a document, it was one result. Otherwise it was a whole model's flags.
                (notes if truth.names.fitting(path.stem) else model(path.stem, path).notes).append(error.note)
                continue
            if looks_like_flags(body) and not recognise(body):
                model(path.stem, path).add_drafts(parse_flags(body, path), path, "start flags")
            elif (file := SavedFile.read(path, body)).response:
                loose[folder_name(file.response.model_name() or file.response.title)].append(file)
            elif file.fault:
                notes.append(file.fault.note)
        elif suffix in (".xls", ".ods", ".jsonl", ".zip"):
            notes.append(Note(str(path), "Not read: results are .json files, or a .csv or .xlsx table."))
    for name, files in loose.items():
        models.setdefault(name, _Model(ModelId(set_name, name), folder, truth)).add_responses(files, folder)
    return {name: gathered.finished() for name, gathered in models.items()}


def _read_folder(model: _Model, folder: Path) -> None:
    paths = list(files_under(folder))
    responses = [path for path in paths if path.suffix.lower() == ".json"]
    tables = [
        path for path in paths if path.suffix.lower() in TABLE_SUFFIXES and path.stem.lower() != "files"
    ]
    model.add_responses([SavedFile.read(path) for path in responses], folder)
    for path in tables if not responses else ():
        _read_table(model, path)


def _read_table(model: _Model, path: Path) -> None:
    try:
        drafts, remarks = read_segment_table(path)
    except InputError as error:
        model.notes.append(error.note)
        return
    model.notes += [Note(str(path), remark) for remark in remarks]
    model.add_drafts(drafts, path, "table")


def recorded_seconds(folder: Path) -> Mapping[str, float]:
    try:
        recorded = read_json(folder / SECONDS_FILE)
    except InputError:
        return {}
    pairs = recorded.items() if isinstance(recorded, dict) else ()
    return {name: seconds for name, seconds in pairs if isinstance(seconds, float) and math.isfinite(seconds)}
