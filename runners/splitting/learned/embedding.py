"""The vectors of a document's pages, kept in the run's folder so that a resumed run does not repeat them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from PIL import Image

from pagelens import storage
from pagelens.media.render import page_count
from pagelens.media.sources import PictureError, Source, pdf_source
from pagelens.runners.images.encoders import crop, load_encoder
from pagelens.runners.images.pages import BATCH, Arrays, saved_batch
from pagelens.runners.splitting.local import local_pdf
from pagelens.scoring.core.arrays import Floats
from pagelens.scoring.splitting.records import Document

_REGIONS = ("holistic", "header")
"""A letterhead or a page number is too small to see on the whole page."""


@dataclass(frozen=True, eq=False)
class Embedded:
    document: Document
    vectors: Floats
    """A row for each page of the PDF."""
    seconds: float
    """The time that rendering and encoding took, even if an earlier attempt did it."""

    @cached_property
    def content(self) -> str:
        """The same for copies of one PDF under several names."""
        return storage.digest(self.vectors.tobytes())


def embed(benchmark: Path, document: Document, encoder: str, work: Path) -> Embedded:
    """Raises `PictureError` if the PDF or any of its pages cannot be read."""

    def extract(pictures: Sequence[Image.Image]) -> Arrays:
        views = ([crop(picture, region) for picture in pictures] for region in _REGIONS)
        return {"vectors": np.hstack([load_encoder(encoder).vectors(view, None) for view in views])}

    found, pdf = pdf_source(benchmark, document), local_pdf(benchmark, document)
    source = Source(pdf, version=found.version or found.url)
    pages = range(1, page_count(pdf, source.version) + 1)
    if (last := max((segment.pages[-1] for segment in document.truth), default=0)) > len(pages):
        raise PictureError(f"The truth goes to page {last:,}, and the PDF's last is {len(pages):,}.")
    vectors, seconds = [], 0.0
    for first in pages[::BATCH]:
        path = work / f"{storage.digest(encoder, document.name, source.version, str(first))}.npz"
        batch = saved_batch(path, {page: (source, page) for page in pages[first - 1 :][:BATCH]}, extract)
        if len(batch["unreadable"]):
            raise PictureError(f"Page {batch['unreadable'][0]:,}: {batch['reasons'][0]}")
        vectors.append(batch["vectors"])
        seconds += float(batch["seconds"])
    return Embedded(document, np.concatenate(vectors), seconds)
