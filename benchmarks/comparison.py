"""Whether the statistics keep their promises, and how long they take. `python benchmarks/comparison.py`"""

import os
import random
from dataclasses import replace
from pathlib import Path
from statistics import median

import numpy as np
from scipy import stats

from pagelens import scoring
from pagelens.scoring.core.metric import Tally
from pagelens.scoring.statistics import resampling

import synthetic
from harness import PAGELENS, report, run, scratch, timed
from support import partitions

TRIALS, DOCUMENTS, POPULATION = 2000, 30, 20_000


def population(folder: Path) -> list[Tally]:
    """Two equal models and a worse one, on documents of uneven length whose difficulty they share."""
    chance = random.Random(0)
    truth = {
        f"d{n}": synthetic.true_split(round(chance.lognormvariate(3, 0.7)) + 1, chance)
        for n in range(POPULATION)
    }
    difficulty = {name: chance.uniform(0.3, 1.7) for name in truth}
    models = {
        model: {name: synthetic.noisy_split(truth[name], rate * difficulty[name], chance) for name in truth}
        for model, rate in (("equal", 0.15), ("twin", 0.15), ("worse", 0.2))
    }
    scores = scoring.score(synthetic.table_folder(folder, truth, models))
    return [scores.tally(model, scores.ranking_metric, "all") for model in scores.models]


def promises(equal: Tally, twin: Tally, worse: Tally) -> None:
    chance, covered, alarms = np.random.default_rng(0), 0, 0
    truly = equal.value - worse.value
    for trial in range(TRIALS):
        picked = chance.integers(POPULATION, size=DOCUMENTS)
        a, b, c = (
            [replace(t, items=np.arange(DOCUMENTS), counts=t.counts[picked])] for t in (equal, twin, worse)
        )
        (interval,), (p,) = (
            resampling.difference_intervals([(c, a)], trial),
            resampling.p_values([(a, b)], trial),
        )
        covered += interval.low <= truly <= interval.high
        alarms += p < resampling.SIGNIFICANCE
    report_rates("30 documents", 100 * covered / TRIALS, 100 * alarms / TRIALS)


def report_rates(sample: str, coverage: float, alarm_rate: float) -> None:
    print(f"With {sample}:")
    report(
        "  The 95% interval covers the true difference",
        f"{coverage:.1f} in 100",
        "90 to 98",
        90 <= coverage <= 98,
    )
    report("  Equal models are called different", f"{alarm_rate:.1f} in 100", "at most 7", alarm_rate <= 7)


def speed(folder: Path) -> None:
    scores = scoring.score(folder)
    a, b = scores.models
    seconds = median(run([*PAGELENS, "compare", folder, a, b, "--json"]).seconds for _ in range(5))
    report(
        f"`pagelens compare` on {folder.name}, the whole command",
        f"{seconds:.2f} s",
        "under 2 s",
        seconds < 2,
    )

    def difference(*counts: np.ndarray, axis: int) -> np.ndarray:
        sums = [column.sum(axis=axis) for column in counts]
        return sums[2] / sums[3] - sums[0] / sums[1]

    scores.applicable()
    metric, columns = scores.ranking_metric, []
    for model in (a, b):
        counts = metric.named_counts(scores.tally(model, metric))
        columns += [2 * counts["matched"], counts["true"] + counts["predicted"]]
    ours = timed(lambda: scoring.compare(scores, a, b))
    peer = timed(
        lambda: stats.bootstrap(columns, difference, paired=True, n_resamples=2000, method="percentile")
    )
    report(
        "  intervals and tests of every metric", f"{ours:.2f} s, {ours / peer:.1f}× scipy's interval of one"
    )


if __name__ == "__main__":
    with scratch() as root:
        real = os.environ.get("PAGELENS_REAL_DATA")
        speed(Path(real, "tabme") if real else synthetic.split_folder(root / "synthetic", 5000, 25))
        promises(*population(root / "population"))
        report_rates("ten overlapping partitions", *partitions.rates(trials=500))
