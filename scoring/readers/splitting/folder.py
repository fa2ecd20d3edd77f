"""The truth, the results and the label map of a splitting benchmark, as its folder holds them."""

from dataclasses import replace
from pathlib import Path

from pagelens.scoring.benchmark import ModelId
from pagelens.scoring.corrections.lines import read_corrections
from pagelens.scoring.notes import Note
from pagelens.scoring.readers.attributes import document_attributes
from pagelens.scoring.readers.formats.memory import recall
from pagelens.scoring.readers.result_sets import NO_SETS, Wanted, result_sets
from pagelens.scoring.readers.shapes import config_or_note
from pagelens.scoring.readers.splitting.label_map import map_file_name, read_label_map
from pagelens.scoring.readers.splitting.results import Truth, read_split_set
from pagelens.scoring.readers.splitting.truth import read_truth, truth_files
from pagelens.scoring.readers.versions import log_version, truth_version
from pagelens.scoring.splitting.saved import SavedAnswers, SavedSplits


def read_saved_splits(folder: Path, wanted: Wanted, *, with_results: bool) -> SavedSplits:
    saved, truth = recall("truth", folder, truth_version, lambda: _without_results(folder))
    sets = result_sets(folder, wanted, files_are_models=True) if with_results else NO_SETS
    results, notes = dict[ModelId, SavedAnswers](), list(sets.notes)
    for set_name, set_folder in sets.folders.items():
        models = read_split_set(set_folder, truth, notes)
        results |= {ModelId(set_name, name): answers for name, answers in models.items()}
    return replace(
        saved,
        results=results,
        runs=sets.runs,
        unread=sets.unread,
        has_every_set=with_results and not isinstance(wanted, str) and not sets.unread,
        result_notes=tuple(notes),
        corrections=recall("corrections", folder, log_version, lambda: read_corrections(folder)),
    )


def _without_results(folder: Path) -> tuple[SavedSplits, Truth]:
    notes: list[Note] = []
    config, label_map = config_or_note(folder, notes), read_label_map(folder)
    documents, left_out = read_truth(folder, notes)
    truth_file = next(iter(truth_files(folder)), None)
    attributes = document_attributes(folder, truth_file, documents, left_out, notes)
    saved = SavedSplits(
        folder=folder,
        config=config,
        documents=tuple(documents),
        left_out=tuple(left_out),
        results={},
        label_map=label_map,
        attributes=attributes,
        map_file=map_file_name(folder),
        has_every_set=False,
        truth_notes=tuple(notes),
    )
    return saved, Truth(documents, left_out)
