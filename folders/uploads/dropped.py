"""Saving dropped files, and sorting them into parts."""

import os
import shutil
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO, NamedTuple

from pagelens.folders.archive import unpack
from pagelens.folders.inputs import base_name, file_stem
from pagelens.folders.uploads.parts import Doubt, Part, Role, every_file
from pagelens.folders.uploads.recognise import (
    TRUTH_NAMES,
    Seen,
    files_of,
    is_companion,
    is_pdf,
    is_table,
    is_working_folder,
    plain_stem,
    recognise,
    vendors_in,
)
from pagelens.scoring.analysis.kinds import AnyBenchmark
from pagelens.scoring.api.folders import open_benchmark
from pagelens.scoring.core import limits
from pagelens.scoring.core.notes import InputError, LimitError, examples, quoted
from pagelens.scoring.readers.formats.files import (
    PICTURE_SUFFIXES,
    children,
    files_under,
    full_suffix_of,
    stem_of,
    suffix_of,
)
from pagelens.scoring.readers.shapes import json_or_none
from pagelens.scoring.readers.splitting.flags import looks_like_flags
from pagelens.scoring.readers.splitting.response_files import vendor_of
from pagelens.storage import atomic_file

_PAGES_FOLDERS = {"splitting": "pdfs", "images": "images"}


class Dropped(NamedTuple):
    name: str
    content: IO[bytes]


def saved(files: Sequence[Dropped], scratch: Path, room: int, role: Role) -> list[Path]:
    """The path of each file within `scratch`. A zip is unpacked, and gives a folder of its name."""
    paths = []
    for number, file in enumerate(files):
        name = file_stem(base_name(file.name), "file")
        path = scratch / str(number) / name
        size = file.content.seek(0, 2)
        file.content.seek(0)
        if path.suffix.lower() == ".zip":
            inner = unpack(file.content, name, outer := scratch / f"{number}.zip", room)
            if role == "model" and _folders_may_name_documents(inner) and not _holds_several_parts(inner):
                inner = outer
            if not children(inner):
                raise InputError("The zip is empty.", name)
            path = _move(inner, path.with_suffix(""))
            size = sum(found.stat().st_size for found in every_file(path))
        elif size > room:
            raise LimitError(
                f"There is no room for it. An upload can hold {limits.UNPACKED_BYTES // limits.MB:,} MB, "
                f"and all uploads on this server {limits.ALL_UPLOADS_BYTES // limits.MB:,} MB.",
                name,
            )
        else:
            with atomic_file(path) as target:
                shutil.copyfileobj(file.content, target)
        room -= size
        paths.append(path)
    return paths


class Sorting:
    """Sorts what was dropped on a box into parts, and into doubts where only the user can tell."""

    def __init__(self, box: Role, store: Path) -> None:
        self.box, self.store = box, store
        self.parts: list[Part] = []
        self.doubts: list[Doubt] = []

    def sort(self, paths: Sequence[Path]) -> None:
        fitting, strays = [], defaultdict(list)
        for path in paths:
            if path.is_dir() and is_working_folder(path):
                self._sort_folder(path)
            # The truth has so many forms that its reader is asked first.
            elif self.box != "truth" and (seen := misplaced(path, self.box)):
                strays[seen].append(path)
            else:
                fitting.append(path)
        for seen, group in strays.items():
            self.doubts.append(wrong_box(self.box, seen, [self._aside(path) for path in group]))
        self.use(self.box, fitting)

    def use(self, role: Role, paths: Sequence[Path]) -> None:
        if not paths:
            return
        if role == "truth":
            self.parts += truth_parts(paths[0], self.store)
        elif role == "pages":
            self.parts.append(pages_part(paths, self.store))
        elif role == "label_map":
            self.parts.append(label_map_part(paths[0], self.store))
        elif all(map(is_companion, paths)):
            self.parts.append(_model_of_files("", paths, self.store))
        else:
            self.parts += model_parts(paths, self.store)

    def _sort_folder(self, folder: Path) -> None:
        pdfs = [path for path in files_under(folder) if is_pdf(path)]
        if pdfs:
            self.parts.append(pages := Part("pages", ""))
            root = Path(os.path.commonpath([path.parent for path in pdfs]))
            for path in pdfs:
                _move(path, pages.folder(self.store) / path.relative_to(root))
        self._sort_responses(folder)
        self._sort_tables(folder, expects_truth=bool(pdfs) or self.box == "truth")
        if rest := [path.name for path in files_under(folder)]:
            text = f"Left out of the zip, since they are not PDFs, responses or tables: {examples(rest)}."
            self.doubts.append(Doubt(self.box, text))

    def _sort_tables(self, folder: Path, *, expects_truth: bool) -> None:
        """A truth looks like a model's table, so it is taken only by its name, or if it has no rival."""
        tables = []
        for path in list(files_under(folder)):
            if not (is_table(path) or plain_stem(path) in TRUTH_NAMES):
                continue
            if (seen := recognise(path)) and seen.boxes == ("label_map",):
                self.use("label_map", [path])
            else:
                tables.append(path)
        named = [path for path in tables if plain_stem(path) in TRUTH_NAMES] or tables
        if len(named) == 1 and expects_truth:
            self.parts.append(_whole("truth", folder.name, named[0], self.store))
            tables.remove(named[0])
        for path in tables:
            text = f"The zip also holds the table {quoted(path.name)}. What is it?"
            self.doubts.append(Doubt(self.box, text, [self._aside(path)], boxes=["truth", "model"]))

    def _sort_responses(self, folder: Path) -> None:
        """A folder of one vendor's responses is a model, and takes the folder's name."""
        loose = [path for path in children(folder) if path.is_file()]
        if any(map(vendor_of, loose)):
            loose = [
                path for path in loose if is_companion(path) or suffix_of(path) == ".json" or vendor_of(path)
            ]
            self.parts += model_parts(loose, self.store)
            for path in loose:
                path.unlink(missing_ok=True)
        for inner in filter(Path.is_dir, children(folder)):
            if len(vendors := vendors_in(inner)) > 1:
                self._sort_responses(inner)
            elif vendors:
                self.parts.append(_whole("model", inner.name, inner, self.store))

    def _aside(self, path: Path) -> Part:
        return _whole("other", path.name, path, self.store)


def misplaced(path: Path, box: Role) -> Seen | None:
    """What a file or folder is, if it does not belong in the box."""
    if seen := recognise(path):
        return None if box in seen.boxes else seen
    if box == "pages" and not any(suffix_of(file) in PICTURE_SUFFIXES for file in files_of(path)):
        return (
            Seen("a table", ("truth", "model"))
            if is_table(path)
            else Seen("not a PDF or an image", ("truth", "model"))
        )
    return None


def wrong_box(box: Role, seen: Seen, parts: list[Part]) -> Doubt:
    names = examples([part.name for part in parts])
    text = f"{names if len(parts) == 1 else f'Each of {names}'} is {seen.what}, so it belongs in another box."
    return Doubt(box, text, parts, boxes=list(seen.boxes))


def truth_parts(path: Path, store: Path) -> list[Part]:
    """One part, or all the parts of a benchmark folder."""
    if not path.is_dir():
        return [_whole("truth", path.name, path, store)]
    try:
        benchmark = open_benchmark(path)
    except InputError as error:
        if len(inside := children(path)) == 1 and inside[0].is_file():
            return truth_parts(inside[0], store)
        if any(plain_stem(entry) in (*TRUTH_NAMES, "results") for entry in inside):
            file = Path(error.note.file)
            raise InputError(error.note.message.replace(f"{path}/", ""), file.name) from error
        return [_whole("truth", path.name, path, store)]
    return list(_benchmark_parts(benchmark, path, store))


def model_parts(paths: Sequence[Path], store: Path) -> list[Part]:
    """Loose responses make one model for each format. Any other file, and any zip, is a model of its own."""
    by_format: dict[str, list[Path]] = defaultdict(list)
    whole, companions, unknown = [], [], []
    for path in paths:
        if is_companion(path):
            companions.append(path)
        elif path.is_file() and (vendor := vendor_of(path)):
            by_format[vendor].append(path)
        elif path.is_file() and suffix_of(path) == ".json" and not _holds_whole_result(json_or_none(path)):
            unknown.append(path)
        else:
            whole.append(path)
    groups = [(title, [*group, *unknown, *companions]) for title, group in by_format.items()]
    if not groups and unknown:  # broken responses, which the readers will explain
        groups.append(("model", [*unknown, *companions]))
    parts = []
    for path in whole:
        if companions and not by_format and path.suffix.lower() == ".npy":
            groups.append((path.stem, [path, *companions]))
        else:
            parts.append(_whole("model", path.name if path.is_dir() else stem_of(path), path, store))
    if companions and not groups:
        raise InputError("It belongs to a model's other files. Drop them together.", companions[0].name)
    return parts + [_model_of_files(title, group, store) for title, group in groups]


def _model_of_files(title: str, paths: Sequence[Path], store: Path) -> Part:
    part = Part("model", title)
    part.folder(store).mkdir(parents=True)
    for path in paths:
        if (target := part.folder(store) / path.name).exists():
            raise InputError("Two files have this name. Drop one model at a time, or zip each.", path.name)
        shutil.copyfile(path, target)
    return part


def pages_part(paths: Sequence[Path], store: Path) -> Part:
    part = Part("pages", "")
    for path in paths:
        merge(path, part.folder(store) if path.is_dir() else part.folder(store) / path.name)
    return part


def label_map_part(path: Path, store: Path) -> Part:
    """Its file gets the name that the readers look for."""
    if path.is_dir():
        raise InputError("A label map is a table, not a zip.", path.name)
    part = Part("label_map", path.name, entry="label_map" + full_suffix_of(path).lower())
    _move(path, part.source(store))
    return part


def merge(source: Path, target: Path) -> None:
    """Move a file or a folder's files. Each replaces the file of its name."""
    for path in every_file(source):
        _move(path, target / path.relative_to(source))


def _holds_several_parts(folder: Path) -> bool:
    return is_working_folder(folder) or misplaced(folder, "model") is not None


def _folders_may_name_documents(results: Path) -> bool:
    """Some vendors save a folder for each document, which looks like a wrapper if there is only one."""
    has_list = any(plain_stem(path) == "files" for path in children(results))
    return not has_list and any(map(vendor_of, files_under(results)))


def _benchmark_parts(benchmark: AnyBenchmark, folder: Path, store: Path) -> Iterator[Part]:
    truth = Part("truth", benchmark.config.name or folder.name, verbatim=True)
    pages = folder / _PAGES_FOLDERS[benchmark.kind]
    for entry in _truth_entries(folder):
        _move(entry, truth.folder(store) / entry.name)
    yield truth
    if pages.is_dir():
        yield pages_part([pages], store)
        shutil.rmtree(pages)
    for model in benchmark.models():
        result_set = folder / "results" / model.results
        source = folder / benchmark.results[model].source
        if source == result_set:  # responses that lie loose in the set
            if len(benchmark.models(model.results)) > 1:
                continue
            source = _move(result_set, folder.parent / "loose" / model.name)
        part = _whole("model", model.name, source, store)
        part.verbatim, part.result_set = True, model.results
        yield part
    for entry in children(folder):
        if entry.is_file() and plain_stem(entry) == "label_map":
            yield label_map_part(entry, store)
        elif entry.is_file() or any(files_under(entry)):
            yield _whole("other", entry.name, entry, store)


def _truth_entries(folder: Path) -> list[Path]:
    """Without a file of truth, it is in the pictures' folders: their names, or the metadata beside them."""
    entries = [entry for entry in children(folder) if entry.name != "results"]
    return [entry for entry in entries if plain_stem(entry) in TRUTH_NAMES] or [
        entry
        for entry in entries
        if plain_stem(entry) == "metadata" or any(suffix_of(p) in PICTURE_SUFFIXES for p in files_of(entry))
    ]


def _whole(role: Role, name: str, path: Path, store: Path) -> Part:
    part = Part(role, name, entry=path.name)
    _move(path, part.source(store))
    return part


def _move(source: Path, target: Path) -> Path:
    target.parent.mkdir(parents=True, exist_ok=True)
    return source.replace(target)


def _holds_whole_result(body: object) -> bool:
    """Start flags by document, or a retrieval run by query."""
    is_run = isinstance(body, dict) and bool(body) and all(map(_is_ranking, body.values()))
    return is_run or looks_like_flags(body)


def _is_ranking(value: object) -> bool:
    return isinstance(value, dict) and all(isinstance(score, int | float) for score in value.values())
