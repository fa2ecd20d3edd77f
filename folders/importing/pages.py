"""A page classification benchmark, from a table that labels only some pages of its documents."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from pagelens.folders.check import PageCounter
from pagelens.folders.importing.images import ImagePlan, Pictures
from pagelens.folders.importing.plan import Files, source_of
from pagelens.folders.importing.tables import TruthColumns, csv_file, read_result, unclear
from pagelens.media.sources import PictureError
from pagelens.scoring.core.notes import Note
from pagelens.scoring.core.readings import recording, report_attributes
from pagelens.scoring.images.benchmark import ImageBenchmark
from pagelens.scoring.readers.attributes import further_columns
from pagelens.scoring.readers.folder import open_truth
from pagelens.scoring.readers.formats.files import files_under, suffix_of
from pagelens.scoring.readers.formats.headers import meaning
from pagelens.scoring.readers.formats.table import (
    Table,
    TableChoices,
    predicted_columns,
    report_table,
)
from pagelens.scoring.readers.images import recognise
from pagelens.scoring.readers.images.labels import labels_of
from pagelens.scoring.readers.images.page_labels import as_images, names_pages, page_rows, sparse_truth
from pagelens.scoring.readers.images.predictions import PREDICTIONS
from pagelens.scoring.readers.splitting.drafts import document_name
from pagelens.scoring.readers.splitting.segment_table import SCHEMA


def labelled_pages(
    truth: Path, choices: TableChoices, pdfs: Path | None, count_pages: PageCounter
) -> Table | None:
    """The truth's table, if most pages have no row in it, and it gives its images no ids of their own."""
    if not truth.is_file() or not choices.columns.keys() <= SCHEMA.spellings.keys():
        return None
    paths = (
        [path for path in files_under(pdfs) if suffix_of(path) == ".pdf"] if pdfs and pdfs.is_dir() else []
    )
    by_name = {document_name(path.name).casefold(): path for path in paths}

    def page_count(name: str) -> int:
        with suppress(KeyError, PictureError):  # checking the folder reports it
            return count_pages(source_of(by_name[document_name(name).casefold()]))
        return 0

    with recording():  # these trials are no part of what is reported
        table = sparse_truth(truth, choices, page_count)
        return None if table is None or recognise.truth_files(truth, choices) else table


def holds_pages(folder: Path) -> bool:
    known = open_truth(folder)
    return isinstance(known, ImageBenchmark) and names_pages(known.catalogue)


class PagePlan(ImagePlan):
    def __init__(
        self, folder: Path, table: Table | None, choices: TableChoices, scans: Path | None, notes: list[Note]
    ) -> None:
        """Without a table, results are added to the benchmark in the folder."""
        self._folder, self._notes, self._is_judged = folder, notes, False
        self.truth = TruthColumns(choices, table)
        self.files: Files = {}
        if table is None:
            self._classes = open_truth(folder).require(ImageBenchmark, "This result").catalogue.classes
        else:
            self._add_pages(table, Pictures(scans) if scans else None)

    def _add_pages(self, table: Table, pictures: Pictures | None) -> None:
        pages = as_images(table)
        self._classes = labels_of(pages, []).classes  # `check` gives the notes
        columns = {name: pages[name] for name in ("id", "label", "page")}
        if pictures:
            names = list(dict.fromkeys(pages["path"]))
            found = pictures.find(names)
            self._notes += pictures.notes(names, found)
            stored = {
                name: pictures.add(path, name, self._folder, self.files)
                for name, path in zip(names, found, strict=True)
                if path
            }
            columns["path"] = [stored.get(name, "") for name in pages["path"]]
        further = {header: table.others[header] for header in further_columns(table, pages["id"], [SCHEMA])}
        report_table(pages, "table of labelled pages")
        report_attributes(table.path, further)
        self.files[self._folder / "labels.csv"] = csv_file(columns | further)
        message = (
            "Most pages have no row, so the pages that have one are classified, and no splitting is scored. "
            "If the rows are the segments' first pages, rename the column of pages to start_page."
        )
        self._notes.append(Note(str(table.path), message, problem=False))

    def models_in_truth(self) -> Mapping[str, TableChoices]:
        table = self.truth.table
        return predicted_columns(table.path, SCHEMA, self.truth.choices) if table else {}

    def result_files(self, model: Path, source: Path, choices: TableChoices) -> Files:
        shared = {name: given for name, given in self.truth.choices.columns.items() if name != "type"}
        merged = TableChoices(choices.sheet, {**shared, **choices.columns})
        if not self.truth.lies_in(source) and not (source.is_file() and page_rows(source, "result", merged)):
            return super().result_files(model, source, choices)
        table, _ = read_result(source, SCHEMA, self.truth, choices)
        # These may hold class scores and costs.
        others = {header: cells for header, cells in table.others.items() if not meaning(header, PREDICTIONS)}
        if "type" not in table.columns and len(others) < len(self._classes):
            raise unclear("No column is known to hold the predicted type.", "type", table, self.truth)
        pages = as_images(table)
        report_table(pages, "table of pages")
        columns = {name: pages[name] for name in ("id", "label", "confidence") if name in pages.columns}
        return {model / "predictions.csv": csv_file(columns | others)}
