"""The truth and a splitter's errors as rows, for export."""

from collections.abc import Sequence

from pagelens.scoring.base.scores import Row
from pagelens.scoring.core.arrays import Mask
from pagelens.scoring.core.segments import Segment, page_list
from pagelens.scoring.splitting.alignment import Matches
from pagelens.scoring.splitting.findings.errors import Error, errors, outcomes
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
    truth, predicted, found = matches.alignment.truth, matches.alignment.predicted, outcomes(matches)

    def row(error: Error) -> Row:
        # An error with one side only is shown beside what it overlaps.
        true = [
            truth.segments[i] for i in error.true or found.predicted_partner[[*error.predicted]] if i >= 0
        ]
        said = [predicted.segments[i] for i in error.predicted or found.true_partner[[*error.true]] if i >= 0]
        ends = [page for segment in [*true, *said] for page in (segment.pages[0], segment.pages[-1])]
        values = (
            *(names[error.document], str(error.kind), min(ends), max(ends)),
            *_types_and_pages(true),
            *_types_and_pages(said),
            said[0].confidence if len(said) == 1 else None,
        )
        return dict(zip(ERROR_COLUMNS, values, strict=True))

    return [row(error) for error in errors(matches) if scored[error.document]]


def _types_and_pages(segments: Sequence[Segment]) -> tuple[str | None, str | None]:
    types = "; ".join(segment.type or "" for segment in segments)
    pages = "; ".join(page_list(segment.pages, most_runs=len(segment.pages)) for segment in segments)
    return types if any(segment.type for segment in segments) else None, pages or None
