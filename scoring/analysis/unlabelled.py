"""A model's answers on the items that have no label, and which of them can go through unchecked."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.base.scores import Row, Scores
from pagelens.scoring.core.arrays import Floats, Ints, mask_of
from pagelens.scoring.core.memo import memoised
from pagelens.scoring.core.segments import page_list
from pagelens.scoring.images import protocol
from pagelens.scoring.images.benchmark import unlabelled_images
from pagelens.scoring.images.records import NOTHING, serving
from pagelens.scoring.images.scores import ImageScores
from pagelens.scoring.splitting.scores import SplitScores
from pagelens.scoring.statistics.confidences import LEVELS, Unit, comparable, on_one_scale

QUEUE_COLUMNS = ("results", "model", "item", "type", "start_page", "end_page", "pages", "confidence", "route")


class Answers(NamedTuple):
    """A model's segments or predicted classes, and the items on each side of the comparison."""

    labelled: Ints
    new: Ints
    items: Ints
    """Each answer's item."""
    types: list[str]
    confidences: Floats
    in_words: bool = False
    pages: Sequence[Sequence[int]] = ()


@memoised
def all_answers(scores: Scores, model: ModelId) -> Answers | None:
    """None unless the model answered an unlabelled item."""
    found = None
    if scores.progress.reviewed < scores.progress.total:
        if isinstance(scores, SplitScores):
            found = _segments(scores, model)
        elif isinstance(scores, ImageScores):
            found = _classes(scores, model)
    return found if found and np.isin(found.items, found.new).any() else None


def _segments(scores: SplitScores, model: ModelId) -> Answers:
    predicted, labelled = scores.matches(model).alignment.predicted, scores.benchmark.labelled
    return Answers(
        np.flatnonzero(labelled),
        np.flatnonzero(~labelled),
        predicted.document,
        [segment.type or "" for segment in predicted.segments],
        *on_one_scale([segment.confidence for segment in predicted.segments]),
        [segment.pages for segment in predicted.segments],
    )


def _classes(scores: ImageScores, model: ModelId) -> Answers | None:
    """Of the last partition that answers a new image. Its training images are no fair comparison."""
    benchmark, new = scores.benchmark, unlabelled_images(scores.benchmark)
    for partition in reversed(scores.partitions):
        saved = serving(benchmark.results[model].predictions, partition)
        if saved is not None and np.isin(saved.images, new).any():
            _, rows = np.unique(saved.images, return_index=True)
            rows = rows[saved.labels[rows] != NOTHING]
            labelled = np.setdiff1d(protocol.tested(benchmark, partition), new)
            types = [saved.classes[code] for code in saved.labels[rows].tolist()]
            return Answers(labelled, new, saved.images[rows], types, comparable(saved.confidence[rows]))
    return None


def routed(scores: Scores, model: ModelId, unit: Unit | None, threshold: float) -> list[Row]:
    """A row for each answer on a new item. What the model left out gets a row too, and goes to review.

    `threshold` is on the scale of the confidences, and NaN accepts nothing.
    """
    if (answers := all_answers(scores, model)) is None:
        return []
    entries: dict[int, list[int]] = {item: [] for item in answers.new.tolist()}
    is_new = mask_of(answers.new, len(scores.benchmark.item_names))
    for entry in np.flatnonzero(is_new[answers.items]).tolist():
        entries[int(answers.items[entry])].append(entry)

    def row(item: int, value: float, kind: str = "", pages: Sequence[int] = ()) -> Row:
        stated = None if np.isnan(value) else LEVELS[int(value)] if answers.in_words else float(value)
        route = "accept" if value >= threshold else "review"
        place = (pages[0], pages[-1], page_list(pages, most_runs=len(pages))) if pages else (None, None, "")
        cells = (model.results, model.name, scores.item_name(item), kind, *place, stated, route)
        return dict(zip(QUEUE_COLUMNS, cells, strict=True))

    rows = []
    for item, own in entries.items():
        if unit == "document" or not own:
            rows.append(row(item, answers.confidences[own].min() if own else np.nan))
            continue
        for entry in own:
            pages = answers.pages[entry] if answers.pages else ()
            rows.append(row(item, answers.confidences[entry], answers.types[entry], pages))
        if isinstance(scores, SplitScores):
            every = set(range(1, scores.benchmark.documents[item].page_count + 1))
            if left := sorted(every.difference(*(answers.pages[entry] for entry in own))):
                rows.append(row(item, np.nan, pages=left))
    return rows
