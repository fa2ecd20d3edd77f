"""A PDF for each segment, of the truth or of one model."""

import io
import re
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pagelens.folders.inputs import portable
from pagelens.folders.new_files import finish_interrupted, staging_in
from pagelens.media.pictures import Renderer
from pagelens.media.sources import PictureError, pdf_source
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.core import limits
from pagelens.scoring.core.notes import InputError, Note
from pagelens.scoring.core.progress import advance
from pagelens.scoring.core.segments import Segment, page_list
from pagelens.scoring.splitting.benchmark import SplitBenchmark
from pagelens.scoring.splitting.records import Document
from pagelens.scoring.wording.sentences import listed
from pagelens.storage import write_atomic

_LONGEST_TYPE, _LONGEST_NAME = 40, 60  # characters, so that a name in any script fits a file system's limit
_MOST_RUNS = 5


@dataclass
class SegmentPdfs:
    benchmark: SplitBenchmark
    renderer: Renderer
    model: ModelId | None = None
    """None for the truth."""
    confined: bool = False
    skipped: list[Note] = field(default_factory=list)
    """The documents that could not be exported, each with the reason."""
    _left_out: set[str] = field(default_factory=set, init=False)

    @property
    def omissions(self) -> str:
        """A sentence on what the exported documents have and their segments' PDFs lack, or else empty."""
        kinds = listed(sorted(self._left_out), most=len(self._left_out))
        return f"Left out, since they can disclose other pages: {kinds}." if kinds else ""

    def write(self, folder: Path) -> int:
        """Make the folder, whole or not at all, and return the number of PDFs in it."""
        place = folder.resolve()
        finish_interrupted(place.parent)
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            # Segments from before a correction must not lie among the new ones.
            raise InputError("It is there already. Name a new or an empty folder.", folder)
        place.parent.mkdir(parents=True, exist_ok=True)
        with staging_in(place.parent) as staging:
            built, count = staging / "pdfs", 0
            for files in self._by_document():
                for name, content in files.items():
                    write_atomic(built / name, content)
                count += len(files)
            if count:
                if place.exists():
                    place.rmdir()
                built.rename(place)
        return count

    def zipped(self) -> bytes:
        """The same as a zip, which names what it lacks in `not exported.txt`."""
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w") as archive:
            for files in self._by_document():
                if content.tell() + sum(map(len, files.values())) > limits.UPLOAD_BYTES:
                    limit = f"The zip stops at {limits.UPLOAD_BYTES // limits.MB:,} MB."
                    self.skipped.append(Note("", f"{limit} `pagelens export --pdfs` writes all documents."))
                    break
                for name, pdf in files.items():
                    archive.writestr(name, pdf)
            if lines := [*map(str, self.skipped), *filter(None, [self.omissions])]:
                archive.writestr("not exported.txt", "".join(f"{line}\n" for line in lines))
        return content.getvalue()

    def _by_document(self) -> Iterator[dict[str, bytes]]:
        documents, taken = self.benchmark.documents, set[str]()
        for done, document in enumerate(documents):
            advance("Writing PDFs", done, len(documents))
            folder = _safe(document.name, _LONGEST_NAME)
            if folder.casefold() in taken:
                folder += f" ({done + 1})"
            taken.add(folder.casefold())
            try:
                yield {f"{folder}/{name}": content for name, content in self._files(document)}
            except PictureError as error:
                self.skipped.append(Note(document.name, str(error)))
        advance("Writing PDFs", len(documents), len(documents))

    def _files(self, document: Document) -> Iterator[tuple[str, bytes]]:
        segments = self._segments(document)
        if not segments:
            self.skipped.append(
                Note(document.name, "It has no result." if self.model else "It has no truth yet.")
            )
            return
        source = pdf_source(self.benchmark.folder, document, confined=self.confined)
        left_out = set[str]()
        for number, segment in enumerate(sorted(segments, key=lambda segment: segment.pages[0]), start=1):
            kind = f" {_safe(segment.type, _LONGEST_TYPE)}" if segment.type else ""
            name = f"{number:0{len(str(len(segments)))}}{kind}, {_pages_named(segment.pages)}.pdf"
            content, lacking = self.renderer.extracted(source, segment.pages)
            left_out |= lacking
            yield name, content
        self._left_out |= left_out  # a document that is refused halfway adds nothing

    def _segments(self, document: Document) -> Sequence[Segment]:
        if self.model is None:
            return document.truth
        return self.benchmark.results[self.model].predictions.get(document.name, ())


def _pages_named(pages: Sequence[int]) -> str:
    return f"{'page' if len(pages) == 1 else 'pages'} {page_list(pages, _MOST_RUNS).replace('–', '-')}"


def _safe(name: str, longest: int) -> str:
    return portable(re.sub(r"/|^\.", "-", name)[:longest])
