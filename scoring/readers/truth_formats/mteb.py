"""MTEB's judgements as JSON lines: alone, or in `qrels/` beside `corpus.jsonl` and `queries.jsonl`."""

from pathlib import Path

from pagelens.scoring.core.notes import InputError, Note, quoted
from pagelens.scoring.core.readings import report
from pagelens.scoring.readers.formats.files import children, find_file, suffix_of
from pagelens.scoring.readers.formats.numbers import whole_number
from pagelens.scoring.readers.formats.parquet import cell_text
from pagelens.scoring.readers.formats.records import first_json_line, json_lines
from pagelens.scoring.readers.formats.table import plain
from pagelens.scoring.readers.images.qrels import QUERIES_SUFFIXES, find_pages, find_qrels, scored_split
from pagelens.scoring.readers.truth_formats import Converted, TruthFormat

_KEYS = {"query-id": "query", "corpus-id": "id", "score": "relevance"}


def _splits(folder: Path) -> list[Path]:
    return [path for path in children(folder / "qrels") if suffix_of(path) == ".jsonl"]


def _recognises(source: Path) -> bool:
    if source.is_dir():
        return bool(_splits(source)) and not find_qrels(source, [])
    return suffix_of(source) == ".jsonl" and {"queryid", "corpusid"} <= {*map(plain, first_json_line(source))}


def _convert(source: Path, notes: list[Note]) -> Converted:
    path = scored_split(_splits(source), notes)[0] if source.is_dir() else source
    qrels: dict[str, list[str]] = {column: [] for column in _KEYS.values()}
    for number, entry in json_lines(path).items():
        cells = {plain(key): cell_text(value).strip() for key, value in entry.items()}
        try:
            for key, column in _KEYS.items():
                if not cells.get(plain(key)):
                    raise InputError(f"it has no {quoted(key)}. A line needs query-id, corpus-id and score.")
                qrels[column].append(cells[plain(key)])
            whole_number(cells["score"], "score")
        except InputError as error:
            raise error.at(f"Line {number}", path) from error
    report(path, "MTEB's judgements", _KEYS)
    home = path.parent.parent if path.parent.name == "qrels" else path.parent
    beside = (find_pages(home), find_file(home, "queries", QUERIES_SUFFIXES))
    return Converted({"qrels": qrels}, files={file.name: file for file in beside if file})


FORMAT = TruthFormat("MTEB's judgements as JSON lines", _recognises, _convert)
