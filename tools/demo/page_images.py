"""The image benchmark: scans of invented pages, with the embeddings and predictions of simple models."""

import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from random import Random

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from pagelens.runners.output import write_csv, write_json
from pagelens.runners.partitions import random_roles
from pagelens.storage import atomic_file
from pagelens.tools.demo import RESULTS
from pagelens.tools.demo.classifier import classify
from pagelens.tools.demo.features import EXTRACTORS
from pagelens.tools.demo.issuer import invent_issuer
from pagelens.tools.demo.kinds import IMAGE_KINDS
from pagelens.tools.demo.scanner import scan

_PARTITIONS = 10
_TRAIN_SHARE, _VAL_SHARE = 0.5, 0.1
_SCAN_DPI = 96
_CONFIG = {
    "name": "Scanned pages",
    "description": "Scans of invented paperwork in ten classes, "
    "classified and retrieved with three hand-made image features.",
    "synthetic": True,
    "names": {
        "gradient-histograms": "Edge directions",
        "ink-profiles": "Ink profiles",
        "tiny-pixels": "Thumbnails",
    },
    "prices": {
        "gradient-histograms": {"page": 0.004},
        "ink-profiles": {"page": 0.002},
        "tiny-pixels": {"page": 0.0005},
    },
    "review_cost": 0.05,
    "currency": "$",
    "example_prices": True,
}


def write_page_images(folder: Path, seed: int, per_class: int = 40) -> None:
    labels = list(IMAGE_KINDS) * per_class
    # Shuffled before they are numbered, so that an id says nothing of its class.
    Random(f"order {seed}").shuffle(labels)
    ids = [f"scan-{number:04}" for number in range(1, len(labels) + 1)]
    paths = [f"images/{image_id}.png" for image_id in ids]
    extents = [
        _write_image(folder / path, label, Random(f"{path} {seed}"))
        for label, path in zip(labels, paths, strict=True)
    ]
    write_csv(folder / "attributes.csv", ("id", "extent"), zip(ids, extents, strict=True))
    write_json(folder / "benchmark_config.json", _CONFIG)
    write_csv(folder / "labels.csv", ("id", "label", "path"), zip(ids, labels, paths, strict=True))
    partitions = _write_partitions(folder, ids, seed)
    for model in EXTRACTORS:
        vectors, seconds = _embed(model, [folder / path for path in paths])
        with atomic_file(folder / RESULTS / model / "embeddings.npz") as file:
            np.savez_compressed(file, ids=np.array(ids), vectors=vectors)
        _write_predictions(
            folder / RESULTS / model, ids, labels, vectors.astype(np.float64), seconds, partitions
        )


def _write_image(path: Path, label: str, rng: Random) -> str:
    """Returns whether the page is all of its document."""
    compose, trade = IMAGE_KINDS[label]
    first_page, *others = compose(invent_issuer(rng, trade), rng, rng.choice((1, 1, 1, 2)))
    with atomic_file(path) as file:
        scan(first_page.sheet, rng, dpi=_SCAN_DPI, drift=0.015).save(file, "PNG", optimize=True)
    return "first page of two" if others else "single page"


def _write_partitions(folder: Path, ids: Sequence[str], seed: int) -> dict[str, list[str]]:
    rng = np.random.default_rng(seed)
    train, val = round(len(ids) * _TRAIN_SHARE), round(len(ids) * _VAL_SHARE)
    partitions = {f"p{n}": random_roles(len(ids), train=train, val=val, rng=rng) for n in range(_PARTITIONS)}
    for name, roles in partitions.items():
        write_csv(folder / "partitions" / f"{name}.csv", ("id", "role"), zip(ids, roles, strict=True))
    return partitions


def _embed(model: str, paths: Sequence[Path]) -> tuple[NDArray[np.float16], list[float]]:
    """The vectors, and the seconds that each took. Classifying a vector takes next to nothing."""
    vectors, seconds = [], []
    for path in paths:
        started = time.perf_counter()
        with Image.open(path) as image:
            vectors.append(EXTRACTORS[model](image))
        seconds.append(time.perf_counter() - started)
    return np.array(vectors, np.float16), seconds


def _write_predictions(
    model_folder: Path,
    ids: Sequence[str],
    labels: Sequence[str],
    vectors: NDArray[np.float64],
    seconds: Sequence[float],
    partitions: Mapping[str, Sequence[str]],
) -> None:
    for name, roles in partitions.items():
        train = [index for index, role in enumerate(roles) if role == "train"]
        test = [index for index, role in enumerate(roles) if role == "test"]
        answers = classify(vectors[train], [labels[index] for index in train], vectors[test])
        rows = [
            (ids[index], label, f"{confidence:.3f}", f"{seconds[index]:.4f}")
            for index, (label, confidence) in zip(test, answers, strict=True)
        ]
        write_csv(model_folder / name / "predictions.csv", ("id", "label", "confidence", "seconds"), rows)
