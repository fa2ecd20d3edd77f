"""Truth as JSON: an object for each document, as Retab's kit and PoliTax-Split have, or an IDP baseline."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from pagelens.scoring.core import limits
from pagelens.scoring.core.notes import InputError, quoted
from pagelens.scoring.core.readings import report
from pagelens.scoring.core.segments import Segment
from pagelens.scoring.core.spelling import composed
from pagelens.scoring.readers.formats.files import (
    children,
    parse_json,
    read_json,
    read_text,
    stem_of,
    suffix_of,
)
from pagelens.scoring.readers.formats.headers import plain
from pagelens.scoring.readers.formats.numbers import page_range, parse_pages, whole_number
from pagelens.scoring.readers.splitting.drafts import Draft, document_name

_FILE_NAME = ("filename", "document", "file", "documentname")
_URL = ("pdfurl", "url", "documenturl")
_PATH = ("pdfpath", "path")
_PAGE_COUNT = ("pagecount", "numpages", "npages", "totalpages")
_SEGMENTS = ("subdocuments", "groundtruth", "segments", "splits")
# In order of precedence: beside a key that says "type", `name` is the segment's own name.
_TYPE = (
    *("type", "documenttype", "doctype", "subdocumenttype", "segmenttype", "formtype", "documentclass"),
    *("name", "label", "category", "class", "classification", "subdocument"),
)
_START = ("startpage", "start", "pagestart", "firstpage", "from", "frompage", "pagefrom", "first", "begin")
_END = ("endpage", "end", "pageend", "lastpage", "to", "topage", "pageto", "last")
_PAGES = ("pages", "pagenumbers", "pagelist")
_SEGMENT_KEYS = {"type": _TYPE, "start_page": _START, "end_page": _END, "pages": _PAGES}
_DOCUMENT_KEYS = {
    **dict.fromkeys(_FILE_NAME, "file_name"),
    **dict.fromkeys(_URL, "pdf_url"),
    **dict.fromkeys(_PATH, "pdf_path"),
    **dict.fromkeys(_PAGE_COUNT, "page_count"),
    **dict.fromkeys(_SEGMENTS, "sub_documents"),
}

# AWS's IDP accelerator keeps its truth in `baseline/<file name>/sections/<number>/result.json`.
BASELINE = "baseline"
_SECTION_KEYS = {"document_class": "type", "split_document": "pages"}

Meanings = dict[str, str | None]
"""By key, as the file writes it: what it became, or None if it went unread."""


def read_inputs(folder: Path) -> list[Draft]:
    """Read `inputs/<document>.json`. An unreadable file invalidates only its own document."""
    return [read_input(path) for path in children(folder) if suffix_of(path) == ".json"]


def read_input(path: Path) -> Draft:
    draft = Draft(document_name(stem_of(path)), path)
    try:
        meanings = _fill(draft, body := read_json(path))
        draft.unlabelled = (draft.page_count or 0) > 0 and not _may_state_segments(body)
        draft.unread_keys = _unread(meanings)
        _report(path, "truth of one document", meanings)
    except InputError as error:
        draft.fault = error
    return draft


def describes_document(body: object) -> bool:
    """Whether some JSON has a document's page count or segments, however faulty they may be."""
    return isinstance(body, Mapping) and not _fields(body).keys().isdisjoint((*_PAGE_COUNT, *_SEGMENTS))


def read_annotations(path: Path) -> list[Draft]:
    """`annotations.jsonl`: one object a line."""
    drafts, meanings = [], Meanings()
    for number, line in enumerate(read_text(path, limits.JSON_BYTES).split("\n"), start=1):
        if line.strip():
            draft = Draft("", path)
            try:
                meanings |= (own := _fill(draft, parse_json(line, path, number)))
                draft.unread_keys = _unread(own)
            except InputError as error:
                draft.fault = error
            draft.name = document_name(draft.file_name) or f"line {number}"
            if not draft.file_name and not draft.fault:
                draft.fault = InputError("It has no file_name.")
            drafts.append(draft)
    _report(path, "truth with a line for each document", meanings)
    return drafts


def parse_segment(entry: object) -> Segment:
    """`{type, start_page, end_page}` or `{type, pages}`, in any evident spelling."""
    fields = _fields(entry)
    kind = _first(fields, _TYPE)
    if isinstance(kind, dict):  # as in `"document_class": {"type": "invoice"}`
        kind = _first(_fields(kind), _TYPE) or kind
    if isinstance(kind, dict | list):
        raise InputError(f"the type is {quoted(kind)}, not text.")
    name = None if kind is None else composed(str(kind))
    pages = _first(fields, _PAGES)
    if isinstance(pages, set):
        return Segment.of(name, set(map(whole_number, pages)))
    if isinstance(pages, list | tuple | range):
        return Segment.of(name, map(whole_number, pages))
    if pages is not None and _first(fields, _START) is None:
        return Segment.of(name, parse_pages(str(pages)))
    return Segment.of(name, page_range(_first(fields, _START), _first(fields, _END)))


def segment_json(segment: Segment) -> dict[str, object]:
    """What `parse_segment` reads back."""
    pages = segment.order
    if isinstance(pages, range):
        return {"type": segment.type, "start_page": pages.start, "end_page": pages.stop - 1}
    return {"type": segment.type, "pages": list(pages)}


def _fill(draft: Draft, body: object) -> Meanings:
    fields = _fields(body)
    for nested in ("document", "file"):
        if isinstance(fields.get(nested), dict):
            fields = _fields(fields.pop(nested)) | fields
    draft.file_name, draft.pdf_url, draft.pdf_path = (
        str(_first(fields, keys) or "") for keys in (_FILE_NAME, _URL, _PATH)
    )
    if (page_count := _first(fields, _PAGE_COUNT)) is not None:
        draft.page_count = whole_number(page_count, "page count")
    # `subdocuments` may also be the list of types to look for, which names no pages.
    listings = [_entries(fields[key]) for key in _SEGMENTS if fields.get(key)]
    with_pages = [entries for entries in listings if any(map(_names_pages, entries))]
    entries = next(iter(with_pages + listings), [])
    for number, entry in enumerate(entries, start=1):
        try:
            segment = parse_segment(entry)
        except InputError as error:
            raise error.at(f"Segment {number}") from error
        if segment.pages != ():
            draft.segments.append(segment)
    return _meanings(_keys(body), entries)


def _may_state_segments(body: object) -> bool:
    """Segments that are empty, or under an unknown key, are a fault of the truth and not its absence."""
    fields = _fields(body)
    return any(key in fields for key in (*_SEGMENTS, *_START, *_PAGES)) or any(
        isinstance(value, list) or (isinstance(value, dict) and _may_state_segments(value))
        for value in fields.values()
    )


def _meanings(document_keys: Iterable[str], entries: Iterable[object]) -> Meanings:
    meanings = {key: _DOCUMENT_KEYS.get(_plain_key(key)) for key in document_keys}
    for entry in entries:
        fields = _fields(entry)
        read = {
            next((key for key in keys if fields.get(key) is not None), None): meant
            for meant, keys in _SEGMENT_KEYS.items()
        }
        for key in _keys(entry):
            if fields[_plain_key(key)] is not None:
                meanings[key] = read.get(_plain_key(key)) or meanings.get(key)
    return meanings


def _report(path: Path, form: str, meanings: Meanings) -> None:
    report(path, form, {key: meant for key, meant in meanings.items() if meant}, _unread(meanings))


def _unread(meanings: Meanings) -> tuple[str, ...]:
    return tuple(key for key, meant in meanings.items() if not meant)


def _keys(body: object) -> list[str]:
    return list(map(str, body)) if isinstance(body, Mapping) else []


@lru_cache(maxsize=256)
def _plain_key(key: object) -> str:
    return plain(str(key))


def _entries(listing: object) -> list[object]:
    if isinstance(listing, dict):
        listing = _first(_fields(listing), (*_SEGMENTS, "output"))
    if not isinstance(listing, list):
        raise InputError("Its sub_documents must be a list.")
    return listing


def _names_pages(entry: object) -> bool:
    return isinstance(entry, dict) and _first(_fields(entry), (*_PAGES, *_START)) is not None


def _fields(body: object) -> dict[str, Any]:
    if not isinstance(body, Mapping):
        raise InputError(f"{quoted(body)} stands where a JSON object should.")
    return {_plain_key(key): value for key, value in body.items()}


def _first(fields: Mapping[str, Any], keys: tuple[str, ...]) -> Any:
    return next((fields[key] for key in keys if fields.get(key) is not None), None)


def holds_baseline(folder: Path) -> bool:
    return next(_document_folders(folder), None) is not None


def read_baseline(folder: Path) -> list[Draft]:
    """`folder` is a baseline, a test set that holds one, or the folder of one document."""
    root = folder / BASELINE if holds_baseline(folder / BASELINE) else folder
    drafts = []
    for found in _document_folders(root):
        name = found.resolve().name if found == root else found.relative_to(root).as_posix()
        file_name = found.name if name.lower().endswith(".pdf") else ""
        draft = Draft(document_name(name), found, file_name=file_name)
        for section in filter(Path.is_dir, children(found / "sections")):
            try:
                draft.segments.append(_section(section / "result.json"))
            except InputError as error:
                draft.fault = draft.fault or error.at(f"sections/{section.name}/result.json")
        draft.segments.sort(key=lambda segment: segment.pages[0])
        drafts.append(draft)
    return drafts


def _document_folders(folder: Path, depth: int = 3) -> Iterator[Path]:
    """A document's folder is named after its S3 key, which may have a prefix of several folders."""
    if (folder / "sections").is_dir():
        yield folder
    elif depth:
        for child in filter(Path.is_dir, children(folder)):
            yield from _document_folders(child, depth - 1)


def _section(path: Path) -> Segment:
    body = read_json(path)
    if isinstance(body, dict):
        used = {key: meant for key, meant in _SECTION_KEYS.items() if key in body}
        report(path, "section of an AWS IDP baseline", used, [key for key in body if key not in used])
    match body:
        case {"split_document": {"page_indices": [_, *_] as indices}}:
            pages = [whole_number(index, "page index") + 1 for index in indices]
        case _:
            raise InputError("it has no split_document.page_indices, so its pages are unknown.")
    match body:
        case {"document_class": {"type": str(name)} | str(name)}:
            return Segment.of(composed(name), pages)
    return Segment.of(None, pages)
