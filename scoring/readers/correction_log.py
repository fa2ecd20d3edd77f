"""`corrections.jsonl` as text: one line for each correction."""

import codecs
import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field, StrictBool, StrictInt

from pagelens.scoring.base.corrections import LOG_FILE, NO_CORRECTIONS, Correction, Corrections
from pagelens.scoring.core import limits
from pagelens.scoring.core.notes import InputError, Note, counted, examples, quoted
from pagelens.scoring.core.readings import mark_opened
from pagelens.scoring.core.segments import Segment
from pagelens.scoring.core.spelling import composed
from pagelens.scoring.readers.formats.files import parse_json, read_bytes
from pagelens.scoring.readers.shapes import validated
from pagelens.scoring.readers.splitting.truth_json import segment_json

_MOST_NOTES = 5
_GIT_MARKER = re.compile(rb"([<=>|])\1{6,}(\s|$)")
# Where files were joined, a BOM begins a line, or follows a last line that had no line break.
_JOINT = re.compile(rb'(?:^|(?<=\}))(?:\xef\xbb\xbf)+(?=\s*(?:\{\s*"\w|$))')
_Page = Annotated[StrictInt, Field(ge=0, le=limits.PAGES_PER_DOCUMENT)]


class _Part(BaseModel):
    type: str | None = None
    start_page: _Page | None = None
    end_page: _Page | None = None
    pages: list[_Page] | None = None

    def segment(self) -> Segment:
        name = composed(self.type or "")
        if self.pages:
            return Segment.of(name, self.pages)
        if self.start_page is None or self.end_page is None:
            raise InputError("A segment needs “start_page” and “end_page”, or “pages”.")
        return Segment.of(name, range(self.start_page, self.end_page + 1))


class _Line(BaseModel, coerce_numbers_to_str=True):
    document: str | None = None
    id: str | None = None
    sub_documents: list[_Part] | None = None
    label: str | None = None
    by: str | None = None
    at: str | None = None
    note: str | None = None
    confirmed: StrictBool = False
    excluded: StrictBool = False
    reverted: StrictBool = False
    draft: list[_Part] | str | None = None
    draft_source: str | None = None
    edited_draft: list[_Part] | None = None
    page_count: StrictInt | None = None
    event: str | None = None
    truth_digest: str | None = None
    pdf_digest: str | None = None

    def correction(self, item: str) -> Correction:
        return Correction(
            item,
            segments=None if self.sub_documents is None else _segments(self.sub_documents),
            label=None if self.label is None else composed(self.label.strip()),
            by=self.by or "",
            at=self.at or "",
            note=self.note or "",
            confirmed=self.confirmed,
            excluded=self.excluded,
            reverted=self.reverted,
            draft=_segments(self.draft) if isinstance(self.draft, list) else self.draft,
            draft_source=self.draft_source or "",
            edited_draft=None if self.edited_draft is None else _segments(self.edited_draft),
            page_count=self.page_count,
            event=self.event or "",
            truth_digest=self.truth_digest or "",
            pdf_digest=self.pdf_digest or "",
        )


def read_corrections(folder: Path) -> Corrections:
    """The folder's log. A line that cannot be read gets a note, and never costs another line."""
    path = folder / LOG_FILE
    if not path.exists():
        return NO_CORRECTIONS
    mark_opened(path)
    try:
        content = read_bytes(path, limits.JSON_BYTES) if path.stat().st_size else b""
    except InputError as error:
        return _foreign(error.note.message)
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return _foreign("It is saved as UTF-16. Save it as UTF-8.")
    entries: list[tuple[int, Correction]] = []
    faults, torn, markers = [], [], []
    for number, line in _numbered_lines(content):
        if _GIT_MARKER.match(line):
            markers.append(number)
            continue
        try:
            entries.append((number, parsed_line(line)))
        except InputError as error:
            if _is_torn(line):
                torn.append(Note(LOG_FILE, f"Line {number} was only half written, and is skipped.", False))
            else:
                faults.append(f"Line {number} is skipped. {error.note.message}")
    if faults and not entries:
        return _foreign(f"No line of it is a correction. {faults[0]}")
    problems = faults[:_MOST_NOTES]
    if len(faults) > _MOST_NOTES:
        problems.append(f"Also skipped: {counted(len(faults) - _MOST_NOTES, 'more line')}.")
    if markers:
        problems.append(
            f"It has {counted(len(markers), 'Git conflict marker')}, from line {markers[0]} on. The lines of "
            "both sides are read. Delete the markers, and keep both sides."
        )
    notes = [Note(LOG_FILE, problem) for problem in (*problems, *_out_of_order(entries))]
    return Corrections(tuple(entry for _, entry in entries), (*notes, *torn[:_MOST_NOTES]))


def _numbered_lines(content: bytes) -> Iterator[tuple[int, bytes]]:
    for number, line in enumerate(content.removeprefix(codecs.BOM_UTF8).splitlines(), 1):
        for part in _JOINT.split(line) if codecs.BOM_UTF8 in line else [line]:
            if part.strip():
                yield number, part


def _out_of_order(entries: list[tuple[int, Correction]]) -> Iterator[str]:
    """An item's last line wins, so in a merged log an older decision can overrule a newer one."""
    newest: dict[str, tuple[datetime, int]] = {}
    overruled: dict[str, tuple[int, int]] = {}
    for number, entry in entries:
        if entry.is_note:
            continue
        overruled.pop(entry.item, None)
        with suppress(ValueError):  # a line needs no time
            time = datetime.fromisoformat(entry.at)
            own = (time if time.tzinfo else time.replace(tzinfo=UTC), number)
            newest[entry.item] = max(newest.get(entry.item, own), own)
            if newest[entry.item] != own:
                overruled[entry.item] = (number, newest[entry.item][1])
    if overruled:
        (item, (older, newer)), *others = overruled.items()
        also = f" The same goes for {examples([name for name, _ in others])}." if others else ""
        yield (
            f"Line {older} is older than line {newer}, but overrules it for {quoted(item)} because it comes "
            f"later.{also} Sort the lines by “at”, or review again."
        )


def _foreign(reason: str) -> Corrections:
    return Corrections(notes=(Note(LOG_FILE, f"Not read. {reason}"),), is_foreign=True)


def _is_torn(line: bytes) -> bool:
    """Whether a line begins as `line_of` writes it, and ends before its JSON does."""
    if not any(start.startswith(line[: len(start)]) for start in (b'{"document": ', b'{"id": ')):
        return False
    text = line.decode(errors="ignore")
    try:
        json.loads(text)
    except json.JSONDecodeError as error:
        return not text.endswith("}") or error.pos >= len(text) or error.msg.startswith("Unterminated")
    except (ValueError, RecursionError):
        pass
    return False


@lru_cache(maxsize=2**16)  # the log is read again after every edit, and all lines but the last are known
def parsed_line(line: bytes) -> Correction:
    try:
        body = parse_json(line.decode(), Path(LOG_FILE))
    except UnicodeDecodeError as error:
        raise InputError("It is not UTF-8 text.") from error
    except InputError as error:
        raise InputError("It is not one valid JSON object.") from error
    read = validated(_Line, body, Path(LOG_FILE))
    if not (item := read.document or read.id):
        raise InputError("It names no “document” and no “id”.")
    if read.sub_documents is None and read.label is None and (key := _misnamed_segments(body)):
        raise InputError(f"Its segments are under {quoted(key)}. Rename that key to “sub_documents”.")
    if read.label is not None and not read.label.strip():
        raise InputError("Its label is blank.")
    correction = read.correction(item)
    if correction.is_note and not correction.note:
        raise InputError("It has no “sub_documents”, no “label” and no “note”.")
    return correction


def _misnamed_segments(body: Mapping[str, Any]) -> str | None:
    """An unknown key that holds segments. Other unknown keys are the user's own business."""
    for key, value in body.items():
        parts = value if key not in _Line.model_fields and isinstance(value, list) else []
        if key == "segments" or any(isinstance(p, dict) and p.keys() & _Part.model_fields for p in parts):
            return key
    return None


def _segments(parts: list[_Part]) -> tuple[Segment, ...]:
    return tuple(part.segment() for part in parts)


def line_of(correction: Correction, *, is_document: bool) -> bytes:
    """Keys that say nothing are left out."""
    segments, draft = correction.segments, correction.draft
    body = {
        "document" if is_document else "id": correction.item,
        "sub_documents": None if segments is None else [segment_json(segment) for segment in segments],
        "label": correction.label,
    }
    details = {
        "confirmed": correction.confirmed,
        "excluded": correction.excluded,
        "reverted": correction.reverted,
        "by": correction.by,
        "at": correction.at,
        "note": correction.note,
        "page_count": correction.page_count,
        "draft": [segment_json(segment) for segment in draft] if isinstance(draft, tuple) else draft,
        "draft_source": correction.draft_source,
        "edited_draft": [segment_json(segment) for segment in correction.edited_draft or ()],
        "event": correction.event,
        "truth_digest": correction.truth_digest,
        "pdf_digest": correction.pdf_digest,
    }
    said: dict[str, object] = {key: value for key, value in body.items() if value is not None}
    said |= {key: value for key, value in details.items() if value}
    return json.dumps(said, ensure_ascii=False).encode(errors="replace")
