"""Scores from plain lists, with no files. They go through the same code as a folder does."""

from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from pagelens.scoring.benchmark import ModelId
from pagelens.scoring.common.arrays import offsets
from pagelens.scoring.config import Config
from pagelens.scoring.images.metrics import CLASSIFICATION, RETRIEVAL
from pagelens.scoring.images.records import (
    EVERY_PARTITION,
    NOTHING,
    Catalogue,
    ImageBenchmark,
    ImageResults,
    Judgements,
    Predictions,
    Rankings,
)
from pagelens.scoring.images.scores import ImageScores
from pagelens.scoring.metric import AnyMetric
from pagelens.scoring.notes import InputError, quoted
from pagelens.scoring.readers.images.labels import encode
from pagelens.scoring.readers.splitting.drafts import Draft
from pagelens.scoring.readers.splitting.truth import checked_documents
from pagelens.scoring.readers.splitting.truth_json import parse_segment
from pagelens.scoring.scores import Scores
from pagelens.scoring.settings import ApDenominator, Settings
from pagelens.scoring.splitting.records import Segment, SplitBenchmark, SplitResults
from pagelens.scoring.splitting.scores import SplitScores
from pagelens.scoring.splitting.tidy import tidy_prediction

SegmentLike = Segment | Mapping[str, Any] | Sequence[Any]
"""`(type, first, last)`, `(first, last)`, `(type, pages)`, or a dict as in a truth or result file."""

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

    >>> score_split([("invoice", 1, 2), ("letter", 3, 4)], [("invoice", 1, 4)])["page_level_accuracy"]
    0.5
    """
    scores = split_scores(truth, prediction, page_count, Settings(iou=iou, tolerance=tolerance))
    return {metric.key: scores.value(MODEL, metric) for metric in scores.metrics}


def score_labels(truth: Sequence[Hashable], predicted: Sequence[Hashable | None]) -> dict[str, float]:
    """Score a classifier, with no files.

    Args:
        truth: The true class of each image.
        predicted: The predicted class of each image. `None` means no prediction, which counts as wrong.

    Returns:
        `accuracy` and `macro_f1`.

    >>> score_labels(["memo", "form"], ["memo", None])["accuracy"]
    0.5
    """
    return _values(label_scores(truth, predicted), CLASSIFICATION)


def score_rankings(
    relevant: Sequence[Collection[Hashable]],
    rankings: Sequence[Sequence[Hashable]],
    *,
    k: int = 10,
    ap: ApDenominator = "hits",
) -> dict[str, float]:
    """Score a retriever, with no files.

    Args:
        relevant: For each query, the ids that are relevant to it.
        rankings: For each query, the ids that were returned, best first.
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
    segments = [segment for segment in map(as_segment, truth) if segment.pages != ()]
    (document,), _ = checked_documents(
        [Draft("example", Path("truth"), segments, page_count=page_count)], Path(), []
    )
    predicted, _ = tidy_prediction([as_segment(entry) for entry in prediction], document)
    results = {MODEL: SplitResults(source="", predictions={document.name: predicted})}
    benchmark = SplitBenchmark(folder=Path(), config=Config(), results=results, documents=(document,))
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
    relevant: Sequence[Collection[Hashable]], rankings: Sequence[Sequence[Hashable]], settings: Settings
) -> ImageScores:
    _require_pairs(relevant, rankings, "sets of relevant ids", "rankings")
    query_count = len(rankings)
    names = dict.fromkeys(name for ids in [*relevant, *rankings] for name in ids)
    position = {name: query_count + index for index, name in enumerate(names)}
    # Judging each query against itself keeps those with nothing relevant among the queries.
    judged = [(query, query, 0) for query in range(query_count)]
    judged += {(query, position[name], 1) for query, ids in enumerate(relevant) for name in ids}
    ids = [f"query {query + 1}" for query in range(query_count)] + [str(name) for name in names]
    ranked = Rankings(
        np.arange(query_count),
        offsets(np.array([len(ranking) for ranking in rankings])),
        np.array([position[name] for ranking in rankings for name in ranking], dtype=np.int32),
    )
    benchmark = ImageBenchmark(
        folder=Path(),
        config=Config(),
        results={MODEL: ImageResults(source="", retrievals={EVERY_PARTITION: ranked})},
        catalogue=Catalogue(ids, [], np.full(len(ids), NOTHING)),
        judgements=Judgements(*np.array(sorted(judged)).T),
    )
    return ImageScores(benchmark, [MODEL], settings)


def as_segment(entry: SegmentLike) -> Segment:
    match entry:
        case Segment():
            return Segment.of(*entry)
        case Mapping():
            return parse_segment(entry)
        case [kind, first, last]:
            return parse_segment({"type": kind, "start": first, "end": last})
        case [str() | None as kind, pages]:
            return parse_segment(
                {"type": kind, "pages": pages.tolist() if isinstance(pages, np.ndarray) else pages}
            )
        case [first, last]:
            return parse_segment({"start": first, "end": last})
    raise InputError(f"{quoted(entry)} is no segment. Give (type, first page, last page) or (type, pages).")


def _require_pairs(truth: Collection[object], answers: Collection[object], truths: str, given: str) -> None:
    if len(truth) != len(answers) or not len(truth):
        raise InputError(
            f"There are {len(truth)} {truths} and {len(answers)} {given}. Give one of each per item."
        )


def _values(scores: Scores, declared: Iterable[AnyMetric]) -> dict[str, float]:
    metrics = [scores.metric(metric.key) for metric in declared]
    return {metric.key: value for metric in metrics if (value := scores.value(MODEL, metric)) is not None}
