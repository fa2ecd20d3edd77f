"""Scores from DataFrames, dicts, arrays and loose files. The readers of a folder read and check them."""

import os
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, Unpack

from pagelens.scoring.api.folders import score
from pagelens.scoring.api.scores import ImageScores, SplitScores
from pagelens.scoring.core.metric import AnyMetric
from pagelens.scoring.core.notes import InputError
from pagelens.scoring.core.settings import Options, Settings, with_options
from pagelens.scoring.readers.objects import files


def evaluate(
    truth: Any,
    results: Mapping[str, Any],
    settings: Settings | None = None,
    *,
    kind: Literal["splitting", "images", "search"] | None = None,
    metrics: Sequence[AnyMetric] = (),
    partitions: Mapping[str, Any] | None = None,
    attributes: Any = None,
    queries: Any = None,
    pages: Any = None,
    label_map: Any = None,
    root: str | os.PathLike[str] = ".",
    **options: Unpack[Options],
) -> SplitScores | ImageScores:
    """Score models whose answers are in memory, or in files that are no benchmark folder.

    The path of a file can stand wherever a DataFrame can.

    Args:
        truth: A DataFrame with the columns of `truth.csv`, `labels.csv` or the qrels. Or a dict of each
            document's segments or start flags, each image's label, or each query's relevant ids or grades.
            Or a list or array of labels.
        results: Each model's answers by its name, in the same forms. An image model may also give
            rankings, vectors, `{"predictions": …, "embeddings": …}`, or a dict of any of these by partition.
            Answers without ids follow the order of the truth.
        settings: The scoring options. By default, `Settings()`.
        kind: The kind of benchmark, where the truth does not show it.
        metrics: Your own `Metric`s, which are added to the built-in ones.
        partitions: By name: a DataFrame of `id` and `role`, or `{"train": ids, "val": ids, "test": ids}`.
        attributes: A DataFrame with the columns of `attributes.csv`.
        queries: A DataFrame with the columns of `queries.csv`, or a dict of each query's text.
        pages: A DataFrame with the columns of `pages.csv`.
        label_map: A DataFrame with the columns of `label_map.csv`.
        root: The folder that holds `pdfs/`, and from which the pictures' paths lead. No score depends on it.
        options: Any field of `Settings`, such as `iou=0.5`. It overrules `settings`.

    Returns:
        `SplitScores` or `ImageScores`. Their `save(folder)` writes a benchmark folder.

    Raises:
        InputError: If the truth is unusable, or some answers have a form that is not known.

    Warns:
        UserWarning: For each problem that `pagelens check` would list, such as an unanswered document.

    >>> scores = evaluate({"a.png": "memo", "b.png": "form"}, {"mine": ["memo", "memo"]})
    >>> scores.leaderboard()["accuracy"].tolist()
    [0.5]
    """
    if not isinstance(results, Mapping):
        raise InputError('Give the results by the names of their models, as in {"mine": answers}.')
    settings = with_options(settings, options)
    tables = {"attributes": attributes, "queries": queries, "pages": pages, "label_map": label_map}
    given = files.truth_file(truth, kind) | files.side_files(partitions or {}, **tables)
    given |= files.result_files(results, files.read_given(given), truth)
    benchmark = files.read_given(given)
    config = benchmark.config.model_copy(update={"name": files.NAME})
    located = replace(benchmark, folder=Path(root).resolve(), config=config, written=given)
    scores = score(located, settings, metrics=metrics)
    for note in scores.notes:
        if note.problem:
            warnings.warn(str(note), stacklevel=2)
    return scores
