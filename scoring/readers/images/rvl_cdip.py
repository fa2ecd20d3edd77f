"""RVL-CDIP as it ships: `labels/train.txt`, `val.txt` and `test.txt` with class numbers, and `images/`.

A benchmark with the classes of Harley et al. 2015 (arXiv 1502.07058) also gets the figures of that paper.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pagelens.scoring.core.config import Config, Published
from pagelens.scoring.core.notes import InputError, quoted
from pagelens.scoring.core.readings import report
from pagelens.scoring.core.spelling import bare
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


class _Dataset(NamedTuple):
    classes: Sequence[str]
    description: str


_DATASETS = (
    _Dataset(
        (
            "advertisement",
            "email",
            "form",
            "letter",
            "memo",
            "news",
            "note",
            "report",
            "resume",
            "scientific",
        ),
        "Tobacco3482 with 800 training images",
    ),
    _Dataset(CLASSES, "RVL-CDIP with 320,000 training images"),
)
_SHORT_NAMES = {"adve": "advertisement", "ad": "advertisement"}

_FIGURES: dict[str, tuple[tuple[float | None, float], ...]] = {
    "Ensemble of CNNs": ((0.799, 0.616), (0.893, 0.782)),
    "Holistic CNN": ((0.756, 0.558), (0.898, 0.817)),
    "Header CNN": ((0.710, 0.505), (0.849, 0.642)),
    "Left body CNN": ((0.667, 0.445), (0.827, 0.602)),
    "ImageNet CNN": ((None, 0.444), (None, 0.655)),
    "Holistic CNN (random init.)": ((0.634, 0.441), (0.878, 0.770)),
    "Footer CNN": ((0.622, 0.412), (0.794, 0.576)),
    "Small holistic CNN (random init.)": ((0.643, 0.381), (0.851, 0.709)),
    "Spatial pyramid BoW": ((0.687, 0.378), (0.491, 0.348)),
    "Holistic BoW": ((0.645, 0.344), (0.446, 0.269)),
    "Right body CNN": ((0.708, 0.339), (0.795, 0.556)),
    "H0V3 BoW": ((0.679, 0.312), (0.483, 0.255)),
    "H2V3 BoW": ((0.681, 0.308), (0.493, 0.270)),
    "H2V0 BoW": ((0.652, 0.274), (0.461, 0.265)),
}
"""By approach: accuracy and mAP@10 on each of the datasets."""
_MARKED = ("Ensemble of CNNs", "Holistic CNN", "Spatial pyramid BoW")


def with_paper_figures(config: Config, classes: Sequence[str]) -> Config:
    """Adds the figures for the dataset that has exactly these classes, after the config's own."""
    own = {entry.name for entry in config.published}
    figures = [] if config.synthetic else [entry for entry in _figures(classes) if entry.name not in own]
    return config.model_copy(update={"published": [*config.published, *figures]}) if figures else config


def _figures(classes: Sequence[str]) -> list[Published]:
    return [
        Published(
            name=name,
            source=f"Harley et al. 2015, on {dataset.description}",
            metrics={
                key: value
                for key, value in zip(("accuracy", "map@10"), figures[column], strict=True)
                if value is not None
            },
            marked=name in _MARKED,
        )
        for column, dataset in enumerate(_DATASETS)
        if _spelt_alike(classes) == _spelt_alike(dataset.classes)
        for name, figures in _FIGURES.items()
    ]


def _spelt_alike(classes: Sequence[str]) -> list[str]:
    return sorted(_SHORT_NAMES.get(name, name) for name in map(bare, classes))
