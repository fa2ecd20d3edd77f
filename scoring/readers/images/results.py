"""One image model's folder: predictions, and rankings or embeddings, for one partition or for all."""

from collections.abc import Collection
from pathlib import Path

import numpy as np

from pagelens.scoring.core.notes import InputError, Note, examples
from pagelens.scoring.images.records import EVERY_PARTITION, Embeddings, ImageResults, Predictions, Rankings
from pagelens.scoring.readers.formats.files import children, suffix_of
from pagelens.scoring.readers.formats.table import TABLE_SUFFIXES
from pagelens.scoring.readers.images.embeddings import read_embeddings
from pagelens.scoring.readers.images.ids import ImageIds
from pagelens.scoring.readers.images.predictions import read_predictions
from pagelens.scoring.readers.images.rankings import read_rankings
from pagelens.scoring.readers.images.trec import TREC_SUFFIXES

_PREDICTION_FILES = [f"predictions{suffix}" for suffix in TABLE_SUFFIXES]
_RETRIEVAL_FILES = [
    *(f"rankings{suffix}" for suffix in TABLE_SUFFIXES),
    "run.txt",
    "embeddings.npz",
    "embeddings.npy",
    *(f"run{suffix}" for suffix in TREC_SUFFIXES if suffix != ".txt"),
]
_EXPECTED = "predictions.csv, rankings.csv, run.txt, run.json, embeddings.npz, or embeddings.npy with ids.txt"


def is_result_name(path: Path) -> bool:
    return _plain_name(path) in (*_PREDICTION_FILES, *_RETRIEVAL_FILES, "ids.txt")


def _plain_name(path: Path) -> str:
    return path.name.lower().removesuffix(".gz")


def read_image_model(folder: Path, ids: ImageIds, partitions: Collection[str]) -> ImageResults:
    """Read one model's folder. An unreadable file gets a note and counts as no answers."""
    notes: list[Note] = []
    predictions: dict[str, Predictions] = {}
    retrievals: dict[str, Rankings | Embeddings] = {}
    formats: dict[str, None] = {}
    places = {EVERY_PARTITION: folder} | {path.name: path for path in children(folder) if path.is_dir()}
    for partition, place in places.items():
        predicted, retrieved = (
            _first_of(names, place, notes) for names in (_PREDICTION_FILES, _RETRIEVAL_FILES)
        )
        if partition != EVERY_PARTITION and partition not in partitions:
            if predicted or retrieved:
                known = examples(partitions) or "none"
                notes.append(
                    Note(str(place), f"Not read: no partition has this name. The benchmark has {known}.")
                )
            continue
        if predicted:
            predictions[partition] = _predictions(predicted, ids, notes)
        if retrieved:
            retrievals[partition] = _retrieval(retrieved, ids, notes)
        formats |= {path.name: None for path in (predicted, retrieved) if path}
    if not formats:
        notes.append(Note(str(folder), f"It holds no result. A model's folder takes {_EXPECTED}."))
    return ImageResults(
        source=str(folder),
        formats=tuple(formats),
        notes=tuple(notes),
        predictions=predictions,
        retrievals=retrievals,
    )


def _first_of(names: list[str], folder: Path, notes: list[Note]) -> Path | None:
    present = {path.name.lower(): path for path in children(folder)}
    found = [present[name + end] for name in names for end in ("", ".gz") if name + end in present]
    if not found and names is _RETRIEVAL_FILES and "ids.txt" in present:
        found = [path for name, path in present.items() if name.endswith(".npy")]
    notes += [
        Note(str(path), f"Not read: {found[0].name} beside it is used.", problem=False) for path in found[1:]
    ]
    return found[0] if found else None


def _predictions(path: Path, ids: ImageIds, notes: list[Note]) -> Predictions:
    try:
        return read_predictions(path, ids, notes)
    except InputError as error:
        notes.append(error.note)
        return Predictions(np.zeros(0, dtype=int), np.zeros(0, dtype=int), np.zeros(0), ids.catalogue.classes)


def _retrieval(path: Path, ids: ImageIds, notes: list[Note]) -> Rankings | Embeddings:
    try:
        if suffix_of(path) in TREC_SUFFIXES:
            return read_rankings(path, ids, notes)
        return read_embeddings(path, ids, notes)
    except InputError as error:
        notes.append(error.note)
        return Rankings.empty()
