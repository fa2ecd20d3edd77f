"""Reading a benchmark folder, whose content decides its kind."""

import os
from dataclasses import replace
from pathlib import Path

from pagelens import storage
from pagelens.scoring.analysis.kinds import AnyBenchmark
from pagelens.scoring.core.notes import InputError
from pagelens.scoring.core.readings import recording
from pagelens.scoring.images.benchmark import audited
from pagelens.scoring.readers.images.folder import read_image_benchmark
from pagelens.scoring.readers.result_sets import RECORD_FILE, Shown, Wanted, result_sets
from pagelens.scoring.readers.splitting.folder import read_saved_splits
from pagelens.scoring.readers.splitting.truth import holds_splitting
from pagelens.scoring.readers.versions import tree_version, truth_version
from pagelens.scoring.splitting.benchmark import SplitBenchmark, prepare
from pagelens.storage import file_version

STAGING = ".pagelens-*.partial"
MOVING = "moving"
"""In a staging folder, for as long as only some of its files have been moved into the benchmark."""


def require_finished(folder: Path) -> None:
    if any(folder.glob(f"{STAGING}/{MOVING}")):
        raise InputError(
            "Only some of the files that `pagelens init` or `fetch` was adding are in place. "
            "If that command was stopped, run it again. Nothing is lost.",
            folder,
        )


def open_truth(folder: str | os.PathLike[str]) -> AnyBenchmark:
    """The benchmark without any of its results."""
    return read_folder(Path(folder), None, with_results=False)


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
