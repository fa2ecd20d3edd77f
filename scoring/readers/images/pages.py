"""The pages that text queries search: `pages.csv`, or BEIR's `corpus.jsonl`. They need no class."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from pagelens.scoring.core.notes import InputError, Note, quoted
from pagelens.scoring.core.readings import report
from pagelens.scoring.images.records import NOTHING, Catalogue
from pagelens.scoring.readers.formats.files import find_file, parse_json, read_text, suffix_of
from pagelens.scoring.readers.formats.table import Schema, find_table, read_table
from pagelens.scoring.readers.images.labels import LABELS, labels_of

_PAGES = Schema(
    {
        "id": "pageid corpusid",
        "path": LABELS.spellings["path"],
        "page": LABELS.spellings["page"],
        "document": "doc docname documentname documentid",
        "text": "content",
    },
    required=[["id"]],
)
_CORPUS_KEYS = {"_id": "id", "id": "id", "title": "title", "text": "text"}


def find_pages(folder: Path) -> Path | None:
    return find_table(folder, "pages") or find_file(folder, "corpus", (".jsonl",))


def read_pages(folder: Path, notes: list[Note]) -> Catalogue | None:
    try:
        if not (path := find_pages(folder)):
            return None
        return _corpus(path) if suffix_of(path) == ".jsonl" else _table(path, notes)
    except InputError as error:  # the judgements are enough to score a run
        notes.append(replace(error.note, message=f"{error.note.message} Its pages are not used."))
        return None


def _table(path: Path, notes: list[Note]) -> Catalogue:
    table = read_table(path, _PAGES)
    catalogue = labels_of(table, notes, may_be_blank=True)

    def by_page(column: str) -> dict[int, str]:
        cells = zip(table["id"], table[column], strict=True)
        return {catalogue.positions[name]: cell for name, cell in cells if cell}

    return replace(catalogue, documents=by_page("document"), texts=by_page("text"))


def _corpus(path: Path) -> Catalogue:
    texts, keys = dict[str, str](), dict[str, None]()
    for number, line in enumerate(read_text(path).split("\n"), start=1):
        if not line.strip():
            continue
        entry = parse_json(line, path, number)
        if not isinstance(entry, dict) or (name := entry.get("_id", entry.get("id"))) is None:
            raise InputError(f'Line {number}: it has no id. A line is {{"_id": …, "text": …}}.', path)
        keys |= dict.fromkeys(entry)
        text = "\n".join(str(entry[key]) for key in ("title", "text") if entry.get(key))
        if texts.setdefault(str(name), text) != text:
            raise InputError(f"Line {number}: {quoted(name)} stands twice, with different texts.", path)
    used = {key: _CORPUS_KEYS[key] for key in keys if key in _CORPUS_KEYS}
    report(path, "BEIR corpus", used, [key for key in keys if key not in used])
    labels = np.full(len(texts), NOTHING, dtype=np.int32)
    return Catalogue(list(texts), [], labels, texts=dict(enumerate(texts.values())))
