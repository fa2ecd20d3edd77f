"""The text files of a benchmark folder."""

import csv
import io
import json
from collections.abc import Iterable, Sequence
from pathlib import Path

from pagelens.storage import write_atomic

RESULTS = Path("results", "article_snapshot")


def write_json(path: Path, content: object) -> None:
    write_atomic(path, json.dumps(content, indent=1) + "\n")


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([header, *rows])
    write_atomic(path, text.getvalue())
