"""The records of a splitting benchmark."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from collections.abc import Set as AbstractSet
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self, TypeVar

import numpy as np

from pagelens.scoring.benchmark import UNKNOWN_SPEND, Benchmark, Cost, Kind, ModelId, Results, Spend
from pagelens.scoring.common.arrays import Ints, Mask
from pagelens.scoring.common.spelling import alike, composed
from pagelens.scoring.corrections.log import Correction, Corrections
from pagelens.scoring.notes import InputError, Note

if TYPE_CHECKING:
    from pagelens.scoring.splitting.saved import SavedSplits

Value = TypeVar("Value")

TRUTH = "truth"
"""What the label map calls the truth, in place of a model."""

Confidence = float | str | None
"""From 0 to 1, or a vendor's word."""


class Segment(NamedTuple):
    """One sub-document: its type, or None, and its pages, which count from 1 and ascend.

    >>> list(Segment.of("invoice", [3, 1, 2]).pages)
    [1, 2, 3]
    >>> Segment.of("invoice", [3, 1, 2]).order
    (3, 1, 2)
    """

    type: str | None
    pages: Sequence[int]
    """Ascending. Always a `range` where there is no gap, so that equal sets compare equal.

    As read from a file, an empty `range` is one that was written backwards.
    """
    confidence: Confidence = None

    @property
    def order(self) -> Sequence[int]:
        """The pages in the order in which they were saved. It plays no part when segments are compared."""
        return self.pages

    @classmethod
    def of(cls, type: str | None, pages: Iterable[int], confidence: Confidence = None) -> "Segment":
        """A segment from pages in any order. That order is kept as `order`, unless the pages are a set."""
        name = (type or "").strip() or None
        if isinstance(pages, range) and pages.step == 1:
            return cls(name, pages, confidence)
        listed = sorted(pages) if isinstance(pages, AbstractSet) else list(dict.fromkeys(pages))
        ordered = sorted(listed)
        unbroken = bool(ordered) and ordered[-1] - ordered[0] == len(ordered) - 1
        pages = range(ordered[0], ordered[-1] + 1) if unbroken else tuple(ordered)
        if listed == ordered:
            return cls(name, pages, confidence)
        segment = _ReorderedSegment(name, pages, confidence)
        segment.saved_order = tuple(listed)
        return segment


class _ReorderedSegment(Segment):
    """A segment whose pages were not saved in ascending order. As a tuple, it has the same three fields."""

    saved_order: tuple[int, ...]

    @property
    def order(self) -> Sequence[int]:
        return self.saved_order

    def _replace(self, *args: Any, **changes: Any) -> Any:
        changed = Segment(*self)._replace(*args, **changes)
        return changed if "pages" in changes else Segment.of(changed.type, self.order, changed.confidence)

    def __repr__(self) -> str:
        return f"Segment.of({self.type!r}, {self.order!r}, {self.confidence!r})"


@dataclass(frozen=True, slots=True)
class Document:
    """One PDF and its true segments."""

    name: str
    page_count: int
    truth: tuple[Segment, ...]
    """Empty if the document is unlabelled. It is then shown, and never scored."""
    source: str = ""
    """The file that holds its truth."""
    file_name: str = ""
    pdf_path: str = ""
    pdf_url: str = ""
    ignored: frozenset[int] = frozenset()
    """Pages that the label map dropped. They are shown, and count nowhere."""

    @property
    def pdf_places(self) -> list[str]:
        """Where its PDF is looked for, from the benchmark's folder."""
        return list(filter(None, [self.pdf_path, f"pdfs/{self.file_name}", f"pdfs/{self.name}.pdf"]))


@dataclass(frozen=True, eq=False, kw_only=True)
class SplitResults(Results):
    predictions: Mapping[str, tuple[Segment, ...]]
    """By document. One that failed or has no result is absent."""
    costs: Mapping[str, Cost] = field(default_factory=dict)
    spends: Mapping[str, Spend] = field(default_factory=dict, repr=False)
    """By document: its `costs`, and also the money and the tokens."""
    start_probabilities: Mapping[str, Mapping[int, float]] = field(default_factory=dict, repr=False)
    """By document and then by page: the probability that the page starts a segment, if the model gave it."""
    document_notes: Mapping[str, tuple[Note, ...]] = field(default_factory=dict, repr=False)
    """The part of `notes` that concerns single documents, by document."""

    @cached_property
    def types(self) -> frozenset[str]:
        return types_of(self.predictions.values())

    @property
    def untyped(self) -> bool:
        """Whether the model finds segments without giving them types."""
        return not self.types and any(self.predictions.values())


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class SplitBenchmark(Benchmark[SplitResults]):
    """A benchmark of documents to split into segments."""

    kind: ClassVar[Kind] = "splitting"

    documents: tuple[Document, ...]
    label_map: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """By model as `label_map.csv` names it: the new name of each type. It has been applied."""
    saved: "SavedSplits | None" = field(default=None, repr=False)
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

    @property
    def item_names(self) -> Sequence[str]:
        return list(self.positions)

    @property
    def sliced_items(self) -> Ints:
        return np.arange(len(self.documents))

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
                    costs=among(found.costs),
                    spends=among(found.spends),
                    start_probabilities=among(found.start_probabilities),
                    document_notes=among(found.document_notes),
                )
                for model, found in self.results.items()
            },
        )

    def with_own_notes(self) -> "SplitBenchmark":
        from pagelens.scoring.splitting.preparation import with_own_notes  # it imports these records

        return with_own_notes(self)

    def with_corrections(self, corrections: Corrections) -> "SplitBenchmark":
        from pagelens.scoring.splitting.preparation import prepare  # it imports these records

        return prepare(replace(self._correctable(), corrections=corrections), self)

    def as_stated(self, correction: Correction) -> Correction:
        from pagelens.scoring.corrections.documents import as_stated
        from pagelens.scoring.corrections.stamps import stamped

        return stamped(self, as_stated(self._correctable(), correction))

    def _correctable(self) -> "SavedSplits":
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
                    predictions={numbered[name]: split for name, split in saved.predictions.items()},
                    costs={numbered[name]: cost for name, cost in saved.costs.items()},
                    spends={numbered[name]: spend for name, spend in saved.spends.items()},
                    start_probabilities={
                        numbered[name]: by_page for name, by_page in saved.start_probabilities.items()
                    },
                )
                for model, saved in self.results.items()
            },
        )


def types_of(splits: Iterable[Iterable[Segment]]) -> frozenset[str]:
    return frozenset({segment.type for split in splits for segment in split if segment.type})


def runs(pages: Sequence[int]) -> list[range]:
    """The unbroken stretches of ascending pages."""
    if isinstance(pages, range):
        return [pages] if pages else []
    found: list[range] = []
    for page in pages:
        first = found.pop().start if found and found[-1].stop == page else page
        found.append(range(first, page + 1))
    return found


def page_list(pages: Sequence[int], most_runs: int = 8) -> str:
    """Pages as people write them: 1–3, 7."""
    parts = [f"{run[0]}–{run[-1]}" if run[0] != run[-1] else str(run[0]) for run in runs(pages)]
    rest = f" and {len(parts) - most_runs:,} more" if len(parts) > most_runs else ""
    return ", ".join(parts[:most_runs]) + rest


def pages_named(pages: Sequence[int]) -> str:
    return f"{'page' if pages[0] == pages[-1] else 'pages'} {page_list(pages)}"
