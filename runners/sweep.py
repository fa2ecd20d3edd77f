"""`--sweep`: a single run for each value of a parameter, and then `best:` over them as the run's model."""

import re
from collections.abc import Callable, Generator, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from pathlib import Path

from pagelens.runners.derived import DerivedWork
from pagelens.runners.params import param_texts
from pagelens.runners.run import Run, check_name
from pagelens.runners.work import Console, Order, Step, Work
from pagelens.scoring.core.notes import InputError, quoted
from pagelens.scoring.core.run_record import Model, Swept
from pagelens.scoring.readers.folder import read_folder

_MOST_VALUES = 50
_PLAIN = re.compile(r"[\w.-]{0,19}\w", re.ASCII)


class SweepWork(Work):
    def __init__(
        self,
        order: Order,
        sweep: str | None,
        name: str | None,
        console: Console,
        make: Callable[[Order], Work],
    ) -> None:
        """`make` plans the work of a single run."""
        self._order, self._console = order, console
        swept = order.earlier.plan.sweep if order.earlier else None
        self._key, values = (
            (swept.key, [*swept.sets]) if swept and sweep is None else _parsed(sweep or "", order)
        )
        if order.earlier and not (swept and (swept.key, [*swept.sets]) == (self._key, values)):
            raise InputError("A resumed run keeps its own values. Leave out --sweep.")
        self._runs = (
            {value: Run.find(order.folder, own) for value, own in swept.sets.items()} if swept else {}
        )
        orders = {value: self._single_order(value) for value in values}
        self._works = {value: make(own) for value, own in orders.items()}
        self._first = first = next(iter(self._works.values()))
        if len(first.plan.models) > 1:
            raise InputError("--sweep is for one model. Name it with --model.")
        if name and not order.earlier:
            for single in self._names(name).values():
                check_name(order.folder, single)
        self.task, self.noun = first.task, first.noun
        self.paid = [call for work in self._works.values() for call in work.paid]
        own = Order(folder=order.folder, earlier=order.earlier, note=order.note, timeout=order.timeout)
        self.plan = own.plan(lambda: first.plan.model_copy(update={"models": {}}))

    def describe(self) -> None:
        for value, work in self._works.items():
            self._console.say(f"With {self._key}={value}:")
            work.describe()
        self._console.say(f"The whole sweep makes {self.cost or 'no paid calls'}.")

    def loaded(self) -> AbstractContextManager[None]:
        """Only a trial, since the models of all values might not fit in memory together."""
        with self._first.loaded():
            return super().loaded()

    def stages(self, run: Run) -> Generator[tuple[Work, Run], None, None]:
        if not self._runs:
            self._runs = {
                value: Run.start(self._order.folder, self._works[value].plan, name)
                for value, name in self._names(run.folder.name).items()
            }
            sets = {value: single.result_set for value, single in self._runs.items()}
            self.plan = run.plan.model_copy(update={"sweep": Swept(key=self._key, sets=sets)})
        run = run.recorded(self.plan, is_unfinished=True)
        for value, work in self._works.items():
            self._console.say(f"Running {self._key}={value}.")
            with self._runs[value].exclusive(), work.loaded():
                yield work, self._runs[value]
        yield self._best(run), run

    @contextmanager
    def steps(self, folder: Path) -> Iterator[list[Step]]:
        """All of its steps are those of its stages."""
        yield []

    def _single_order(self, value: str) -> Order:
        order = replace(self._order, earlier=self._runs.get(value))
        if order.earlier and not order.models:
            return order
        return replace(order, params=[*order.params, f"{self._key}={value}"])

    def _best(self, run: Run) -> Work:
        saved = read_folder(self._order.folder, [single.result_set for single in self._runs.values()])
        if len(saved.result_sets) < 2:
            raise InputError("Fewer than two values gave any answers, so there is nothing to choose from.")
        label = f"{next(iter(self._first.plan.models))}-best-{_plain(self._key, 'value')}"
        model = Model(name=f"best:{'+'.join(saved.result_sets)}", family="best")
        plan = self.plan.model_copy(update={"models": {label: model}})
        return DerivedWork(Order(folder=self._order.folder, earlier=Run(run.folder, plan)), self._console)

    def _names(self, sweep: str) -> dict[str, str]:
        """The name of each value's run. A value that cannot stand in a folder's name is numbered."""
        is_distinct = len({value.casefold() for value in self._works}) == len(self._works)
        start = f"{sweep[:36]}-{_plain(self._key, 'value')}"
        return {
            value: f"{start}={value}" if is_distinct and _PLAIN.fullmatch(value) else f"{start}-{number}"
            for number, value in enumerate(self._works, 1)
        }


def _plain(text: str, otherwise: str) -> str:
    return text if _PLAIN.fullmatch(text) else otherwise


def _parsed(sweep: str, order: Order) -> tuple[str, list[str]]:
    key, _, listed = (part.strip() for part in sweep.partition("="))
    values = list(dict.fromkeys(filter(None, map(str.strip, listed.split(",")))))
    if not key or not 2 <= len(values) <= _MOST_VALUES:
        raise InputError(
            f"--sweep takes a parameter and 2 to {_MOST_VALUES} different values, such as "
            f"threshold=0.3,0.5,0.7, and not {quoted(sweep)}."
        )
    if key in param_texts(order.params):
        raise InputError(f"--sweep and --param both set {quoted(key)}. Leave out that --param.")
    return key, values
