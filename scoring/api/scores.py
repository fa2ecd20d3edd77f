"""The scores that the library returns: each kind's own, with DataFrames and a summary."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Self, cast

from pagelens.scoring.analysis.acceptance import Threshold
from pagelens.scoring.analysis.derived.rules import derive, parsed
from pagelens.scoring.analysis.gains import gains
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.analysis.requirements import checked, with_requirements
from pagelens.scoring.analysis.slices import slice_rows
from pagelens.scoring.api import answers
from pagelens.scoring.api.comparison import Comparison, compare
from pagelens.scoring.api.decision import Decision, decide
from pagelens.scoring.api.saving import result_files, save_benchmark
from pagelens.scoring.base.benchmark import ModelId, folder_name
from pagelens.scoring.base.scores import Row, Scores, frame, model_columns
from pagelens.scoring.core.display import Displayed, Summary
from pagelens.scoring.core.metric import AnyMetric
from pagelens.scoring.core.notes import InputError, Note, examples, quoted
from pagelens.scoring.images import scores as images
from pagelens.scoring.images.findings.suspects import suspects as suspect_images
from pagelens.scoring.splitting import scores as splitting
from pagelens.scoring.splitting.findings.suspects import suspects as suspect_pages
from pagelens.scoring.statistics.confidences import Unit
from pagelens.scoring.wording import scope
from pagelens.scoring.wording.derived import outcome
from pagelens.scoring.wording.summaries import of_scores

if TYPE_CHECKING:
    import pandas as pd

Model = str | ModelId

_INHERITED_FOR_USERS = (
    *("benchmark", "metric", "metrics", "models", "notes"),
    *("partitions", "ranking_metric", "settings"),
)


class _Released:
    """Methods that programs may call, but that tab completion does not offer."""

    extent, method = scope.extent, scope.method


class _LibraryScores(Scores, Displayed, _Released):
    """What the library offers for every kind of benchmark."""

    def __dir__(self) -> list[str]:
        """Tab completion offers what is meant for users. The names that the app needs work all the same."""
        own = (name for cls in type(self).__mro__ if issubclass(cls, _LibraryScores) for name in vars(cls))
        return sorted({*_INHERITED_FOR_USERS, *(name for name in own if not name.startswith("_"))})

    def leaderboard(self) -> "pd.DataFrame":
        """A row per model, best first, with every metric and the coverage."""
        return frame(self.summary_rows())

    def ranked(self, metric: AnyMetric | str | None = None, partition: str | None = None) -> list[ModelId]:
        """The models, best first on the ranking metric, or on another one that may be given by its key."""
        return super().ranked(self.metric(metric) if isinstance(metric, str) else metric, partition)

    def by(self, name: str) -> "pd.DataFrame":
        """A row for each value of an attribute and each model, with the count and every metric.

        `low` and `high` bound the ranking metric. `beats_leader` marks where another model than the
        overall leader wins, at a `p` that is corrected for the number of slices and models.
        """
        return frame(slice_rows(self, name))

    def errors(self, model: Model | None = None) -> "pd.DataFrame":
        """A row for each error of a model, or of all. One that spans several segments is listed once."""
        return frame(self.error_rows(self._chosen(model))).reindex(columns=list(self.error_columns))

    def gains(self, model: Model | None = None) -> "pd.DataFrame":
        """A row for each `kind` of a model's `errors`, with the `gain` from fixing it alone, largest first.

        The gain is the change in the ranking metric, so 0.05 is five points. The gains need not add up.
        """
        columns = ("kind", "errors", "gain")
        found = gains(self, self._one(model))
        return frame([{name: getattr(fix, name) for name in columns} for fix in found], columns)

    def requirements(self, *checks: str) -> "pd.DataFrame":
        """A row per model and requirement, with its `value` and whether it `passed`.

        The config's requirements come first, and then `checks`, such as `"page_recall[W-2]>=1"`. `passed` is
        None where there is nothing to check. A key or type that does not exist raises `InputError`.
        """
        checks = (*self.benchmark.config.requirements, *checks)
        rows = [
            model_columns(m) | one.to_json() for m in self.standings() for one in checked(self, m, checks)
        ]
        return frame(rows, ("results", "model", "check", "value", "passed"))

    def to_json(self) -> Row:
        """Everything, as `pagelens score --json` prints it."""
        return with_requirements(super().to_json(), self)

    def compare(self, a: Model, b: Model, partition: str | None = None) -> Comparison:
        """Test whether model B is better than the baseline A. `scoring.compare` explains the arguments."""
        return compare(self, a, b, partition)

    def decide(
        self,
        *,
        max_error: float | None = None,
        threshold: Threshold | None = None,
        unit: Unit | None = None,
        prices: Mapping[str, float] | None = None,
        review_cost: float | None = None,
        correction_cost: float | None = None,
        currency: str | None = None,
    ) -> Decision:
        """Recommend a model, and say what can go unchecked. `scoring.decide` explains the arguments."""
        return decide(
            self,
            max_error=max_error,
            threshold=threshold,
            unit=unit,
            prices=prices,
            review_cost=review_cost,
            correction_cost=correction_cost,
            currency=currency,
        )

    def derive(self, name: str, *, threshold: Threshold | None = None, max_loss: float | None = None) -> Self:
        """These scores with one more model, made from saved answers as `pagelens run` makes it.

        Args:
            name: `vote:A+B+C`, `cascade:CHEAP+DEAR`, `recut:A` or `best:A+B+C`.
            threshold: For `cascade` and `recut`. By default it is chosen out of fold, on the ranking metric.
            max_loss: How far under the dear model a cascade's chosen threshold may score. By default, 0.01.

        Returns:
            Scores whose last model is the new one, in the set `new`. Their notes say what came of it.
        """
        given = {"threshold": threshold, "max_loss": max_loss}
        params = {key: value for key, value in given.items() if value is not None}
        label = folder_name(",".join([name, *(f"{key}={value}" for key, value in params.items())]))
        scores = cast(AnyScores, self)
        made = derive(scores, *parsed(scores, name), params, label)
        benchmark, written = made.scores.reviewed, dict(self.reviewed.written)
        if written:
            files = result_files(made.scores, made.model)
            written |= {f"results/{made.model}/{place}": content for place, content in files.items()}
        notes = (*benchmark.notes, Note(label, " ".join(outcome(made)), problem=False))
        return self.on(replace(benchmark, notes=notes, written=written), [*self.models, made.model])

    def save(self, folder: str | os.PathLike[str]) -> Path:
        """Write what `evaluate` was given as a new benchmark folder, which the app and the commands open."""
        save_benchmark(self.reviewed, path := Path(folder).expanduser().resolve())
        return path

    def _summary(self) -> Summary:
        return of_scores(self)

    def _chosen(self, model: Model | None) -> list[ModelId]:
        """The model that is named, or else all of them, best first."""
        if model is None:
            return self.standings()
        if (found := self.benchmark.find_model(model)) not in self.models:
            known = examples([self.label(other) for other in self.models], 20)
            raise InputError(f"{quoted(model)} is not among these scores' models: {known}.")
        return [found]

    def _one(self, model: Model | None) -> ModelId:
        if len(chosen := self._chosen(model)) != 1:
            raise InputError(f"Name one model. These scores have {examples(chosen, 20) or 'none'}.")
        return chosen[0]


class SplitScores(splitting.SplitScores, _LibraryScores):
    """Some splitters' scores on a benchmark, as `score` returns them.

    `leaderboard()`, `per_document()` and `per_type()` give DataFrames, and `to_json()` gives everything.

    >>> from pagelens import scoring
    >>> scoring.score("snapshots/packets").ranking_metric.title
    'Typed IoU F1'
    """

    def per_document(self) -> "pd.DataFrame":
        """A row per model and document, with every metric."""
        return frame(self.breakdown_rows())

    def per_page(self, model: Model | None = None) -> "pd.DataFrame":
        """A row per model and scored page: both types, whether they agree, and whether a segment starts."""
        tables = [(chosen, answers.split_pages(self, chosen)) for chosen in self._chosen(model)]
        return answers.stacked(tables, answers.SPLIT_PAGE_COLUMNS)

    def predictions(self, model: Model | None = None) -> "pd.DataFrame":
        """A row per model and predicted segment, after tidying and the label map, with or without a truth."""
        tables = [(chosen, answers.segments(self, chosen)) for chosen in self._chosen(model)]
        return answers.stacked(tables, answers.SEGMENT_COLUMNS)

    def confusion(self, model: Model | None = None) -> "pd.DataFrame":
        """How many pages of each true type (a row) got each predicted type (a column)."""
        chosen = self._one(model)
        if not self.matches(chosen).alignment.typed:
            raise InputError(f"A confusion matrix needs types, both in the truth and from {quoted(chosen)}.")
        pages = self.per_page(chosen)
        return answers.confusion(pages["true_type"], pages["predicted_type"])

    def per_type(self) -> "pd.DataFrame":
        """A row per model and type, with precision, recall and F1."""
        return frame(
            [
                model_columns(model) | {"type": name} | row
                for model in self.standings()
                for name, row in self.type_scores(model).items()
            ]
        )

    def suspects(self) -> "pd.DataFrame":
        """A row for each boundary or page type that the models doubt, the most likely to be wrong first."""
        columns = ("document", "start_page", "end_page", "label", "proposed", "doubt", "models")
        rows = [
            (self.item_name(document), pages[0], pages[-1], label, proposed, doubt, len(backers))
            for document, pages, label, proposed, doubt, backers in suspect_pages(self)
        ]
        return frame([dict(zip(columns, row, strict=True)) for row in rows], columns)


class ImageScores(images.ImageScores, _LibraryScores):
    """Some classifiers' and retrievers' scores on a benchmark, as `score` returns them.

    With several partitions, a model's score is their median. `leaderboard()`, `per_partition()` and
    `per_class()` give DataFrames, and `to_json()` gives everything.

    >>> from pagelens import scoring
    >>> len(scoring.score("snapshots/pages").partitions)
    10
    """

    def per_partition(self) -> "pd.DataFrame":
        """A row per model and partition, with every metric."""
        return frame(self.breakdown_rows())

    def per_page(self, model: Model | None = None) -> "pd.DataFrame":
        """A row per classifier, partition and test image: both classes, and whether they agree."""
        if self.models and not self._has_classes(model):
            raise InputError(
                "Only a classifier has an answer for each page. For a retriever, use rankings()."
            )
        return self._stacked(answers.tested_images, answers.IMAGE_COLUMNS, model)

    def predictions(self, model: Model | None = None) -> "pd.DataFrame":
        """A row per classifier, partition and predicted image. Without a classifier, the `rankings`."""
        if not self._has_classes(model):
            return self.rankings(model)
        return self._stacked(answers.labels, answers.LABEL_COLUMNS, model)

    def rankings(self, model: Model | None = None) -> "pd.DataFrame":
        """A row per retriever, partition, query and result in its top K, with whether that is relevant."""
        return self._stacked(answers.top_results, answers.RANKING_COLUMNS, model)

    def confusion(self, model: Model | None = None, partition: str | None = None) -> "pd.DataFrame":
        """How many test images of each true class (a row) got each predicted class (a column).

        Unless a partition is named, an image counts once for each partition that tests it.
        """
        if partition is not None and partition not in self.partitions:
            raise InputError(
                f"There is no partition {quoted(partition)}. There are {examples(self.partitions)}."
            )
        pages = self.per_page(self._one(model))
        pages = pages if partition is None else pages[pages["partition"] == partition]
        return answers.confusion(pages["true_class"], pages["predicted_class"])

    def per_class(self) -> "pd.DataFrame":
        """A row per model and class, with each metric's median over the partitions."""
        return frame(
            [
                model_columns(model) | {"class": name} | values
                for model in self.standings()
                for name, values in self.class_rows(model).items()
            ]
        )

    def suspects(self) -> "pd.DataFrame":
        """A row for each image whose label the models doubt, the most likely to be wrong first."""
        columns, catalogue = ("id", "label", "proposed", "doubt", "models"), self.benchmark.catalogue
        rows = [
            (catalogue.ids[s.image], catalogue.class_name(s.image), s.proposed, s.doubt, len(s.backers))
            for s in suspect_images(self)
        ]
        return frame([dict(zip(columns, row, strict=True)) for row in rows], columns)

    def _has_classes(self, model: Model | None) -> bool:
        return any(self.benchmark.results[chosen].predictions for chosen in self._chosen(model))

    def _stacked(
        self,
        table: Callable[[images.ImageScores, ModelId, str], "pd.DataFrame | None"],
        columns: Sequence[str],
        model: Model | None,
    ) -> "pd.DataFrame":
        tables = [(m, table(self, m, name)) for m in self._chosen(model) for name in self.partitions]
        return answers.stacked(tables, columns)
