"""A run of image models: a step for each model."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from pagelens.runners.images.method import training_work
from pagelens.runners.images.models import FAMILIES
from pagelens.runners.images.pages import Pages
from pagelens.runners.images.recipe import Recipe
from pagelens.runners.run import located
from pagelens.runners.work import (
    FEATURES,
    Console,
    Order,
    Step,
    Work,
    find_family,
    plan_models,
    refuse_options,
)
from pagelens.scoring.base.selection import narrowed
from pagelens.scoring.core.notes import InputError, counted, examples, quoted
from pagelens.scoring.core.run_record import Model, Plan
from pagelens.scoring.images.benchmark import ImageBenchmark


class ImageWork(Work):
    task, noun = "Models", "image"

    def __init__(self, benchmark: ImageBenchmark, order: Order, console: Console) -> None:
        refuse_options(
            "a benchmark of images",
            document=order.documents,
            train_where=order.train_where,
            timeout=order.timeout,
        )
        self.plan = order.plan(lambda: _plan(order))
        if order.earlier and not _has_networks(self.plan, order.backbone, fine_tuned=order.fine_tune):
            raise InputError("A resumed run keeps its own networks. Leave out --fine-tune and --backbone.")
        self._benchmark = narrowed(_in_partitions(benchmark, self.plan.partitions), tuple(self.plan.where))
        self._pages, self._console = Pages(self._benchmark), console
        self._writers = {}
        for label, model in self.plan.models.items():
            family = find_family(FAMILIES, model.name)
            family.require_libraries(model)
            self._writers[label] = family.load(model, self._pages)

    def describe(self) -> None:
        size = counted(len(self._benchmark.catalogue), "image")
        if self._benchmark.narrowed_to:
            size = f"{counted(len(self._benchmark.sliced_items), 'test image')} and all training images"
        self._console.say(f"This would run {', '.join(self.plan.models)} on {size}, at no charge.")
        self._describe_training()

    @contextmanager
    def steps(self, folder: Path) -> Iterator[list[Step]]:
        self._describe_training()
        self._pages.work = folder / FEATURES
        yield [
            Step(label, "the images", partial(write, folder / label))
            for label, write in self._writers.items()
        ]
        if not self.left_out:
            shutil.rmtree(self._pages.work, ignore_errors=True)
        if not self._benchmark.partitions:
            self._console.warn(
                "There are no predictions, since those need training images. `pagelens partition` makes some."
            )

    @property
    def left_out(self) -> dict[str, str]:
        return {self._benchmark.catalogue.ids[image]: why for image, why in self._pages.unreadable.items()}

    def _describe_training(self) -> None:
        for sentence in training_work(self._writers.values(), self._pages):
            self._console.say(sentence)


def _plan(order: Order) -> Plan:
    if order.fine_tune:  # the parameters are then those of the training
        recipe = Recipe.params(order.params)
        models = _with_fine_tuning(plan_models(FAMILIES, replace(order, params=[])), recipe)
    else:
        models = plan_models(FAMILIES, order)
    return Plan(models=models, where=order.where, partitions=order.partitions)


def _with_fine_tuning(models: dict[str, Model], params: dict[str, Any]) -> dict[str, Model]:
    networks = {label: model for label, model in models.items() if model.name.startswith("cnn-")}
    if not networks:
        raise InputError("--fine-tune trains the cnn- models. Name one, such as --model cnn-holistic.")
    return {label: model for label, model in models.items() if label not in networks} | {
        f"{label}-fine-tuned": Model(
            name=model.name,
            options=model.options | {"fine_tune": Recipe(**params).model_dump()},
            params=params,
        )
        for label, model in networks.items()
    }


def _has_networks(plan: Plan, backbone: str | None, *, fine_tuned: bool) -> bool:
    """Whether the plan's cnn- models use this backbone, if one is named, and are fine-tuned, if asked."""
    networks = [model.options for model in plan.models.values() if model.name.startswith("cnn-")]
    if fine_tuned and not any("fine_tune" in options for options in networks):
        return False
    return not backbone or all(options["encoder"] == located(backbone) for options in networks)


def _in_partitions(benchmark: ImageBenchmark, names: Sequence[str]) -> ImageBenchmark:
    """The benchmark with only the named partitions, or with all if none is named."""
    if unknown := [name for name in names if name not in benchmark.partitions]:
        known = examples(benchmark.partitions) or "none"
        raise InputError(f"There is no partition {quoted(unknown[0])}. The benchmark has {known}.")
    return (
        replace(benchmark, partitions={name: benchmark.partitions[name] for name in names})
        if names
        else benchmark
    )
