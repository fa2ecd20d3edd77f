"""Renaming and dropping types, so that models with their own names for them can be compared."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from pagelens.scoring.benchmark import ModelId, folder_name
from pagelens.scoring.common.spelling import composed
from pagelens.scoring.splitting.records import Document, Segment

EVERY_MODEL, TRUTH, DROPPED = "", "truth", ""

Renames = Mapping[str, str]
"""The new name of each type that gets one. `DROPPED` drops its segments."""


def renames_for(label_map: Mapping[str, Renames], model: ModelId) -> Renames:
    """A row for `SET/MODEL` wins over one for `MODEL`, and that over one for every model."""
    folder = composed(model.name)
    own = [renames for name, renames in label_map.items() if folder_name(name) == folder and name != TRUTH]
    layers = [label_map.get(EVERY_MODEL, {}), *own, label_map.get(composed(str(model)), {})]
    return {old: new for layer in layers for old, new in layer.items()}


def renamed(segments: Iterable[Segment], renames: Renames) -> list[Segment]:
    """Each type is looked up once, so two names can be swapped."""
    return [
        segment._replace(type=renames[segment.type]) if segment.type and segment.type in renames else segment
        for segment in segments
        if segment.type is None or renames.get(segment.type) != DROPPED
    ]


def mapped_truth(document: Document, renames: Renames) -> Document:
    """Pages that only dropped segments claim are ignored from then on."""
    kept = renamed(document.truth, renames)
    ignored = _pages(document.truth) - _pages(kept) if len(kept) < len(document.truth) else frozenset[int]()
    return replace(document, truth=tuple(kept), ignored=ignored)


def without_pages(segments: Sequence[Segment], ignored: frozenset[int]) -> tuple[Segment, ...]:
    if not ignored:
        return tuple(segments)
    trimmed = (Segment.of(s.type, set(s.pages) - ignored, s.confidence) for s in segments)
    return tuple(segment for segment in trimmed if segment.pages)


def _pages(segments: Iterable[Segment]) -> frozenset[int]:
    return frozenset(page for segment in segments for page in segment.pages)
