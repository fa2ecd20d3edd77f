"""The truth, the results and the label map of a splitting benchmark, as its folder holds them."""

from pathlib import Path

from pagelens.scoring.benchmark import ModelId
from pagelens.scoring.corrections.lines import read_corrections
from pagelens.scoring.notes import Note
from pagelens.scoring.readers.attributes import document_attributes
from pagelens.scoring.readers.result_sets import result_sets, run_records
from pagelens.scoring.readers.shapes import config_or_note
from pagelens.scoring.readers.splitting.label_map import map_file_name, read_label_map
from pagelens.scoring.readers.splitting.results import Truth, read_split_set
from pagelens.scoring.readers.splitting.truth import read_truth, truth_files
from pagelens.scoring.splitting.saved import SavedSplits


def holds_splitting(folder: Path) -> bool:
    return (folder / "inputs").is_dir() or bool(truth_files(folder))


def read_saved_splits(folder: Path, only_set: str | None, *, with_results: bool) -> SavedSplits:
    truth_notes: list[Note] = []
    result_notes: list[Note] = []
    config, label_map = config_or_note(folder, truth_notes), read_label_map(folder)
    documents, left_out = read_truth(folder, truth_notes)
    truth_file = next(iter(truth_files(folder)), None)
    attributes = document_attributes(folder, truth_file, documents, left_out, truth_notes)
    truth = Truth(documents, left_out)
    sets = result_sets(folder, only_set, result_notes) if with_results else {}
    results = {
        ModelId(set_name, name): answers
        for set_name, set_folder in sets.items()
        for name, answers in read_split_set(set_folder, truth, result_notes).items()
    }
    return SavedSplits(
        folder=folder,
        config=config,
        documents=tuple(documents),
        left_out=tuple(left_out),
        results=results,
        label_map=label_map,
        attributes=attributes,
        map_file=map_file_name(folder),
        has_every_set=with_results and only_set is None,
        runs=run_records(sets, result_notes),
        truth_notes=tuple(truth_notes),
        result_notes=tuple(result_notes),
        corrections=read_corrections(folder),
    )
