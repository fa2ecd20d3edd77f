"""Saving dropped files, and sorting them into parts."""

import shutil
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO, NamedTuple

from pagelens.folders.archive import unpack
from pagelens.folders.inputs import base_name, file_stem
from pagelens.folders.uploads.parts import Part, Role, every_file
from pagelens.scoring.analysis.kinds import AnyBenchmark
from pagelens.scoring.api.folders import open_benchmark
from pagelens.scoring.core import limits
from pagelens.scoring.core.notes import InputError, LimitError
from pagelens.scoring.readers.formats.files import (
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

_TRUTH_NAMES = ("inputs", "annotations", "huggingface", "truth", "labels", "qrels")
_PAGES_FOLDERS = {"splitting": "pdfs", "images": "images"}
_COMPANIONS = ("files", "ids")
"""`files.csv` names the documents of responses, and `ids.txt` the rows of an array."""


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
            if role == "model" and _folders_may_name_documents(inner):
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


def truth_parts(path: Path, store: Path) -> list[Part]:
    """One part, or all the parts of a benchmark folder."""
    if not path.is_dir():
        return [_whole("truth", path.name, path, store)]
    try:
        benchmark = open_benchmark(path)
    except InputError as error:
        if len(inside := children(path)) == 1 and inside[0].is_file():
            return truth_parts(inside[0], store)
        if any(_stem(entry) in (*_TRUTH_NAMES, "results") for entry in inside):
            file = Path(error.note.file)
            raise InputError(error.note.message.replace(f"{path}/", ""), file.name) from error
        return [_whole("truth", path.name, path, store)]
    return list(_benchmark_parts(benchmark, path, store))


def model_parts(paths: Sequence[Path], store: Path) -> list[Part]:
    """Loose responses make one model for each format. Any other file, and any zip, is a model of its own."""
    by_format: dict[str, list[Path]] = defaultdict(list)
    whole, companions, unknown = [], [], []
    for path in paths:
        if path.is_file() and _stem(path) in _COMPANIONS:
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


def _folders_may_name_documents(results: Path) -> bool:
    """Some vendors save a folder for each document, which looks like a wrapper if there is only one."""
    has_list = any(_stem(path) == "files" for path in children(results))
    return not has_list and any(map(vendor_of, files_under(results)))


def _benchmark_parts(benchmark: AnyBenchmark, folder: Path, store: Path) -> Iterator[Part]:
    truth = Part("truth", benchmark.config.name or folder.name, verbatim=True)
    pages = folder / _PAGES_FOLDERS[benchmark.kind]
    # Without any other truth, the images' folders are their classes.
    for entry in [entry for entry in children(folder) if _stem(entry) in _TRUTH_NAMES] or [pages]:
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
        if entry.is_file() and _stem(entry) == "label_map":
            yield label_map_part(entry, store)
        elif entry.is_file() or any(files_under(entry)):
            yield _whole("other", entry.name, entry, store)


def _whole(role: Role, name: str, path: Path, store: Path) -> Part:
    part = Part(role, name, entry=path.name)
    _move(path, part.source(store))
    return part


def _move(source: Path, target: Path) -> Path:
    target.parent.mkdir(parents=True, exist_ok=True)
    return source.replace(target)


def _stem(path: Path) -> str:
    return stem_of(path).lower()


def _holds_whole_result(body: object) -> bool:
    """Start flags by document, or a retrieval run by query."""
    is_run = isinstance(body, dict) and bool(body) and all(map(_is_ranking, body.values()))
    return is_run or looks_like_flags(body)


def _is_ranking(value: object) -> bool:
    return isinstance(value, dict) and all(isinstance(score, int | float) for score in value.values())
