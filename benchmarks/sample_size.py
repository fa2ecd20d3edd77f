"""Whether "about N more documents would settle it" holds. `python benchmarks/sample_size.py`"""

import numpy as np
from comparison import POPULATION, population

from pagelens.scoring.core.metric import Tally

from harness import report, scratch
from support.power import found_in_100

TRIALS = 300


def classifiers() -> list[Tally]:
    """Right on about 80% and 85% of images whose difficulty they share."""
    chance = np.random.default_rng(0)
    difficulty = chance.normal(size=POPULATION)
    return [
        Tally.averaged(np.arange(POPULATION), difficulty + chance.normal(size=POPULATION) < skill)
        for skill in (1.19, 1.47)
    ]


if __name__ == "__main__":
    with scratch() as root:
        better, _, worse = population(root)
    for name, models, size in (("30 documents", (worse, better), 30), ("100 images", classifiers(), 100)):
        print(f"After {name} that leave a lead undecided, the suggested number finds it:")
        found = found_in_100(*models, size, TRIALS)
        report("  if it is as large as it looked", f"{found:.0f} in 100", "70 to 90", 70 <= found <= 90)
        found = found_in_100(*models, size, TRIALS, lead_as_seen=False)
        report("  at its size in the population", f"{found:.0f} in 100", "70 to 90", 70 <= found <= 90)
