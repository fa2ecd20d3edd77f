"""Python objects and paths, as the files of a benchmark folder that exists only in memory."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pagelens.scoring.analysis.kinds import AnyBenchmark
from pagelens.scoring.base.benchmark import folder_name
from pagelens.scoring.core.notes import InputError, quoted
from pagelens.scoring.core.segments import Segment
from pagelens.scoring.images.benchmark import ImageBenchmark
from pagelens.scoring.readers.folder import read_folder
from pagelens.scoring.readers.formats.files import full_suffix_of, is_visible, suffix_of
from pagelens.scoring.readers.formats.given import Content, Files, GivenPath
from pagelens.scoring.readers.images.page_labels import as_images, names_pages, page_rows, sparse_truth
from pagelens.scoring.readers.images.recognise import truth_files
from pagelens.scoring.readers.objects import images, splits
from pagelens.scoring.readers.objects.values import as_path, as_table, by_text, plain, table_of
from pagelens.scoring.readers.truth_formats import convert, formats_in

NAME = "evaluation"
RESULT_SET = "imported"
_TRUTH: dict[str, tuple[str, Callable[[Any], Files]]] = {
    "splitting": ("truth", splits.truth_file),
    "images": ("labels", images.labels_file),
    "search": ("qrels", images.qrels_file),
}


def read_given(files: Files) -> AnyBenchmark:
    try:
        return read_folder(GivenPath.folder(NAME, files), None)
    except InputError as error:
        place = error.note.file.replace("\\", "/").removeprefix(NAME).lstrip("/")
        source = files.get(place)
        raise type(error)(error.note.message, source if isinstance(source, Path) else place) from error


def truth_file(truth: Any, kind: str | None) -> Files:
    """The kind of a table or a file is told as `pagelens init` tells it."""
    if kind is not None and kind not in _TRUTH:
        raise InputError(f"kind must be splitting, images or search, not {quoted(kind)}.")
    with _naming("The truth"):
        if (source := as_path(truth)) and (converted := convert(source, [], formats_in())):
            return converted.contents()
        if not (files := _file("truth", truth)):
            return _TRUTH[kind or _kind_of(truth)][1](truth)
        ((name, content),) = files.items()
        path = GivenPath.folder(NAME, files) / name
        recognised = {} if kind == "splitting" else truth_files(path)
        if kind in (None, "images") and not recognised and (table := sparse_truth(path)):
            columns = as_images(table).columns
            return {"labels.csv": table_of(columns, zip(*columns.values(), strict=True))}
        if kind and not any(place.startswith(_TRUTH[kind][0]) for place in recognised):
            recognised, name = {}, name.replace("truth", _TRUTH[kind][0])
        if suffix_of(Path(name)) == ".jsonl":
            name = name.replace("truth", "annotations")
        return {next(iter(recognised), name): content}


def side_files(partitions: Mapping[str, Any], **tables: Any) -> Files:
    files: Files = {}
    for name, roles in by_text(partitions).items():
        with _naming(f"The partition {quoted(name)}"):
            stem = f"partitions/{_file_stem(name)}"
            files |= _file(stem, roles) or {f"{stem}.csv": images.partition_table(roles)}
    for name, table in tables.items():
        if own := _file(name, table):
            files |= own
        elif name == "queries" and isinstance(texts := plain(table), Mapping):
            files["queries.csv"] = table_of(("id", "text"), texts.items())
        elif table is not None:
            raise InputError(f"Give {name} as a path, or as a DataFrame with the columns of {name}.csv.")
    return files


def result_files(results: Mapping[str, Any], truth: AnyBenchmark, stated: Any) -> Files:
    """`stated` is the truth as it was given."""
    files, stems = dict[str, Content](), dict[str, str]()
    for name, result in by_text(results).items():
        with _naming(f"The model {quoted(name)}"):
            stem = _file_stem(name)
            if stems.setdefault(stem.casefold(), name) != name:
                raise InputError(f"It would share a file with {quoted(stems[stem.casefold()])}. Rename one.")
            if isinstance(truth, ImageBenchmark):
                files |= within(stem, _by_page(result, truth) or images.result_files(result, truth, stated))
            else:
                files |= splits.result_file(stem, result)
    return within(f"results/{RESULT_SET}", files)


def _by_page(result: Any, truth: ImageBenchmark) -> Files:
    """Of a table that names a document and a page, for a truth that does so too. Otherwise empty."""
    path = as_path(result)
    files = (
        _file("predictions", result) if names_pages(truth.catalogue) and not (path and path.is_dir()) else {}
    )
    return files if any(page_rows(GivenPath.folder(NAME, files) / name, "result") for name in files) else {}


def within(folder: str, files: Files) -> Files:
    return {f"{folder}/{place}": content for place, content in files.items()}


def _file(stem: str, given: Any) -> Files:
    """Of a path or a table. Empty for anything else."""
    if not (path := as_path(given)):
        return {f"{stem}.csv": table} if (table := as_table(given)) else {}
    if path.is_dir():
        raise InputError(f"{quoted(path.name)} is a folder. Give a file, or score a benchmark with `score`.")
    return {f"{stem}{full_suffix_of(path)}": path}


def _kind_of(truth: Any) -> str:
    given = plain(truth)
    entries = given.values() if isinstance(given, Mapping) else given if isinstance(given, list) else []
    if not (values := [plain(value) for value in entries]):
        raise InputError("Give a DataFrame, a dict, a list or an array that is not empty.")
    lists = [value for value in values if isinstance(value, list)]
    if any(isinstance(entry, Segment | tuple | list | Mapping) for value in lists for entry in value):
        return "splitting"
    if all(map(splits.are_flags, values)):
        if all(len(set(flags)) == len(flags) for flags in lists):
            raise InputError(
                'It could be start flags or relevant ids. Add kind="splitting" or kind="search".'
            )
        return "splitting"
    return (
        "search" if any(isinstance(value, list | set | frozenset | Mapping) for value in values) else "images"
    )


def _file_stem(name: str) -> str:
    if not (name.strip() and name.isprintable() and is_visible(name)) or name.lower() == "files":
        raise InputError("That cannot be the name of a file. Choose another.")
    return folder_name(name)


@contextmanager
def _naming(subject: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{subject}: {error.note.message}") from error
