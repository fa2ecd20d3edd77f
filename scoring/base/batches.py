"""Items that were added together, such as one month's documents."""

from pagelens.scoring.base.benchmark import Benchmark, Results
from pagelens.scoring.base.selection import attribute, narrowed
from pagelens.scoring.base.truth_progress import Progress
from pagelens.scoring.core.attributes import BATCH, NO_VALUE


def open_batches(benchmark: Benchmark[Results]) -> dict[str, Progress]:
    """The batches that still have unlabelled items, each with how far its own review has come."""
    names = attribute(benchmark, BATCH).distinct if BATCH in benchmark.attributes else []
    found = {name: narrowed(benchmark, (f"{BATCH}={name}",)).progress for name in names if name != NO_VALUE}
    return {name: progress for name, progress in found.items() if progress.reviewed < progress.total}
