"""The plan of a splitting run, from the command's options and the config."""

from collections.abc import Sequence
from typing import Any

from pagelens.runners.run import by_folder
from pagelens.runners.splitting.families import FAMILIES, FUNCTION, RETAB, family_named
from pagelens.runners.splitting.family import Wish
from pagelens.scoring.core.config import CONFIG_FILE, Subdocument
from pagelens.scoring.core.notes import InputError, examples, quoted
from pagelens.scoring.core.run_record import Model, Plan
from pagelens.scoring.readers.shapes import read_config
from pagelens.scoring.readers.splitting.drafts import DocumentNames
from pagelens.scoring.splitting.benchmark import SplitBenchmark

_CHOICES = f"There are {', '.join(family.choices for family in FAMILIES[:-1])}, and {FAMILIES[-1].choices}."


def plan_splitting(
    benchmark: SplitBenchmark,
    names: Sequence[str],
    documents: Sequence[str],
    *,
    params: Sequence[str] = (),
    train_where: Sequence[str] = (),
    has_timeout: bool = False,
) -> Plan:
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
        name = str(options.pop("model", label))
        family = family_named(name)
        if family is FUNCTION and name not in names:
            raise InputError(f"A config cannot run code. To run {quoted(name)}, name it with --model.")
        if family is RETAB and label not in config.models and not label.startswith("retab-"):
            known = f" The config has {examples(config.models, 10)}." if config.models else ""
            raise InputError(f"There is no model {quoted(label)}. {_CHOICES}{known}")
        if train_where and not family.trains:
            raise InputError(f"{quoted(name)} is not trained on the benchmark. Leave out --train-where.")
        if has_timeout and family.trains:
            raise InputError(f"{quoted(name)} is trained without a time limit. Leave out --timeout.")
        wish = Wish(benchmark, name, options, params, train_where)
        return family.plan(wish).model_copy(update={"family": family.prefix})

    models = by_folder((label, model(label)) for label in names or config.models)
    known = DocumentNames({document.name: document.file_name for document in benchmark.documents})
    return Plan(models=models, documents=[_document(benchmark, known, name) for name in documents])


def _document(benchmark: SplitBenchmark, known: DocumentNames, name: str) -> str:
    fitting = known.fitting(name)
    if len(fitting) != 1:
        raise InputError(
            f"No single document is called {quoted(name)}. There are {examples(benchmark.positions)}."
        )
    return fitting.pop()
