"""RVL-CDIP as it ships: `labels/train.txt`, `val.txt` and `test.txt` with class numbers, and `images/`."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from pagelens.scoring.core.notes import InputError, quoted
from pagelens.scoring.core.readings import report
from pagelens.scoring.images.records import Catalogue, Partition
from pagelens.scoring.readers.formats.files import read_text

CLASSES = (
    "letter",
    "form",
    "email",
    "handwritten",
    "advertisement",
    "scientific report",
    "scientific publication",
    "specification",
    "file folder",
    "news article",
    "budget",
    "invoice",
    "presentation",
    "questionnaire",
    "resume",
    "memo",
)
PARTITION = "official"
_ROLES = ("train", "val", "test")


def holds_rvl_cdip(folder: Path) -> bool:
    return any((folder / "labels" / f"{role}.txt").exists() for role in _ROLES)


def numbered_classes(classes: Sequence[str]) -> dict[str, str]:
    """Class names by number, where the classes are RVL-CDIP's in its order. Results may use either."""
    return {str(number): name for number, name in enumerate(CLASSES)} if tuple(classes) == CLASSES else {}


def read_rvl_cdip(folder: Path) -> tuple[Catalogue, dict[str, Partition]]:
    """An image's id is its path. With `test.txt` alone there is no gallery, and so no partition."""
    codes = {str(number): number for number in range(len(CLASSES))}
    labels: dict[str, int] = {}
    roles = []
    for path in (folder / "labels" / f"{role}.txt" for role in _ROLES):
        first = len(labels)
        for number, line in enumerate(read_text(path).splitlines() if path.exists() else (), start=1):
            if fields := line.strip().rsplit(maxsplit=1):
                if len(fields) < 2 or fields[1] not in codes:
                    problem = f"{quoted(line)} is not a path and a class from 0 to {len(CLASSES) - 1}."
                    raise InputError(f"Line {number}: {problem}", path)
                if fields[0] in labels:
                    raise InputError(f"Line {number}: {quoted(fields[0])} is listed twice. Keep one.", path)
                labels[fields[0]] = codes[fields[1]]
        if path.exists():
            report(path, "RVL-CDIP list", {"field 1": "path", "field 2": "class number"})
        roles.append(np.arange(first, len(labels)))
    partition = Partition(*roles)
    if not len(partition.test):
        raise InputError(
            "It is missing or names no image, so there is nothing to score.", folder / "labels" / "test.txt"
        )
    ids = list(labels)
    catalogue = Catalogue(
        ids, CLASSES, np.array(list(labels.values()), np.int32), [f"images/{name}" for name in ids]
    )
    return catalogue, {PARTITION: partition} if len(partition.test) < len(ids) else {}
