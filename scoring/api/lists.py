"""Scores from plain lists, with no files. They go through the same code as a folder does."""

import math
import warnings
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.base.scores import Scores
from pagelens.scoring.core.arrays import offsets
from pagelens.scoring.core.config import Config
from pagelens.scoring.core.metric import AnyMetric
from pagelens.scoring.core.notes import InputError, Note, examples, quoted
from pagelens.scoring.core.segments import Segment
from pagelens.scoring.core.settings import ApDenominator, Settings
from pagelens.scoring.images.benchmark import ImageBenchmark
from pagelens.scoring.images.metrics import CLASSIFICATION, RETRIEVAL
from pagelens.scoring.images.records import (
    EVERY_PARTITION,
    NOTHING,
    Catalogue,
    ImageResults,
    Judgements,
    Predictions,
    Query,
    Rankings,
)
from pagelens.scoring.images.scores import ImageScores
from pagelens.scoring.readers.formats.numbers import real_number, whole_number
from pagelens.scoring.readers.formats.table import plain
from pagelens.scoring.readers.images.labels import encode
from pagelens.scoring.readers.objects.segments import SegmentLike, as_segment
from pagelens.scoring.readers.splitting.drafts import Draft
from pagelens.scoring.readers.splitting.segment_table import SCHEMA
from pagelens.scoring.readers.splitting.truth import checked_documents
from pagelens.scoring.splitting.benchmark import SplitBenchmark
from pagelens.scoring.splitting.records import SplitResults
from pagelens.scoring.splitting.scores import SplitScores
from pagelens.scoring.splitting.tidy import tidy_prediction

Relevant = Collection[Hashable] | Mapping[Hashable, int]
"""The ids that are relevant to a query, or a grade for each judged id."""
Ranking = Sequence[Hashable] | Mapping[Hashable, float]
"""Ids, best first, or a score for each id."""
Truth = TypeVar("Truth")
Answer = TypeVar("Answer")

MODEL = ModelId("lists", "model")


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
    for note in (*scores.benchmark.notes, *scores.benchmark.results[MODEL].notes):
        warnings.warn(str(note), stacklevel=2)
    return {metric.key: scores.value(MODEL, metric) for metric in scores.metrics}


def score_labels(
    truth: Sequence[Hashable] | Mapping[Any, Hashable],
    predicted: Sequence[Hashable | None] | Mapping[Any, Hashable | None],
) -> dict[str, float]:
    """Score a classifier, with no files.

    Args:
        truth: The true class of each image, as a list or as a dict by image.
        predicted: The predicted class of each image. `None` means no prediction, which counts as wrong.

    Returns:
        `accuracy` and `macro_f1`.

    >>> score_labels(["memo", "form"], ["memo", None])["accuracy"]
    0.5
    """
    return _values(label_scores(*_paired(truth, predicted, None)), CLASSIFICATION)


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
    unanswered: Ranking = ()
    return _values(ranking_scores(*_paired(relevant, rankings, unanswered), Settings(k=k, ap=ap)), RETRIEVAL)


def split_scores(
    truth: Iterable[SegmentLike],
    prediction: Iterable[SegmentLike],
    page_count: int | None,
    settings: Settings,
) -> SplitScores:
    notes: list[Note] = []
    segments = [segment for segment in _one_document(truth, "truth") if segment.pages != ()]
    (document,), _ = checked_documents(
        [Draft("example", Path("truth"), segments, page_count=page_count)], Path(), notes
    )
    predicted, remarks = tidy_prediction(_one_document(prediction, "prediction"), document)
    own_notes = tuple(Note("prediction", remark) for remark in remarks)
    results = {MODEL: SplitResults(source="", notes=own_notes, predictions={document.name: predicted})}
    benchmark = SplitBenchmark(
        folder=Path(), config=Config(), results=results, documents=(document,), notes=tuple(notes)
    )
    return SplitScores(benchmark, [MODEL], settings)


def label_scores(truth: Sequence[Hashable], predicted: Sequence[Hashable | None]) -> ImageScores:
    _require_pairs(truth, predicted, "labels", "predictions")
    # Equal labels share a name, as 1 and 1.0 do, and unequal ones never do, as 1 and "1".
    names = {label: repr(label) for label in [*predicted, *truth]}
    catalogue = Catalogue(
        [str(image + 1) for image in range(len(truth))], *encode([names[label] for label in truth])
    )
    classes, labels = encode(
        ["" if label is None else names[label] for label in predicted], catalogue.classes
    )
    predictions = Predictions(np.arange(len(truth)), labels, np.full(len(truth), np.nan), classes)
    results = {MODEL: ImageResults(source="", predictions={EVERY_PARTITION: predictions})}
    benchmark = ImageBenchmark(folder=Path(), config=Config(), results=results, catalogue=catalogue)
    return ImageScores(benchmark, [MODEL], Settings())


def ranking_scores(
    relevant: Sequence[Relevant], rankings: Sequence[Ranking], settings: Settings
) -> ImageScores:
    _require_pairs(relevant, rankings, "sets of relevant ids", "rankings")
    query_count = len(rankings)
    grades, ordered = [_grades(ids) for ids in relevant], [_in_order(ranking) for ranking in rankings]
    names = dict.fromkeys(name for ids in chain(grades, ordered) for name in ids)
    position = {name: query_count + index for index, name in enumerate(names)}
    # Judging each query against itself keeps those with nothing relevant among the queries.
    judged = [(query, query, 0) for query in range(query_count)]
    judged += [(query, position[name], ids[name]) for query, ids in enumerate(grades) for name in ids]
    ids = [f"query {query + 1}" for query in range(query_count)] + [str(name) for name in names]
    ranked = Rankings(
        np.arange(query_count),
        offsets(np.array([len(ranking) for ranking in ordered])),
        np.array([position[name] for ranking in ordered for name in ranking], dtype=np.int32),
    )
    benchmark = ImageBenchmark(
        folder=Path(),
        config=Config(),
        results={MODEL: ImageResults(source="", retrievals={EVERY_PARTITION: ranked})},
        catalogue=Catalogue(
            ids, [], np.full(len(ids), NOTHING), queries=dict.fromkeys(range(query_count), Query())
        ),
        judgements=Judgements(*np.array(sorted(judged)).T),
    )
    return ImageScores(benchmark, [MODEL], settings)


def _one_document(entries: Iterable[SegmentLike], side: str) -> list[Segment]:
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


def _paired(
    truth: Sequence[Truth] | Mapping[Any, Truth],
    answers: Sequence[Answer] | Mapping[Any, Answer],
    missing: Answer,
) -> tuple[Sequence[Truth], Sequence[Answer]]:
    """Two lists in one order. Dicts are paired by key, since to iterate over one would score its keys."""
    if isinstance(truth, str | bytes) or isinstance(answers, str | bytes):
        raise InputError("A string stands where a list should. Give a list with one entry for each item.")
    if isinstance(truth, Mapping) and isinstance(answers, Mapping):
        if unknown := [key for key in answers if key not in truth]:
            warnings.warn(f"Left out, since the truth lacks them: {examples(unknown)}.", stacklevel=3)
        return list(truth.values()), [answers.get(key, missing) for key in truth]
    if isinstance(truth, Mapping) or isinstance(answers, Mapping):
        raise InputError(
            "A dict cannot be paired with a list. Give two lists, or two dicts with the same keys."
        )
    return truth, answers


def _grades(relevant: Relevant) -> dict[Hashable, int]:
    if isinstance(relevant, Mapping):
        return {
            name: int(grade) if isinstance(grade, bool) else whole_number(grade, "grade")
            for name, grade in relevant.items()
        }
    return dict.fromkeys([relevant] if isinstance(relevant, str | bytes) else relevant, 1)


def _in_order(ranking: Ranking) -> Sequence[Hashable]:
    if isinstance(ranking, Mapping):
        scores = {name: real_number(str(score)) for name, score in ranking.items()}
        if broken := [name for name, score in scores.items() if math.isnan(score)]:
            raise InputError(f"The score of {examples(broken)} is no number.")
        return sorted(scores, key=lambda name: (scores[name], str(name)), reverse=True)  # as trec_eval does
    if isinstance(ranking, set | frozenset) and len(ranking) > 1:
        raise InputError("A set has no order. Give each ranking as a list, best first.")
    return [ranking] if isinstance(ranking, str | bytes) else ranking


def _require_pairs(truth: Collection[object], answers: Collection[object], truths: str, given: str) -> None:
    if len(truth) != len(answers) or not len(truth):
        raise InputError(
            f"There are {len(truth)} {truths} and {len(answers)} {given}. Give one of each per item."
        )


def _values(scores: Scores, declared: Iterable[AnyMetric]) -> dict[str, float]:
    metrics = [scores.metric(metric.key) for metric in declared]
    return {metric.key: value for metric in metrics if (value := scores.value(MODEL, metric)) is not None}
