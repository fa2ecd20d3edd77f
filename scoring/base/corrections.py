"""The records of `corrections.jsonl`, and what they add up to for each item."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import cached_property

from pagelens.scoring.core.notes import InputError, Note, quoted
from pagelens.scoring.core.segments import Segment

AGREEMENT, BLANK = "agreement", "blank"


LOG_FILE = "corrections.jsonl"


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


@dataclass(frozen=True, slots=True)
class Correction:
    """One line of the log. With no truth, no edited draft and none of the three flags, it is a note alone."""

    item: str
    """A document's name, or an image's id."""
    segments: tuple[Segment, ...] | None = None
    label: str | None = None
    by: str = ""
    at: str = field(default_factory=now)
    note: str = ""
    confirmed: bool = False
    """The reviewer found what was shown right, and changed nothing."""
    excluded: bool = False
    """The item counts in no score."""
    reverted: bool = False
    """Alone, it restores the truth files' version. Otherwise the line repeats the decision that returns."""
    draft: tuple[Segment, ...] | str | None = None
    """The segments or the label that the review of an unlabelled item began from."""
    draft_source: str = ""
    """The model that the draft came from."""
    edited_draft: tuple[Segment, ...] | None = None
    """A draft that a reviewer has changed and not yet confirmed. It is never scored."""
    page_count: int | None = None
    """The document's length when it was reviewed."""
    event: str = ""
    """The id of the event that made it, so that one which is sent again is stored once."""
    truth_digest: str = ""
    """Of what the truth files said of the item when it was reviewed."""
    pdf_digest: str = ""
    """Of the document's PDF when it was reviewed."""

    @property
    def gives_truth(self) -> bool:
        return self.segments is not None or self.label is not None

    @property
    def decides(self) -> bool:
        """Whether it says what the item's truth is, or that the item has none."""
        return self.gives_truth or self.confirmed or self.excluded

    @property
    def is_note(self) -> bool:
        return not (self.decides or self.reverted or self.edited_draft is not None)


@dataclass(frozen=True, eq=False)
class Corrections:
    """The whole log, oldest first. It is false where it has no entry."""

    entries: tuple[Correction, ...] = ()
    notes: tuple[Note, ...] = ()
    """Notes on the lines that could not be read, or that are out of order."""
    is_foreign: bool = False
    """Whether the file holds something else, so that nothing may be added to it."""

    def __len__(self) -> int:
        return len(self.entries)

    @cached_property
    def by_item(self) -> Mapping[str, tuple[Correction, ...]]:
        found: dict[str, list[Correction]] = {}
        for entry in self.entries:
            found.setdefault(entry.item, []).append(entry)
        return {item: tuple(entries) for item, entries in found.items()}

    def of(self, item: str) -> tuple[Correction, ...]:
        return self.by_item.get(item, ())

    def revision(self, item: str) -> int:
        """How often the item was decided or reverted. A note alone is in nobody's way, and does not count."""
        return sum(not entry.is_note for entry in self.of(item))

    @cached_property
    def decisions(self) -> Mapping[str, tuple[Correction, ...]]:
        """By item: the decisions that were not reverted, oldest first. Items without one are absent."""
        found = {}
        for item, entries in self.by_item.items():
            kept: list[Correction] = []
            for entry in entries:
                if entry.reverted:
                    del kept[-2 if entry.decides else 0 :]
                if entry.decides:
                    kept.append(entry)
            if kept:
                found[item] = tuple(kept)
        return found

    def standing(self, item: str) -> Correction | None:
        """The decision that holds now, or None if the item is not reviewed."""
        return self.decisions[item][-1] if item in self.decisions else None

    def truth_of(self, item: str) -> Correction | None:
        """The last line with segments or a label that was not reverted."""
        return next((entry for entry in reversed(self.decisions.get(item, ())) if entry.gives_truth), None)

    @cached_property
    def excluded(self) -> frozenset[str]:
        return frozenset(item for item, decisions in self.decisions.items() if decisions[-1].excluded)

    def anonymised(self, items: Mapping[str, str], models: Mapping[str, str]) -> "Corrections":
        """The same decisions under other names of items and models, without who, when and why."""
        return Corrections(
            tuple(
                replace(
                    entry,
                    item=items[entry.item],
                    draft_source=models.get(entry.draft_source, "a model") if entry.draft_source else "",
                    by="",
                    at="",
                    note="",
                    event="",
                    truth_digest="",
                    pdf_digest="",
                )
                for entry in self.entries
                if entry.item in items and not entry.is_note
            )
        )

    def reverting(self, item: str, *, by: str = "", note: str = "", event: str = "") -> Correction:
        """The line that takes back an item's standing decision, so that the one before it holds again."""
        if item not in self.decisions:
            raise InputError(f"{quoted(item)} has no correction to revert.")
        earlier = self.decisions[item][:-1]
        restored = earlier[-1] if earlier else Correction(item)
        return replace(restored, reverted=True, by=by, at=now(), note=note, event=event)


NO_CORRECTIONS = Corrections()


def misfit(correction: Correction, error: InputError) -> Note:
    """The note on a correction that no longer fits its item."""
    return Note(LOG_FILE, f"The correction of {quoted(correction.item)} is not applied. {error.note.message}")
