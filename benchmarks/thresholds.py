"""Whether `--max-error` keeps its promise, on synthetic confidences. `python benchmarks/thresholds.py`"""

from harness import report
from support.acceptance import WORLDS, trials

TRIALS, MAX_ERROR = 1000, 0.05

if __name__ == "__main__":
    for name, world in WORLDS.items():
        for documents in (100, 400, 1600):
            found = trials(world, documents, MAX_ERROR, TRIALS)
            report(
                f"{name}, {documents:,} documents",
                f"broken in {found.broken:.1%}, found in {found.found:.1%}, accepts {found.share:.0%} "
                f"of a possible {world.best_share(MAX_ERROR):.0%}; "
                f"broken in {found.broken_if_independent:.1%} if segments count as independent, "
                f"and in {found.broken_if_best_looking:.1%} by the best-looking threshold",
                "broken in at most 6%",
                found.broken <= 0.06,
            )
