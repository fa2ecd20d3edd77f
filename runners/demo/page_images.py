"""The image benchmark: scans of invented pages, with the embeddings and predictions of simple models."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from random import Random

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from pagelens.runners.demo import RESULTS
from pagelens.runners.demo.classifier import classify
from pagelens.runners.demo.features import EXTRACTORS
from pagelens.runners.demo.issuer import invent_issuer
from pagelens.runners.demo.kinds import IMAGE_KINDS
from pagelens.runners.demo.scanner import scan
from pagelens.runners.output import write_csv, write_json
from pagelens.runners.partitions import random_roles
from pagelens.storage import atomic_file

_PARTITIONS = 10
_TRAIN_SHARE, _VAL_SHARE = 0.5, 0.1
_SCAN_DPI = 96
_CONFIG = {
    "name": "Scanned pages (synthetic)",
    "description": "A synthetic benchmark: scans of invented paperwork in ten classes, "
    "classified and retrieved with three hand-made image features.",
    "synthetic": True,
}


def write_page_images(folder: Path, seed: int, per_class: int = 40) -> None:
    labels = list(IMAGE_KINDS) * per_class
    # Shuffled before they are numbered, so that an id says nothing of its class.
    Random(f"order {seed}").shuffle(labels)
    ids = [f"scan-{number:04}" for number in range(1, len(labels) + 1)]
    paths = [f"images/{image_id}.png" for image_id in ids]
    for label, path in zip(labels, paths, strict=True):
        _write_image(folder / path, label, Random(f"{path} {seed}"))
    write_json(folder / "benchmark_config.json", _CONFIG)
    write_csv(folder / "labels.csv", ("id", "label", "path"), zip(ids, labels, paths, strict=True))
    partitions = _write_partitions(folder, ids, seed)
    for model in EXTRACTORS:
        vectors = _embed(model, [folder / path for path in paths])
        with atomic_file(folder / RESULTS / model / "embeddings.npz") as file:
            np.savez_compressed(file, ids=np.array(ids), vectors=vectors)
        _write_predictions(folder / RESULTS / model, ids, labels, vectors.astype(np.float64), partitions)


def _write_image(path: Path, label: str, rng: Random) -> None:
    compose, trade = IMAGE_KINDS[label]
    first_page = compose(invent_issuer(rng, trade), rng, rng.choice((1, 1, 1, 2)))[0]
    with atomic_file(path) as file:
        scan(first_page.sheet, rng, dpi=_SCAN_DPI, drift=0.015).save(file, "PNG", optimize=True)


def _write_partitions(folder: Path, ids: Sequence[str], seed: int) -> dict[str, list[str]]:
    rng = np.random.default_rng(seed)
    train, val = round(len(ids) * _TRAIN_SHARE), round(len(ids) * _VAL_SHARE)
    partitions = {f"p{n}": random_roles(len(ids), train=train, val=val, rng=rng) for n in range(_PARTITIONS)}
    for name, roles in partitions.items():
        write_csv(folder / "partitions" / f"{name}.csv", ("id", "role"), zip(ids, roles, strict=True))
    return partitions


def _embed(model: str, paths: Sequence[Path]) -> NDArray[np.float16]:
    vectors = []
    for path in paths:
        with Image.open(path) as image:
            vectors.append(EXTRACTORS[model](image))
    return np.array(vectors, np.float16)


def _write_predictions(
    model_folder: Path,
    ids: Sequence[str],
    labels: Sequence[str],
    vectors: NDArray[np.float64],
    partitions: Mapping[str, Sequence[str]],
) -> None:
    for name, roles in partitions.items():
        train = [index for index, role in enumerate(roles) if role == "train"]
        test = [index for index, role in enumerate(roles) if role == "test"]
        answers = classify(vectors[train], [labels[index] for index in train], vectors[test])
        rows = [
            (ids[index], label, f"{confidence:.3f}")
            for index, (label, confidence) in zip(test, answers, strict=True)
        ]
        write_csv(model_folder / name / "predictions.csv", ("id", "label", "confidence"), rows)
