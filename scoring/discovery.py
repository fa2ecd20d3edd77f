"""Opening a benchmark folder, whose content decides its kind, and scoring it."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import assert_never, overload

from pagelens.scoring.benchmark import Benchmark, ModelId
from pagelens.scoring.images.audit import audited
from pagelens.scoring.images.records import ImageBenchmark
from pagelens.scoring.images.scores import ImageScores
from pagelens.scoring.notes import InputError
from pagelens.scoring.readers.images.folder import read_image_benchmark
from pagelens.scoring.readers.splitting.folder import holds_splitting, read_saved_splits
from pagelens.scoring.settings import Settings
from pagelens.scoring.splitting.preparation import prepare
from pagelens.scoring.splitting.records import SplitBenchmark
from pagelens.scoring.splitting.scores import SplitScores

AnyBenchmark = SplitBenchmark | ImageBenchmark
AnyScores = SplitScores | ImageScores
Folder = str | os.PathLike[str]
Models = Iterable[str | ModelId] | None


def open_benchmark(folder: Folder, *, results: str | None = None) -> AnyBenchmark:
    """Read a folder's truth, and every result set or the one named.

    Raises `InputError` if there is no usable truth. Lesser faults become notes.
    """
    return _read(Path(folder), results, with_results=True)


def open_truth(folder: Folder) -> AnyBenchmark:
    """The benchmark without any of its results."""
    return _read(Path(folder), None, with_results=False)


@overload
def score(
    benchmark: SplitBenchmark,
    settings: Settings | None = None,
    *,
    results: str | None = None,
    models: Models = None,
) -> SplitScores: ...
@overload
def score(
    benchmark: ImageBenchmark,
    settings: Settings | None = None,
    *,
    results: str | None = None,
    models: Models = None,
) -> ImageScores: ...
@overload
def score(
    benchmark: Folder, settings: Settings | None = None, *, results: str | None = None, models: Models = None
) -> AnyScores: ...
def score(
    benchmark: AnyBenchmark | Folder,
    settings: Settings | None = None,
    *,
    results: str | None = None,
    models: Models = None,
) -> AnyScores:
    """Score a benchmark or its folder: every model, those of one result set, or those named."""
    if not isinstance(benchmark, Benchmark):
        benchmark = open_benchmark(benchmark, results=results)
    if models is not None:
        chosen = [benchmark.find_model(name) for name in ([models] if isinstance(models, str) else models)]
    else:
        chosen = benchmark.models() if results is None else benchmark.models(results.strip("/"))
    match benchmark:
        case SplitBenchmark():
            return SplitScores(benchmark, chosen, settings or Settings())
        case ImageBenchmark():
            return ImageScores(benchmark, chosen, settings or Settings())
        case _:
            assert_never(benchmark)


def _read(folder: Path, only_set: str | None, *, with_results: bool) -> AnyBenchmark:
    folder = folder.expanduser().resolve()
    if not folder.is_dir():
        raise InputError(
            "A benchmark is a folder, and this is none." if folder.exists() else "No such folder.", folder
        )
    if holds_splitting(folder):
        return prepare(read_saved_splits(folder, only_set, with_results=with_results))
    if benchmark := read_image_benchmark(folder, only_set, with_results=with_results):
        return audited(benchmark)
    raise InputError(
        "There is no truth in this folder. For splitting it needs inputs/, annotations.jsonl, truth.csv or "
        "truth.json; for images labels.csv, qrels.txt, labels/test.txt or a folder for each class.",
        folder,
    )
