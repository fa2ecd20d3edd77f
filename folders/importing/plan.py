"""What every kind of benchmark has to plan: the files of its truth, and those of each model."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Protocol

from pagelens.folders.importing.tables import TruthColumns
from pagelens.folders.inputs import stored_name
from pagelens.folders.new_files import Content
from pagelens.scoring.core.notes import InputError
from pagelens.scoring.readers.formats.table import TableChoices

Files = dict[Path, Content]


class Plan(Protocol):
    files: Files
    """The truth and its pictures, by their place in the benchmark."""
    placeholders: Collection[Path]
    """The files of unlabelled items that get their truth now, and a table that is added to.

    They alone may be replaced.
    """
    truth: TruthColumns

    def models_in_truth(self) -> Mapping[str, TableChoices]:
        """The models whose predictions stand in the truth's table."""

    def result_files(self, model: Path, source: Path, choices: TableChoices) -> Files:
        """The files of one result. `model` is the model's folder."""


def place_in(folder: Path, relative: Path) -> Path:
    """Where a source file goes in a folder, under names that are valid on every system."""
    for part in relative.parts:
        folder /= stored_name(part, folder)
    return folder


def add_file(files: Files, path: Path, content: Content, source: Path) -> None:
    if files.setdefault(path, content) != content:
        raise InputError(f"It and another file would both be stored as {path.name}. Rename one.", source)
