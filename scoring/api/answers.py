"""A model's answers as DataFrames: as it gave them, and page by page beside the truth."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.base.scores import frame
from pagelens.scoring.core.arrays import Ints, mask_of
from pagelens.scoring.core.segments import page_list
from pagelens.scoring.images.records import NOTHING, serving
from pagelens.scoring.images.scores import ImageScores
from pagelens.scoring.splitting.findings.cases import page_types
from pagelens.scoring.splitting.scores import SplitScores

if TYPE_CHECKING:
    import pandas as pd

SEGMENT_COLUMNS = ("document", "type", "start_page", "end_page", "pages", "confidence")
SPLIT_PAGE_COLUMNS = (
    *("document", "page", "true_type", "predicted_type"),
    *("right", "true_start", "predicted_start"),
)
LABEL_COLUMNS = ("partition", "id", "label", "confidence")
IMAGE_COLUMNS = ("partition", "id", "true_class", "predicted_class", "right", "confidence")
RANKING_COLUMNS = ("partition", "query", "rank", "result", "relevant")

_NO_NAME = "(none)"


def segments(scores: SplitScores, model: ModelId) -> "pd.DataFrame":
    predictions = scores.benchmark.results[model].predictions
    rows = [
        (name, kind, pages[0], pages[-1], page_list(pages, most_runs=len(pages)), confidence)
        for name in scores.benchmark.positions
        for kind, pages, confidence in predictions.get(name, ())
    ]
    return frame([dict(zip(SEGMENT_COLUMNS, row, strict=True)) for row in rows], SEGMENT_COLUMNS)


def split_pages(scores: SplitScores, model: ModelId) -> "pd.DataFrame":
    alignment, types = scores.matches(model).alignment, scores.benchmark.all_types
    true, predicted, scored = page_types(scores, model)
    axis, pages = alignment.axis, np.flatnonzero(scored)
    return _table(
        SPLIT_PAGE_COLUMNS,
        _named(list(scores.benchmark.positions), axis.document[pages]),
        pages - axis.first_page[axis.document[pages]] + 1,
        _named(types, true[pages]),
        _named(types, predicted[pages]),
        ~alignment.wrong_pages[pages] if alignment.typed else np.full(len(pages), np.nan),
        *(mask_of(side.start, len(scored))[pages] for side in (alignment.truth, alignment.predicted)),
    )


def labels(scores: ImageScores, model: ModelId, partition: str) -> "pd.DataFrame | None":
    benchmark = scores.benchmark
    if (saved := serving(benchmark.results[model].predictions, partition)) is None:
        return None
    kept = benchmark.in_slice[saved.images] & (saved.labels != NOTHING)
    ids = _named(benchmark.catalogue.ids, saved.images[kept])
    given = _named(saved.classes, saved.labels[kept])
    return _table(LABEL_COLUMNS, partition, ids, given, saved.confidence[kept])


def tested_images(scores: ImageScores, model: ModelId, partition: str) -> "pd.DataFrame | None":
    if not scores.benchmark.results[model].predictions:
        return None
    answers = scores.classification(model, partition)
    ids = _named(scores.benchmark.catalogue.ids, answers.images)
    true, predicted = (_named(answers.classes, codes) for codes in (answers.true, answers.predicted))
    return _table(IMAGE_COLUMNS, partition, ids, true, predicted, answers.right, answers.confidence)


def top_results(scores: ImageScores, model: ModelId, partition: str) -> "pd.DataFrame | None":
    if not scores.benchmark.results[model].retrievals:
        return None
    retrieval = scores.retrieval(model, partition)
    names = [*scores.benchmark.catalogue.ids, *retrieval.rankings.unknown_ids]
    rows, places = np.nonzero(retrieval.places != NOTHING)
    queries, results = _named(names, retrieval.queries[rows]), _named(names, retrieval.results[rows, places])
    return _table(RANKING_COLUMNS, partition, queries, places + 1, results, retrieval.relevant[rows, places])


def stacked(
    tables: Sequence[tuple[ModelId, "pd.DataFrame | None"]], columns: Sequence[str]
) -> "pd.DataFrame":
    """Several models' tables as one, whose first columns name the model."""
    import pandas as pd  # slower to import than a small folder is to score

    names = ["results", "model", *columns]
    parts = [
        table.assign(results=model.results, model=model.name)[names]
        for model, table in tables
        if table is not None and len(table)
    ]
    return pd.concat(parts, ignore_index=True) if parts else pd.DataFrame(columns=names)


def confusion(true: "pd.Series[Any]", predicted: "pd.Series[Any]") -> "pd.DataFrame":
    """A square matrix of counts, with the true names down and the predicted ones across."""
    import pandas as pd

    counts = pd.crosstab(true.astype(object).fillna(_NO_NAME), predicted.astype(object).fillna(_NO_NAME))
    names = sorted({*counts.index, *counts.columns}, key=lambda name: (name == _NO_NAME, name))
    square = counts.reindex(index=names, columns=names, fill_value=0)
    return square.rename_axis(index="true", columns="predicted")


def _named(names: Sequence[str], codes: Ints) -> Any:
    """The name of each code, and None for -1."""
    return np.array([*names, None], dtype=object)[codes]


def _table(columns: Sequence[str], *values: Any) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame(dict(zip(columns, values, strict=True)))
