"""For splitters that run on this machine: the PDF that they get, and the saving of their answer."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pagelens.media.download import download
from pagelens.media.sources import pdf_source
from pagelens.runners.output import write_json
from pagelens.runners.run import CallError
from pagelens.runners.splitting.calls import Call
from pagelens.scoring.core import limits
from pagelens.scoring.core.notes import InputError
from pagelens.scoring.core.segments import Confidence
from pagelens.scoring.readers.objects.segments import as_segment
from pagelens.scoring.splitting.records import Document


def local_pdf(benchmark: Path, document: Document) -> Path:
    source = pdf_source(benchmark, document)
    return source.path or download(source.url).path()


def save_answer(call: Call, output: list[dict[str, Any]], **more: object) -> None:
    """Save the entries that `as_output` gave. `more` are other keys of the file, such as `usage`."""
    file = {"filename": call.document.file_name, "mime_type": "application/pdf"}
    write_json(call.result, {"file": file, "model": call.model.name, "output": output, **more})


def as_output(entries: Sequence[Any]) -> list[dict[str, Any]]:
    """Segments in any form that the library takes, in the form of Retab's results."""
    output = []
    try:
        segments = [as_segment(entry) for entry in entries]
    except InputError as error:
        raise CallError(str(error)) from error
    for segment in segments:
        if isinstance(segment.pages, range) and not 0 < len(segment.pages) <= limits.PAGES_PER_DOCUMENT:
            raise CallError(
                f"It gave the range {segment.pages.start}–{segment.pages.stop - 1}, which no PDF has."
            )
        output.append({"name": segment.type, "pages": list(segment.order)} | _confidence(segment.confidence))
    return output


def _confidence(confidence: Confidence) -> dict[str, object]:
    if confidence is None:
        return {}
    return {"confidence" if isinstance(confidence, str) else "likelihood": confidence}
