"""The calls of a run, one for each model and document that has no answer yet, and the saving of answers."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pagelens.folders.inputs import portable
from pagelens.media.download import download
from pagelens.media.sources import pdf_source
from pagelens.runners.output import write_json
from pagelens.runners.run import CallError
from pagelens.runners.service import JOURNAL_FOLDERS
from pagelens.scoring.base.benchmark import folder_name
from pagelens.scoring.core import limits
from pagelens.scoring.core.notes import InputError
from pagelens.scoring.core.run_record import Model, Plan
from pagelens.scoring.core.segments import Confidence
from pagelens.scoring.readers.objects.segments import as_segment
from pagelens.scoring.readers.splitting.response_files import SavedFile
from pagelens.scoring.splitting.benchmark import SplitBenchmark
from pagelens.scoring.splitting.records import Document
from pagelens.storage import digest


@dataclass(frozen=True)
class Call:
    label: str
    model: Model
    document: Document
    result: Path

    def save(self, **content: object) -> None:
        """Write the result in Retab's form. Its `output` is what `as_output` gives."""
        file = {"filename": self.document.file_name, "mime_type": "application/pdf"}
        write_json(self.result, {"file": file, "model": self.model.name, **content})

    @property
    def is_answered(self) -> bool:
        saved = SavedFile.read(self.result).response
        try:
            return saved is not None and saved.segments() is not None
        except InputError:
            return False


def pending_calls(benchmark: SplitBenchmark, plan: Plan, folder: Path) -> list[Call]:
    named = set(plan.documents)
    wanted = [document for document in benchmark.documents if not named or document.name in named]
    names = {label: result_names(benchmark, folder / label) for label in plan.models}
    calls = [
        Call(label, model, document, folder / label / names[label][document.name])
        for label, model in plan.models.items()
        for document in wanted
    ]
    return [call for call in calls if not call.is_answered]


def result_names(benchmark: SplitBenchmark, folder: Path) -> dict[str, str]:
    """Each document's file in a model's folder: valid on Windows, and distinct where case is ignored."""
    plain = {d.name: f"{folder_name(d.name).lstrip('.')}.json" for d in benchmark.documents}
    plain_uses = Counter(plain.values())
    portable_uses = Counter(portable(file).casefold() for file in plain.values())

    def name(document: str, file: str) -> str:
        chosen = portable(file)
        if portable_uses[chosen.casefold()] > 1:
            chosen = f"{chosen.removesuffix('.json')}-{digest(document)[:8]}.json"
        if chosen == file or plain_uses[file] > 1:
            return chosen
        # A run that an earlier version began keeps its names, so that no answer is paid for again.
        is_begun = any(os.path.lexists(folder / place / file) for place in (".", *JOURNAL_FOLDERS))
        return file if is_begun else chosen

    return {document: name(document, file) for document, file in plain.items()}


def local_pdf(benchmark: Path, document: Document) -> Path:
    source = pdf_source(benchmark, document)
    return source.path or download(source.url).path()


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
        entry = {"name": segment.type, "pages": list(segment.order)} | _confidence(segment.confidence)
        output.append(entry | ({"reason": segment.reason} if segment.reason else {}))
    return output


def _confidence(confidence: Confidence) -> dict[str, object]:
    if confidence is None:
        return {}
    return {"confidence" if isinstance(confidence, str) else "likelihood": confidence}
