"""A segment from a tuple or a dict."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from pagelens.scoring.core.notes import InputError, quoted
from pagelens.scoring.core.segments import Segment
from pagelens.scoring.readers.splitting.cells import stated_confidence
from pagelens.scoring.readers.splitting.truth_json import parse_segment

SegmentLike = Segment | Mapping[str, Any] | Sequence[Any]
"""`(type, first, last)`, `(first, last)`, `(type, pages)`, or a dict as in a truth or result file.

`(type, first, last, confidence)` and a dict's `confidence` say how sure a model is.
"""


_CONFIDENCE_KEYS = ("confidence", "likelihood", "probability", "conf", "prob")


def as_segment(entry: SegmentLike) -> Segment:
    match entry:
        case Segment():
            return Segment.of(entry.type, entry.order, stated_confidence(entry.confidence))
        case Mapping():
            stated = (entry[key] for key in _CONFIDENCE_KEYS if entry.get(key) is not None)
            return parse_segment(entry)._replace(confidence=stated_confidence(next(stated, None)))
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
