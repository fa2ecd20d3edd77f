"""Hugging Face's imagefolder: a folder for each split, with labels in metadata files or as folders."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from pagelens.scoring.core.notes import InputError, Note, counted, examples, quoted
from pagelens.scoring.core.readings import recording, report
from pagelens.scoring.images.protocol import PARTITION_COLUMN
from pagelens.scoring.readers.formats.files import (
    PICTURE_SUFFIXES,
    children,
    files_under,
    find_file,
    stem_of,
    suffix_of,
)
from pagelens.scoring.readers.formats.headers import candidates
from pagelens.scoring.readers.formats.parquet import cell_text
from pagelens.scoring.readers.formats.records import as_columns, first_json_line, json_lines
from pagelens.scoring.readers.formats.table import NO_CHOICES, Schema, read_table
from pagelens.scoring.readers.images.class_folders import NOT_CLASSES, read_class_folders
from pagelens.scoring.readers.images.labels import LABELS
from pagelens.scoring.readers.splitting.truth import holds_splitting
from pagelens.scoring.readers.truth_formats import Converted, TruthFormat

Row = dict[str, str]

_SPLIT_WORDS = {
    "train": {"train", "training"},
    "val": {"validation", "valid", "dev", "val"},
    "test": {"test", "testing", "eval", "evaluation"},
}
_FILE_KEYS = ("file_name", "image_file_name")
_METADATA = Schema({"file_name": "imagefilename"}, required=[["file_name"]], keeps_others=True)
_PARTITION = f"{PARTITION_COLUMN}splits"


def _role(folder: Path) -> str:
    """As in `datasets`, the word may stand among others: `train_2` or `my-test`."""
    words = set(re.split(r"[-._ 0-9]", folder.name.lower()))
    return next((role for role, own in _SPLIT_WORDS.items() if own & words), "")


def _pictures(folder: Path) -> Iterator[Path]:
    return (path for path in files_under(folder) if path.suffix.lower() in PICTURE_SUFFIXES)


def _split_folders(source: Path) -> list[Path]:
    """Empty where another folder holds pictures too, since `test_report` is then a class like that one."""
    for root in (source, source / "data"):
        folders = [path for path in children(root) if path.name.lower() not in NOT_CLASSES and path.is_dir()]
        splits = [path for path in folders if _role(path)]
        if splits and not any(any(_pictures(path)) for path in folders if path not in splits):
            return splits
    return []


def _metadata_in(folder: Path) -> Path | None:
    return find_file(folder, "metadata", (".csv", ".jsonl", ".parquet"))


def _recognises(source: Path) -> bool:
    if not source.is_dir():
        name = str(_file_name(first_json_line(source))) if suffix_of(source) == ".jsonl" else ""
        return name.lower().endswith(PICTURE_SUFFIXES) and not name.lower().endswith(".pdf")
    if holds_splitting(source) or any(stem_of(p).lower() in ("labels", "qrels") for p in children(source)):
        return False
    if splits := _split_folders(source):
        is_nested = any(path.parent not in splits for split in splits for path in _pictures(split))
        return is_nested or "train" in map(_role, splits) or any(map(_metadata_in, splits))
    if not (metadata := _metadata_in(source)) or not any(_pictures(source)):
        return False
    with recording():
        if not read_class_folders(source, []):
            return True
        with suppress(InputError):
            return _label_key(list(_stated(metadata, source).values())) is not None
    return False


def _convert(source: Path, notes: list[Note]) -> Converted:
    root, splits = (source, _split_folders(source)) if source.is_dir() else (source.parent, [])
    files = list(filter(None, map(_metadata_in, (root, *splits)))) if source.is_dir() else [source]
    present = [p.relative_to(root).as_posix() for place in splits or [root] for p in _pictures(place)]
    if files:
        rows = _joined(files, root)
    else:
        rows = {name: {"label": _folder_class(root / name, splits)} for name in present}
    if source.is_dir():
        report(source, "Hugging Face imagefolder")
        if unlisted := [name for name in present if name not in rows]:
            message = f"No metadata file lists {counted(len(unlisted), 'picture')}, so they have no label"
            notes.append(Note(str(source), f"{message}: {examples(unlisted)}."))
            rows |= {name: {} for name in unlisted}
    if not rows:
        raise InputError("There is no usable truth: it names no picture.", source)
    return Converted({"labels": _labels(rows, root, splits, notes)}, root if present else None)


def _joined(files: list[Path], root: Path) -> dict[str, Row]:
    """A key is spelt as in the first file, so that `Label` in one split is `label` in another."""
    spelt: dict[str, str] = {}
    return {
        name: {spelt.setdefault(key.casefold(), key): cell for key, cell in row.items()}
        for path in files
        for name, row in _stated(path, root).items()
    }


def _labels(rows: dict[str, Row], root: Path, splits: list[Path], notes: list[Note]) -> dict[str, list[str]]:
    """The metadata's own headers are kept, so that an unknown one can be chosen as the label."""
    roles = {split.relative_to(root).as_posix() + "/": _role(split) for split in splits}
    role_of = [next((roles[start] for start in roles if name.startswith(start)), "") for name in rows]
    stated, key = as_columns(rows.values()), _label_key(list(rows.values()))
    ids = stated.pop("id", [])
    names = {"id": ids if all(ids) and len(set(ids)) == len(rows) else list(rows), "path": list(rows)}
    labelled = {
        role for role, row in zip(role_of, rows.values(), strict=True) if (row.get(key) if key else row)
    }
    return stated | names | _partition(role_of, labelled, root, notes)


def _folder_class(picture: Path, splits: list[Path]) -> str:
    return "" if picture.parent in splits else picture.parent.name


def _label_key(rows: list[Row]) -> str | None:
    keys = list(dict.fromkeys(key for row in rows for key in row))
    found = candidates(keys, LABELS, NO_CHOICES, "truth").get("label")
    return keys[found[0]] if found else None


def _file_name(entry: dict[str, object]) -> object:
    return next((entry[key] for key in _FILE_KEYS if key in entry), "")


def _stated(path: Path, root: Path) -> dict[str, Row]:
    """By a picture's path from the root: the other cells of its row."""
    if suffix_of(path) == ".jsonl":
        entries = {f"Line {number}": entry for number, entry in json_lines(path).items()}
    else:
        table = read_table(path, _METADATA)
        columns = {**table.columns, **table.others}
        entries = {table.place(n): {key: own[n] for key, own in columns.items()} for n in range(len(table))}
    rows: dict[str, Row] = {}
    for place, entry in entries.items():
        if not (name := cell_text(_file_name(entry)).strip().replace("\\", "/")):
            raise InputError(f"{place}: it has no “file_name”, which tells its picture. Add it.", path)
        if any(isinstance(entry.get(key), list | dict) for key in ("label", "labels")):
            raise InputError(f"{place}: its label is a list or an object. Give each picture one class.", path)
        row = {k: cell_text(v) for k, v in entry.items() if k not in _FILE_KEYS and not isinstance(v, dict)}
        if rows.setdefault((path.parent.relative_to(root) / name).as_posix(), row) != row:
            raise InputError(f"{place}: {quoted(name)} also stands above, with other values. Keep one.", path)
    label = _label_key(list(rows.values()))
    report(path, "imagefolder metadata", {"file_name": "path"} | ({label: "label"} if label else {}))
    return rows


def _partition(roles: list[str], labelled: set[str], source: Path, notes: list[Note]) -> dict[str, list[str]]:
    """A published test split often has no labels. Then the validation split is scored."""
    if len(set(roles)) < 2 or not labelled & {"test", "val"}:
        return {}
    if "test" not in labelled:
        message = "There is no test split with labels, so the validation split is scored."
        notes.append(Note(str(source), message, problem=False))
        roles = [{"val": "test", "test": ""}.get(role, role) for role in roles]
    return {_PARTITION: roles}


def _watched(source: Path) -> list[Path]:
    splits = _split_folders(source)
    inner = [
        path for split in splits for path in children(split) if path.suffix.lower() not in PICTURE_SUFFIXES
    ]
    return [*splits, *inner]


FORMAT = TruthFormat("Hugging Face's imagefolder", _recognises, _convert, _watched)
