"""A whole image benchmark, from its folder."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.core.notes import Note, relative_to
from pagelens.scoring.images.benchmark import ImageBenchmark
from pagelens.scoring.images.records import Catalogue, Partition
from pagelens.scoring.readers.attributes import image_attributes
from pagelens.scoring.readers.correction_log import read_corrections
from pagelens.scoring.readers.formats.files import children
from pagelens.scoring.readers.formats.memory import recall
from pagelens.scoring.readers.formats.table import find_table
from pagelens.scoring.readers.images.class_folders import read_class_folders
from pagelens.scoring.readers.images.ids import ImageIds
from pagelens.scoring.readers.images.labels import partitions_in_labels, read_labels, read_partitions
from pagelens.scoring.readers.images.qrels import find_qrels, read_pages, read_qrels
from pagelens.scoring.readers.images.results import read_image_model
from pagelens.scoring.readers.images.rvl_cdip import holds_rvl_cdip, read_rvl_cdip, with_paper_figures
from pagelens.scoring.readers.result_sets import NO_SETS, Wanted, result_sets
from pagelens.scoring.readers.shapes import config_or_note
from pagelens.scoring.readers.versions import log_version, tree_version, truth_version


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
        folder=folder,
        config=with_paper_figures(config, catalogue.classes),
        results={},
        notes=relative_to(folder, notes),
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
