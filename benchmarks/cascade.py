"""A cascade's curve for 40,000 synthetic images. `python benchmarks/cascade.py`"""

import numpy as np

from pagelens import scoring
from pagelens.scoring.analysis.cascade import cascade_of
from pagelens.scoring.analysis.savings import savings
from pagelens.scoring.statistics.cascades import cascade_curve

from harness import processor_seconds, report, scratch
from support.cascades import cheap_and_dear

IMAGES, PRICES = 40_000, {"small": 1, "large": 5}

if __name__ == "__main__":
    with scratch() as folder:
        cheap_and_dear(folder, IMAGES)
        for metric in ("accuracy", "macro_f1"):
            scores = scoring.score(folder, metric=metric)
            cascade = cascade_of(scores, *scores.ranked()[::-1])
            part = (*cascade.tallies[0], cascade.confidence)
            seconds = processor_seconds(lambda part=part: cascade_curve(*part))
            sort = processor_seconds(lambda part=part: np.argsort(part[2], kind="stable"))
            figures = f"{seconds:.3f} s of CPU, {seconds / sort:.1f} times a sort of the confidences"
            report(f"Every threshold, {metric}", figures, "under 0.5 s", seconds < 0.5)
        for name, review_cost in (("prices", None), ("totals", 0.001)):
            found = scoring.decide(
                scoring.score(folder), prices=PRICES, review_cost=review_cost
            ).recommendation
            seconds = processor_seconds(lambda found=found: savings(found)[0].points)
            figures = f"{seconds:.2f} s of CPU, {seconds / sort:.0f} times a sort"
            report(f"The Decision page's curve of {name}", figures, "under 0.5 s", seconds < 0.5)
