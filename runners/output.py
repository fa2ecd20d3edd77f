"""The text files of a benchmark folder."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path

from pagelens.scoring.core.csv_files import csv_text
from pagelens.storage import write_atomic


def write_json(path: Path, content: object) -> None:
    write_atomic(path, json.dumps(content, indent=1) + "\n")


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    write_atomic(path, csv_bytes(header, rows))


def csv_bytes(header: Sequence[str], rows: Iterable[Sequence[str]]) -> bytes:
    return csv_text([header, *rows], "\n").encode()
