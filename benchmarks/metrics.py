"""Scoring beside its peers, and how it grows with the input. `python benchmarks/metrics.py`"""

import itertools
import sys
from collections.abc import Callable
from pathlib import Path
from statistics import median

import pytrec_eval
from pytest import approx

from pagelens import scoring
from pagelens.components.server.launch import BUNDLED

import synthetic
from harness import PAGELENS, median_seconds, report, run, scratch
from support import literal


def rescoring(folder: Path) -> None:
    """The five core metrics, each time at a threshold that has not been used before."""
    benchmark = scoring.open_benchmark(synthetic.split_folder(folder, 10_000, 30, models=1))
    ((model, results),) = benchmark.results.items()

    def ours(iou: float) -> dict[str, float]:
        scores = scoring.score(benchmark, scoring.Settings(iou=iou))
        return {metric.key: scores.value(model, metric) for metric in scores.metrics if metric.core}

    documents = [
        (
            d.page_count,
            *([segment[:2] for segment in side] for side in (d.truth, results.predictions[d.name])),
        )
        for d in benchmark.documents
    ]
    assert ours(0.8) == approx(literal.core_scores(documents, 0.8))
    thresholds = itertools.count(0.5, 0.05)
    seconds = median_seconds(lambda: ours(next(thresholds)))
    ratio = median_seconds(lambda: literal.core_scores(documents, 0.5), 3) / seconds
    report(
        "Rescoring 10,000 documents",
        f"{seconds:.3f} s, {ratio:.0f}× the literal scorer's speed",
        "20×",
        ratio >= 20,
    )


def mean_average_precision(folder: Path) -> None:
    """Both sides start from rankings and judgements in memory. pytrec_eval's own set-up is not timed."""
    qrels, found = synthetic.trec_folder(folder, 40_000)
    evaluator = pytrec_eval.RelevanceEvaluator(qrels, {"map_cut.10"})
    benchmark = scoring.open_benchmark(folder)

    def ours() -> float:
        scores = scoring.score(benchmark, scoring.Settings(ap="all"))
        return scores.value(scores.models[0], scores.metric("map"))

    def peer() -> float:
        return sum(row["map_cut_10"] for row in evaluator.evaluate(found).values()) / len(qrels)

    assert ours() == approx(peer())
    seconds = median_seconds(ours)
    ratio = median_seconds(peer) / seconds
    report(
        "mAP@10 of 40,000 rankings", f"{seconds:.3f} s, {ratio:.1f}× pytrec_eval's speed", "5×", ratio >= 5
    )


def small_folders() -> None:
    imports = median(run([sys.executable, "-c", "import pandas"]).seconds for _ in range(5))
    for folder in BUNDLED[:2]:
        seconds = median(run([*PAGELENS, "score", folder]).seconds for _ in range(5))
        figures = f"{seconds:.2f} s, {seconds / imports:.1f}× importing pandas"
        report(f"`pagelens score` on snapshots/{folder.name}", figures, "under 1 s", seconds < 1)


def growth(root: Path, what: str, make: Callable[[Path, int], Path]) -> None:
    """Net of the time and memory that the smallest input takes, which would hide the growth."""
    runs = {}
    for scale in (0, 1, 10):
        folder = make(root / f"{what} {scale}", scale)
        runs[scale] = min(run([*PAGELENS, "score", folder, "--all"]) for _ in range(3))
    time, memory = ((runs[10][at] - runs[0][at]) / (runs[1][at] - runs[0][at]) for at in (0, 1))
    whole = f"{runs[10].seconds:.1f} s and {runs[10].megabytes:.0f} MB"
    figures = f"{time:.1f}× the time and {memory:.1f}× the memory, to {whole}"
    report(f"Ten times the {what}", figures, "at most 12×", max(time, memory) <= 12)


if __name__ == "__main__":
    with scratch() as root:
        rescoring(root / "packets")
        mean_average_precision(root / "trec")
        small_folders()
        growth(root, "documents (to 50,000)", lambda at, n: synthetic.split_folder(at, 5000 * n or 1, 30))
        growth(root, "pages (to 20 × 100,000)", lambda at, n: synthetic.split_folder(at, 20, 10_000 * n or 1))
        growth(
            root, "queries (to 200,000)", lambda at, n: synthetic.ranking_folder(at, 1000, 20_000 * n or 1)
        )
