"""What differs between kinds of benchmark when they are drawn. `kinds.views_of` gives a scene's own."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, ClassVar, Generic, NamedTuple

import numpy as np
from markupsafe import Markup

from pagelens.scoring.base.agreement import Agreement
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.base.pairs import Change
from pagelens.scoring.core.arrays import Floats, Mask
from pagelens.scoring.core.metric import AnyMetric
from pagelens.scoring.core.notes import InputError, quoted
from pagelens.scoring.statistics.confidences import Confidences
from pagelens.scoring.wording import numbers
from pagelens.views.agreement import Unlabelled
from pagelens.views.briefing.examples import Example
from pagelens.views.elements.markup import paragraph, render
from pagelens.views.elements.tables import Table
from pagelens.views.report.listings import Listing
from pagelens.views.scene import KindOfScores, Scene


class HeatRows(NamedTuple):
    """The rows of the heat map: documents, classes or queries."""

    noun: str
    names: Sequence[str]
    values: Floats
    """A row for each name and a column for each model. NaN stands for no score."""
    link: Callable[[str, ModelId], str]
    unanswered: Mask | None = None
    """Which cells the model did not answer, where a row is one item."""


class Disagreements(NamedTuple):
    """The cases in which two models differ or both fail, and how to draw some of them."""

    rule: str
    """A sentence that says what counts as right."""
    cases: Mapping[Change, Sequence[Any]]
    draw: Callable[[Change, Sequence[Any]], Markup]
    per_page: int
    per_report: int


class FoundItem(NamedTuple):
    item: int
    partitions: list[str]
    """Those in which it has answers to show."""


class WorkedExample(NamedTuple):
    drawing: Markup
    working: str
    """The arithmetic. It is empty for a metric that has none written."""
    value: float | None


class KindViews(Generic[KindOfScores]):
    """The views of one scene that depend on its kind of benchmark.

    Each has a default that needs only the scores, and a kind overrides those that it can draw better.
    """

    group_noun: ClassVar[str] = "group"
    """What the truth sorts things into: "type" or "class"."""
    accepted_errors_per_page: ClassVar[int] = 24

    def __init__(self, scene: Scene[KindOfScores]) -> None:
        self.scene, self.scores = scene, scene.scores

    def item_link(self, metric: AnyMetric, item: int) -> str:
        """The link to the page that shows one item."""
        return ""

    def review_link(self, name: str) -> str:
        """The link to where an item's truth is corrected. It is empty where the reader cannot do that."""
        return ""

    def find_item(self, name: str, page: int | None = None) -> FoundItem:
        """The item that a person means by a name. An unknown item or page raises `InputError`."""
        if name not in (names := self.scores.benchmark.item_names):
            raise InputError(f"There is no item {quoted(name)}.")
        return FoundItem(names.index(name), list(self.scores.partitions))

    def one_item(self, item: int, page: int | None = None) -> Markup:
        """One item with every model's answer, for a notebook's cell. A document opens at `page`."""
        return paragraph(self.scores.item_title(item))

    def worst_link(self, model: ModelId, metric: AnyMetric) -> str:
        """The link to where a model does worst on a metric."""
        items, values = self.scores.item_values(metric, [model], self.scene.partition)
        return self.item_link(metric, int(items[np.nan_to_num(metric.sign * values, nan=-np.inf).argmin()]))

    def typical_failure(self, model: ModelId) -> Markup:
        """The commonest mistake under a heading that names it. It is empty if the model makes none."""
        return Markup()

    def heat_rows(self, metric: AnyMetric, models: Sequence[ModelId]) -> HeatRows:
        items, values = self.scores.item_values(metric, models, self.scene.partition)
        titles = [self.scores.item_title(item) for item in items.tolist()]
        by_title = dict(zip(titles, items.tolist(), strict=True))
        noun = self.scores.item_noun(metric)[0]
        return HeatRows(noun, titles, values, lambda title, _: self.item_link(metric, by_title[title]))

    def group_metric(self, metric: AnyMetric) -> AnyMetric:
        """What `Scores.group_values` gives when it is asked for a metric."""
        return metric

    def group_tables(self) -> Mapping[ModelId, Table]:
        """Each model's scores by group, for the Overview, unless the kind has a page for them."""
        return {}

    def grades_items(self, metric: AnyMetric) -> bool:
        """Whether an item's score can lie between right and wrong, so that a table of them is of use."""
        return True

    def disagreements(self, a: ModelId, b: ModelId, metric: AnyMetric, group: str = "") -> Disagreements:
        items, values = self.scores.item_values(metric, [a, b], self.scene.partition)
        by_a, by_b = (values == metric.best).T
        masks: dict[Change, Mask] = {"fixed": ~by_a & by_b, "broke": by_a & ~by_b, "both": ~by_a & ~by_b}
        cases = {change: items[mask].tolist() for change, mask in masks.items()}
        rule = "An item counts as right if its score is perfect."
        return Disagreements(rule, cases, lambda _, shown: self._items(shown), 20, 5)

    def accepted_errors(self, model: ModelId, confidences: Confidences, entries: Sequence[int]) -> Markup:
        """Some entries of `confidences`, which are wrong and would go through unchecked."""
        return Markup()

    def unlabelled(self) -> Unlabelled:
        return Unlabelled(Agreement([], {}, [], 0, 0), "", self._items, 20, "")

    def _items(self, items: Sequence[int]) -> Markup:
        return Markup().join(map(self.one_item, items))

    def worst_items(self) -> Iterator[Markup]:
        """The report's sections on the worst items."""
        return iter(())

    def listings(self) -> list[Listing]:
        """Every item, for the report of the whole benchmark."""
        return []

    def briefing_examples(self, model: ModelId | None, rival: ModelId | None) -> dict[str, Example]:
        """By a slide's key: the task, what the model does better than its rival, and where it fails."""
        return {}

    def worked_example(self, metric: AnyMetric) -> WorkedExample | None:
        """The metric on a small, made-up input, under the scene's settings."""
        return None

    def metric_card(self, metric: AnyMetric) -> Markup:
        """A metric's meaning, beside its worked example. A user's metric may not suit the made-up input."""
        example = None if self.scores.is_own(metric) else self.worked_example(metric)
        return render(
            "metric",
            metric=metric,
            direction=numbers.direction(metric),
            example=example,
            value=example and numbers.shown(metric, example.value),
        )
