"""Saving a benchmark that was made in memory as a folder."""

import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path, PurePath

from pagelens.scoring.base.benchmark import Benchmark, Results
from pagelens.scoring.core.notes import InputError


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def save_benchmark(benchmark: Benchmark[Results], folder: Path) -> None:
    """The folder appears whole, with copies of the PDFs and pictures that lie under the benchmark's root."""
    if not benchmark.written:
        raise InputError("These scores were read from a folder, which holds them already.", benchmark.folder)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError("It is there already. Nothing was written: choose a new folder.", folder)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".", dir=folder.parent) as staging:
        built = Path(staging) / "benchmark"
        write_files(built, benchmark.written)
        for name in map(PurePath, dict.fromkeys(benchmark.picture_files)):
            if not name.anchor and ".." not in name.parts and (benchmark.folder / name).is_file():
                (built / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(benchmark.folder / name, built / name)
        if folder.exists():
            folder.rmdir()
        built.rename(folder)
