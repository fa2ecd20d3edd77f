"""A segment of a document, and its pages in words."""

from collections.abc import Iterable, Mapping, Sequence
from collections.abc import Set as AbstractSet
from typing import Any, NamedTuple

Confidence = float | str | None
"""From 0 to 1, or a vendor's word."""
Reason = str | Mapping[int, str] | None
"""Why a model answered as it did: one text for the whole segment, or one for each page."""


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

    @property
    def reason(self) -> Reason:
        """It plays no part when segments are compared."""
        return None

    @classmethod
    def of(
        cls, type: str | None, pages: Iterable[int], confidence: Confidence = None, reason: Reason = None
    ) -> "Segment":
        """A segment from pages in any order. That order is kept as `order`, unless the pages are a set."""
        name, order = (type or "").strip() or None, None
        if not (isinstance(pages, range) and pages.step == 1):
            listed = sorted(pages) if isinstance(pages, AbstractSet) else list(dict.fromkeys(pages))
            ordered = sorted(listed)
            unbroken = bool(ordered) and ordered[-1] - ordered[0] == len(ordered) - 1
            pages = range(ordered[0], ordered[-1] + 1) if unbroken else tuple(ordered)
            order = None if listed == ordered else tuple(listed)
        if not (order or reason):
            return cls(name, pages, confidence)
        segment = _DetailedSegment(name, pages, confidence)
        segment.saved_order, segment.saved_reason = order, reason or None
        return segment


class _DetailedSegment(Segment):
    """A segment with a reason, or with pages out of order. As a tuple, it has the same three fields."""

    saved_order: tuple[int, ...] | None
    saved_reason: Reason

    @property
    def order(self) -> Sequence[int]:
        return self.saved_order or self.pages

    @property
    def reason(self) -> Reason:
        return self.saved_reason

    def _replace(self, *args: Any, **changes: Any) -> Any:
        kind, pages, confidence = Segment(*self)._replace(*args, **changes)
        return Segment.of(kind, pages if "pages" in changes else self.order, confidence, self.reason)

    def __repr__(self) -> str:
        if not self.saved_order:
            return repr(Segment(*self))
        return f"Segment.of({self.type!r}, {self.order!r}, {self.confidence!r})"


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


def is_same_split(truth: Sequence[Segment], answer: Sequence[Segment]) -> bool:
    """Whether an answer has the same segments. Types count only if both sides have some."""
    is_typed = all(any(segment.type for segment in side) for side in (truth, answer))
    one, other = (
        sorted((tuple(s.pages), (s.type or "") if is_typed else "") for s in side) for side in (truth, answer)
    )
    return one == other
