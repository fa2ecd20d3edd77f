"""Whether a file or folder belongs in an image benchmark, and under what name."""

import math
import os
import re
from contextlib import suppress
from itertools import islice
from pathlib import Path

from pagelens.scoring.core.notes import InputError, LimitError
from pagelens.scoring.core.readings import recording
from pagelens.scoring.readers.formats.files import (
    children,
    files_under,
    find_file,
    full_suffix_of,
    suffix_of,
)
from pagelens.scoring.readers.formats.numbers import real_number, whole_number
from pagelens.scoring.readers.formats.table import (
    NO_CHOICES,
    TABLE_SUFFIXES,
    Schema,
    TableChoices,
    find_table,
    read_table,
)
from pagelens.scoring.readers.images.class_folders import CLASS_ROOT, read_class_folders
from pagelens.scoring.readers.images.folder import is_result_name
from pagelens.scoring.readers.images.labels import LABELS
from pagelens.scoring.readers.images.qrels import (
    QUERIES_SUFFIXES,
    find_pages,
    find_qrels,
    judgement_rows,
    listed_queries,
    read_pages,
)
from pagelens.scoring.readers.images.rankings import RANKINGS
from pagelens.scoring.readers.images.rvl_cdip import holds_rvl_cdip
from pagelens.scoring.readers.images.trec import RUN, TREC_SUFFIXES, read_rows

_SPLITTING_HEADER = re.compile(
    r"(^|[\W_])(start|end|first|last|from|to|pages|range|segment|boundary)($|[\W_]|page|id)|^page(start|end|range)",
    re.IGNORECASE,
)
_ROWS_TRIED = 20


def truth_files(source: Path, choices: TableChoices = NO_CHOICES) -> dict[str, Path]:
    """The files of an image or TREC truth, by their place in a benchmark. Empty for any other truth.

    A table gives `labels.<suffix>` or `qrels.<suffix>`. The pictures that a lone table names are not listed.
    """
    if source.is_dir():
        return _truth_folder(source)
    if _holds_judgements(source, choices):
        return {f"qrels{_kept_suffix(source)}": source}
    if _is_table_of_images(source, choices):
        return {f"labels{full_suffix_of(source)}": source}
    return {}


def named_pictures(folder: Path) -> list[str]:
    """The files within a search benchmark's folder that its pages and queries name."""
    with recording():
        pages, queries = read_pages(folder, []), listed_queries(folder, [])
    names = dict.fromkeys([*(pages.paths if pages else ()), *(query.path for query in queries.values())])
    inside = (name for name in names if name and not Path(name).anchor and ".." not in Path(name).parts)
    return [name for name in inside if os.path.isfile(folder / name)]  # noqa: PTH113 (any name is safe here)


def result_files(source: Path, choices: TableChoices = NO_CHOICES) -> dict[str, Path]:
    """The files of an image model's result, by their place in the model's folder. Empty if it is none."""
    if source.is_dir():
        named = [path for path in files_under(source, depth=1) if is_result_name(path)]
        found = {path.relative_to(source).as_posix(): path for path in named}
        for path in children(source) if not found else ():
            for name, file in result_files(path, choices).items() if path.is_file() else ():
                if found.setdefault(name, file) != file:
                    raise InputError(
                        f"{found[name].name} is a result of the same kind. Give each its own model.", file
                    )
        return found
    if suffix_of(source) == ".npz":
        return {"embeddings.npz": source}
    if suffix_of(source) == ".npy":
        ids = source.with_name("ids.txt")
        return {"embeddings.npy": source} | ({"ids.txt": ids} if ids.exists() else {})
    with suppress(InputError):
        rows = list(islice(read_rows(source, RUN) or (), _ROWS_TRIED))
        if rows and not any(math.isnan(real_number(score)) for *_, score in rows):
            return {f"run{_kept_suffix(source)}": source}
    if suffix_of(source) in TABLE_SUFFIXES:
        with suppress(InputError):
            read_table(source, RANKINGS, choices)
            return {f"rankings{full_suffix_of(source)}": source}
    if _is_table_of_images(source, choices):
        return {f"predictions{full_suffix_of(source)}": source}
    return {}


def _kept_suffix(source: Path) -> str:
    """TREC files go by names such as `qrels.301-450`, which become `.txt`."""
    if suffix_of(source) in TREC_SUFFIXES:
        return full_suffix_of(source)
    return ".txt.gz" if source.suffix.lower() == ".gz" else ".txt"


def _truth_folder(folder: Path) -> dict[str, Path]:
    def named(files: list[Path]) -> dict[str, Path]:
        return {path.relative_to(folder).as_posix(): path for path in files}

    if find_table(folder, "labels") or holds_rvl_cdip(folder):
        return named(list(files_under(folder)))
    if qrels := find_qrels(folder, []):
        parts = (qrels, find_file(folder, "queries", QUERIES_SUFFIXES), find_pages(folder))
        return named([*filter(None, parts), *(folder / name for name in named_pictures(folder))])
    if catalogue := read_class_folders(folder, []):
        return {
            f"{CLASS_ROOT}/{name}": folder / path
            for name, path in zip(catalogue.ids, catalogue.paths, strict=True)
        }
    return {}


def _holds_judgements(path: Path, choices: TableChoices) -> bool:
    try:
        rows = list(islice(judgement_rows(path, choices), _ROWS_TRIED))
        return bool([whole_number(grade) for *_, grade in rows])
    except LimitError:
        raise
    except InputError:
        return path.name.lower().startswith("qrels")  # so that the reader of qrels names the fault


def _is_table_of_images(path: Path, choices: TableChoices) -> bool:
    """A table that places pages within documents is about splitting, though it has ids and classes too."""
    if suffix_of(path) not in TABLE_SUFFIXES or not choices.columns.keys() <= {
        *LABELS.spellings,
        "confidence",
    }:
        return False
    # No class is asked for, since a table may hold several. Its reader says which is meant.
    loose = Schema({name: LABELS.spellings[name] for name in ("id", "path")}, required=[["id", "path"]])
    try:
        table = read_table(path, loose, choices)
    except InputError:
        return False
    if any(map(_SPLITTING_HEADER.search, table.all_headers)):
        return False
    # An image that is a page of a PDF has an id of its own.
    names_page = any(header.lower().startswith("page") for header in table.all_headers)
    ids = table["id"] if "id" in table.columns else table["path"]
    return not names_page or (len(table.columns) == 2 and len(set(ids)) == len(ids))
