"""A whole splitting benchmark, from its folder."""

from dataclasses import replace
from pathlib import Path

from pagelens.scoring.benchmark import ModelId
from pagelens.scoring.notes import InputError, Note, examples, relative_to
from pagelens.scoring.readers.result_sets import result_sets
from pagelens.scoring.readers.shapes import config_or_note
from pagelens.scoring.readers.splitting.label_map import MAP_FILE, map_notes, read_label_map, type_note
from pagelens.scoring.readers.splitting.results import Truth, read_split_set
from pagelens.scoring.readers.splitting.truth import read_truth, truth_files
from pagelens.scoring.splitting.label_map import TRUTH, mapped_truth
from pagelens.scoring.splitting.records import SplitBenchmark, types_of


def holds_splitting(folder: Path) -> bool:
    return (folder / "inputs").is_dir() or bool(truth_files(folder))


def read_split_benchmark(folder: Path, only_set: str | None, *, with_results: bool) -> SplitBenchmark:
    notes: list[Note] = []
    config, label_map = config_or_note(folder, notes), read_label_map(folder)
    stated, left_out = read_truth(folder, notes)
    mapped = (
        [mapped_truth(document, label_map[TRUTH]) for document in stated] if TRUTH in label_map else stated
    )
    documents = [document for document in mapped if document.truth]
    if not documents:
        raise InputError("It drops every segment of the truth.", folder / MAP_FILE)
    if emptied := [document.name for document in mapped if not document.truth]:
        notes.append(
            Note(MAP_FILE, f"Not scored, since all their segments are dropped: {examples(emptied)}.", False)
        )

    truth = Truth(documents, [*left_out, *emptied], label_map)
    sets = result_sets(folder, only_set, notes) if with_results else {}
    results = {
        ModelId(set_name, name): saved
        for set_name, set_folder in sets.items()
        for name, saved in read_split_set(set_name, set_folder, truth, notes).items()
    }
    benchmark = SplitBenchmark(
        folder=folder,
        config=config,
        results=results,
        documents=tuple(documents),
        left_out=tuple(left_out),
        label_map=label_map,
    )
    if label_map:
        true_types = types_of(document.truth for document in stated)
        notes += map_notes(benchmark, true_types, every_set=with_results and only_set is None)
    results = {
        model: replace(saved, notes=relative_to(folder, [*saved.notes, *type_note(benchmark, model)]))
        for model, saved in results.items()
    }
    return replace(benchmark, results=results, notes=relative_to(folder, notes))
