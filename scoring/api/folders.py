"""Opening a benchmark folder, and scoring it."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Unpack, assert_never, overload

from pagelens.scoring.analysis.kinds import AnyBenchmark
from pagelens.scoring.api.scores import ImageScores, SplitScores
from pagelens.scoring.base.benchmark import Benchmark, ModelId
from pagelens.scoring.core.metric import AnyMetric
from pagelens.scoring.core.notes import InputError
from pagelens.scoring.core.settings import Options, Settings, with_options
from pagelens.scoring.images.benchmark import ImageBenchmark
from pagelens.scoring.readers.folder import read_folder
from pagelens.scoring.splitting.benchmark import SplitBenchmark

Folder = str | os.PathLike[str]


Models = Iterable[str | ModelId] | None
ResultSets = str | Iterable[str] | None


def open_benchmark(folder: Folder, *, results: ResultSets = None) -> AnyBenchmark:
    """Read a folder's truth, and every result set or those named.

    Args:
        folder: The benchmark folder. Its content decides the kind of benchmark.
        results: Read only this result set, or these.

    Returns:
        A `SplitBenchmark` or an `ImageBenchmark`, which `score` can use many times.

    Raises:
        InputError: If there is no usable truth. Lesser faults become notes.

    >>> open_benchmark("snapshots/packets").kind
    'splitting'
    """
    return read_folder(Path(folder), _set_names(results))


def _set_names(results: ResultSets) -> list[str] | None:
    if results is None:
        return None
    names = [name.strip("/") for name in ([results] if isinstance(results, str) else results)]
    if not names:
        raise InputError("`results` is empty. Name a result set, or leave it out for all of them.")
    return names


@overload
def score(
    benchmark: SplitBenchmark,
    settings: Settings | None = None,
    *,
    results: ResultSets = None,
    models: Models = None,
    metrics: Sequence[AnyMetric] = (),
    **options: Unpack[Options],
) -> SplitScores: ...


@overload
def score(
    benchmark: ImageBenchmark,
    settings: Settings | None = None,
    *,
    results: ResultSets = None,
    models: Models = None,
    metrics: Sequence[AnyMetric] = (),
    **options: Unpack[Options],
) -> ImageScores: ...


@overload
def score(
    benchmark: Folder,
    settings: Settings | None = None,
    *,
    results: ResultSets = None,
    models: Models = None,
    metrics: Sequence[AnyMetric] = (),
    **options: Unpack[Options],
) -> SplitScores | ImageScores: ...


def score(
    benchmark: AnyBenchmark | Folder,
    settings: Settings | None = None,
    *,
    results: ResultSets = None,
    models: Models = None,
    metrics: Sequence[AnyMetric] = (),
    **options: Unpack[Options],
) -> SplitScores | ImageScores:
    """Score the models of a benchmark.

    Args:
        benchmark: A benchmark folder, or what `open_benchmark` returned.
        settings: The scoring options. By default, `Settings()`.
        results: Score only the models of this result set, or of these.
        models: Score only these models, each given as `MODEL`, `SET/MODEL` or a `ModelId`.
        metrics: Your own `Metric`s, which are added to the built-in ones.
        options: Any field of `Settings`, such as `iou=0.5`. It overrules `settings`.

    Returns:
        `SplitScores` or `ImageScores`. Each score is computed when it is first asked for.

    Raises:
        InputError: If the folder has no usable truth, or a set, model or metric is unknown.

    >>> score("snapshots/packets").ranked()[-1].name
    'layout-change'
    """
    settings, sets = with_options(settings, options), _set_names(results)
    if not isinstance(benchmark, Benchmark):
        benchmark = open_benchmark(benchmark, results=None if settings.baseline else sets)
    if models is not None:
        chosen = [
            benchmark.find_model(name) for name in ([models] if isinstance(models, str | ModelId) else models)
        ]
    else:
        chosen = benchmark.models(*sets or ())
    if settings.baseline:  # it is scored even where the choice of models leaves it out
        chosen.append(benchmark.find_model(settings.baseline))
    match benchmark:
        case SplitBenchmark():
            return SplitScores(benchmark, chosen, settings, metrics)
        case ImageBenchmark():
            return ImageScores(benchmark, chosen, settings, metrics)
        case _:
            assert_never(benchmark)
