"""An image or TREC benchmark: its labels or judgements, its pictures, and the models' results."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PureWindowsPath

import numpy as np

from pagelens.folders.importing.plan import Files, add_file, place_in
from pagelens.folders.importing.tables import (
    TruthColumns,
    csv_file,
    read_result,
    reads_unaided,
    require_known_columns,
    unclear,
)
from pagelens.folders.new_files import Content
from pagelens.scoring.core.notes import InputError, Note, counted, examples
from pagelens.scoring.core.readings import recording, report, report_attributes
from pagelens.scoring.images.benchmark import ImageBenchmark
from pagelens.scoring.images.records import Catalogue
from pagelens.scoring.readers.attributes import ATTRIBUTES, label_columns
from pagelens.scoring.readers.folder import open_truth
from pagelens.scoring.readers.formats.files import (
    PICTURE_SUFFIXES,
    children,
    files_under,
    find_file,
    full_suffix_of,
    is_visible,
    stem_of,
    suffix_of,
)
from pagelens.scoring.readers.formats.table import (
    NO_CHOICES,
    TABLE_SUFFIXES,
    TableChoices,
    is_table_file,
    predicted_columns,
    read_table,
    report_table,
    rival_columns,
)
from pagelens.scoring.readers.images import recognise
from pagelens.scoring.readers.images.class_folders import CLASS_ROOT, NOT_CLASSES, read_class_folders
from pagelens.scoring.readers.images.class_scores import class_scores
from pagelens.scoring.readers.images.ids import ImageIds
from pagelens.scoring.readers.images.labels import (
    LABELS,
    id_column,
    labels_of,
    partition_columns,
    with_picture_column,
)
from pagelens.scoring.readers.images.predictions import PREDICTIONS, rank_column, states_confidence
from pagelens.scoring.readers.images.qrels import (
    JUDGEMENTS,
    QUERIES_SUFFIXES,
    find_pages,
    judgement_rows,
    read_grades,
)
from pagelens.scoring.readers.images.rankings import RANKINGS
from pagelens.scoring.readers.images.rvl_cdip import holds_rvl_cdip, read_rvl_cdip
from pagelens.scoring.readers.images.trec import RUN, read_rows

COLUMNS = {**LABELS.spellings, **PREDICTIONS.spellings, **RANKINGS.spellings, **JUDGEMENTS.spellings}


class Pictures:
    """The pictures in and below a folder. No name in the truth leads to a file outside it."""

    def __init__(self, root: Path) -> None:
        if not root.is_dir():
            raise InputError("No such folder.", root)
        self.root = root
        self.paths = [path for path in files_under(root) if path.suffix.lower() in PICTURE_SUFFIXES]
        if not self.paths:
            raise InputError("The folder holds no picture.", root)
        self.by_name = {path.relative_to(root).as_posix(): path for path in self.paths}

    def find(self, names: Sequence[str]) -> list[Path | None]:
        """Each name's file, matched as an id in a result is: by path, or by a unique file name or stem."""
        listing = Catalogue(list(self.by_name), ["picture"], np.zeros(len(self.paths), np.int32))
        found, _ = ImageIds(listing).find(names)
        return [self.paths[index] if index < len(self.paths) else None for index in found.tolist()]

    def add(self, picture: Path, stated: str, folder: Path, files: Files) -> str:
        """Plan a picture's copy, and return its path in the benchmark.

        Results may name an image by its path, so the copy keeps the folders of the stated or the real one.
        """
        written = PureWindowsPath(stated)
        if len(written.parts) > 1 and not written.anchor and all(map(is_visible, written.parts)):
            parts = [*written.parts[:-1], picture.name]
        else:
            parts = [self.root.resolve().name, *picture.relative_to(self.root).parts]
        if parts[0].lower() in NOT_CLASSES - {CLASS_ROOT} or not parts[0] or not is_visible(parts[0]):
            parts[0] = CLASS_ROOT
        stored = place_in(folder, Path(*parts))
        add_file(files, stored, picture, picture)
        return stored.relative_to(folder).as_posix()

    def notes(
        self, names: Sequence[str], found: Sequence[Path | None], *, keeps_unused: bool = False
    ) -> list[Note]:
        notes, used = [], set(found)
        if missing := [name for name, path in zip(names, found, strict=True) if path is None]:
            count = counted(len(missing), "image")
            notes.append(
                Note(str(self.root), f"No file, or more than one, fits {count}: {examples(missing)}.")
            )
        if not keeps_unused and (unused := [path.name for path in self.paths if path not in used]):
            message = f"Not copied, since the truth does not name them: {examples(unused)}."
            notes.append(Note(str(self.root), message))
        return notes


class ImagePlan:
    placeholders: Collection[Path] = ()

    def __init__(
        self,
        folder: Path,
        truth: Path | None,
        sources: Mapping[str, Path],
        choices: TableChoices,
        images: Path | None,
        notes: list[Note],
    ) -> None:
        """`sources` are the truth's files, by their place in a benchmark."""
        require_known_columns(choices, COLUMNS)
        self._folder, self._notes = folder, notes
        self.truth = TruthColumns(choices)
        self.files: Files = {}
        self._classes: Sequence[str] = ()
        pictures = Pictures(images) if images else None
        self._is_judged = False
        if truth is None:
            if pictures:
                self._list_unlabelled(pictures, pictures.by_name)
            else:
                known = open_truth(folder).require(ImageBenchmark, "This result")
                self._classes, self._is_judged = known.catalogue.classes, known.judgements is not None
            return
        names = {stem_of(Path(name)).lower(): name for name in sources if "/" not in name}
        if nested := next((name for name in sources if name.startswith("qrels/")), None):
            names.setdefault("qrels", nested)
        self.files |= {place_in(folder, Path(name)): path for name, path in sources.items()}
        if labels := names.get("labels"):
            self._add_labels(labels, sources[labels], pictures, is_judged="qrels" in names)
        if qrels := names.get("qrels"):
            self._is_judged = True
            self._add_judgements(
                qrels,
                sources[qrels],
                None if labels or find_pages(truth if truth.is_dir() else truth.parent) else pictures,
            )
        if not labels and not qrels:
            self._check_folder(truth, images)
        if truth.is_file():
            self._add_companions(truth.parent, is_judged=bool(qrels))

    def models_in_truth(self) -> Mapping[str, TableChoices]:
        table = self.truth.table
        if table is None:
            return {}
        if models := predicted_columns(table.path, PREDICTIONS, self.truth.choices):
            return models
        with suppress(InputError), recording():
            trial, _ = read_result(table.path, PREDICTIONS, self.truth, NO_CHOICES)
            if len(class_scores(trial, self._classes)) > 1:
                return {"scores": NO_CHOICES}
        return {}

    def result_files(self, model: Path, source: Path, choices: TableChoices) -> Files:
        require_known_columns(choices, COLUMNS)
        shared = {
            name: given
            for name, given in self.truth.choices.columns.items()
            if name in ("id", "path", "query")
        }
        merged = TableChoices(choices.sheet, {**shared, **choices.columns})
        found = {} if self.truth.lies_in(source) else recognise.result_files(source, merged)
        if not found and is_table_file(source):
            # Its reader says which column is missing.
            is_search = self._is_judged and not self._classes
            is_ranked = is_search or merged.columns.keys() & {"query", "rank", "distance"}
            found = {"rankings" if is_ranked else "predictions": source}
        if not found:
            raise InputError(
                "It is no result of an image model. Give predictions or rankings as a table, a TREC run, "
                "embeddings as .npz, or a folder of these.",
                source,
            )
        if source.is_dir() and (skipped := sorted({*files_under(source)} - {*found.values()})):
            message = (
                f"Not copied, since they are not known as results: {examples([p.name for p in skipped])}."
            )
            self._notes.append(Note(str(source), message, problem=False))
        files: Files = {}
        for name, path in found.items():
            stored = place_in(model, Path(name))
            kind = stem_of(stored).lower()
            if suffix_of(path) in TABLE_SUFFIXES and (kind == "predictions" or not read_rows(path, RUN)):
                store = self._stored_predictions if kind == "predictions" else self._stored_rankings
                suffix, content = store(path, choices)
                files[stored.with_name(kind + suffix)] = content
            else:
                files[stored] = path
        return files

    def _stored_rankings(self, path: Path, own: TableChoices) -> tuple[str, Content]:
        """The suffix and content: the file itself, or a CSV with our own headers."""
        table, _ = read_result(path, RANKINGS, self.truth, own)
        if reads_unaided(table, RANKINGS, "result"):
            return full_suffix_of(path), path
        return ".csv", csv_file(table.columns)

    def _stored_predictions(self, path: Path, own: TableChoices) -> tuple[str, Content]:
        table, _ = read_result(path, PREDICTIONS, self.truth, own)
        if "label" in table.rivals:  # most people call their truth `label`, and here they can be asked
            raise rival_columns(path, "label", table.rivals["label"], PREDICTIONS, "result")
        scores = class_scores(table, self._classes)
        if "label" not in table.columns:
            if len(scores) < 2:
                raise unclear("No column is known to hold the predicted label.", "label", table, self.truth)
            used = {header: name for name, header in table.headers.items()}
            scored = set(map(id, scores.values()))
            used |= {header: "a score" for header, cells in table.others.items() if id(cells) in scored}
            report_table(table, used=used)
        if reads_unaided(table, PREDICTIONS, "result"):
            return full_suffix_of(path), path
        columns = {**table.columns, **rank_column(table)}
        if "confidence" in columns and not states_confidence(table):
            columns["score"] = columns.pop("confidence")
        if "label" in table.predicted:
            columns["prediction"] = columns.pop("label")
        else:
            columns |= {f"score_{name}": cells for name, cells in scores.items()}
        return ".csv", csv_file(columns)

    def _add_labels(self, name: str, source: Path, pictures: Pictures | None, *, is_judged: bool) -> None:
        choices = with_picture_column(source, self.truth.choices)
        table = read_table(source, LABELS, choices, "truth")
        further, partitions = {}, {}
        with suppress(InputError), recording():  # two further columns may share a header
            full = read_table(source, replace(LABELS, keeps_others=True), choices, "truth")
            if len(full) == len(table):
                further = {header: full.others[header] for header in label_columns(full)}
                partitions = partition_columns(full)
        report_attributes(source, further)
        self._classes = labels_of(table, [], may_be_blank=is_judged).classes  # `check` gives the notes
        self.truth = TruthColumns(self.truth.choices, table)
        columns = dict(table.columns)
        if pictures:
            ids = id_column(table)
            stated = [path or image for image, path in zip(ids, table["path"], strict=True)]
            found = pictures.find(stated)
            self._notes += pictures.notes(stated, found)
            paths = [
                pictures.add(picture, wanted, self._folder, self.files) if picture else path
                for picture, wanted, path in zip(found, stated, table["path"], strict=True)
            ]
            if paths != list(table["path"]):
                columns = {**columns, "id": ids, "path": paths}
        if columns != table.columns or not reads_unaided(table, LABELS, "truth"):
            del self.files[self._folder / name]
            self.files[self._folder / "labels.csv"] = csv_file(columns | further | partitions)

    def _add_judgements(self, name: str, source: Path, pictures: Pictures | None) -> None:
        choices = self.truth.choices
        grades = read_grades(source, [], choices)
        if choices.sheet or choices.columns.keys() & JUDGEMENTS.spellings.keys():
            _, queries, pages, written = zip(*judgement_rows(source, choices), strict=True)
            del self.files[self._folder / name]
            self.files[self._folder / "qrels.csv"] = csv_file(
                {"query": queries, "id": pages, "relevance": written}
            )
        if pictures:
            self._list_pictures(pictures, list(dict.fromkeys(page for _, page in grades)))

    def _list_pictures(self, pictures: Pictures, judged: list[str]) -> None:
        """Judgements name no files, so a table without labels does. Runs also return unjudged pages."""
        found = pictures.find(judged)
        self._notes += pictures.notes(judged, found, keeps_unused=True)
        by_id = {name: path for name, path in zip(judged, found, strict=True) if path}
        used = set(by_id.values())
        has_suffixes = any(name.endswith(path.suffix) for name, path in by_id.items())
        for name, path in pictures.by_name.items():
            if path not in used:
                by_id.setdefault(name if has_suffixes else name.removesuffix(path.suffix), path)
        self._list_unlabelled(pictures, by_id)

    def _list_unlabelled(self, pictures: Pictures, by_id: Mapping[str, Path]) -> None:
        paths = [pictures.add(path, "", self._folder, self.files) for path in by_id.values()]
        self.files[self._folder / "labels.csv"] = csv_file(
            {"id": by_id, "label": [""] * len(paths), "path": paths}
        )

    def _check_folder(self, truth: Path, images: Path | None) -> None:
        if images and not images.resolve().is_relative_to(truth.resolve()):
            raise InputError("The truth's folder holds the pictures itself, so no others are taken.", images)
        if holds_rvl_cdip(truth):
            self._classes = read_rvl_cdip(truth)[0].classes
            report(truth, "RVL-CDIP")
        elif catalogue := read_class_folders(truth, self._notes):
            self._classes = catalogue.classes

    def _add_companions(self, beside: Path, *, is_judged: bool) -> None:
        """The partitions, queries, pages and attributes, which lie beside the truth as in a benchmark."""
        paths = [path for path in children(beside / "partitions") if suffix_of(path) in TABLE_SUFFIXES]
        if is_judged and (queries := find_file(beside, "queries", QUERIES_SUFFIXES)):
            paths.append(queries)
        if is_judged and (pages := find_pages(beside)):
            paths.append(pages)
        if attributes := find_file(beside, ATTRIBUTES, TABLE_SUFFIXES):
            paths.append(attributes)
        for path in paths:
            self.files[place_in(self._folder, path.relative_to(beside))] = path
            report(path, "part of the truth, since it lies beside it")
        for name in recognise.named_pictures(beside) if is_judged else ():
            self.files[place_in(self._folder, Path(name))] = beside / name
