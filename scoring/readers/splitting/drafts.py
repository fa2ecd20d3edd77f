"""A document's segments as one file states them, and the document that the file's name for it means."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath

from pagelens.scoring.base.benchmark import Spend
from pagelens.scoring.core.notes import InputError, examples
from pagelens.scoring.core.segments import Segment
from pagelens.scoring.core.spelling import composed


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


class DocumentNames:
    """Matches a name to a document: by its id, or else by its file name in any letter case."""

    def __init__(self, file_names: Mapping[str, str]) -> None:
        self._file_names = file_names
        self._loose: dict[str, set[str]] = defaultdict(set)

    def fitting(self, name: str) -> set[str]:
        if (exact := document_name(name)) in self._file_names:
            return {exact}
        if not self._loose:
            for document, file_name in self._file_names.items():
                for spelling in filter(None, (document, file_name)):
                    self._loose[_loosely(spelling)].add(document)
        return set(self._loose.get(_loosely(name), ()))


def the_one(documents: set[str]) -> str:
    if not documents:
        raise InputError("It fits no document of the truth, and was left out.")
    if len(documents) > 1:
        raise InputError(f"It fits the documents {examples(sorted(documents))} alike, and was left out.")
    return next(iter(documents))


def _loosely(name: str) -> str:
    return document_name(PureWindowsPath(name).name).casefold()  # Windows paths take either slash
