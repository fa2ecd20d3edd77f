"""The truth and a splitter's errors as rows, for export."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from pagelens.scoring.base.scores import Row
from pagelens.scoring.core.arrays import Ints, Mask
from pagelens.scoring.core.segments import Segment, page_list
from pagelens.scoring.splitting.alignment import Matches
from pagelens.scoring.splitting.findings.errors import ERROR_KINDS, Outcome, errors_of_kind, outcomes
from pagelens.scoring.splitting.records import Document

ERROR_COLUMNS = (
    *("document", "error", "start_page", "end_page"),
    *("true_type", "true_pages", "predicted_type", "predicted_pages", "confidence"),
)


def truth_rows(documents: Sequence[Document]) -> list[Row]:
    """A row for each segment. One with a gap has a list of pages in place of a range."""

    def place(pages: Sequence[int]) -> Row:
        if isinstance(pages, range):
            return {"start_page": pages[0], "end_page": pages[-1]}
        return {"pages": page_list(pages, most_runs=len(pages))}

    return [
        {
            "document": document.name,
            "type": segment.type,
            **place(segment.order),
            "page_count": document.page_count,
        }
        for document in documents
        for segment in document.truth
    ]


def error_rows(matches: Matches, scored: Mask, names: Sequence[str]) -> list[Row]:
    """In the order of the documents and their pages. `scored` and `names` are by document."""
    found = sorted(
        (
            (document, min(s.pages[0] for s in [*true, *predicted]), kind, true, predicted)
            for kind in ERROR_KINDS
            for document, true, predicted in _involved(matches, scored, kind)
        ),
        key=lambda error: error[:3],
    )
    return [
        dict(
            zip(
                ERROR_COLUMNS,
                (
                    *(names[document], str(kind), first, max(s.pages[-1] for s in [*true, *predicted])),
                    *_types_and_pages(true),
                    *_types_and_pages(predicted),
                    predicted[0].confidence if len(predicted) == 1 else None,
                ),
                strict=True,
            )
        )
        for document, first, kind, true, predicted in found
    ]


def _involved(
    matches: Matches, scored: Mask, kind: Outcome
) -> Iterator[tuple[int, list[Segment], list[Segment]]]:
    truth, predicted, found = matches.alignment.truth, matches.alignment.predicted, outcomes(matches)
    merged, pieces = (
        _by_partner(found.true, found.true_partner, kind),
        _by_partner(found.predicted, found.predicted_partner, kind),
    )
    of_true, of_predicted = errors_of_kind(matches, kind, scored[truth.document], scored[predicted.document])
    for index in of_true.tolist():
        partner = int(found.true_partner[index])
        true = merged[partner] if kind is Outcome.MERGED else [index]
        said = pieces[index] or ([partner] if partner >= 0 else [])
        yield (
            int(truth.document[index]),
            [truth.segments[i] for i in true],
            [predicted.segments[i] for i in said],
        )
    for index in of_predicted.tolist():
        partner = int(found.predicted_partner[index])
        overlapped = [truth.segments[partner]] if partner >= 0 else []
        yield int(predicted.document[index]), overlapped, [predicted.segments[index]]


def _by_partner(kinds: Ints, partners: Ints, kind: Outcome) -> dict[int, list[int]]:
    grouped = defaultdict(list)
    for index in np.flatnonzero(kinds == kind).tolist():
        grouped[int(partners[index])].append(index)
    return grouped


def _types_and_pages(segments: Sequence[Segment]) -> tuple[str | None, str | None]:
    types = "; ".join(segment.type or "" for segment in segments)
    pages = "; ".join(page_list(segment.pages, most_runs=len(segment.pages)) for segment in segments)
    return types if any(segment.type for segment in segments) else None, pages or None
