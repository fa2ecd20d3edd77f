"""The truth, the results and the label map of a splitting benchmark, as its folder holds them."""

import re
from dataclasses import replace
from pathlib import Path

from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.core.notes import Note, quoted
from pagelens.scoring.core.spelling import composed
from pagelens.scoring.readers.attributes import document_attributes
from pagelens.scoring.readers.correction_log import read_corrections
from pagelens.scoring.readers.formats.table import NO_CHOICES, Schema, TableChoices, find_table, read_table
from pagelens.scoring.readers.result_sets import NO_SETS, Wanted, result_sets
from pagelens.scoring.readers.shapes import config_or_note
from pagelens.scoring.readers.splitting.results import Truth, read_split_set
from pagelens.scoring.readers.splitting.truth import read_truth, truth_files
from pagelens.scoring.readers.versions import log_version, recall, truth_version
from pagelens.scoring.splitting.records import TRUTH, SavedAnswers, SavedSplits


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
        has_every_set=with_results and not sets.unread,
        result_notes=tuple(notes),
        corrections=recall("corrections", folder, log_version, lambda: read_corrections(folder)),
    )


def _without_results(folder: Path) -> tuple[SavedSplits, Truth]:
    notes: list[Note] = []
    config, label_map = config_or_note(folder, notes), read_label_map(folder)
    documents, left_out = read_truth(folder, notes)
    truth_file = next(iter(truth_files(folder)), None)
    truth = Truth(documents, left_out)
    attributes = document_attributes(folder, truth_file, truth.names, notes)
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
    return saved, truth


MAP_FILE = "label_map.csv"

_SCHEMA = Schema(
    {"from": "source old original fromtype fromlabel", "to": "target new totype tolabel", "model": "vendor"},
    required=[["from"], ["to"]],
    expected=[["model"]],
)
# Our exports put an apostrophe before a name that a spreadsheet would run as a formula.
_FORMULA_GUARD = re.compile(r"^'(?=[=+\-@])")


def read_label_map(folder: Path, choices: TableChoices = NO_CHOICES) -> dict[str, dict[str, str]]:
    """The renames for each model, as the file names it.

    A broken map raises `InputError`, because the scores would be wrong without it.
    """
    label_map: dict[str, dict[str, str]] = {}
    if path := find_table(folder, "label_map"):
        table = read_table(path, _SCHEMA, choices)
        for index, cells in enumerate(zip(table["model"], table.filled("from"), table["to"], strict=True)):
            model, old, new = (composed(_FORMULA_GUARD.sub("", cell)) for cell in cells)
            renames = label_map.setdefault(TRUTH if model.lower() == TRUTH else model, {})
            if renames.setdefault(old, new) != new:
                raise table.error(
                    index, f"{quoted(old)} was mapped to {quoted(renames[old])} above. Keep one row."
                )
    return label_map


def map_file_name(folder: Path) -> str:
    return (find_table(folder, "label_map") or Path(MAP_FILE)).name
