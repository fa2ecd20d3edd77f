"""The seeded generator of the bundled, synthetic benchmarks: `python -m pagelens.tools.demo OUT`."""

from pathlib import Path

RESULTS = Path("results", "article_snapshot")
