"""The records of a splitting benchmark: as its files state them, and as they are scored."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from pagelens.scoring.base.benchmark import (
    Cost,
    ModelId,
    Results,
    Spend,
)
from pagelens.scoring.base.corrections import NO_CORRECTIONS, Correction, Corrections
from pagelens.scoring.core.config import Config
from pagelens.scoring.core.notes import InputError, Note, quoted
from pagelens.scoring.core.readings import Record
from pagelens.scoring.core.run_record import Plan
from pagelens.scoring.core.segments import Segment, types_of

TRUTH = "truth"
"""What the label map calls the truth, in place of a model."""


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
    spends: Mapping[str, Spend] = field(default_factory=dict, repr=False)
    """By document."""
    start_probabilities: Mapping[str, Mapping[int, float]] = field(default_factory=dict, repr=False)
    """By document and then by page: the probability that the page starts a segment, if the model gave it."""
    document_notes: Mapping[str, tuple[Note, ...]] = field(default_factory=dict, repr=False)
    """The part of `notes` that concerns single documents, by document."""

    @cached_property
    def types(self) -> frozenset[str]:
        return types_of(self.predictions.values())

    @property
    def costs(self) -> dict[str, Cost]:
        return {name: Cost(spend.seconds, spend.credits) for name, spend in self.spends.items()}

    @property
    def untyped(self) -> bool:
        """Whether the model finds segments without giving them types."""
        return not self.types and any(self.predictions.values())


class Answer(NamedTuple):
    """What one model saved for one document."""

    source: str
    segments: tuple[Segment, ...] | None
    """None if the answer could not be read."""
    notes: tuple[Note, ...] = ()
    """What the reader noticed about this answer."""
    spend: Spend | None = None
    vendor_remarks: tuple[str, ...] = ()
    """Remarks on a vendor's response. Each is reported once for all the documents that it concerns."""
    start_probabilities: Mapping[int, float] | None = None
    """By page: the probability that it starts a segment."""


@dataclass(frozen=True, eq=False, kw_only=True)
class SavedAnswers(Results):
    """One model's answers. Its `notes` are those that concern no single document."""

    answers: Mapping[str, Answer]
    """By the name of the document."""
    unmatched: tuple[Note, ...] = ()
    """Notes on the rows that name no document of the truth."""

    @property
    def start_probabilities(self) -> dict[str, Mapping[int, float]]:
        """By document and then by page, for the answers that have them."""
        answers = self.answers.items()
        return {name: answer.start_probabilities for name, answer in answers if answer.start_probabilities}


@dataclass(frozen=True, eq=False, kw_only=True)
class SavedSplits:
    """All that was read from a folder. `benchmark.prepare` makes the scored benchmark from it."""

    folder: Path
    config: Config
    documents: tuple[Document, ...]
    left_out: tuple[str, ...]
    """Documents whose truth is invalid."""
    results: Mapping[ModelId, SavedAnswers]
    label_map: Mapping[str, Mapping[str, str]]
    map_file: str
    """The name of the label map's file, or the name that it would have."""
    has_every_set: bool
    """Whether every result set was read."""
    truth_notes: tuple[Note, ...] = ()
    result_notes: tuple[Note, ...] = ()
    """Notes on the files under `results/` that belong to no model."""
    record: Record = field(default_factory=Record, repr=False)
    corrections: Corrections = field(default=NO_CORRECTIONS, repr=False)
    """The review's log. It has not been applied to `documents`."""
    corrected: tuple[str, ...] = ()
    unfit: frozenset[Correction] = frozenset()
    """As in `Benchmark`, once the log has been applied."""
    attributes: Mapping[str, Mapping[str, str]] = field(default_factory=dict, repr=False)
    """By name, and then by document."""
    unread: tuple[ModelId, ...] = ()
    runs: Mapping[str, Plan] = field(default_factory=dict, repr=False)


def unusable_answer(document: str, error: InputError, source: str) -> Note:
    return Note(
        error.note.file or source, f"{error.note.message} Document {quoted(document)} is scored as empty."
    )
