"""Saving a benchmark that was made in memory as a folder."""

import shutil
import tempfile
from pathlib import Path, PurePath

import numpy as np

from pagelens.scoring.base.benchmark import Benchmark, Results
from pagelens.scoring.core.csv_files import csv_text
from pagelens.scoring.core.notes import InputError
from pagelens.scoring.readers.formats.given import Cells, Vectors


def save_benchmark(benchmark: Benchmark[Results], folder: Path) -> None:
    """The folder appears whole, with copies of the PDFs and pictures that lie under the benchmark's root."""
    if not benchmark.written:
        raise InputError("These scores were read from a folder, which holds them already.", benchmark.folder)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError("It is there already. Nothing was written: choose a new folder.", folder)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".", dir=folder.parent) as staging:
        built = Path(staging) / "benchmark"
        for place, content in benchmark.written.items():
            _write(built / place, content)
        for name in map(PurePath, dict.fromkeys(benchmark.picture_files)):
            if not name.anchor and ".." not in name.parts and (benchmark.folder / name).is_file():
                (built / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(benchmark.folder / name, built / name)
        if folder.exists():
            folder.rmdir()
        built.rename(folder)


def _write(path: Path, content: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    match content:
        case Cells():
            path.write_bytes(csv_text(content.rows()).encode())
        case Vectors(ids, vectors):
            np.savez(path, allow_pickle=False, ids=np.array(ids), vectors=vectors)
        case bytes():
            path.write_bytes(content)
        case Path():
            (shutil.copytree if content.is_dir() else shutil.copyfile)(content, path)
