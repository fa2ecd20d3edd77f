"""The files of a benchmark folder that hold some Python objects."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, assert_never

from pagelens.scoring.analysis.kinds import AnyBenchmark
from pagelens.scoring.base.benchmark import folder_name
from pagelens.scoring.core.notes import InputError, quoted
from pagelens.scoring.core.segments import Segment
from pagelens.scoring.images.benchmark import ImageBenchmark
from pagelens.scoring.readers.formats.files import is_visible
from pagelens.scoring.readers.images.recognise import truth_files
from pagelens.scoring.readers.objects import images, splits
from pagelens.scoring.readers.objects.values import as_frame, by_text, frame_bytes, plain, table_bytes
from pagelens.scoring.splitting.benchmark import SplitBenchmark

RESULT_SET = "imported"
_TRUTH_FILES = {"splitting": splits.truth_file, "images": images.labels_file, "search": images.qrels_file}


def truth_file(truth: Any, kind: str | None, scratch: Path) -> dict[str, bytes]:
    """`scratch` is a folder for a table, whose kind is told as `pagelens init` tells it."""
    if kind is not None and kind not in _TRUTH_FILES:
        raise InputError(f"kind must be splitting, images or search, not {quoted(kind)}.")
    with _naming("The truth"):
        if kind is None and (frame := as_frame(truth)) is not None:
            (table := scratch / "truth.csv").write_bytes(content := frame_bytes(frame))
            return {next(iter(truth_files(table)), table.name): content}
        return _TRUTH_FILES[kind or _kind_of(truth)](truth)


def side_files(partitions: Mapping[str, Any], **tables: Any) -> dict[str, bytes]:
    files = {}
    for name, roles in by_text(partitions).items():
        with _naming(f"The partition {quoted(name)}"):
            files[f"partitions/{_file_stem(name)}.csv"] = images.partition_file(roles)
    for name, table in tables.items():
        if (frame := as_frame(table)) is not None:
            files[f"{name}.csv"] = frame_bytes(frame)
        elif name == "queries" and isinstance(texts := plain(table), Mapping):
            files["queries.csv"] = table_bytes(("id", "text"), texts.items())
        elif table is not None:
            raise InputError(f"Give {name} as a DataFrame with the columns of {name}.csv.")
    return files


def result_files(results: Mapping[str, Any], truth: AnyBenchmark) -> dict[str, bytes]:
    files, stems = dict[str, bytes](), dict[str, str]()
    for name, result in by_text(results).items():
        with _naming(f"The model {quoted(name)}"):
            stem = _file_stem(name)
            if stems.setdefault(stem.casefold(), name) != name:
                raise InputError(f"It would share a file with {quoted(stems[stem.casefold()])}. Rename one.")
            match truth:
                case SplitBenchmark():
                    own = splits.result_file(stem, result)
                case ImageBenchmark():
                    own = {
                        f"{stem}/{file}": data for file, data in images.result_files(result, truth).items()
                    }
                case _:
                    assert_never(truth)
        files |= {f"results/{RESULT_SET}/{file}": content for file, content in own.items()}
    return files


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
