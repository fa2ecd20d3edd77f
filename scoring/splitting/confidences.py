"""A splitter's confidences, by predicted segment and by whole document."""

import numpy as np

from pagelens.scoring.common.arrays import Ints
from pagelens.scoring.decision.confidences import Confidences, on_one_scale
from pagelens.scoring.splitting.alignment import Matches

_NO_SEGMENT = -1
_UNTYPED = "The model gives no types, so only its pages are judged."


def segment_confidences(matches: Matches, documents: Ints) -> Confidences:
    """The true segments of a document that got no segment stand in for its answers, and go to review."""
    truth, predicted = matches.alignment.truth, matches.alignment.predicted
    values, in_words = on_one_scale([segment.confidence for segment in predicted.segments])
    scored = np.flatnonzero(np.isin(predicted.document, documents))
    empty = documents[predicted.counts[documents] == 0]
    lacking = np.repeat(empty, truth.counts[empty])
    rule = "A segment is right if it matches a true one. Pages that the model left out are not counted."
    unanswered = ["The true segments of unanswered documents count as reviewed."] if len(empty) else []
    return Confidences(
        "segment",
        np.append(values[scored], np.full(len(lacking), np.nan)),
        np.append(matches.confirmed[scored], np.zeros(len(lacking), dtype=bool)),
        np.append(predicted.document[scored], lacking),
        np.append(scored, np.full(len(lacking), _NO_SEGMENT)),
        in_words,
        (rule, *unanswered, *([_UNTYPED] if matches.alignment.lacks_types else [])),
    )


def document_confidences(matches: Matches, documents: Ints) -> Confidences:
    alignment, predicted = matches.alignment, matches.alignment.predicted
    values, in_words = on_one_scale([segment.confidence for segment in predicted.segments])
    lowest = np.where(predicted.counts > 0, np.inf, np.nan)
    with np.errstate(invalid="ignore"):  # a segment with no confidence leaves its document with none
        np.minimum.at(lowest, predicted.document, values)
    identical = alignment.per_document(alignment.identical_pairs)
    exact = 2 * identical == alignment.truth.counts + predicted.counts
    rule = "A document has the lowest confidence of its segments, and is right if it needs no correction."
    return Confidences(
        "document",
        lowest[documents],
        exact[documents],
        documents,
        np.full(len(documents), _NO_SEGMENT),
        in_words,
        (rule, *([_UNTYPED] if alignment.lacks_types else [])),
    )
