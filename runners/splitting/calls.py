"""The plan of a run: one call for each model and document that has no answer yet."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pagelens.folders.inputs import portable
from pagelens.runners.run import Model, Plan, by_folder
from pagelens.runners.splitting.rules import SPLITTERS
from pagelens.scoring.benchmark import folder_name
from pagelens.scoring.config import CONFIG_FILE, Subdocument
from pagelens.scoring.notes import InputError, examples, quoted
from pagelens.scoring.readers.shapes import read_config
from pagelens.scoring.readers.splitting.document_names import DocumentNames
from pagelens.scoring.readers.splitting.response_files import SavedFile
from pagelens.scoring.splitting.records import Document, SplitBenchmark
from pagelens.storage import digest

_JOBS = ".jobs"
_CHOICES = f"There are {', '.join(SPLITTERS)}, Retab's (such as retab-small), and package.module:function."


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


def is_paid(model: Model) -> bool:
    return model.name not in SPLITTERS and not is_function(model)


def is_function(model: Model) -> bool:
    return ":" in model.name


def plan_splitting(benchmark: SplitBenchmark, names: Sequence[str], documents: Sequence[str]) -> Plan:
    config = read_config(benchmark.folder)  # a broken config must stop a paid run
    if not names and not config.models:
        raise InputError(
            f"Name a model with --model, or list some under `models` in {CONFIG_FILE}. {_CHOICES}",
            benchmark.folder,
        )
    types = config.subdocuments or [
        Subdocument(name=name, allow_multiple_instances=True) for name in sorted(benchmark.types)
    ]
    request: dict[str, Any] = {"subdocuments": [kind.model_dump() for kind in types]}
    request |= {"instructions": config.instructions} if config.instructions else {}

    def model(label: str) -> Model:
        stated = config.models.get(label, label)
        options = request | ({"model": stated} if isinstance(stated, str) else stated)
        found = Model(name=str(options.pop("model", label)), options=options)
        if is_function(found) and found.name not in names:
            raise InputError(f"A config cannot run code. To run {quoted(found.name)}, name it with --model.")
        if is_paid(found) and label not in config.models and not label.startswith("retab-"):
            known = f" The config has {examples(config.models, 10)}." if config.models else ""
            raise InputError(f"There is no model {quoted(label)}. {_CHOICES}{known}")
        if is_paid(found) and not options["subdocuments"]:
            raise InputError(
                f"Retab needs the types to look for. List them under `subdocuments` in {CONFIG_FILE}."
            )
        return found

    models = by_folder((label, model(label)) for label in names or config.models)
    return Plan(models=models, documents=[_document(benchmark, name) for name in documents])


def pending_calls(benchmark: SplitBenchmark, plan: Plan, folder: Path) -> list[Call]:
    wanted = [d for d in benchmark.documents if not plan.documents or d.name in plan.documents]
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


def _document(benchmark: SplitBenchmark, name: str) -> str:
    fitting = DocumentNames({d.name: d.file_name for d in benchmark.documents}).fitting(name)
    if len(fitting) != 1:
        raise InputError(
            f"No single document is called {quoted(name)}. There are {examples(benchmark.positions)}."
        )
    return fitting.pop()
