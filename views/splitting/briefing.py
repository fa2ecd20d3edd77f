"""The briefing's examples for splitting. A claim is checked against the pages that are drawn with it."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.core.notes import counted
from pagelens.scoring.core.segments import Segment, runs
from pagelens.scoring.splitting.alignment import type_codes
from pagelens.scoring.splitting.findings.cases import kinds_by_count, scored_errors
from pagelens.scoring.splitting.findings.errors import Outcome
from pagelens.scoring.splitting.findings.marks import Mark, marks
from pagelens.scoring.splitting.scores import SplitScores
from pagelens.views.briefing.examples import (
    Example,
    Places,
    Shown,
    commonest,
    drawn_name,
    from_the_middle,
    out_of,
    rival_name,
)
from pagelens.views.briefing.slides import Band, Pages, Span, Tag
from pagelens.views.elements.colours import type_colour
from pagelens.views.elements.markup import render
from pagelens.views.scene import Scene
from pagelens.views.splitting.strip import excerpt

_SLIDE_PAGES, _OVERVIEW_PAGES = 5, 10
_DOCUMENTS_TRIED, _WINDOWS_TRIED = 9, 40
_MISTAKES = {
    Outcome.MERGED: "joining segments that should be apart",
    Outcome.CUT_IN_PIECES: "cutting one segment in pieces",
    Outcome.BOUNDARY_SHIFTED: "splitting in the wrong place",
    Outcome.WRONG_TYPE: "giving a segment the wrong type",
    Outcome.MISSED: "missing a segment",
    Outcome.SPURIOUS: "adding a segment that is not there",
}

Merit = tuple[float, ...]


class _Window(NamedTuple):
    """A few pages, with the segments of the truth and of some models cut to them."""

    document: int
    pages: range
    truth: list[Segment]
    answers: list[list[Segment]]

    @property
    def places(self) -> Places:
        return {(self.document, page) for page in self.pages}

    def is_right(self, segment: Segment) -> bool:
        return any(segment.pages == true.pages and _same_type(segment, true) for true in self.truth)

    def right(self, band: int) -> int:
        return len({segment.pages for segment in self.answers[band] if self.is_right(segment)})

    def is_flawless(self, band: int) -> bool:
        return self.right(band) == len(self.truth) == len(self.answers[band])

    def mistakes(self) -> set[Outcome]:
        """The kinds of mistake that can be seen in the first model's band."""
        said = self.answers[0]
        pairs = [(t, s) for t in self.truth for s in said if not set(t.pages).isdisjoint(s.pages)]
        seen = {
            Outcome.MERGED: len({s for _, s in pairs}) < len(set(pairs)),
            Outcome.CUT_IN_PIECES: len({t for t, _ in pairs}) < len(set(pairs)),
            Outcome.BOUNDARY_SHIFTED: any(t.pages != s.pages for t, s in pairs),
            Outcome.WRONG_TYPE: any(t.type != s.type for t, s in pairs),
            Outcome.MISSED: self.right(0) < len(self.truth),
            Outcome.SPURIOUS: self.right(0) < len(said),
        }
        return {kind for kind in seen if seen[kind]}


def examples(scene: Scene[SplitScores], model: ModelId | None, rival: ModelId | None) -> dict[str, Example]:
    own = {"success": success(scene, model, rival), "failure": failure(scene, model)} if model else {}
    return {"task": task(scene), **own}


def task(scene: Scene[SplitScores]) -> Example:
    scores, documents = scene.scores, scene.scores.benchmark.documents
    claim = (
        f"The job is to split a PDF into its segments{', and to name each' * bool(scores.benchmark.types)}."
    )

    def show(item: int, taken: Places) -> Shown | None:
        document = documents[item]
        starts = [segment.pages[0] for segment in document.truth]
        # Three segments in five pages show both that they differ and that one can be longer than a page.
        window = _best(_windows(scores, item, [], starts, taken), lambda w: (-abs(len(w.truth) - 3),))
        size = f"{counted(len(document.truth), 'segment')} on {counted(document.page_count, 'page')}"
        return window and _shown(scores, window, [], claim, f"This one has {size}.")

    items = scores.documents if len(scores.documents) else np.arange(len(documents))
    lengths = np.array([documents[item].page_count for item in items])
    return Example("the document of median length", from_the_middle(items, lengths), show)


def success(scene: Scene[SplitScores], model: ModelId, rival: ModelId | None) -> Example:
    scores, matches = scene.scores, scene.scores.matches(model)
    truth, models = matches.alignment.truth, [rival, model] if rival else [model]
    scored = scores.in_scope[truth.document]
    own, theirs = matches.found & scored, scores.matches(rival).found & scored if rival else scored & False
    gained, name, other = own & ~theirs, scores.label(model), rival_name(scores, rival) if rival else ""
    detail = f"In all, it finds {out_of(int(gained.sum()), int(scored.sum()), 'segment')}."
    if rival:
        more, fewer = counted(int(gained.sum()), "segment"), int((theirs & ~own).sum())
        detail = f"In all, it finds {more} that the other misses."
        detail += f" The reverse holds for {fewer:,}." if fewer else " The reverse never happens."

    def merit(window: _Window) -> Merit | None:
        lead = window.right(-1) - (window.right(0) if rival else 0)
        return (window.is_flawless(-1), min(len(window.truth), 3), lead) if lead > 0 else None

    def find(item: int, taken: Places) -> _Window | None:
        among = truth.segments_of(item)
        starts = [
            s.pages[0] for s, is_gained in zip(truth.segments[among], gained[among], strict=True) if is_gained
        ]
        return _best(_windows(scores, item, models, starts, taken), merit)

    def show(item: int, taken: Places) -> Shown | None:
        if (window := find(item, taken)) is None:
            return None
        if window.is_flawless(-1):
            claim = f"{name} gets these pages right{f', and {other} does not' if rival else ''}."
        else:
            claim = f"Here, {name} gets {counted(window.right(-1), 'segment')} right"
            claim += f", and {other} {window.right(0) or 'none'}." if rival else "."
        return _shown(scores, window, models, claim, detail)

    candidates = _clearest_first(
        from_the_middle(*np.unique(truth.document[gained], return_counts=True)), find, merit
    )
    return Example("the clearest pages among the documents with a typical gain", candidates, show)


def failure(scene: Scene[SplitScores], model: ModelId, length: int = _SLIDE_PAGES) -> Example:
    scores, matches = scene.scores, scene.scores.matches(model)
    by_kind, alignment = scored_errors(scores, model), matches.alignment
    kind = next(iter(kinds_by_count(scores, model)), Outcome.MISSED)
    errors, total = by_kind.get(kind, []), sum(map(len, by_kind.values()))
    is_untyped = kind is Outcome.WRONG_TYPE and alignment.lacks_types
    mistake = "giving a segment no type" if is_untyped else _MISTAKES[kind]
    claim = commonest(scores.label(model), mistake, [len(own) for own in by_kind.values()])
    detail = f"That is {len(errors):,} of its {total:,} mistakes." if total > 1 else "It makes no other."
    detail += f" {_flawless(scores, model)}"

    def merit(window: _Window) -> Merit | None:
        seen = window.mistakes()
        is_clear = not (seen - {kind}) & {Outcome.MERGED, Outcome.CUT_IN_PIECES}
        return (is_clear, min(window.right(0), 1), -len(seen)) if kind in seen else None

    def find(item: int, taken: Places) -> _Window | None:
        here = [error for error in errors if error.document == item]
        segments = [alignment.truth.segments[at] for error in here for at in error.true]
        segments += [alignment.predicted.segments[at] for error in here for at in error.predicted]
        edges = sorted({segment.pages[end] for segment in segments for end in (0, -1)})
        return _best(_windows(scores, item, [model], edges, taken, length), merit)

    def show(item: int, taken: Places) -> Shown | None:
        window = find(item, taken)
        return window and _shown(scores, window, [model], claim, detail)

    documents = np.array([error.document for error in errors], dtype=int)
    candidates = _clearest_first(from_the_middle(*np.unique(documents, return_counts=True)), find, merit)
    return Example("the clearest pages among the documents with a typical number of them", candidates, show)


def typical_failure(scene: Scene[SplitScores], model: ModelId) -> Markup:
    """The briefing's failure, with more pages in less height."""
    example = failure(scene, model, _OVERVIEW_PAGES)
    for shown in filter(None, (example.show(item, set()) for item in example.candidates)):
        assert isinstance(shown.figure, Pages)
        item, pages, _ = shown.figure
        middle = pages[(len(pages) - 1) // 2]
        marked = [mark.first for mark in marks(scene.scores.matches(model), item) if mark.first in pages]
        page = min(marked, key=lambda page: abs(page - middle), default=middle)
        drawing = excerpt(scene, item, [model], page, pages=pages)
        return render("failure", claim=shown.claim, drawing=drawing)
    return Markup()


def _flawless(scores: SplitScores, model: ModelId) -> str:
    tally = scores.tally(model, scores.metric("straight_through_rate"))
    if tally is None or len(tally.items) == 1:
        return ""
    total, right = len(tally.items), int((tally.per_item == 1).sum())
    return f"It gets {f'{right:,}' if right else 'none'} of the {total:,} documents entirely right."


def _same_type(said: Segment, true: Segment) -> bool:
    return true.type is None or said.type == true.type


def _windows(
    scores: SplitScores,
    item: int,
    models: Sequence[ModelId],
    centres: Sequence[int],
    taken: Places,
    length: int = _SLIDE_PAGES,
) -> Iterable[_Window]:
    document = scores.benchmark.documents[item]
    layouts = [scores.matches(model).alignment.predicted for model in models]
    sides = [document.truth, *(layout.segments[layout.segments_of(item)] for layout in layouts)]
    for centre in centres[:_WINDOWS_TRIED]:
        first = max(1, min(centre - (length - 1) // 2, document.page_count - length + 1))
        pages = range(first, min(first + length, document.page_count + 1))
        truth, *answers = (_cut_to(pages, side) for side in sides)
        if (window := _Window(item, pages, truth, answers)).places.isdisjoint(taken):
            yield window


def _cut_to(pages: range, segments: Iterable[Segment]) -> list[Segment]:
    near = (s for s in segments if s.pages[0] <= pages[-1] and s.pages[-1] >= pages[0])
    return [Segment.of(s.type, shown) for s in near if (shown := [page for page in s.pages if page in pages])]


def _best(windows: Iterable[_Window], merit: Callable[[_Window], Merit | None]) -> _Window | None:
    return max(filter(merit, windows), key=lambda window: merit(window) or (), default=None)


def _clearest_first(
    items: list[int], find: Callable[[int, Places], _Window | None], merit: Callable[[_Window], Merit | None]
) -> list[int]:
    windows = filter(None, (find(item, set()) for item in items[:_DOCUMENTS_TRIED]))
    clearest = sorted(windows, key=lambda window: merit(window) or (), reverse=True)
    return [*(window.document for window in clearest), *items[_DOCUMENTS_TRIED:]]


def _tags(pages: range, found: Iterable[Mark]) -> list[Tag]:
    """A slide has one line for tags, so those that start on one page are joined."""
    tags: dict[int, Tag] = {}
    for mark in found:
        first, last = max(mark.first, pages[0]), min(mark.last, pages[-1])
        if first <= last and not mark.tolerated and not (mark.at_boundary and first == pages[0]):
            if other := tags.get(first):
                last, mark = max(last, other.last), mark._replace(text=f"{mark.text}, {other.text}")
            tags[first] = Tag(first, last, mark.text, mark.at_boundary)
    return list(tags.values())


def _shown(scores: SplitScores, window: _Window, models: Sequence[ModelId], claim: str, detail: str) -> Shown:
    codes = type_codes(scores.benchmark)

    def spans(segments: list[Segment]) -> list[Span]:
        return [
            Span(run[0], run[-1], s.type or "segment", type_colour(codes[s.type] if s.type else -1))
            for s in segments
            for run in runs(s.pages)
        ]

    bands = [Band("Right answer" if models else "", spans(window.truth))]
    for place, model in enumerate(models):
        found = [] if window.is_flawless(place) else marks(scores.matches(model), window.document)
        bands.append(
            Band(drawn_name(scores, model), spans(window.answers[place]), _tags(window.pages, found))
        )
    return Shown(claim, Pages(window.document, window.pages, bands), window.places, detail.strip())
