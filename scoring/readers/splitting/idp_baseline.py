"""Truth as AWS's IDP accelerator keeps it: `baseline/<file name>/sections/<number>/result.json`."""

from collections.abc import Iterator
from pathlib import Path

from pagelens.scoring.core.notes import InputError
from pagelens.scoring.core.readings import report
from pagelens.scoring.core.segments import Segment
from pagelens.scoring.core.spelling import composed
from pagelens.scoring.readers.formats.files import children, read_json
from pagelens.scoring.readers.formats.numbers import whole_number
from pagelens.scoring.readers.splitting.drafts import Draft, document_name

BASELINE = "baseline"
_KEYS = {"document_class": "type", "split_document": "pages"}
_LAYOUT = "<file name>/sections/<number>/result.json"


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
                draft.segments.append(_segment(section / "result.json"))
            except InputError as error:
                draft.fault = draft.fault or error.at(f"sections/{section.name}/result.json")
        draft.segments.sort(key=lambda segment: segment.pages[0])
        drafts.append(draft)
    if not drafts:
        raise InputError(f"A folder is read as a baseline of AWS IDP, and this one has no {_LAYOUT}.", folder)
    return drafts


def _document_folders(folder: Path, depth: int = 3) -> Iterator[Path]:
    """A document's folder is named after its S3 key, which may have a prefix of several folders."""
    if (folder / "sections").is_dir():
        yield folder
    elif depth:
        for child in filter(Path.is_dir, children(folder)):
            yield from _document_folders(child, depth - 1)


def _segment(path: Path) -> Segment:
    body = read_json(path)
    if isinstance(body, dict):
        used = {key: meant for key, meant in _KEYS.items() if key in body}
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
