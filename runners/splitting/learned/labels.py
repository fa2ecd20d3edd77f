"""What a document's truth teaches about each of its pages."""

from collections.abc import Sequence

from pagelens.scoring.core.notes import counted
from pagelens.scoring.core.segments import runs
from pagelens.scoring.splitting.records import Document

FEWEST_EXAMPLES = 5


def start_labels(document: Document) -> dict[int, bool]:
    """By page: whether a segment starts or resumes there.

    Page 1 is left out, since it always starts one. So is a page that is in no segment.
    """
    starts = {run[0] for segment in document.truth for run in runs(segment.pages)}
    return {page: page in starts for segment in document.truth for page in segment.pages if page > 1}


def type_labels(document: Document) -> dict[int, str]:
    return {page: segment.type for segment in document.truth if segment.type for page in segment.pages}


def shortage(documents: Sequence[Document]) -> str:
    """Why some documents have too little truth to learn from. It is empty if they have enough."""
    labels = [label for document in documents for label in start_labels(document).values()]
    starts, others = labels.count(True), labels.count(False)
    if min(starts, others) >= FEWEST_EXAMPLES:
        return ""
    return (
        f"There is too little truth to learn from: {counted(len(documents), 'labelled document')}, with "
        f"{counted(starts, 'boundary', 'boundaries')} and {counted(others, 'other page')} after page 1. "
        f"Training needs at least {FEWEST_EXAMPLES} of each. Label more documents with `pagelens review`."
    )
