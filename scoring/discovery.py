"""Opening a benchmark folder, whose content decides its kind, and scoring it."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import assert_never, overload

from pagelens import storage
from pagelens.scoring.benchmark import Benchmark, ModelId
from pagelens.scoring.images.audit import audited
from pagelens.scoring.images.records import ImageBenchmark
from pagelens.scoring.images.scores import ImageScores
from pagelens.scoring.metric import AnyMetric
from pagelens.scoring.notes import InputError
from pagelens.scoring.readers.formats.memory import file_version
from pagelens.scoring.readers.formats.readings import recording
from pagelens.scoring.readers.images.folder import read_image_benchmark
from pagelens.scoring.readers.result_sets import Shown, Wanted, result_sets
from pagelens.scoring.readers.run_records import RECORD_FILE
from pagelens.scoring.readers.splitting.folder import read_saved_splits
from pagelens.scoring.readers.splitting.truth import holds_splitting
from pagelens.scoring.readers.unfinished import require_finished
from pagelens.scoring.readers.versions import tree_version, truth_version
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

    Args:
        folder: The benchmark folder. Its content decides the kind of benchmark.
        results: Read only this result set.

    Returns:
        A `SplitBenchmark` or an `ImageBenchmark`, which `score` can use many times.

    Raises:
        InputError: If there is no usable truth. Lesser faults become notes.

    >>> open_benchmark("snapshots/packets").kind
    'splitting'
    """
    return read_folder(Path(folder), results)


def open_truth(folder: Folder) -> AnyBenchmark:
    """The benchmark without any of its results."""
    return read_folder(Path(folder), None, with_results=False)


@overload
def score(
    benchmark: SplitBenchmark,
    settings: Settings | None = None,
    *,
    results: str | None = None,
    models: Models = None,
    metrics: Sequence[AnyMetric] = (),
) -> SplitScores: ...
@overload
def score(
    benchmark: ImageBenchmark,
    settings: Settings | None = None,
    *,
    results: str | None = None,
    models: Models = None,
    metrics: Sequence[AnyMetric] = (),
) -> ImageScores: ...
@overload
def score(
    benchmark: Folder,
    settings: Settings | None = None,
    *,
    results: str | None = None,
    models: Models = None,
    metrics: Sequence[AnyMetric] = (),
) -> AnyScores: ...
def score(
    benchmark: AnyBenchmark | Folder,
    settings: Settings | None = None,
    *,
    results: str | None = None,
    models: Models = None,
    metrics: Sequence[AnyMetric] = (),
) -> AnyScores:
    """Score the models of a benchmark.

    Args:
        benchmark: A benchmark folder, or what `open_benchmark` returned.
        settings: The scoring options. By default, `Settings()`.
        results: Score only the models of this result set.
        models: Score only these models, each given as `MODEL`, `SET/MODEL` or a `ModelId`.
        metrics: Your own `Metric`s, which are added to the built-in ones.

    Returns:
        `SplitScores` or `ImageScores`. Each score is computed when it is first asked for.

    Raises:
        InputError: If the folder has no usable truth, or a set, model or metric is unknown.

    >>> score("snapshots/packets").ranked()[0].name
    'page-numbers'
    """
    if not isinstance(benchmark, Benchmark):
        benchmark = open_benchmark(benchmark, results=results)
    if models is not None:
        chosen = [benchmark.find_model(name) for name in ([models] if isinstance(models, str) else models)]
    else:
        chosen = benchmark.models() if results is None else benchmark.models(results.strip("/"))
    match benchmark:
        case SplitBenchmark():
            return SplitScores(benchmark, chosen, settings or Settings(), metrics)
        case ImageBenchmark():
            return ImageScores(benchmark, chosen, settings or Settings(), metrics)
        case _:
            assert_never(benchmark)


def folder_version(folder: Path, shown: Shown | None) -> str:
    """A text that changes with what `read_folder` would give, the log of corrections apart."""
    versions = [truth_version(folder), *(file_version(folder / name) for name in ("pdfs", "images"))]
    try:
        sets = result_sets(folder, shown, files_are_models=holds_splitting(folder))
    except InputError as error:
        return storage.digest(*versions, str(error))
    trees = [tree_version(path) for path in sets.folders.values()]
    records = [file_version(folder / "results" / name / RECORD_FILE) for name in sets.runs]
    return storage.digest(repr([versions, list(sets.folders), trees, records, sets.unread, sets.notes]))


def read_folder(
    folder: Path, wanted: Wanted, previous: AnyBenchmark | None = None, *, with_results: bool = True
) -> AnyBenchmark:
    """What has not changed since a `previous` reading of the folder is not prepared again."""
    folder = folder.expanduser().resolve()
    if not folder.is_dir():
        raise InputError(
            "A benchmark is a folder, and this is none." if folder.exists() else "No such folder.", folder
        )
    require_finished(folder)
    with recording() as record:
        if holds_splitting(folder):
            saved = read_saved_splits(folder, wanted, with_results=with_results)
            return prepare(
                replace(saved, record=record), previous if isinstance(previous, SplitBenchmark) else None
            )
        if benchmark := read_image_benchmark(folder, wanted, with_results=with_results):
            return audited(replace(benchmark, record=record))
    if (folder / "pdfs").is_dir():
        raise InputError(
            "There is no truth in this folder, and the pages of its PDFs have not been counted. "
            "To open it without truth, run `pagelens init FOLDER --pdfs FOLDER/pdfs` once.",
            folder,
        )
    raise InputError(
        "There is no truth in this folder. For splitting it needs inputs/, annotations.jsonl, truth.csv or "
        "truth.json; for images labels.csv, qrels.txt, labels/test.txt or a folder for each class.",
        folder,
    )
