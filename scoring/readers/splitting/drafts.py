"""A document's segments as one file states them, before they are checked against its page count."""

from bisect import bisect_right
from dataclasses import dataclass, field
from pathlib import Path

from pagelens.scoring.benchmark import Spend
from pagelens.scoring.common.spelling import composed
from pagelens.scoring.notes import InputError
from pagelens.scoring.splitting.records import Segment


@dataclass(slots=True)
class Draft:
    name: str
    source: Path
    segments: list[Segment] = field(default_factory=list)
    starts_only: bool = False
    """Each segment holds just its first page, and runs up to the next one."""
    page_count: int | None = None
    file_name: str = ""
    pdf_path: str = ""
    pdf_url: str = ""
    fault: InputError | None = None
    """Why the segments cannot be used."""
    last_page: int = 0
    """The last page that the file names, where that may lie in no segment."""
    start_probabilities: dict[int, float] | None = None
    """By page."""
    spend: Spend | None = None
    unlabelled: bool = False
    """Whether the file gives the document's length, and says nothing of its segments."""
    unread_keys: tuple[str, ...] = ()
    """The keys of its JSON, and of its segments, that mean nothing to the reader."""

    def completed(self, page_count: int) -> list[Segment]:
        if not self.starts_only:
            return self.segments
        starts = sorted({segment.pages[0] for segment in self.segments})
        stops = [*starts, max([page_count, *starts]) + 1]
        return [
            segment._replace(pages=range(segment.pages[0], stops[bisect_right(starts, segment.pages[0])]))
            for segment in self.segments
        ]


def document_name(file_name: str) -> str:
    """The document's name for a file name: `x.pdf` gives `x`."""
    name = composed(file_name.strip())
    return name[:-4] if name.lower().endswith(".pdf") else name
