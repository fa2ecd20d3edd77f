"""Finding the PDF of a document, or the file of an image."""

import os
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import assert_never

from pagelens.scoring.analysis.kinds import AnyBenchmark
from pagelens.scoring.core.notes import quoted
from pagelens.scoring.core.spelling import composed
from pagelens.scoring.images.benchmark import ImageBenchmark
from pagelens.scoring.readers.formats.files import children
from pagelens.scoring.splitting.benchmark import SplitBenchmark
from pagelens.scoring.splitting.records import Document
from pagelens.storage import file_version


class PictureError(Exception):
    """Why there is no picture, in words for the person who expected one."""


class NoFileNamedError(PictureError):
    """The item is not meant to have a picture, as a passage or a query in words is not."""


@dataclass(frozen=True)
class Source:
    """A file on this machine, or else a PDF's URL."""

    path: Path | None = None
    url: str = ""
    version: str = ""
    """Changes when the file does."""
    private: bool = False
    """From an upload: no picture of it may stay on disk."""


def item_source(benchmark: AnyBenchmark, item: int, *, confined: bool = False) -> tuple[Source, range]:
    """The file of a document or an image, and the pages of that file that belong to it."""
    match benchmark:
        case SplitBenchmark():
            document = benchmark.documents[item]
            return pdf_source(benchmark.folder, document, confined=confined), range(
                1, document.page_count + 1
            )
        case ImageBenchmark():
            source, page = image_source(benchmark, item, confined=confined)
            return source, range(page, page + 1)
        case _:
            assert_never(benchmark)


def pdf_source(folder: Path, document: Document, *, confined: bool = False) -> Source:
    """Look at `pdf_path`, then in `pdfs/`, then at `pdf_url`. `confined` allows only files in the folder."""
    for name in document.pdf_places:
        if source := _local(folder, name, confined):
            return source
    wanted = {composed(name).casefold() for name in (document.file_name, f"{document.name}.pdf")}
    listing = _spellings(folder / "pdfs", file_version(folder / "pdfs"))
    alike = [name for spelling in wanted for name in listing.get(spelling, ())]
    if len(alike) == 1 and (source := _local(folder, f"pdfs/{alike[0]}", confined)):
        return source
    if document.pdf_url and confined:
        raise PictureError("URLs in an upload are not fetched. Upload the PDF too.")
    if document.pdf_url:
        return Source(url=document.pdf_url)
    raise PictureError(f"There is no PDF at {quoted(document.pdf_places[0])}.")


def image_source(benchmark: ImageBenchmark, image: int, *, confined: bool = False) -> tuple[Source, int]:
    """An image's file, and its page in that file."""
    catalogue = benchmark.catalogue
    path = catalogue.paths[image] if 0 <= image < len(catalogue.paths) else ""
    if not path:
        raise NoFileNamedError("The labels name no file for this image.")
    if source := _local(benchmark.folder, path, confined):
        return source, catalogue.pages.get(image, 1)
    raise PictureError(f"There is no file at {quoted(path)}.")


@lru_cache(maxsize=8)
def _spellings(folder: Path, version: str) -> dict[str, list[str]]:
    """A folder's files by their names without case. It is listed once, however many PDFs are missing."""
    found = defaultdict(list)
    for path in children(folder):
        found[composed(path.name).casefold()].append(path.name)
    return found


def _local(folder: Path, name: str, confined: bool) -> Source | None:
    # Tables written on Windows separate folders with backslashes.
    for spelling in dict.fromkeys([name, name.replace("\\", "/")]):
        path = Path(os.path.normpath(folder / spelling)) if confined else folder / spelling
        try:
            if (not confined or path.is_relative_to(folder)) and path.is_file():
                status = path.stat()
                return Source(path, version=f"{status.st_mtime_ns} {status.st_size}", private=confined)
        except (OSError, ValueError):
            continue
    return None
