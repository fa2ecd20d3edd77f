import csv

import numpy as np

from support.commands import pagelens
from support.folders import PAGES, table, write


def three_classes(folder):
    """Twelve images in each of three classes, and two partitions."""
    rows = list(csv.reader((PAGES / "labels.csv").read_text().splitlines()))[1:]
    classes = sorted({label for _, label, _ in rows})[:3]
    rows = [row for name in classes for row in [row for row in rows if row[1] == name][:12]]
    write(folder, {path: (PAGES / path).read_bytes() for _, _, path in rows})
    write(folder, {"labels.csv": table("id,label,path", rows)})
    assert pagelens("partition", folder, "--count=2", "--train=18", "--val=6").status == 0
    return folder


def runs(folder):
    return sorted((folder / "results" / "live").iterdir())


def vectors(path):
    with np.load(path / "embeddings.npz") as saved:
        return dict(zip(saved["ids"], saved["vectors"], strict=True))
