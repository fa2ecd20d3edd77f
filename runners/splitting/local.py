"""Splitters that run in this process: the built-in rules, and the user's own function."""

import pkgutil
import sys
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, SupportsFloat

from pagelens.media.download import download
from pagelens.media.sources import pdf_source
from pagelens.runners.output import write_json
from pagelens.runners.run import CallError, Model
from pagelens.runners.splitting.calls import Call, is_function
from pagelens.runners.splitting.rules import SPLITTERS
from pagelens.scoring import limits
from pagelens.scoring.in_memory import as_segment
from pagelens.scoring.notes import InputError, quoted
from pagelens.scoring.splitting.records import Document, Segment

Splitter = Callable[[Path], Any]


def load_splitter(model: Model) -> Splitter:
    if not is_function(model):
        taxonomy = {kind["name"]: kind.get("description", "") for kind in model.options["subdocuments"]}
        return lambda pdf: SPLITTERS[model.name](pdf, taxonomy)
    sys.path.append(str(Path.cwd()))
    try:
        function: Splitter = pkgutil.resolve_name(model.name)
    except Exception as error:  # importing runs the user's code
        raise InputError(
            f"{quoted(model.name)} cannot be imported ({type(error).__name__}: {error}). "
            "Give package.module:function, installed or in the current folder."
        ) from error
    if not callable(function):
        raise InputError(f"{quoted(model.name)} is no function.")
    return function


def local_pdf(benchmark: Path, document: Document) -> Path:
    source = pdf_source(benchmark, document)
    return source.path or download(source.url).path()


def split_locally(call: Call, splitter: Splitter, benchmark: Path) -> float:
    """Saves the answer, and gives the seconds that the splitter took."""
    pdf, started = local_pdf(benchmark, call.document), time.perf_counter()
    try:
        answer = splitter(pdf)
        entries = list(answer["output"] if isinstance(answer, Mapping) else answer)
    except (Exception, SystemExit) as error:  # only this document fails
        raise CallError(f"{type(error).__name__}: {error}") from error
    seconds, output = time.perf_counter() - started, []
    try:
        segments = [as_segment(entry) for entry in entries]
    except InputError as error:
        raise CallError(str(error)) from error
    for entry, segment in zip(entries, segments, strict=True):
        if isinstance(segment.pages, range) and not 0 < len(segment.pages) <= limits.PAGES_PER_DOCUMENT:
            raise CallError(
                f"It gave the range {segment.pages.start}–{segment.pages.stop - 1}, which no PDF has."
            )
        output.append({"name": segment.type, "pages": list(segment.order)} | _confidence(entry, segment))
    file = {"filename": call.document.file_name, "mime_type": "application/pdf"}
    write_json(call.result, {"file": file, "model": call.model.name, "output": output})
    return seconds


def _confidence(entry: object, segment: Segment) -> dict[str, object]:
    """Under the key that Retab's results have for it."""
    stated = [entry.get(key) for key in ("likelihood", "confidence")] if isinstance(entry, Mapping) else []
    confidence = next((value for value in [*stated, segment.confidence] if value is not None), None)
    if confidence is None:
        return {}
    if not isinstance(confidence, SupportsFloat) or not 0 <= float(confidence) <= 1:
        return {}  # the format holds only shares, and a word must not cost the document
    return {"likelihood": float(confidence)}
