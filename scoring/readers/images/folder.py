"""An image benchmark from its folder, with each model's predictions, rankings or embeddings."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.core.config import Config
from pagelens.scoring.core.notes import InputError, Note, examples, relative_to
from pagelens.scoring.core.readings import recording, replay
from pagelens.scoring.images.benchmark import ImageBenchmark
from pagelens.scoring.images.records import (
    EVERY_PARTITION,
    Catalogue,
    Embeddings,
    ImageResults,
    Partition,
    Predictions,
    Rankings,
)
from pagelens.scoring.readers.attributes import image_attributes
from pagelens.scoring.readers.correction_log import read_corrections
from pagelens.scoring.readers.formats.files import children, suffix_of
from pagelens.scoring.readers.formats.table import TABLE_SUFFIXES, find_table
from pagelens.scoring.readers.images.class_folders import read_class_folders
from pagelens.scoring.readers.images.embeddings import read_embeddings
from pagelens.scoring.readers.images.ids import ImageIds
from pagelens.scoring.readers.images.labels import partitions_in_labels, read_labels, read_partitions
from pagelens.scoring.readers.images.predictions import read_predictions
from pagelens.scoring.readers.images.qrels import find_qrels, read_pages, read_qrels
from pagelens.scoring.readers.images.rankings import read_rankings
from pagelens.scoring.readers.images.rvl_cdip import holds_rvl_cdip, read_rvl_cdip, with_paper_figures
from pagelens.scoring.readers.images.trec import TREC_SUFFIXES
from pagelens.scoring.readers.result_sets import NO_SETS, Wanted, result_sets
from pagelens.scoring.readers.shapes import config_or_note
from pagelens.scoring.readers.truth_formats import convert, formats_in, without_converted
from pagelens.scoring.readers.versions import log_version, recall, tree_version, truth_version


def read_image_benchmark(folder: Path, wanted: Wanted, *, with_results: bool) -> ImageBenchmark | None:
    """The benchmark as it was saved, not yet audited. None if the folder holds no labels in any form."""
    if (found := recall("images", folder, truth_version, lambda: _without_results(folder))) is None:
        return None
    truth, ids = found
    sets = result_sets(folder, wanted, files_are_models=False) if with_results else NO_SETS
    results, notes = {}, list(sets.notes)
    for set_name, set_folder in sets.folders.items():
        for path in children(set_folder):
            if path.is_dir():
                read = partial(read_image_model, path, ids, truth.partitions)
                results[ModelId(set_name, path.name)] = recall("model", path, tree_version, read, ids)
            elif path.suffix.lower() != ".md":
                notes.append(Note(str(path), "Not read: results belong in results/<set>/<model>/."))
    return replace(
        truth,
        results=results,
        runs=sets.runs,
        unread=sets.unread,
        notes=(*truth.notes, *relative_to(folder, notes)),
        corrections=recall("corrections", folder, log_version, lambda: read_corrections(folder)),
    )


def _without_results(folder: Path) -> tuple[ImageBenchmark, ImageIds] | None:
    notes: list[Note] = []
    config = config_or_note(folder, notes)
    converted = convert(folder, notes, formats_in())
    with recording() as record:
        found = _from_tables(folder, converted.as_folder(folder) if converted else folder, config, notes)
    replay(without_converted(record))
    return found


def _from_tables(
    home: Path, folder: Path, config: Config, notes: list[Note]
) -> tuple[ImageBenchmark, ImageIds] | None:
    """`folder` holds the truth's files. It is `home`, unless they were converted from another format."""
    qrels = find_qrels(folder, notes)
    catalogue, partitions = _labelled(folder, notes, is_judged=qrels is not None)
    judgements = None
    if qrels:
        catalogue, judgements = read_qrels(qrels, folder, catalogue, notes)
    if catalogue is None:
        return None
    ids = ImageIds(catalogue, judgements)
    partitions = read_partitions(folder / "partitions", ids, notes) or partitions
    if not partitions and (table := find_table(folder, "labels")):
        partitions = partitions_in_labels(table, ids, notes)
    attributes = image_attributes(folder, ids, notes)
    benchmark = ImageBenchmark(
        folder=home,
        config=with_paper_figures(config, catalogue.classes),
        results={},
        notes=relative_to(home, notes),
        catalogue=catalogue,
        partitions=partitions,
        judgements=judgements,
        attributes=attributes,
    )
    return benchmark, ids


def _labelled(
    folder: Path, notes: list[Note], *, is_judged: bool
) -> tuple[Catalogue | None, dict[str, Partition]]:
    if table := find_table(folder, "labels"):
        return read_labels(table, notes, is_judged=is_judged), {}
    if holds_rvl_cdip(folder):
        return read_rvl_cdip(folder)
    pages = read_pages(folder, notes) if is_judged else None
    return pages or read_class_folders(folder, notes), {}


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
