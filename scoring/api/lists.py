"""Scores of one document, classifier or retriever, from plain lists, read as `evaluate` reads them."""

import warnings
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from typing import Any, cast

from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.base.scores import Scores
from pagelens.scoring.core.metric import AnyMetric
from pagelens.scoring.core.notes import InputError, examples, quoted
from pagelens.scoring.core.segments import Segment
from pagelens.scoring.core.settings import ApDenominator, Settings
from pagelens.scoring.images.benchmark import ImageBenchmark
from pagelens.scoring.images.metrics import CLASSIFICATION, RETRIEVAL
from pagelens.scoring.images.scores import ImageScores
from pagelens.scoring.readers.formats.given import Files
from pagelens.scoring.readers.formats.table import plain
from pagelens.scoring.readers.objects import images, splits
from pagelens.scoring.readers.objects.files import RESULT_SET, read_given, within
from pagelens.scoring.readers.objects.segments import SegmentLike, as_segment
from pagelens.scoring.readers.objects.values import aligned, by_text, is_frame, is_series, text
from pagelens.scoring.readers.objects.values import plain as plain_value
from pagelens.scoring.readers.splitting.segment_table import SCHEMA
from pagelens.scoring.splitting.benchmark import SplitBenchmark
from pagelens.scoring.splitting.scores import SplitScores

Relevant = Collection[Hashable] | Mapping[Hashable, int]
"""The ids that are relevant to a query, or a grade for each judged id."""
Ranking = Sequence[Hashable] | Mapping[Hashable, float]
"""Ids, best first, or a score for each id."""

MODEL = ModelId(RESULT_SET, "model")
_DOCUMENT = "example"


def score_split(
    truth: Iterable[SegmentLike],
    prediction: Iterable[SegmentLike],
    *,
    page_count: int | None = None,
    iou: float = 0.8,
    tolerance: int = 1,
) -> dict[str, float | None]:
    """Score the split of one document, with no files.

    Args:
        truth: The true segments. Each is `(type, first, last)`, `(first, last)`, `(type, pages)`, a
            `Segment`, or a dict as in a truth file. Pages count from 1.
        prediction: The predicted segments, in the same forms.
        page_count: The length of the document. By default it ends on the truth's last page.
        iou: The page overlap at which two segments match.
        tolerance: How many pages a boundary may be off.

    Returns:
        Every splitting metric by its key, with None for one that does not apply.

    Raises:
        InputError: If a segment cannot be read, or the segments name several documents.

    Warns:
        UserWarning: For each note that `pagelens score` would print, such as on a page 0.

    >>> score_split([("invoice", 1, 2), ("letter", 3, 4)], [("invoice", 1, 4)])["page_level_accuracy"]
    0.5
    """
    scores = split_scores(truth, prediction, page_count, Settings(iou=iou, tolerance=tolerance))
    for side, read in (("truth", scores.benchmark), ("prediction", scores.benchmark.results[MODEL])):
        for note in read.notes:
            warnings.warn(f"{side}: {note.message}", stacklevel=2)
    return {metric.key: scores.value(MODEL, metric) for metric in scores.metrics}


def score_labels(
    truth: Sequence[Hashable] | Mapping[Any, Hashable],
    predicted: Sequence[Hashable | None] | Mapping[Any, Hashable | None],
) -> dict[str, float]:
    """Score a classifier, with no files.

    Args:
        truth: The true class of each image, as a list, a Series or a dict by image.
        predicted: The predicted class of each image. `None` means no prediction, which counts as wrong.

    Returns:
        `accuracy` and `macro_f1`.

    Warns:
        UserWarning: If nothing is right and the reason is known, such as classes that the truth lacks.

    >>> score_labels(["memo", "form"], ["memo", None])["accuracy"]
    0.5
    """
    scores = label_scores(truth, predicted)
    for note in scores.benchmark.notes:
        warnings.warn(f"truth: {note.message}", stacklevel=2)
    values = _values(scores, CLASSIFICATION)
    # That is more often a slip, such as scores in place of classes, than a bad model.
    if scores.coverage(MODEL).answered and not any(values.values()):
        for note in scores.benchmark.results[MODEL].notes:
            warnings.warn(f"predicted: {note.message}", stacklevel=2)
    return values


def score_rankings(
    relevant: Sequence[Relevant] | Mapping[Any, Relevant],
    rankings: Sequence[Ranking] | Mapping[Any, Ranking],
    *,
    k: int = 10,
    ap: ApDenominator = "hits",
) -> dict[str, float]:
    """Score a retriever, with no files.

    Args:
        relevant: For each query, the ids that are relevant to it, or a dict of grades, of which those
            above 0 are relevant. A string is one id.
        rankings: For each query, the ids that were returned, best first, or a dict of scores. Both arguments
            are lists in one order, or both are dicts by query.
        k: How many results of a query count.
        ap: What average precision is divided by: "hits", "min" or "all".

    Returns:
        Every retrieval metric by its key, such as `map@10`.

    >>> score_rankings([{"a", "b"}], [["x", "a"]], k=2)["precision@2"]
    0.5
    """
    return _values(ranking_scores(relevant, rankings, Settings(k=k, ap=ap)), RETRIEVAL)


def split_scores(
    truth: Iterable[SegmentLike],
    prediction: Iterable[SegmentLike],
    page_count: int | None,
    settings: Settings,
) -> SplitScores:
    files = splits.truth_file({_DOCUMENT: _one_document(truth, "truth")}, page_count)
    predicted = _one_document(prediction, "prediction")
    files |= within(f"results/{RESULT_SET}", splits.result_file(MODEL.name, {_DOCUMENT: predicted}))
    benchmark = cast(SplitBenchmark, read_given(files))
    if not benchmark.results[MODEL].predictions:
        raise InputError(benchmark.results[MODEL].notes[0].message)
    return SplitScores(benchmark, [MODEL], settings)


def label_scores(truth: Any, predicted: Any) -> ImageScores:
    labels, answers = _paired(truth, predicted)
    if not all(isinstance(label, Hashable) for side in (labels, answers) for label in side.values()):
        raise InputError("Give one class for each item. From rows of class scores, take the highest's class.")
    return _image_scores(images.labels_file(labels), images.predictions_file(answers), Settings())


def ranking_scores(relevant: Any, rankings: Any, settings: Settings) -> ImageScores:
    judged, answers = _paired(relevant, rankings)
    return _image_scores(images.qrels_file(judged), images.rankings_file(answers), settings)


def _image_scores(truth: Files, answers: Files, settings: Settings) -> ImageScores:
    benchmark = read_given(truth | within(f"results/{MODEL}", answers))
    return ImageScores(cast(ImageBenchmark, benchmark), [MODEL], settings)


def _one_document(entries: Iterable[SegmentLike], side: str) -> list[Segment]:
    _refuse_what_is_no_list(entries)
    listed = list(entries)
    rows = [entry for entry in listed if isinstance(entry, Mapping)]
    for key in dict.fromkeys(key for row in rows for key in row):
        if SCHEMA.columns_by_spelling.get(plain(str(key))) == "document":
            names = dict.fromkeys(str(row[key]) for row in rows if key in row)
            if len(names) > 1:
                raise InputError(
                    f"The {side} has rows of {len(names):,} documents in {quoted(key)}: {examples(names)}. "
                    "Call score_split once for each, or save the tables and score them as a benchmark."
                )
    return [as_segment(entry) for entry in listed]


def _paired(truth: Any, answers: Any) -> tuple[dict[str, Any], dict[str, Any]]:
    """Both sides by the item's position in the truth."""
    _refuse_what_is_no_list(truth, answers)
    if isinstance(truth, Mapping) != isinstance(answers, Mapping) and not any(
        map(is_series, (truth, answers))
    ):
        raise InputError(
            "A dict cannot be paired with a list. Give two lists, or two dicts with the same keys."
        )
    positions = list(map(str, range(len(truth))))
    ids = list(map(text, truth.keys())) if hasattr(truth, "keys") else positions
    if hasattr(answers := aligned(answers, truth, ids), "keys"):
        named, known = by_text(plain_value(answers)), by_text(plain_value(truth))
        if unknown := [name for name in named if name not in known]:
            warnings.warn(f"Left out, since the truth lacks them: {examples(unknown)}.", stacklevel=4)
        answers = [named.get(name) for name in ids]
    true = truth.values() if isinstance(truth, Mapping) else truth
    return dict(zip(positions, true, strict=True)), images.in_order_of(positions, answers)


def _refuse_what_is_no_list(*sides: object) -> None:
    """Python would take a string's letters, or a DataFrame's headers, for the items."""
    if any(isinstance(side, str | bytes) for side in sides):
        raise InputError("A string stands where a list should. Give a list with one entry for each item.")
    if any(map(is_frame, sides)):
        raise InputError("A DataFrame stands where a list should. Give a list, or score it with `evaluate`.")


def _values(scores: Scores, declared: Iterable[AnyMetric]) -> dict[str, float]:
    metrics = [scores.metric(metric.key) for metric in declared]
    return {metric.key: value for metric in metrics if (value := scores.value(MODEL, metric)) is not None}
