"""The files of `pagelens score --out`, named as Retab's kit names them."""

import json
from collections.abc import Sequence
from pathlib import Path

from pagelens.scoring.analysis.kinds import AnyBenchmark, AnyScores
from pagelens.scoring.analysis.slices import json_with_slices, slice_rows
from pagelens.scoring.core.csv_files import spreadsheet_csv
from pagelens.storage import write_atomic


def write_metric_files(scores: AnyScores, folder: Path, by: Sequence[str] = ()) -> list[Path]:
    """`by` names the attributes whose slices are written too."""
    keys = [metric.key for metric in scores.metrics]
    tables = {
        "aggregate": (["results", "model", *keys, "answered", "total"], scores.summary_rows()),
        f"per_{scores.breakdown_name}": (
            ["results", "model", scores.breakdown_name, *keys],
            scores.breakdown_rows(),
        ),
    }
    if slices := [row for name in by for row in slice_rows(scores, name)]:
        tables["per_slice"] = (list(slices[0]), slices)
    body = json_with_slices(scores, by)
    stem = f"{_name(scores.benchmark)}_metrics"
    files = {folder / f"{stem}.json": json.dumps(body, indent=1, allow_nan=False) + "\n"}
    for part, (header, rows) in tables.items():
        files[folder / f"{stem}_{part}.csv"] = spreadsheet_csv(
            [header, *([row[key] for key in header] for row in rows)]
        )
    for path, content in files.items():
        write_atomic(path, content)
    return list(files)


def _name(benchmark: AnyBenchmark) -> str:
    clues = [benchmark.config.name, *benchmark.source_urls]
    return "politaxsplit" if any("politax" in clue.lower() for clue in clues) else benchmark.folder.name
