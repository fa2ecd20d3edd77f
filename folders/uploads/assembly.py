"""Building a benchmark folder from the parts of an upload. A part that cannot be used is left out."""

import os
import re
import shutil
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from pagelens.folders.check import PageCounter
from pagelens.folders.importing.plan import ScanTest
from pagelens.folders.init import RESULT_SET, ResultError, init_folder
from pagelens.folders.uploads.parts import Contents, Part, every_file
from pagelens.scoring.core.csv_files import label_map_csv
from pagelens.scoring.core.notes import InputError, Note, quoted
from pagelens.scoring.readers.folder import open_truth
from pagelens.scoring.readers.formats.files import children, files_under, full_suffix_of, suffix_of
from pagelens.scoring.readers.formats.table import NO_CHOICES, TableChoices
from pagelens.scoring.readers.splitting.folder import MAP_FILE, read_label_map
from pagelens.scoring.readers.splitting.truth import holds_splitting
from pagelens.scoring.splitting.label_map import map_rows
from pagelens.storage import write_atomic


class Assembly:
    """Builds `folder`, with its parent as scratch space, and notes in `contents` what became of each part."""

    def __init__(
        self,
        contents: Contents,
        store: Path,
        folder: Path,
        count_pages: PageCounter,
        is_scanned: ScanTest | None,
    ) -> None:
        self.contents, self.store, self.folder, self.count_pages = contents, store, folder, count_pages
        self.is_scanned = is_scanned
        self._converted = folder.with_name("converted")

    def build(self) -> None:
        contents = self.contents
        contents.notes = []
        for part in contents.parts:
            part.refusal, part.question = "", None
        for part in contents.of("label_map"):
            try:
                if not read_label_map(part.folder(self.store), part.choices):
                    raise InputError("It holds no row of a table with the columns “from” and “to”.")
            except InputError as error:
                self._refuse(part, error)
        while basis := contents.basis:
            truth = contents.in_use("truth")
            shutil.rmtree(self.folder.parent, ignore_errors=True)
            try:
                self._add_truth(truth)
            except InputError as error:
                culprit, pages = self._culprit(error) or basis, contents.in_use("pages")
                if truth and culprit is truth and pages and self._reads_alone(truth):
                    pages.refusal = self._misfit(pages, error)
                else:
                    self._refuse(culprit, error)
            else:
                if truth:  # it replaces an earlier one only now that it has been read
                    contents.remove(contents.of("truth")[: contents.of("truth").index(truth)])
                self._add_the_rest(truth)
                return
        shutil.rmtree(self.folder, ignore_errors=True)
        contents.remove(part for part in contents.parts if part.column)

    def _add_truth(self, truth: Part | None) -> None:
        """With the pages, and with the models that need converting."""
        part = self.contents.in_use("pages")
        pages = part.source(self.store) if part else None
        if truth is None:
            notes = self._init(None, NO_CHOICES, pages)
        elif truth.verbatim:
            link(truth.source(self.store), self.folder)
            if pages:
                link(pages, self.folder / ("pdfs" if holds_splitting(self.folder) else "images"))
            notes = self._init(None, NO_CHOICES, None) if self._to_convert() else []
        else:
            notes = self._init(truth.source(self.store), truth.choices, pages)
        self.contents.notes = [self._without_paths(note) for note in notes]
        with suppress(FileNotFoundError):
            (self.folder / "results" / RESULT_SET).rename(self._converted)
        open_truth(self.folder)

    def _reads_alone(self, truth: Part) -> bool:
        alone = self.folder.with_name("alone")
        try:
            init_folder(alone, truth.source(self.store), None, [], self.count_pages, truth.choices, link=True)
        except InputError:
            return False
        return True

    def _misfit(self, pages: Part, error: InputError) -> str:
        are_pdfs = any(suffix_of(path) == ".pdf" for path in files_under(pages.source(self.store)))
        cause = self._without_paths(error.note).message
        if are_pdfs != holds_splitting(self.folder.with_name("alone")):
            cause = "Segments need PDFs, and labels or qrels need images."
        return (
            f"These files do not go with this truth. {cause} Remove the wrong ones, and add the right ones."
        )

    def _to_convert(self) -> list[Part]:
        return [
            part for part in self.contents.of("model") if not (part.refusal or part.verbatim or part.column)
        ]

    def _init(self, truth: Path | None, choices: TableChoices, pages: Path | None) -> list[Note]:
        models = self._to_convert()
        are_pdfs = pages is not None and any(suffix_of(path) == ".pdf" for path in files_under(pages))
        return init_folder(
            self.folder,
            truth,
            pages if are_pdfs else None,
            # Under their ids, models cannot clash with those that the truth's table holds.
            [(model.id, model.source(self.store)) for model in models],
            self.count_pages,
            choices,
            images=None if are_pdfs else pages,
            result_choices={model.id: model.choices for model in models},
            link=True,
            is_scanned=self.is_scanned,
        )

    def _add_the_rest(self, truth: Part | None) -> None:
        contents = self.contents
        converted = {path.name.removesuffix(_suffix(path)): path for path in children(self._converted)}
        removed = truth.removed_columns if truth else []
        self._list_columns([name for name in converted if not contents.find(name) and name not in removed])
        for model in contents.of("model"):
            source = model.source(self.store) if model.verbatim else converted.get(model.column or model.id)
            if source:
                link(source, self.folder / "results" / model.result_set / (model.name + _suffix(source)))
        if (label_map := contents.in_use("label_map")) and (label_map.sheet or label_map.headers):
            # The folder is read with no choices, so it gets the map under our own headers.
            renames = read_label_map(label_map.folder(self.store), label_map.choices)
            write_atomic(self.folder / MAP_FILE, label_map_csv(map_rows(renames)))
        elif label_map:
            link(label_map.folder(self.store), self.folder)
        for other in contents.of("other"):
            link(other.folder(self.store), self.folder)

    def _list_columns(self, columns: list[str]) -> None:
        """Each model in the truth's table is a part too, so that it can be renamed or removed."""
        contents = self.contents
        contents.remove(part for part in contents.parts if part.column and part.column not in columns)
        for column in columns:
            if not any(part.column == column for part in contents.parts):
                name = contents.free_name(column, contents.first_set)
                contents.parts.append(Part("model", name, result_set=contents.first_set, column=column))

    def _culprit(self, error: InputError) -> Part | None:
        model = self.contents.find(error.model) if isinstance(error, ResultError) else None
        return model or self._part_with(Path(error.note.file))

    def _part_with(self, path: Path) -> Part | None:
        in_use = (part for part in self.contents.parts if not part.refusal)
        return next((part for part in in_use if path.is_relative_to(part.folder(self.store))), None)

    def _refuse(self, part: Part, error: InputError) -> None:
        note = self._without_paths(error.note)
        is_itself = Path(error.note.file) in (Path(), part.source(self.store), self.folder)
        part.refusal = note.message if is_itself else str(note)
        # A header that is chosen for the truth's part would be read as the truth, never as a prediction.
        if error.choice and not (part.role == "truth" and error.choice.role == "result"):
            part.question = error.choice

    def _without_paths(self, note: Note) -> Note:
        """The user knows their files and models by name, and not where the server keeps them."""
        places = f"{re.escape(str(self.store))}.[0-9a-f]+.?|{re.escape(str(self.folder))}.?"
        file, message = (re.sub(places, "", text) for text in (note.file, note.message))
        for model in self.contents.of("model"):
            message = message.replace(quoted(model.id), quoted(model.name))
        return replace(note, file=file, message=message)


def link(source: Path, target: Path) -> None:
    """Put a file or a folder's files in a second place, if possible without using more of the disk."""
    for path in every_file(source):
        place = target / path.relative_to(source)
        place.parent.mkdir(parents=True, exist_ok=True)
        place.unlink(missing_ok=True)
        try:
            os.link(path, place)
        except OSError:  # a file system without hard links
            shutil.copyfile(path, place)


def _suffix(path: Path) -> str:
    return "" if path.is_dir() else full_suffix_of(path)
