"""A splitter that takes no time, so that only a run's own work is measured."""

from pathlib import Path


def split(pdf: Path) -> list[tuple[int, int]]:
    return [(1, 2)]
