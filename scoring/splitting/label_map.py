"""Renaming and dropping types, so that models with their own names for them can be compared."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from pagelens.scoring.base.benchmark import ModelId, folder_name
from pagelens.scoring.core.notes import InputError, Note, examples, quoted
from pagelens.scoring.core.segments import Segment, types_of
from pagelens.scoring.core.spelling import composed
from pagelens.scoring.splitting.records import TRUTH, Document, SavedSplits

EVERY_MODEL, DROPPED = "", ""

Renames = Mapping[str, str]
"""The new name of each type that gets one. `DROPPED` drops its segments."""


def renames_for(label_map: Mapping[str, Renames], model: ModelId) -> Renames:
    """A row for `SET/MODEL` wins over one for `MODEL`, and that over one for every model."""
    folder = composed(model.name)
    own = [renames for name, renames in label_map.items() if folder_name(name) == folder and name != TRUTH]
    layers = [label_map.get(EVERY_MODEL, {}), *own, label_map.get(composed(str(model)), {})]
    return {old: new for layer in layers for old, new in layer.items()}


def map_rows(label_map: Mapping[str, Renames]) -> list[tuple[str, str, str]]:
    return [(model, old, new) for model, renames in label_map.items() for old, new in renames.items()]


def map_of(rows: Iterable[Sequence[str]]) -> dict[str, dict[str, str]]:
    """The label map that rows of model, old name and new name make."""
    label_map: dict[str, dict[str, str]] = {}
    for model, old, new, *_ in rows:
        if label_map.setdefault(model, {}).setdefault(old, new) != new:
            raise InputError(f"{quoted(old)} is mapped twice for one model. Keep one row.")
    return label_map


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
    trimmed = (
        Segment.of(s.type, (p for p in s.order if p not in ignored), s.confidence, s.reason) for s in segments
    )
    return tuple(segment for segment in trimmed if segment.pages)


def map_notes(saved: SavedSplits) -> Iterator[Note]:
    """Notes on the rows of the label map that probably do not do what their author meant."""
    label_map, path = saved.label_map, saved.map_file
    if not label_map:
        return
    true_types = types_of(document.truth for document in saved.documents)
    known = {EVERY_MODEL, TRUTH, *(composed(str(model)) for model in saved.results)}
    names = {composed(model.name) for model in saved.results}
    if saved.has_every_set and (
        unknown := [m for m in label_map if m not in known and folder_name(m) not in names]
    ):
        yield Note(
            path, f"No model is called {examples(unknown)}. The folder has {examples(sorted(names), 8)}."
        )
    of_truth = label_map.get(TRUTH, {})
    if absent := [name for name in of_truth if name not in true_types]:
        yield Note(
            path, f"The truth has no type {examples(absent)}. Types are compared exactly.", problem=False
        )
    changed = [old for old, new in label_map.get(EVERY_MODEL, {}).items() if old != new]
    if kept := [name for name in changed if name in true_types and name not in of_truth]:
        advice = "To map it there too, add a row with the model “truth”."
        yield Note(path, f"{examples(kept)} is mapped for every model, and not in the truth. {advice}", False)


def _pages(segments: Iterable[Segment]) -> frozenset[int]:
    return frozenset(page for segment in segments for page in segment.pages)
