"""The scores of some models on a benchmark: what every kind shares, and what each must supply."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import cached_property
from statistics import median
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

import numpy as np

from pagelens.scoring.base.benchmark import Benchmark, Cost, ModelId, Results
from pagelens.scoring.base.selection import grouping, groups_of, narrowed
from pagelens.scoring.base.truth_progress import Progress
from pagelens.scoring.core.arrays import Floats, Ints
from pagelens.scoring.core.config import CONFIG_FILE
from pagelens.scoring.core.memo import memoised
from pagelens.scoring.core.metric import AnyMetric, Tally, with_own
from pagelens.scoring.core.notes import InputError, Note, quoted
from pagelens.scoring.core.own_code import metrics_in
from pagelens.scoring.core.progress import advance
from pagelens.scoring.core.settings import Settings
from pagelens.scoring.statistics.confidences import Confidences, Unit
from pagelens.scoring.statistics.ranking import in_order
from pagelens.scoring.statistics.resampling import items_of

if TYPE_CHECKING:
    import pandas as pd


Row = dict[str, Any]

JSON_FORMAT = 1
WHOLE = "all"
"""The name of the one partition of a benchmark that has none."""


class Coverage(NamedTuple):
    answered: int
    total: int

    def __str__(self) -> str:
        return f"{self.answered:,} of {self.total:,}"


class Scores(ABC):
    """Scores are computed when first asked for, and kept.

    A kind must give `declarations`, `ranking_keys` and `tally`. All else has a default.
    """

    declarations: ClassVar[tuple[AnyMetric, ...]]
    ranking_keys: tuple[str, ...]
    """What ranks the models by default: the first of these that every model has."""
    option_names: ClassVar[tuple[str, ...]] = ()
    breakdown_name: ClassVar[str] = "partition"
    own_error_columns: ClassVar[tuple[str, ...]] = ()
    acceptance_units: ClassVar[tuple[Unit, ...]] = ("document",)
    """What can be accepted unchecked. The first is the default."""

    def __init__(
        self,
        benchmark: Benchmark[Results],
        models: Sequence[ModelId],
        settings: Settings,
        own_metrics: Sequence[AnyMetric] = (),
    ) -> None:
        self.reviewed = benchmark
        """The benchmark with its corrections, even where the settings ignore them."""
        self.unsliced = benchmark.original if settings.original_truth else benchmark
        """The benchmark before `settings.where` narrows it."""
        self.benchmark = narrowed(self.unsliced, tuple(settings.where))
        self.group_by = grouping(self.benchmark, settings.group_by)
        """The attribute whose items count as one in intervals, tests, folds and error bounds, if any."""
        self.models = tuple(dict.fromkeys(models))
        self.settings = settings
        imported = dict.fromkeys(metric for name in settings.own_metrics for metric in self._suited(name))
        self.own_metrics = (*own_metrics, *(metric for metric in imported if metric not in own_metrics))
        self.metrics = tuple(
            metric.at(settings.k) for metric in with_own(self.declarations, self.own_metrics)
        )
        self.partitions: tuple[str, ...] = (WHOLE,)
        if settings.metric:
            self.metric(settings.metric)

    def _suited(self, module: str) -> list[AnyMetric]:
        """One module may serve benchmarks of several kinds."""
        tasks = {metric.task for metric in self.declarations}
        return [metric for metric in metrics_in(module) if metric.task in tasks]

    def is_own(self, metric: AnyMetric) -> bool:
        """Whether the user brought the metric."""
        return metric in self.metrics[len(self.declarations) :]

    def is_main(self, metric: AnyMetric) -> bool:
        """Whether a metric is shown unasked, as the published benchmark's and the user's own are."""
        return metric.core or self.is_own(metric)

    @abstractmethod
    def tally(self, model: ModelId, metric: AnyMetric, partition: str) -> Tally | None:
        """The counts behind a score, or None where the metric does not apply or nothing is scored."""

    def coverage(self, model: ModelId) -> Coverage:
        sample = self.sample(model, self.ranking_metric)
        total = sum(len(tally.items) for tally in sample)
        return Coverage(total - sum(len(tally.unanswered) for tally in sample), total)

    @cached_property
    def progress(self) -> Progress:
        """How many of the items have a truth, and how much of it is one model's output."""
        return self.benchmark.progress

    @cached_property
    def correction_count(self) -> int:
        """How many items of the truth files were corrected, even where the settings ignore that."""
        return self.reviewed.correction_count

    def short_runs(self, metric: AnyMetric) -> dict[ModelId, int]:
        """The models that saved fewer results than the metric scores, each with how many it saved."""
        return {}

    def has_task(self, name: str) -> bool:
        """Whether the benchmark has a truth for a task of its kind."""
        return True

    def item_name(self, item: int) -> str:
        return self.benchmark.item_names[item]

    def item_noun(self, metric: AnyMetric) -> tuple[str, str]:
        """What the metric counts over, in the singular and the plural."""
        return "item", "items"

    @property
    def groups(self) -> Ints:
        """A number for each of the benchmark's items, which those of one group share."""
        return groups_of(self.benchmark, self.group_by)

    def grouped(self, tally: Tally) -> Tally:
        """The tally with the groups that intervals and tests need."""
        return replace(tally, groups=self.groups) if self.group_by else tally

    def sample_noun(self, metric: AnyMetric) -> tuple[str, str]:
        """What intervals and tests count: the groups, or else the items."""
        return self.group_noun if self.group_by else self.item_noun(metric)

    @cached_property
    def group_noun(self) -> tuple[str, str]:
        """The attribute's name, where every scored item has a value and an "s" makes the plural."""
        cells, name = self.benchmark.attributes.get(self.group_by), self.group_by.lower()
        sample = self.ranking_sample
        is_named = cells and sample and all(cells[item] for item in items_of(sample).tolist())
        noun = name if is_named and re.fullmatch(r"[a-z]+(?<![fhsxyz])", name) else "group"
        return noun, f"{noun}s"

    @property
    def ranking_sample(self) -> list[Tally]:
        """Every model's counts on the ranking metric."""
        return [tally for model in self.models for tally in self.sample(model, self.ranking_metric)]

    def breakdown(self, model: ModelId) -> list[tuple[str, dict[str, float | None]]]:
        """Every metric, by partition or by what else `breakdown_name` names."""
        return [
            (partition, {metric.key: self.values(model, metric).get(partition) for metric in self.metrics})
            for partition in self.partitions
        ]

    def _json_details(self, model: ModelId) -> Row:
        return {}

    def group_values(self, model: ModelId, metric: AnyMetric, partition: str) -> dict[str, float]:
        """A model's score for each type or class of the truth."""
        return {}

    def changing_items(self, partition: str) -> Ints:
        """The scored items whose answer differs between the models. By default, those whose score does."""
        items, values = self.item_values(self.ranking_metric, self.ranked(), partition)
        return np.extract((values != values[:, :1]).any(axis=1), items)

    def confidences(self, model: ModelId, unit: Unit) -> Confidences | None:
        """A model's scored answers with their confidences, or None if it gives no answers of that unit."""
        return None

    def truth_rows(self) -> list[Row]:
        """The corrected truth as a table that can be read again. The label map is not applied to it."""
        return []

    def _errors_of(self, model: ModelId) -> list[Row]:
        return []

    def sizes(self) -> list[str]:
        """How much is scored, as in "12 documents" and "468 pages"."""
        return self.benchmark.sizes()

    def rules(self, shown: Sequence[AnyMetric]) -> list[str]:
        """Sentences that state the kind's own settings, where they bear on these metrics."""
        return []

    def cost(self, model: ModelId) -> Cost:
        """Seconds and credits for one item, on average over those where they are known."""
        return Cost()

    def item_title(self, item: int) -> str:
        """What a reader knows an item by: its name, or a query's words."""
        return self.item_name(item)

    @cached_property
    def caveat(self) -> str:
        """What a reader must know so as not to misread a score. It stands beside the scores."""
        return ""

    def item_values(
        self, metric: AnyMetric, models: Sequence[ModelId], partition: str
    ) -> tuple[Ints, Floats]:
        """The scored items, and a row for each with a column for each model. NaN stands for no score."""
        tallies = [self.tally(model, metric, partition) for model in models]
        items = np.unique(np.concatenate([np.zeros(0, dtype=int), *(t.items for t in tallies if t)]))
        values = np.full((len(items), len(models)), np.nan)
        for column, tally in enumerate(tallies):
            if tally:
                values[np.searchsorted(items, tally.items), column] = tally.per_item
        return items, values

    def worst_items(
        self, partition: str = WHOLE, metric: AnyMetric | None = None, models: Sequence[ModelId] | None = None
    ) -> list[int]:
        """The scored items by the models' mean score, worst first. By default, on the ranking metric."""
        metric = metric or self.ranking_metric
        items, values = self.item_values(metric, self.ranked(metric) if models is None else models, partition)
        return list(items[np.argsort(metric.sign * np.nansum(values, axis=1), kind="stable")].tolist())

    def on(self, benchmark: Benchmark[Results], models: Sequence[ModelId]) -> Self:
        """Scores under the same settings, on another benchmark of this kind."""
        return type(self)(benchmark, models, self.settings, self.own_metrics)

    def with_settings(self, settings: Settings) -> Self:
        return type(self)(self.reviewed, self.models, settings, self.own_metrics)

    @memoised
    def of_models(self, models: tuple[ModelId, ...]) -> Self:
        """The scores of any of the benchmark's models, under the same settings."""
        return self if set(models) == set(self.models) else self.on(self.reviewed, models)

    def metric(self, key: str) -> AnyMetric:
        """The metric with a key. `map`, `map@K` and `map@10` are the same while K is 10."""
        wanted = key.lower().removesuffix("@k")
        for metric in self.metrics:
            if wanted in (metric.key.lower(), metric.key_without_k.lower()):
                return metric
        hint = " For another K, set k." if "@" in wanted else ""
        known = ", ".join(metric.key for metric in self.metrics)
        raise InputError(f"There is no metric {quoted(key)} for this benchmark. It has {known}.{hint}")

    def value_in(self, model: ModelId, metric: AnyMetric, partition: str) -> float | None:
        tally = self.tally(model, metric, partition)
        return None if tally is None else tally.value

    @memoised
    def values(self, model: ModelId, metric: AnyMetric) -> dict[str, float]:
        """The score in each partition that has one."""
        found = {}
        for name in self.partitions:
            found[name] = self.value_in(model, metric, name)
            if len(self.partitions) > 1:
                advance("Scoring each partition", len(found), len(self.partitions))
        return {name: value for name, value in found.items() if value is not None}

    def value(self, model: ModelId, metric: AnyMetric) -> float | None:
        """The headline score: with several partitions, their median."""
        values = self.values(model, metric)
        return median(values.values()) if values else None

    def has_score(self, model: ModelId, metric: AnyMetric) -> bool:
        """Whether a model has a score on a metric."""
        return bool(self.values(model, metric))

    def applicable(self, *, core: bool | None = None) -> list[AnyMetric]:
        """The metrics that some model has: the main ones, the further ones, or all."""
        return [
            metric
            for metric in self.metrics
            if core in (None, self.is_main(metric))
            and any(self.has_score(model, metric) for model in self.models)
        ]

    def task_metrics(self) -> list[AnyMetric]:
        """The ranking metric, then the others of the benchmark's tasks, whether or not a model has them."""
        metrics = (metric for metric in self.metrics if self.has_task(metric.task))
        return list(dict.fromkeys([self.ranking_metric, *metrics]))

    def main_metrics(self, *, further: bool = False) -> list[AnyMetric]:
        """The ranking metric, then the main ones. The further ones are added on request."""
        return list(
            dict.fromkeys(
                [
                    self.ranking_metric,
                    *self.applicable(core=True),
                    *(self.applicable(core=False) if further else []),
                ]
            )
        )

    @cached_property
    def ranking_metric(self) -> AnyMetric:
        if self.settings.metric:
            return self.metric(self.settings.metric)
        candidates = [self.metric(key) for key in self.ranking_keys]
        return max(candidates, key=lambda metric: sum(self.has_score(m, metric) for m in self.models))

    def ranked(self, metric: AnyMetric | None = None, partition: str | None = None) -> list[ModelId]:
        """The models that have a metric, best first. By default on the ranking metric, over all partitions.

        No model is placed ahead of another because of items that it did not answer.
        """
        return list(self._ranked(metric or self.ranking_metric, partition))

    @memoised
    def _ranked(self, metric: AnyMetric, partition: str | None) -> list[ModelId]:
        return in_order(
            metric, {m: sample for m in self.models if (sample := self.sample(m, metric, partition))}
        )

    def sample(self, model: ModelId, metric: AnyMetric, partition: str | None = None) -> list[Tally]:
        """A model's counts in each partition that scores it, or in the one that is named."""
        names = self.partitions if partition is None else [partition]
        return [self.grouped(tally) for name in names if (tally := self.tally(model, metric, name))]

    def standings(self) -> list[ModelId]:
        """Every model: the ranked ones, then those without the ranking metric."""
        return list(dict.fromkeys([*self.ranked(), *self.models]))

    @property
    def first_partition(self) -> str:
        """Where views of single items open: the first partition in which anything is scored."""
        return self.partitions[0]

    def median_partition(self, model: ModelId | None = None) -> str:
        """Where a model, by default the leader, does typically well. Of two middle partitions, the lower."""
        model = model or next(iter(self.standings()), None)
        if model is not None and len(self.partitions) > 1:
            for key in reversed(self.ranking_keys):
                if values := self.values(model, self.metric(key)):
                    return sorted(values, key=values.__getitem__)[(len(values) - 1) // 2]
        return self.partitions[0]

    def label(self, model: ModelId) -> str:
        """A model's one name on screen."""
        return self.reviewed.label(model)

    @cached_property
    def baseline(self) -> ModelId | None:
        """The model that is in use today, by the settings or else the config, if it is among the scored."""
        if self.settings.baseline is None:
            found = [self.reviewed.baseline]
        else:
            found = [*self.reviewed.models_called(self.settings.baseline)]
        return next((model for model in found if model in self.models), None)

    @property
    def rival(self) -> ModelId | None:
        """What the leader is first compared with: the baseline, or else the runner-up."""
        others = self.ranked()[1:]
        return self.baseline if self.baseline in others else next(iter(others), None)

    @property
    def notes(self) -> list[Note]:
        unscored = {f"results/{model}" for model in self.benchmark.results if model not in self.models}
        of_files = [note for note in self.benchmark.notes if note.file not in unscored]
        of_models = [note for model in self.models for note in self.benchmark.results[model].notes]
        unused = "None of its metrics is for this benchmark. Check the `task` of each."
        of_modules = [Note(name, unused) for name in self.settings.own_metrics if not self._suited(name)]
        if (name := self.benchmark.config.group_by) and not grouping(self.benchmark):
            of_modules.append(Note(CONFIG_FILE, f"`group_by` is {quoted(name)}, which is no attribute."))
        return [*of_files, *self.reviewed.name_notes, *of_models, *of_modules]

    @property
    def options(self) -> Row:
        """The settings that bear on this kind of benchmark."""
        chosen = {name: getattr(self.settings, name) for name in self.option_names}
        chosen |= {"metric": self.ranking_metric.key, "common": self.settings.common}
        chosen |= {"where": list(self.settings.where)} if self.settings.where else {}
        chosen |= {"group_by": self.group_by} if self.group_by else {}
        return chosen | ({"original_truth": True} if self.settings.original_truth else {})

    def summary_rows(self) -> list[Row]:
        return [
            model_columns(model) | self._headline(model) | self.coverage(model)._asdict()
            for model in self.standings()
        ]

    def breakdown_rows(self) -> list[Row]:
        return [
            model_columns(model) | {self.breakdown_name: name} | values
            for model in self.standings()
            for name, values in self.breakdown(model)
        ]

    @property
    def error_columns(self) -> tuple[str, ...]:
        return ("results", "model", *self.own_error_columns)

    def error_rows(self, models: Sequence[ModelId] = ()) -> list[Row]:
        """The errors of some models, or by default of all, best model first."""
        return [model_columns(m) | row for m in models or self.standings() for row in self._errors_of(m)]

    def to_json(self) -> Row:
        """Everything, as `pagelens score --json` prints it."""
        return {
            "format": JSON_FORMAT,
            "benchmark": self.benchmark.name,
            "kind": self.benchmark.kind,
            "synthetic": self.benchmark.config.synthetic,
            "settings": self.options,
            "review": self.progress.to_json(),
            "corrections": self.benchmark.correction_count,
            "models": [self._json_model(model) for model in self.standings()],
            "notes": [asdict(note) for note in self.notes],
        }

    def _headline(self, model: ModelId) -> dict[str, float | None]:
        return {metric.key: self.value(model, metric) for metric in self.metrics}

    def _json_model(self, model: ModelId) -> Row:
        parts = [{self.breakdown_name: name, "metrics": values} for name, values in self.breakdown(model)]
        return model_columns(model) | {
            "metrics": self._headline(model),
            "coverage": self.coverage(model)._asdict(),
            f"{self.breakdown_name}s": parts,
            **self._json_details(model),
        }


def model_columns(model: ModelId) -> Row:
    return {"results": model.results, "model": model.name}


def frame(rows: list[Row], columns: tuple[str, ...] | None = None) -> "pd.DataFrame":
    import pandas as pd  # slower to import than a small folder is to score

    table = pd.DataFrame(rows, columns=columns)
    return table.astype({name: float for name in table if table[name].isna().all()})
