"""The log as its reviewers think of it, with one step for each correction, and its effect on the scores."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import NamedTuple

from pagelens.scoring.analysis.kinds import AnyBenchmark
from pagelens.scoring.base.benchmark import ModelId, Truth
from pagelens.scoring.base.corrections import Correction, Corrections
from pagelens.scoring.base.scores import Scores
from pagelens.scoring.core.memo import memoised
from pagelens.scoring.core.segments import Segment
from pagelens.scoring.splitting.benchmark import SplitBenchmark
from pagelens.scoring.splitting.label_map import Renames, renamed
from pagelens.scoring.splitting.records import TRUTH


class Change(NamedTuple):
    pages: range
    what: str


@dataclass(eq=False)
class Step:
    """One correction, revert or note. A draft's edits are one step, and so are edits that were confirmed."""

    lines: list[Correction]
    before: Truth
    """Empty where the item had no truth."""
    after: Truth
    notes: list[Correction] = field(default_factory=list)
    """The notes that its reviewer added on the same day, before anything else happened to the item."""
    draft: Truth = ""
    """What the step began from, where the item had no truth."""
    decisions: int = 0
    """How many of the item's decisions that were not reverted belong to it."""
    is_latest: bool = False
    """Whether a revert of the item would take back this step."""
    now: Truth = ""
    """The item's truth after all its steps. Empty if it is excluded."""

    @property
    def last(self) -> Correction:
        return self.lines[-1]

    @property
    def is_draft(self) -> bool:
        return self.last.edited_draft is not None

    @property
    def is_revert(self) -> bool:
        return self.last.reverted and not self.is_draft

    @property
    def is_replaced(self) -> bool:
        """Whether a later step changed the same label or pages again."""
        if self.is_latest or self.last.excluded:
            return not self.is_latest
        if isinstance(self.before, str) or isinstance(self.after, str) or isinstance(self.now, str):
            return self.after != self.now
        own = changes(self.before, self.after)
        since = {page for change in changes(self.after, self.now) for page in change.pages}
        return any(since.intersection(change.pages) for change in own) if own else bool(since)


@memoised
def history(benchmark: AnyBenchmark) -> list[Step]:
    """Every step, oldest first. Types have the names that the label map gives them."""
    log = benchmark.corrections
    renames = benchmark.label_map.get(TRUTH, {}) if isinstance(benchmark, SplitBenchmark) else {}
    steps = [
        step for item, lines in log.by_item.items() for step in _steps(lines, benchmark.filed(item), renames)
    ]
    places = {id(line): place for place, line in enumerate(log.entries)}
    return sorted(steps, key=lambda step: places[id(step.last)])


def taking_back(log: Corrections, item: str, event: str = "") -> list[Correction]:
    """The lines that revert an item's latest step. Each takes back one of its decisions."""
    latest = next((step for step in _steps(log.of(item), "", {}) if step.is_latest), None)
    if latest and latest.decisions == len(log.decisions[item]):
        return [Correction(item, reverted=True, event=event)]
    lines: list[Correction] = []
    for _ in range(latest.decisions if latest else 1):
        lines.append(Corrections((*log.of(item), *lines)).reverting(item, event=event))
    return lines


def _steps(lines: Iterable[Correction], original: Truth, renames: Renames) -> list[Step]:
    timeline = _Timeline(original, renames)
    for line in lines:
        timeline.add(line)
    return timeline.finished()


@dataclass
class _Timeline:
    """One item's steps, built line by line."""

    original: Truth
    renames: Renames
    steps: list[Step] = field(default_factory=list)
    kept: list[tuple[Correction, Step]] = field(default_factory=list)
    """As in `Corrections.decisions`, each with its step."""
    draft: Truth = ""

    def add(self, line: Correction) -> None:
        if line.is_note and self.steps and _explains(line, self.steps[-1].last):
            self.steps[-1].notes.append(line)
            return
        self.draft = line.draft or self.draft
        previous = next((step for step in reversed(self.steps) if not step.last.is_note), None)
        step = Step([line], self._truth(), self._truth(), draft=self.draft)
        self.steps.append(step)
        if line.reverted:
            self._revert(line, step)
        if previous and _continues(step, previous):
            self._fold(previous, step)
        if line.decides and not line.reverted:
            if line.confirmed:
                self._fold_confirmed_edits(step)
            self.kept.append((line, step))
        step.after = self._truth() if line.edited_draft is None else line.edited_draft

    def finished(self) -> list[Step]:
        now = "" if self.kept and self.kept[-1][0].excluded else self._truth()
        for _, step in self.kept:
            step.decisions, step.is_latest, step.now = step.decisions + 1, step is self.kept[-1][1], now
        return self.steps

    def _truth(self) -> Truth:
        given = (line.label or line.segments or () for line, _ in reversed(self.kept) if line.gives_truth)
        found = next(given, self.original)
        return tuple(renamed(found, self.renames)) if self.renames and isinstance(found, tuple) else found

    def _revert(self, line: Correction, step: Step) -> None:
        """A revert that decides restates the decision before the last. Any other takes back them all."""
        if line.decides:
            self.kept[-2:] = [(line, self.kept[-2][1] if len(self.kept) > 1 else step)]
        else:
            self.kept.clear()

    def _fold_confirmed_edits(self, step: Step) -> None:
        for edit, owner in reversed(self.kept):
            if edit.segments is None or edit.confirmed or edit.excluded or owner.last.by != step.last.by:
                break
            if owner in self.steps:
                self._fold(owner, step)

    def _fold(self, earlier: Step, into: Step) -> None:
        self.steps.remove(earlier)
        into.lines[:0], into.notes[:0], into.before = earlier.lines, earlier.notes, earlier.before
        self.kept = [(line, into if owner is earlier else owner) for line, owner in self.kept]


def _continues(step: Step, previous: Step) -> bool:
    """The lines of one revert belong together, and so do the edits of a draft and the truth they become."""
    line = step.last
    if line.reverted:
        return previous.is_revert and bool(line.event) and line.event == previous.last.event
    return previous.is_draft and (step.is_draft or line.segments is not None)


def _explains(note: Correction, line: Correction) -> bool:
    return not line.is_note and (note.by, note.at[:10]) == (line.by, line.at[:10])


def changes(before: tuple[Segment, ...], after: tuple[Segment, ...]) -> list[Change]:
    """What differs between two splits of a document, in the order of the pages."""
    old, new = set(before) - set(after), set(after) - set(before)
    old_starts, new_starts = ({s.pages[0] for s in split if s.pages} for split in (before, after))
    found = [
        Change(range(page, page + 1), f"boundary {'added' if page in new_starts else 'removed'}")
        for page in old_starts ^ new_starts
    ]
    old_types, new_types = _page_types(before), _page_types(after)
    pages = sorted({page for segment in old | new for page in segment.pages})
    nowhere = "no segment"
    pairs = [(p - n, old_types.get(p, nowhere), new_types.get(p, nowhere)) for n, p in enumerate(pages)]
    for (_, was, now), run in groupby(zip(pairs, pages, strict=True), key=lambda both: both[0]):
        if was != now:
            numbers = [page for _, page in run]
            found.append(Change(range(numbers[0], numbers[-1] + 1), f"{was} → {now}"))
    if pages and not found:  # pages moved between interleaved segments of one type
        found.append(Change(range(pages[0], pages[-1] + 1), "grouped differently"))
    return sorted(found, key=lambda change: change.pages.start)


def _page_types(split: tuple[Segment, ...]) -> dict[int, str]:
    types = defaultdict(list)
    for segment in split:
        for page in segment.pages:
            types[page].append(segment.type or "no type")
    return {page: " and ".join(sorted(names)) for page, names in types.items()}


class Effect(NamedTuple):
    """A model's score against the truth files alone, and on the same items with their corrections."""

    model: ModelId
    original: float | None
    corrected: float | None

    @property
    def change(self) -> float | None:
        return None if self.original is None or self.corrected is None else self.corrected - self.original


def effects(scores: Scores) -> list[Effect]:
    """For each model, best first, whichever truth `scores` uses. It is on the ranking metric."""
    metric = scores.ranking_metric
    original, corrected = _against(scores, True), _without_first_labels(_against(scores, False))
    return [Effect(m, original.value(m, metric), corrected.value(m, metric)) for m in scores.standings()]


@memoised
def _without_first_labels(scores: Scores) -> Scores:
    """Newly labelled items move a score too, but that is no effect of a correction."""
    if scores.correction_count == len(scores.reviewed.corrected):
        return scores
    log = scores.reviewed.corrections
    kept = replace(
        log, entries=tuple(entry for entry in log.entries if scores.reviewed.has_filed_truth(entry.item))
    )
    return scores.on(scores.reviewed.with_corrections(kept), scores.models)


@memoised
def _against(scores: Scores, original_truth: bool) -> Scores:
    if scores.settings.original_truth == original_truth:
        return scores
    return scores.with_settings(replace(scores.settings, original_truth=original_truth))
