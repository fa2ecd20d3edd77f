"""A segment of a document, and its pages in words."""

from collections.abc import Iterable, Sequence
from collections.abc import Set as AbstractSet
from typing import Any, NamedTuple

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
