"""The work of a run: one call for each model and document that has no answer yet."""

import os
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from pagelens.folders.inputs import portable
from pagelens.scoring.base.benchmark import folder_name
from pagelens.scoring.core.notes import InputError
from pagelens.scoring.core.run_record import Model, Plan
from pagelens.scoring.readers.splitting.response_files import SavedFile
from pagelens.scoring.splitting.benchmark import SplitBenchmark
from pagelens.scoring.splitting.records import Document
from pagelens.storage import digest

_JOBS = ".jobs"


@dataclass(frozen=True)
class Call:
    label: str
    model: Model
    document: Document
    result: Path

    @property
    def job_record(self) -> Path:
        """The file that records a job. It exists from just before the request until the answer is saved."""
        return self.result.parent / _JOBS / self.result.name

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
        is_begun = any(os.path.lexists(place / file) for place in (folder, folder / _JOBS))
        return file if is_begun else chosen

    return {document: name(document, file) for document, file in plain.items()}
