"""Timing, and the line that each benchmark prints. Importing this also makes `tests/support` importable."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
PAGELENS = (Path(sys.executable).with_name("pagelens"),)

sys.path.append(str(HERE.parent / "tests"))


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: str
    processor_seconds: float


def timed(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def processor_seconds(work: Callable[[], object]) -> float:
    """This thread's CPU time, which other work on the machine hardly changes."""
    started = time.thread_time()
    work()
    return time.thread_time() - started


def median_seconds(work: Callable[[], object], repeats: int = 5) -> float:
    return statistics.median(timed(work) for _ in range(repeats))


def run(command: Sequence[object], status: int = 0) -> Run:
    """A whole process: its time, its peak memory, and all that it printed."""
    # The peak of a child starts at its parent's size, so a small process in between starts it.
    starter = (
        "import resource, subprocess, sys, time; started = time.perf_counter();"
        "status = subprocess.call(sys.argv[1:], stdout=sys.stderr);"
        "used = resource.getrusage(resource.RUSAGE_CHILDREN);"
        "print(status, time.perf_counter() - started, used.ru_maxrss, used.ru_utime + used.ru_stime)"
    )
    done = subprocess.run([sys.executable, "-c", starter, *map(str, command)], capture_output=True, text=True)
    ended, seconds, peak, processor = done.stdout.split()
    if int(ended) != status:
        sys.exit(f"{command} ended with status {ended}:\n{done.stderr}")
    megabytes = int(peak) / (2**20 if sys.platform == "darwin" else 2**10)
    return Run(float(seconds), megabytes, done.stderr, float(processor))


@contextmanager
def scratch() -> Iterator[Path]:
    """An empty folder, with an empty cache for pagelens in it."""
    with tempfile.TemporaryDirectory(prefix="pagelens-benchmark-") as folder:
        os.environ["PAGELENS_CACHE_DIR"] = str(Path(folder, "cache"))
        yield Path(folder)


def report(work: str, figures: str, target: str = "", met: bool = True) -> None:
    verdict = f"  [{target}: {'met' if met else 'MISSED'}]" if target else ""
    print(f"{work}: {figures}{verdict}", flush=True)
