"""Whole commands beside their peers, in processor time. `python benchmarks/commands.py`"""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np

import synthetic
from harness import PAGELENS, report, run, scratch

IMAGES, CLASSES = 10_000, 1000


def class_score_folder(folder: Path) -> Path:
    """Gives the file of predictions, which holds a probability with six decimals for each class."""
    chance, names = np.random.default_rng(0), [f"class{number}" for number in range(CLASSES)]
    (path := folder / "results/synthetic/m/predictions.csv").parent.mkdir(parents=True)
    labels = "".join(f"i{image},{names[image % CLASSES]}\n" for image in range(IMAGES))
    (folder / "labels.csv").write_text(f"id,label\n{labels}")
    odds = chance.exponential(size=(IMAGES, CLASSES)) + 10 * np.eye(CLASSES)[np.arange(IMAGES) % CLASSES]
    rows = np.column_stack([np.arange(IMAGES), odds / odds.sum(axis=1, keepdims=True)])
    np.savetxt(path, rows, ["i%d"] + ["%.6f"] * CLASSES, ",", header=",".join(["id", *names]), comments="")
    return path


def sliced_folder(folder: Path) -> Path:
    rows = "".join(f"d{number},client {number % 100}\n" for number in range(10_000))
    (synthetic.split_folder(folder, 10_000, 30) / "attributes.csv").write_text(f"document,client\n{rows}")
    return folder


def compare(work: str, ours: Sequence[object], peer_name: str, peer: Sequence[object], most: float) -> None:
    runs = [(run([*PAGELENS, *ours]), run(peer)) for _ in range(3)]
    own, other = (min(side, key=lambda one: one.processor_seconds) for side in zip(*runs, strict=True))
    ratio = own.processor_seconds / other.processor_seconds
    figures = (
        f"{own.processor_seconds:.1f} s and {own.megabytes:.0f} MB, {ratio:.2f}× {peer_name} "
        f"({own.seconds / other.seconds:.2f}× by the clock)"
    )
    report(work, figures, f"at most {most}×", ratio <= most)


def main(root: Path) -> None:
    seconds = min(run([*PAGELENS, "--help"]).processor_seconds for _ in range(5))
    report("`pagelens --help`", f"{seconds:.2f} s", "at most 0.3 s", seconds <= 0.3)
    pandas = [sys.executable, "-c", "import pandas, sys; pandas.read_csv(sys.argv[1])"]
    path = class_score_folder(root / "classes")
    compare("Scores for 1,000 classes", ["score", root / "classes"], "pandas", [*pandas, path], 3)
    score = ["score", sliced_folder(root / "sliced")]
    compare("`score --by` with 100 values", [*score, "--by=client"], "`score`", [*PAGELENS, *score], 1.5)
    if real := os.environ.get("PAGELENS_REAL_DATA"):
        tabme = Path(real, "tabme")
        written = ["report", tabme, "--out", root / "report.html"]
        compare("`report` on tabme", written, "`score`", [*PAGELENS, "score", tabme], 2)


if __name__ == "__main__":
    with scratch() as root:
        main(root)
