"""The runs in order: each one's score on a metric, and its change since an earlier run."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pagelens.scoring.analysis.comparison import Comparison, compare
from pagelens.scoring.analysis.kinds import AnyBenchmark, AnyScores
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.core.arrays import Ints
from pagelens.scoring.core.memo import memoised
from pagelens.scoring.core.metric import AnyMetric, Tally
from pagelens.scoring.core.run_record import Model, Plan
from pagelens.scoring.statistics.ranking import EQUAL_WITHIN, headline


def run_models(benchmark: AnyBenchmark) -> list[ModelId]:
    """The models of every run, oldest first."""
    return [model for model in benchmark.models() if model.results in benchmark.runs]


def setup_of(benchmark: AnyBenchmark, model: ModelId) -> str | None:
    """A text that is equal for runs with the same model, options, parameters and code.

    It is None where the record cannot vouch for that: a set has no record, or nothing pins the user's code.
    """
    stated = benchmark.runs[model.results].models.get(model.name)
    if stated is None or (stated.is_function and not (stated.code and stated.code.digest)):
        return None
    return json.dumps([model.name, stated.model_dump(mode="json")], sort_keys=True)


def by_setup(benchmark: AnyBenchmark, models: Iterable[ModelId]) -> list[tuple[ModelId, ...]]:
    """The groups of two or more of these runs that share a setup."""
    groups = defaultdict(list)
    for model in models:
        if (setup := setup_of(benchmark, model)) is not None:
            groups[setup].append(model)
    return [tuple(group) for group in groups.values() if len(group) > 1]


@dataclass(frozen=True, eq=False)
class Entry:
    """One model of one run, on one metric."""

    model: ModelId
    plan: Plan
    tallies: dict[str, Tally]
    """By partition. It is empty where the metric does not apply."""
    total: int
    """How many items any run is scored on, summed over the partitions."""

    @cached_property
    def setup(self) -> Model:
        """The model as the run's record has it."""
        return self.plan.models.get(self.model.name) or Model(name=self.model.name)

    @cached_property
    def answered(self) -> dict[str, Ints]:
        """The items that it answered, by partition."""
        found = {name: tally.items[tally.answered] for name, tally in self.tallies.items()}
        return {name: items for name, items in found.items() if len(items)}

    @cached_property
    def count(self) -> int:
        return sum(map(len, self.answered.values()))

    @cached_property
    def is_whole(self) -> bool:
        return 0 < self.count == self.total

    @cached_property
    def value(self) -> float | None:
        """The score as everywhere else, in which an item without an answer counts as wrong."""
        return headline(list(self.tallies.values())) if self.tallies else None

    @cached_property
    def value_of_answered(self) -> float | None:
        if self.is_whole:
            return self.value
        return self.value_on(self.answered) if self.answered else None

    def value_on(self, items: dict[str, Ints]) -> float:
        return headline([self.tallies[name].only(part) for name, part in items.items()])


@dataclass(frozen=True)
class Step:
    """From one run to another, on the items that both answered."""

    a: Entry
    b: Entry
    difference: float
    count: int

    @property
    def is_whole(self) -> bool:
        return self.a.is_whole and self.b.is_whole


@dataclass(frozen=True, eq=False)
class History:
    scores: AnyScores
    metric: AnyMetric
    entries: Sequence[Entry]
    """Oldest first."""

    @cached_property
    def names(self) -> list[str]:
        return list(dict.fromkeys(entry.model.name for entry in self.entries))

    @cached_property
    def ranked_scores(self) -> AnyScores:
        """The same scores, with this history's metric as the one that decides a comparison."""
        return self.scores.with_settings(replace(self.scores.settings, metric=self.metric.key))

    @cached_property
    def steps(self) -> dict[ModelId, Step]:
        """Each entry's change since the one that it is measured against, if there is one."""
        answering = [entry for entry in self.entries if entry.answered]
        sizes = Counter(entry.model.results for entry in self.entries)
        steps = {}
        for place, entry in enumerate(answering):
            earlier = [other for other in answering[:place] if other.model.results != entry.model.results]
            candidates = [other for other in earlier if other.model.name == entry.model.name]
            if not candidates and sizes[entry.model.results] == 1:  # a new version under a new name
                candidates = [other for other in earlier if sizes[other.model.results] == 1]
            # A trial on a few items should not come between two whole runs.
            whole = [other for other in candidates if other.is_whole and entry.is_whole]
            if found := next(filter(None, (step(a, entry) for a in reversed(whole or candidates))), None):
                steps[entry.model] = found
        return steps

    @cached_property
    def best(self) -> list[Entry]:
        """The best of the runs that answered everything, with those that tie with it."""
        merits = {entry: self.metric.sign * (entry.value or 0) for entry in self.entries if entry.is_whole}
        most = max(merits.values(), default=0)
        return [entry for entry, merit in merits.items() if most - merit <= EQUAL_WITHIN]

    @cached_property
    def repeats(self) -> list[tuple[ModelId, ...]]:
        """The groups of runs that share a setup and answered the same items, the latest first."""
        alike = defaultdict(list)
        for entry in self.entries:
            if entry.answered:
                alike[*((name, items.tobytes()) for name, items in entry.answered.items())].append(
                    entry.model
                )
        places = {entry.model: place for place, entry in enumerate(self.entries)}
        groups = [group for models in alike.values() for group in by_setup(self.scores.benchmark, models)]
        return sorted(groups, key=lambda group: -places[group[-1]])


def step(a: Entry, b: Entry) -> Step | None:
    """None if the two answered no item in common."""
    if a.is_whole and b.is_whole and a.value is not None and b.value is not None:
        difference, count = b.value - a.value, b.count
    else:
        both = {
            name: np.intersect1d(items, b.answered.get(name, items[:0])) for name, items in a.answered.items()
        }
        if not (both := {name: items for name, items in both.items() if len(items)}):
            return None
        difference, count = b.value_on(both) - a.value_on(both), sum(map(len, both.values()))
    return Step(a, b, difference if abs(difference) > EQUAL_WITHIN else 0.0, count)


def step_comparison(found: History, change: Step) -> Comparison:
    """The test of a step, on the items that both runs answered."""
    a, b = change.a.model, change.b.model
    return compare(with_common(found.ranked_scores.of_models((a, b)), not change.is_whole), a, b)


@memoised
def with_common(scores: AnyScores, common: bool) -> AnyScores:
    if scores.settings.common == common:
        return scores
    return scores.with_settings(replace(scores.settings, common=common))


@memoised
def run_scores(scores: AnyScores) -> AnyScores:
    """The scores of every run. `common` is off, or one short run would narrow all the others."""
    return with_common(scores, False).of_models(tuple(run_models(scores.benchmark)))


@memoised
def history(runs: AnyScores, metric: AnyMetric, name: str = "") -> History:
    """The history of `run_scores`, or of the model with this name in them."""
    entries = _entries(runs, metric, run_models(runs.benchmark))
    return History(runs, metric, [entry for entry in entries if name in ("", entry.model.name)])


@dataclass(frozen=True)
class Tuning:
    """A sweep and its single runs."""

    key: str
    history: History
    singles: dict[str, Entry]
    """By value. Only those that have a score."""
    own: Entry | None
    """The sweep's model, whose answers are out of fold."""

    @cached_property
    def items(self) -> dict[str, Ints]:
        """What any single run answered, by partition. A sweep of a slice is scored on that slice."""
        found: dict[str, Ints] = {}
        for entry in self.singles.values():
            for name, items in entry.answered.items():
                found[name] = np.union1d(found.get(name, items), items)
        return found

    @cached_property
    def values(self) -> dict[str, float]:
        return {value: self._score(entry) for value, entry in self.singles.items()}

    @property
    def best(self) -> str:
        return max(self.values, key=lambda value: self.history.metric.sign * self.values[value])

    @property
    def fair(self) -> float | None:
        return self._score(self.own) if self.own else None

    def _score(self, entry: Entry) -> float:
        return entry.value_on({name: items for name, items in self.items.items() if name in entry.tallies})


@memoised
def tunings(runs: AnyScores, metric: AnyMetric) -> dict[str, Tuning]:
    """The sweeps that have a score, by result set and the latest first."""
    benchmark, found = runs.benchmark, {}
    for name, plan in reversed(list(benchmark.runs.items())):
        if not plan.sweep:
            continue
        sets = (name, *plan.sweep.sets.values())
        models = [model for own in sets for model in benchmark.results if model.results == own]
        scores = runs.of_models(tuple(models))
        entries = _entries(scores, metric, models)
        scored = {entry.model.results: entry for entry in entries if entry.answered}
        if singles := {value: scored[own] for value, own in plan.sweep.sets.items() if own in scored}:
            found[name] = Tuning(plan.sweep.key, History(scores, metric, entries), singles, scored.get(name))
    return found


def _entries(runs: AnyScores, metric: AnyMetric, models: Sequence[ModelId]) -> list[Entry]:
    tallies = {
        model: {part: tally for part in runs.partitions if (tally := runs.tally(model, metric, part))}
        for model in models
    }
    scored: dict[str, Ints] = defaultdict(lambda: np.zeros(0, dtype=int))
    for of_model in tallies.values():
        for part, tally in of_model.items():
            scored[part] = np.union1d(scored[part], tally.items)
    total = sum(map(len, scored.values()))
    return [Entry(model, runs.benchmark.runs[model.results], own, total) for model, own in tallies.items()]
