"""The models of a result set, in any of their forms, matched to the documents."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path

from pagelens.scoring.base.benchmark import folder_name
from pagelens.scoring.core.notes import InputError, Note, examples, quoted
from pagelens.scoring.readers.formats.files import (
    children,
    files_under,
    names_in,
    read_json,
    stem_of,
    suffix_of,
)
from pagelens.scoring.readers.formats.table import TABLE_SUFFIXES
from pagelens.scoring.readers.shapes import json_or_none
from pagelens.scoring.readers.splitting.drafts import DocumentNames, Draft, the_one
from pagelens.scoring.readers.splitting.envelopes import responses_in
from pagelens.scoring.readers.splitting.flags import looks_like_flags, parse_flags
from pagelens.scoring.readers.splitting.response_files import (
    RESPONSE_SUFFIXES,
    SavedFile,
    is_collection,
    may_hold_responses,
    read_responses,
    vendor_of,
)
from pagelens.scoring.readers.splitting.response_matching import by_document, one_response
from pagelens.scoring.readers.splitting.segment_table import read_segment_table
from pagelens.scoring.readers.versions import SECONDS_FILE, recall, tree_version
from pagelens.scoring.splitting.records import Answer, Document, SavedAnswers, unusable_answer
from pagelens.storage import file_version


class Truth:
    """The documents that results are matched to."""

    def __init__(self, documents: Sequence[Document], left_out: Sequence[str]) -> None:
        self.page_counts = {document.name: document.page_count for document in documents}
        self.names = DocumentNames({d.name: d.file_name for d in documents} | dict.fromkeys(left_out, ""))


class _Model:
    """One model's answers, gathered file by file."""

    def __init__(self, source: Path, truth: Truth) -> None:
        self.source, self.truth = source, truth
        self.answers: dict[str, Answer] = {}
        self.formats: dict[str, None] = {}
        self.notes: list[Note] = []
        self.unmatched: list[Note] = []

    def add_responses(self, files: Sequence[SavedFile], folder: Path) -> None:
        seconds = recall("seconds", folder / SECONDS_FILE, file_version, lambda: recorded_seconds(folder))
        for name, parts in by_document(files, folder, self.truth.names, self.notes).items():
            if name not in self.truth.page_counts:
                continue
            path, basis = parts[0].path, (name, parts, self.truth.page_counts[name], seconds.get(name))
            try:
                self._require_unanswered(name, path.name)
            except InputError as error:
                self._fail(name, error, path)
                continue
            self.formats |= {part.response.title: None for part in parts if part.response}
            # The responses stand in for the file's version: they are the same objects until it changes.
            self.answers[name] = recall(f"answer {name}", path, bool, partial(_answer, *basis), *basis)

    def add_drafts(self, drafts: Iterable[Draft], path: Path, form: str) -> None:
        self.formats[form] = None
        unmatched: dict[str, list[str]] = defaultdict(list)
        for draft in drafts:
            try:
                name = the_one(self.truth.names.fitting(draft.name))
            except InputError as error:
                unmatched[error.note.message].append(draft.name)
                continue
            if name in self.truth.page_counts:
                try:
                    self._require_unanswered(name, draft.name)
                    if draft.fault:
                        raise draft.fault
                    segments = tuple(draft.completed(self.truth.page_counts[name]))
                    self.answers[name] = Answer(
                        str(path), segments, spend=draft.spend, start_probabilities=draft.start_probabilities
                    )
                except InputError as error:
                    self._fail(name, error, path)
        self.unmatched += [
            Note(str(path), f"Document {examples(names)}: {why}") for why, names in unmatched.items()
        ]

    def copy(self) -> "_Model":
        """To add to a model that is remembered."""
        other = _Model(self.source, self.truth)
        other.answers, other.formats = dict(self.answers), dict(self.formats)
        other.notes, other.unmatched = list(self.notes), list(self.unmatched)
        return other

    @cached_property
    def finished(self) -> SavedAnswers:
        return SavedAnswers(
            source=str(self.source),
            formats=tuple(self.formats),
            notes=tuple(self.notes),
            answers=self.answers,
            unmatched=tuple(self.unmatched),
        )

    def _require_unanswered(self, name: str, written: str) -> None:
        if name in self.answers:
            raise InputError(f"The model answers twice, once as {quoted(written)}. Keep one answer.")

    def _fail(self, name: str, error: InputError, path: Path) -> None:
        self.answers[name] = _failed(
            name, error, path, self.answers[name].notes if name in self.answers else ()
        )


def _answer(name: str, parts: list[SavedFile], page_count: int, seconds: float | None) -> Answer:
    notes: list[Note] = []
    try:
        path, response, segments = one_response(name, parts, notes)
    except InputError as error:
        return _failed(name, error, parts[0].path, notes)
    spend = response.spend() if seconds is None else response.spend()._replace(seconds=seconds)
    return Answer(str(path), tuple(segments), tuple(notes), spend, tuple(response.remarks(page_count)))


def _failed(name: str, error: InputError, path: Path, notes: Sequence[Note]) -> Answer:
    return Answer(str(path), None, (*notes, unusable_answer(name, error, str(path))))


def read_split_set(folder: Path, truth: Truth, notes: list[Note]) -> dict[str, SavedAnswers]:
    """The results of a set by model. Notes that concern no model are added to `notes`."""
    models, own_notes = recall("set", folder, tree_version, lambda: _read_set(folder, truth), truth)
    notes += own_notes
    return models


def _read_set(folder: Path, truth: Truth) -> tuple[dict[str, SavedAnswers], list[Note]]:
    found = _Set(folder, truth)
    for path in found.paths:
        found.read(path)
    return found.finished(), found.notes


class _Set:
    """The models of a result set, gathered from its folders and files."""

    def __init__(self, folder: Path, truth: Truth) -> None:
        self.folder, self.truth = folder, truth
        self.paths = sorted(children(folder), key=lambda path: not path.is_dir())
        self.models: dict[str, _Model] = {}
        self.loose: dict[str, list[SavedFile]] = defaultdict(list)
        self.notes: list[Note] = []
        # What the responses of a file depend on, besides that file.
        lists = [path for path in self.paths if path.name.lower().startswith((".", "files."))]
        self.beside = [file_version(path) for path in (folder / SECONDS_FILE, *lists)]

    def read(self, path: Path) -> None:
        if path.is_dir():
            self._add(path.name, path, partial(_read_folder, folder=path))
        elif is_result_table(path):
            self._add(stem_of(path), path, partial(_read_table, path=path))
        elif _is_response_file(path):
            self._read_json(path)
        elif suffix_of(path) in (".xls", ".ods", ".zip", ".feather", ".arrow", ".pkl"):
            message = "Not read: results are JSON files, or a CSV, .xlsx or Parquet table."
            self.notes.append(Note(str(path), message))

    def finished(self) -> dict[str, SavedAnswers]:
        models = dict(self.models)
        for name, files in self.loose.items():
            models[name] = models[name].copy() if name in models else _Model(self.folder, self.truth)
            models[name].add_responses(files, self.folder)
        return {name: model.finished for name, model in models.items()}

    def _read_json(self, path: Path) -> None:
        """The file is a whole model, or one response of the model that it names."""
        flags, saved, is_json = recall("loose file", path, file_version, partial(_read_loose, path))
        stem, response = stem_of(path), next((file.response for file in saved if file.response), None)
        if flags is not None:
            self._add(stem, path, lambda model: model.add_drafts(flags, path, "start flags"))
        elif (is_collection(saved) if response else not is_json) and not self.truth.names.fitting(stem):
            self._add(stem, path, lambda model: model.add_responses(saved, self.folder), *self.beside)
        elif response:
            self.loose[folder_name(response.model_name() or response.title)] += saved
        else:
            self.notes += [file.fault.note for file in saved if file.fault]

    def _add(self, name: str, source: Path, fill: Callable[[_Model], None], *basis: object) -> None:
        def read() -> _Model:
            fill(model := _Model(source, self.truth))
            return model

        if name in self.models:  # `x.csv` beside `x/` is a separate model
            name = source.name if source.name not in self.models else f"{name} (2)"
        self.models[name] = recall("model", source, tree_version, read, self.truth, *basis)


def _read_loose(path: Path) -> tuple[list[Draft] | None, list[SavedFile], bool]:
    """A file's start flags or else its responses, and whether it is one JSON value."""
    body = json_or_none(path) if suffix_of(path) == ".json" else None
    if looks_like_flags(body) and not responses_in(body):
        return list(parse_flags(body, path)), [], True
    return None, read_responses(path, body), body is not None


def _read_folder(model: _Model, folder: Path) -> None:
    def responses(path: Path) -> list[SavedFile]:
        return recall(
            "file", path, file_version, lambda: read_responses(path) if _is_response_file(path) else []
        )

    paths = list(
        files_under(folder, listed=lambda own: recall("names", own, names_in, partial(children, own)))
    )
    model.add_responses([saved for path in paths for saved in responses(path)], folder)
    if not (model.answers or any(suffix_of(path) == ".json" for path in paths)):
        for path in filter(is_result_table, paths):
            _read_table(model, path)


def is_result_table(path: Path) -> bool:
    """`files.csv` is no result: it names the documents of responses."""
    return suffix_of(path) in TABLE_SUFFIXES and stem_of(path).lower() != "files"


def _is_response_file(path: Path) -> bool:
    """A log or a note may lie beside the results. Only a file that is named as JSON is sure to be meant."""
    suffix = suffix_of(path)
    if suffix in RESPONSE_SUFFIXES:
        return True
    return suffix not in TABLE_SUFFIXES and (
        vendor_of(path) is not None if suffix else may_hold_responses(path)
    )


def _read_table(model: _Model, path: Path) -> None:
    try:
        drafts, remarks = read_segment_table(path)
    except InputError as error:
        model.notes.append(error.note)
        return
    model.notes += remarks
    model.add_drafts(drafts, path, "table")


def recorded_seconds(folder: Path) -> Mapping[str, float]:
    try:
        recorded = read_json(folder / SECONDS_FILE)
    except InputError:
        return {}
    pairs = recorded.items() if isinstance(recorded, dict) else ()
    return {name: seconds for name, seconds in pairs if isinstance(seconds, float) and math.isfinite(seconds)}
