"""A whole splitting benchmark, from its folder."""

from dataclasses import replace
from pathlib import Path

from pagelens.scoring.benchmark import ModelId
from pagelens.scoring.notes import Note, relative_to
from pagelens.scoring.readers.result_sets import result_sets
from pagelens.scoring.readers.shapes import config_or_note
from pagelens.scoring.readers.split_results import Truth, read_split_set
from pagelens.scoring.readers.split_truth import read_truth, truth_files
from pagelens.scoring.splitting.records import SplitBenchmark


def holds_splitting(folder: Path) -> bool:
    return (folder / "inputs").is_dir() or bool(truth_files(folder))


def read_split_benchmark(folder: Path, only_set: str | None, *, with_results: bool) -> SplitBenchmark:
    notes: list[Note] = []
    config = config_or_note(folder, notes)
    documents, left_out = read_truth(folder, notes)
    truth = Truth(documents, left_out)
    sets = result_sets(folder, only_set, notes) if with_results else {}
    results = {
        ModelId(set_name, name): replace(saved, notes=relative_to(folder, saved.notes))
        for set_name, set_folder in sets.items()
        for name, saved in read_split_set(set_folder, truth, notes).items()
    }
    return SplitBenchmark(
        folder=folder,
        config=config,
        results=results,
        notes=relative_to(folder, notes),
        documents=tuple(documents),
        left_out=tuple(left_out),
    )
