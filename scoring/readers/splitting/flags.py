"""Start flags: `{document: [1, 0, 0, 1]}`, with a 1 for each page that starts a segment."""

from itertools import compress, pairwise
from pathlib import Path

from pagelens.scoring.core import limits
from pagelens.scoring.core.notes import InputError, LimitError, quoted
from pagelens.scoring.core.readings import report
from pagelens.scoring.core.segments import Segment
from pagelens.scoring.readers.splitting.drafts import Draft, document_name


def looks_like_flags(body: object) -> bool:
    return isinstance(body, dict) and any(
        isinstance(flags, list) and flags and isinstance(flags[0], int | float) for flags in body.values()
    )


def parse_flags(body: object, path: Path) -> list[Draft]:
    if not isinstance(body, dict):
        raise InputError('Start flags are expected here, as in {"document": [1, 0, 0, 1]}.', path)
    report(path, "start flags")
    drafts = []
    for name, flags in body.items():
        draft = Draft(document_name(name), path)
        try:
            draft.segments, draft.page_count = _segments(flags), len(flags)
        except InputError as error:
            draft.fault = error
        drafts.append(draft)
    return drafts


def _segments(flags: object) -> list[Segment]:
    if not isinstance(flags, list):
        raise InputError(f"Its flags are {quoted(flags)}, not a list.")
    if len(flags) > limits.PAGES_PER_DOCUMENT:
        raise LimitError(f"It has {len(flags):,} pages, past the limit of {limits.PAGES_PER_DOCUMENT:,}.")
    if flags.count(0) + flags.count(1) < len(flags):
        page, flag = next((page, flag) for page, flag in enumerate(flags, start=1) if flag not in (0, 1))
        raise InputError(f"Page {page} has the flag {quoted(flag)}. A flag is 0 or 1.")
    edges = [1, *compress(range(2, len(flags) + 1), flags[1:]), len(flags) + 1] if flags else []
    return [Segment(None, range(start, stop)) for start, stop in pairwise(edges)]
