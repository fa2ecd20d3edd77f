"""A splitting benchmark as it is scored: with the corrections and the label map applied."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress
from typing import ClassVar, Self, TypeVar

import numpy as np

from pagelens.scoring.base.benchmark import UNKNOWN_SPEND, Benchmark, Kind, ModelId, Spend, Truth
from pagelens.scoring.base.corrections import Correction, Corrections
from pagelens.scoring.base.stamps import stamped
from pagelens.scoring.base.truth_progress import (
    Progress,
    draft_origins,
    is_unchanged_draft,
    with_origins,
    with_sample,
)
from pagelens.scoring.core.arrays import Ints, Mask
from pagelens.scoring.core.attributes import BATCH, LENGTH
from pagelens.scoring.core.notes import InputError, Note, counted, examples, relative_to
from pagelens.scoring.core.segments import Segment, is_same_split, types_of
from pagelens.scoring.core.spelling import alike, composed
from pagelens.scoring.splitting.corrections import as_stated, corrected
from pagelens.scoring.splitting.label_map import map_notes, mapped_truth
from pagelens.scoring.splitting.preparation import prepared_results
from pagelens.scoring.splitting.records import TRUTH, Document, SavedSplits, SplitResults

Value = TypeVar("Value")

_DRAFTED = "which the app's Overview drafts"


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class SplitBenchmark(Benchmark[SplitResults]):
    """A benchmark of documents to split into segments."""

    kind: ClassVar[Kind] = "splitting"

    documents: tuple[Document, ...]
    label_map: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """By model as `label_map.csv` names it: the new name of each type. It has been applied."""
    saved: SavedSplits | None = field(default=None, repr=False)
    """The records as they were read, before corrections and the label map. None if no files were read."""

    @cached_property
    def types(self) -> frozenset[str]:
        return types_of(document.truth for document in self.documents)

    @cached_property
    def labelled(self) -> Mask:
        """By document: whether it has a truth."""
        return np.array([bool(document.truth) for document in self.documents], dtype=bool)

    @cached_property
    def positions(self) -> dict[str, int]:
        return {document.name: position for position, document in enumerate(self.documents)}

    @cached_property
    def all_types(self) -> list[str]:
        """The truth's types, then those that only models use."""
        predicted = set().union(*(results.types for results in self.results.values()))
        return sorted(self.types) + sorted(predicted - self.types)

    def unknown_types(self, model: ModelId) -> list[str]:
        """The types of a model that neither a typed truth nor the config has."""
        asked_for = {composed(subdocument.name) for subdocument in self.config.subdocuments}
        return sorted(self.results[model].types - self.types - asked_for) if self.types else []

    @cached_property
    def rival_spellings(self) -> list[list[str]]:
        """Groups of true types that differ only in case or punctuation, each with its most used first.

        A type that the label map renames to itself is meant to stand apart.
        """
        kept = {old for old, new in self.label_map.get(TRUTH, {}).items() if old == new}
        return alike(s.type for d in self.documents for s in d.truth if s.type and s.type not in kept)

    def repeats_truth(self, model: ModelId) -> bool:
        predictions = self.results[model].predictions
        return bool(self.labelled.any()) and all(
            Counter(s[:2] for s in predictions.get(document.name, ()))
            == Counter(s[:2] for s in document.truth)
            for document in self.documents
            if document.truth
        )

    @property
    def has_types_to_map(self) -> bool:
        return bool(self.rival_spellings) or any(map(self.unknown_types, self.results))

    @property
    def adjustable_settings(self) -> tuple[str, ...]:
        return ("iou", "tolerance")

    @property
    def picture_files(self) -> list[str]:
        return [name for document in self.documents for name in document.pdf_places]

    @property
    def source_urls(self) -> list[str]:
        return [document.pdf_url for document in self.documents if document.pdf_url]

    @cached_property
    def item_names(self) -> Sequence[str]:
        return list(self.positions)

    def sizes(self, scored: Ints | None = None) -> list[str]:
        scored = np.flatnonzero(self.labelled) if scored is None else scored
        shown = scored.tolist() if self.labelled.any() else range(len(self.documents))
        pages = sum(self.documents[position].page_count for position in shown)
        sizes = [counted(len(shown), "document"), counted(pages, "page")]
        if self.types:
            sizes.append(counted(len(self.types), "type"))
        if self.left_out:
            sizes.append(f"{len(self.left_out):,} more left out for invalid truth")
        return sizes

    @cached_property
    def progress(self) -> Progress:
        return _progress(self)

    def only(self, kept: Mask) -> Self:
        positions = np.flatnonzero(kept).tolist()
        documents = {self.documents[position].name: self.documents[position] for position in positions}

        def among(by_document: Mapping[str, Value]) -> dict[str, Value]:
            return {name: by_document[name] for name in documents if name in by_document}

        return replace(
            self,
            documents=tuple(documents.values()),
            attributes={
                name: list(compress(cells, kept.tolist())) for name, cells in self.attributes.items()
            },
            corrected=tuple(name for name in self.corrected if name in documents),
            results={
                model: replace(
                    found,
                    predictions=among(found.predictions),
                    spends=among(found.spends),
                    start_probabilities=among(found.start_probabilities),
                    document_notes=among(found.document_notes),
                )
                for model, found in self.results.items()
            },
        )

    def with_own_notes(self) -> Self:
        if (saved := self.saved) is None:
            return self
        documents = {document.name: document for document in self.documents}
        results = {}
        for model, found in self.results.items():
            own = prepared_results(saved, model, documents, (), found).notes
            notes = [*own, *type_note(self, model, saved.map_file)]
            results[model] = replace(found, notes=relative_to(saved.folder, notes))
        return replace(self, results=results)

    def with_corrections(self, corrections: Corrections) -> "SplitBenchmark":

        return prepare(replace(self._correctable(), corrections=corrections), self)

    def as_stated(self, correction: Correction) -> Correction:

        return stamped(self, as_stated(self._correctable(), correction))

    def filed(self, item: str) -> Truth:
        return self._filed_documents[item].truth if item in self._filed_documents else ()

    def pdf_places(self, item: str) -> list[str]:
        return self._filed_documents[item].pdf_places if item in self._filed_documents else []

    @cached_property
    def _filed_documents(self) -> dict[str, Document]:
        return {document.name: document for document in (self.saved or self).documents}

    def _correctable(self) -> SavedSplits:
        if self.saved is None:
            raise InputError("Only a benchmark that was read from a folder can be corrected.")
        return self.saved

    def content(self, models: Sequence[ModelId]) -> Mapping[str, object]:
        return {
            "truth": [(d.name, d.page_count, d.truth, sorted(d.ignored)) for d in self.documents],
            "results": {model: self.results[model].predictions for model in models},
        }

    def spending(
        self, model: ModelId, partition: str, items: Sequence[int] | None
    ) -> list[tuple[int, Spend]]:
        results = self.results[model]
        if items is None:
            items = [self.positions[name] for name in results.predictions]
        documents = (self.documents[item] for item in items)
        return [(d.page_count, results.spends.get(d.name, UNKNOWN_SPEND)) for d in documents]

    def anonymised(self, aliases: Mapping[ModelId, ModelId]) -> Self:
        numbered = {name: f"Document {position + 1}" for name, position in self.positions.items()}
        return replace(
            self,
            documents=tuple(
                Document(numbered[d.name], d.page_count, d.truth, ignored=d.ignored) for d in self.documents
            ),
            label_map={},
            saved=None,
            results={
                aliases[model]: SplitResults(
                    source="",
                    predictions={  # without the reasons, which may hold any name
                        numbered[name]: tuple(Segment.of(s.type, s.order, s.confidence) for s in split)
                        for name, split in saved.predictions.items()
                    },
                    spends={numbered[name]: spend for name, spend in saved.spends.items()},
                    start_probabilities={
                        numbered[name]: by_page for name, by_page in saved.start_probabilities.items()
                    },
                )
                for model, saved in self.results.items()
            },
        )


def prepare(saved: SavedSplits, previous: SplitBenchmark | None = None) -> SplitBenchmark:
    """The benchmark that is scored. It keeps `saved`, so that another can be derived from it.

    No file is read. With a `previous` benchmark, only what differs from it is prepared again.
    """
    if previous and not (previous.saved and previous.saved.label_map == saved.label_map):
        previous = None
    stated = corrected(saved)
    mapped = _mapped_documents(stated, previous)
    documents = {document.name: document for document in mapped if not _is_emptied(document)}
    if not documents:
        raise InputError("It drops every segment of the truth.", saved.folder / saved.map_file)
    before = {document.name: document for document in previous.documents} if previous else {}
    changed = {
        name for name in documents.keys() | before.keys() if not _same(documents.get(name), before.get(name))
    }

    kept = _unchanged_results(saved, tuple(documents.values()), previous)

    def results_of(model: ModelId) -> SplitResults:
        answers = saved.results[model].answers
        if not (previous and previous.saved and model in previous.saved.results):
            return prepared_results(saved, model, documents, answers, None)
        old = previous.saved.results[model].answers
        others = {name for name in answers.keys() | old.keys() if answers.get(name) is not old.get(name)}
        return prepared_results(saved, model, documents, changed | others, previous.results[model])

    benchmark = SplitBenchmark(
        folder=saved.folder,
        config=saved.config,
        results={model: kept.get(model) or results_of(model) for model in saved.results},
        documents=tuple(documents.values()),
        left_out=saved.left_out,
        label_map=saved.label_map,
        saved=saved,
        record=saved.record,
        runs=saved.runs,
        unread=saved.unread,
        corrections=saved.corrections,
        corrected=stated.corrected,
        unfit=stated.unfit,
        attributes=_attributes(saved, documents),
    )
    notes = list(stated.truth_notes)
    if emptied := [document.name for document in mapped if _is_emptied(document)]:
        message = f"Not scored, since all their segments are dropped: {examples(emptied)}."
        notes.append(Note(saved.map_file, message, problem=False))
    notes += spelling_notes(benchmark, _truth_place(saved), saved.map_file)
    notes += [*saved.result_notes, *map_notes(stated)]
    results = {
        model: kept.get(model)
        or replace(
            found,
            notes=relative_to(saved.folder, [*found.notes, *type_note(benchmark, model, saved.map_file)]),
        )
        for model, found in benchmark.results.items()
    }
    return replace(benchmark, results=results, notes=relative_to(saved.folder, notes))


def _unchanged_results(
    saved: SavedSplits, documents: tuple[Document, ...], previous: SplitBenchmark | None
) -> dict[ModelId, SplitResults]:
    if not (previous and (old := previous.saved)):
        return {}
    if (previous.documents, old.config, old.map_file) != (documents, saved.config, saved.map_file):
        return {}
    return {m: own for m, own in previous.results.items() if old.results[m] is saved.results.get(m)}


def _attributes(saved: SavedSplits, documents: Mapping[str, Document]) -> dict[str, list[str]]:
    stated = {name: [values.get(d, "") for d in documents] for name, values in saved.attributes.items()}
    if LENGTH not in map(str.casefold, stated):
        stated[LENGTH] = [str(document.page_count) for document in documents.values()]
    return stated


def _is_emptied(document: Document) -> bool:
    """Whether the label map dropped all its segments. An unlabelled document never had any."""
    return not document.truth and bool(document.ignored)


def _same(document: Document | None, other: Document | None) -> bool:
    return document is other or document == other


def _truth_place(saved: SavedSplits) -> str:
    """The truth's file, or nothing if it has several."""
    sources = {document.source for document in saved.documents}
    return sources.pop() if len(sources) == 1 else ""


def _mapped_documents(saved: SavedSplits, previous: SplitBenchmark | None) -> list[Document]:
    if TRUTH not in saved.label_map:
        return list(saved.documents)
    done: dict[int, Document] = {}
    if previous and previous.saved:
        stated = {document.name: document for document in corrected(previous.saved).documents}
        done = {id(stated[document.name]): document for document in previous.documents}
    return [
        done.get(id(document)) or mapped_truth(document, saved.label_map[TRUTH])
        for document in saved.documents
    ]


def type_note(benchmark: SplitBenchmark, model: ModelId, map_file: str) -> list[Note]:
    """A note on the types that only the model uses.

    It is a problem if the model also leaves true types unused: it then probably has other names for them.
    """
    results, unknown = benchmark.results[model], benchmark.unknown_types(model)
    if not unknown:
        return []
    message = (
        f"The truth lacks {counted(len(unknown), 'type')} that this model names: {examples(unknown)}. "
        f"Such types count as wrong. Map other names for true types in {map_file}, {_DRAFTED}."
    )
    return [Note(results.source, message, problem=bool(benchmark.types - results.types))]


def spelling_notes(benchmark: SplitBenchmark, truth_file: str, map_file: str) -> list[Note]:
    """A problem for each group of true types that are probably one type."""
    return [
        Note(
            truth_file,
            f"The types {examples(names, 10)} differ only in case or punctuation, and are scored as "
            f"{len(names)} types. Correct the truth, or join them in {map_file}, {_DRAFTED}. "
            "To keep a type apart, map it to itself for the model “truth”.",
        )
        for names in benchmark.rival_spellings
    ]


def _progress(benchmark: SplitBenchmark) -> Progress:
    first_labels, waiting, origins = [], [], []
    for document in benchmark.documents:
        if not document.truth:
            waiting.append(document.name)
        elif not benchmark.has_filed_truth(document.name):
            first_labels.append(document.name)
            if (line := benchmark.corrections.truth_of(document.name)) and is_unchanged_draft(line):
                answers = {m: own.predictions.get(document.name, ()) for m, own in benchmark.results.items()}
                agreeing = (str(m) for m, answer in answers.items() if is_same_split(document.truth, answer))
                origins.append(draft_origins(line, agreeing))
    labelled = [document.name for document in benchmark.documents if document.truth]
    began_unlabelled, is_filed = bool(waiting or first_labels), len(labelled) > len(first_labels)
    progress = Progress("document", len(labelled), len(benchmark.documents), began_unlabelled, is_filed)
    batches = dict(zip(benchmark.item_names, benchmark.attributes.get(BATCH, ()), strict=False))
    progress = with_sample(progress, labelled, first_labels, waiting, batches)
    return with_origins(progress, origins, benchmark.model_names)
