"""A PDF's top-level bookmarks as its truth: each starts a segment, and its title is the type."""

from contextlib import closing
from itertools import pairwise
from pathlib import Path

from pagelens.folders.importing.plan import source_of
from pagelens.media.pool import RenderPool
from pagelens.media.sources import PictureError
from pagelens.scoring.core.notes import InputError, Note, examples, quoted
from pagelens.scoring.core.readings import report
from pagelens.scoring.readers.formats.files import children
from pagelens.scoring.readers.truth_formats import Converted, TruthFormat


def _is_pdf(path: Path) -> bool:
    return path.suffix.lower() == ".pdf" and path.is_file()


def _recognises(path: Path) -> bool:
    """A folder that holds anything else may hold its truth there."""
    return all(map(_is_pdf, children(path) or [path]))


def _convert(source: Path, notes: list[Note]) -> Converted:
    rows, faults = [], []
    with closing(RenderPool(1)) as pool:
        for pdf in children(source) or [source]:
            try:
                rows += _rows(pdf, pool, notes)
            except (InputError, PictureError) as error:
                faults.append(Note(str(pdf), str(error)))
    if not rows:
        raise InputError(faults[0].message, faults[0].file)
    notes += faults
    header = ("document", "page_count", "type", "start_page", "end_page")
    return Converted({"truth": dict(zip(header, zip(*rows, strict=True), strict=True))}, source)


def _rows(pdf: Path, pool: RenderPool, notes: list[Note]) -> list[tuple[str, ...]]:
    version = source_of(pdf).version
    count, bookmarks = pool.call("page_count", pdf, version), pool.call("bookmarks", pdf, version)
    top = [(title, page) for level, title, page in bookmarks if level == 1]
    titles: dict[int, str] = {}
    for title, page in top:
        if page and titles.setdefault(page, title) != title:
            raise InputError(
                f"The bookmarks {quoted(titles[page])} and {quoted(title)} both lead to page {page}, "
                "so its type is unclear. Remove one, or move it below the other."
            )
    if not titles:
        raise InputError(
            "It has no top-level bookmark that leads to one of its pages, so it states no truth. "
            "Add a bookmark for each segment, or give it among the PDFs, to be labelled in the app."
        )
    if nowhere := [title for title, page in top if not page]:
        notes.append(Note(str(pdf), f"These bookmarks lead to none of its pages: {examples(nowhere)}."))
    if len(top) == 1 and len(bookmarks) > 1:
        message = f"All bookmarks lie below {quoted(top[0][0])}, so there is one segment."
        notes.append(Note(str(pdf), f"{message} Move those that start a segment to the top level."))
    report(pdf, "PDF with bookmarks", {"top-level bookmark": "start_page", "title": "type"})
    return [
        (pdf.name, str(count), titles[start], str(start), str(stop - 1))
        for start, stop in pairwise([*sorted(titles), count + 1])
    ]


FORMAT = TruthFormat("a PDF with a bookmark for each segment, or a folder of them", _recognises, _convert)
