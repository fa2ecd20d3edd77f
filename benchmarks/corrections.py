"""How long one correction takes to be saved and rescored. `python benchmarks/corrections.py`"""

import os
import shutil
from itertools import count
from pathlib import Path

from pagelens import scoring
from pagelens.folders.corrections import save
from pagelens.scoring.base.corrections import Correction

import synthetic
from harness import median_seconds, report, scratch


def leaderboard(benchmark: scoring.SplitBenchmark) -> None:
    scores = scoring.score(benchmark)
    scores.summary_rows()
    scores.extent()


def joined(benchmark: scoring.SplitBenchmark, position: int) -> Correction:
    """The document without its first boundary."""
    document = benchmark.documents[position]
    pages = [page for segment in document.truth[:2] for page in segment.pages]
    return Correction(document.name, (scoring.Segment.of(document.truth[0].type, pages), *document.truth[2:]))


def measure(folder: Path) -> None:
    benchmark, positions = scoring.open_benchmark(folder), count()

    def correct() -> None:
        nonlocal benchmark
        benchmark = save(benchmark, [joined(benchmark, next(positions))])
        leaderboard(benchmark)

    def time_one(work: str) -> None:
        leaderboard(benchmark)
        seconds = median_seconds(correct, 9)
        afresh = median_seconds(lambda: leaderboard(scoring.open_benchmark(folder)), 3)
        figures = f"{seconds:.2f} s, {seconds / afresh:.2f}× reading and scoring the folder afresh"
        report(work, figures, "under 0.5 s", seconds < 0.5)

    size = f"{len(benchmark.documents):,} documents and {len(benchmark.results)} models"
    time_one(f"One correction saved and every metric rescored, {size}")
    benchmark = save(benchmark, [joined(benchmark, next(positions)) for _ in range(4000)])
    time_one("  with 4,000 corrections in the log")


if __name__ == "__main__":
    with scratch() as root:
        if real := os.environ.get("PAGELENS_REAL_DATA"):
            measure(shutil.copytree(Path(real, "tabme"), root / "tabme", copy_function=shutil.copyfile))
        else:
            measure(synthetic.split_folder(root / "synthetic", 5000, 25))
