"""A run of models that are made from saved answers. They cost nothing, and need no pictures."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from pagelens.runners.params import json_params
from pagelens.runners.run import by_folder
from pagelens.runners.splitting.work import is_own_module
from pagelens.runners.work import Console, Order, Step, Work, refuse_options
from pagelens.scoring.analysis.costs import price_record
from pagelens.scoring.analysis.derived.rules import RULES, Derived, derive, parsed
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.api.folders import score
from pagelens.scoring.api.saving import result_files
from pagelens.scoring.base.model_names import LIVE
from pagelens.scoring.core.notes import InputError
from pagelens.scoring.core.run_record import Model, Plan, Source
from pagelens.scoring.readers.result_sets import answers_version
from pagelens.scoring.wording.derived import deployed, outcome
from pagelens.storage import write_atomic


def is_derived(order: Order) -> bool:
    if order.earlier:
        return any(model.sources for model in order.earlier.plan.models.values())
    # A user's own module keeps its name, even `recut`. No function's name has a plus.
    found = [
        bool(colon) and prefix in RULES and ("+" in rest or not is_own_module(prefix))
        for prefix, colon, rest in (name.partition(":") for name in order.models)
    ]
    if any(found) and not all(found):
        raise InputError("A model made from saved answers needs a run of its own. Run the others first.")
    return any(found)


def derived_model(scores: AnyScores, label: str, model: Model) -> tuple[Model, Derived]:
    """Make a model, and complete its record. A record that names its sources keeps them."""
    rule, benchmark = model.family, scores.reviewed
    sources = [benchmark.find_model(own.model) for own in model.sources] or parsed(scores, model.name)[1]
    derived = derive(scores, rule, sources, model.params, label)
    places = [Path(benchmark.results[source].source) for source in sources]
    recorded = [
        Source(
            model=str(source),
            place=place.relative_to(benchmark.folder).as_posix(),
            version=answers_version(place),
            share=derived.shares[source],
            price=price_record(benchmark.price(source)),
        )
        for source, place in zip(sources, places, strict=True)
    ]
    return model.model_copy(update={"sources": recorded, "choice": deployed(derived)}), derived


def save_derived(derived: Derived, folder: Path) -> None:
    for name, content in result_files(derived.scores, derived.model).items():
        write_atomic(folder / name, content)


class DerivedWork(Work):
    task, noun = "Models", "model"

    def __init__(self, order: Order, console: Console) -> None:
        refuse_options(
            "a model made from saved answers",
            document=order.documents,
            train_where=order.train_where,
            partition=order.partitions,
            fine_tune=order.fine_tune,
            backbone=order.backbone,
            timeout=order.timeout,
        )
        self.plan, self._console = order.plan(lambda: _plan(order)), console
        with console.showing_progress():
            scores = score(order.folder, where=self.plan.where)
            made = {label: derived_model(scores, label, model) for label, model in self.plan.models.items()}
        self.plan.models = {label: model for label, (model, _) in made.items()}
        self._made = {label: derived for label, (_, derived) in made.items()}

    def describe(self) -> None:
        for label, model in self.plan.models.items():
            sources = ", ".join(source.model for source in model.sources)
            self._console.say(f"This would make {label} from the saved answers of {sources}, at no charge.")

    @contextmanager
    def steps(self, folder: Path) -> Iterator[list[Step]]:
        yield [
            Step(label, "the saved answers", partial(save_derived, derived, folder / label))
            for label, derived in self._made.items()
        ]
        for label, derived in self._made.items():
            self._console.say(f"Made {label}.")
            for sentence in outcome(derived.saved_in(f"{LIVE}/{folder.name}")):
                self._console.say(f"  {sentence}")


def _plan(order: Order) -> Plan:
    params = json_params(order.params)
    models = ((name, Model(name=name, family=name.partition(":")[0], params=params)) for name in order.models)
    return Plan(models=by_folder(models), where=order.where)
