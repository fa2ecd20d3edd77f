"""A segment from a tuple or a dict."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from pagelens.scoring.core.notes import InputError, quoted
from pagelens.scoring.core.segments import Segment
from pagelens.scoring.readers.splitting.cells import REASON_KEYS, stated_confidence, stated_reason
from pagelens.scoring.readers.splitting.truth_json import parse_segment

SegmentLike = Segment | Mapping[str, Any] | Sequence[Any]
"""`(type, first, last)`, `(first, last)`, `(type, pages)`, or a dict as in a truth or result file.

`(type, first, last, confidence)` and a dict's `confidence` say how sure a model is.
A dict's `reason` says why: one text, or a dict of texts by page.
"""


_CONFIDENCE_KEYS = ("confidence", "likelihood", "probability", "conf", "prob")


def as_segment(entry: SegmentLike) -> Segment:
    match entry:
        case Segment():
            return _with(entry, entry.confidence, entry.reason)
        case Mapping():
            return _with(parse_segment(entry), _first(entry, _CONFIDENCE_KEYS), _first(entry, REASON_KEYS))
        case [kind, first, last, confidence]:
            return as_segment({"type": kind, "start": first, "end": last, "confidence": confidence})
        case [kind, first, last]:
            return parse_segment({"type": kind, "start": first, "end": last})
        case [str() | None as kind, pages]:
            return parse_segment(
                {"type": kind, "pages": pages.tolist() if isinstance(pages, np.ndarray) else pages}
            )
        case [first, last]:
            return parse_segment({"start": first, "end": last})
    raise InputError(f"{quoted(entry)} is no segment. Give (type, first page, last page) or (type, pages).")


def _first(entry: Mapping[str, Any], keys: Sequence[str]) -> object:
    return next((entry[key] for key in keys if entry.get(key) is not None), None)


def _with(segment: Segment, confidence: object, reason: object) -> Segment:
    return Segment.of(segment.type, segment.order, stated_confidence(confidence), stated_reason(reason))
