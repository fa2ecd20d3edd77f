"""How an image benchmark is drawn."""

from collections.abc import Iterator, Sequence

import numpy as np
from markupsafe import Markup

from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.core.metric import AnyMetric
from pagelens.scoring.core.notes import InputError
from pagelens.scoring.images.findings.cases import disagreements
from pagelens.scoring.images.scores import ImageScores, is_classification
from pagelens.scoring.statistics.confidences import Confidences
from pagelens.views.agreement import Unlabelled
from pagelens.views.briefing.steps import Example, Step
from pagelens.views.images import briefing, report, worked_examples
from pagelens.views.images.acceptance import accepted_errors
from pagelens.views.images.listings import every_image
from pagelens.views.images.one_item import find_image, one_image
from pagelens.views.images.rank_grid import queries_per_page, rank_grids
from pagelens.views.images.tiles import gallery
from pagelens.views.images.unlabelled import unlabelled
from pagelens.views.kind import Disagreements, FoundItem, HeatRows, KindViews, WorkedExample
from pagelens.views.report.listings import Listing


class ImageViews(KindViews[ImageScores]):
    group_noun = "class"

    def item_link(self, metric: AnyMetric, item: int) -> str:
        return self.scene.link(_page_of(metric), image=self.scores.item_name(item))

    def find_item(self, name: str, page: int | None = None) -> FoundItem:
        if page is not None:
            raise InputError("Only a document has pages to choose from. Leave out `page`.")
        return find_image(self.scores, name)

    def one_item(self, item: int, page: int | None = None) -> Markup:
        return one_image(self.scene, item)

    def worst_link(self, model: ModelId, metric: AnyMetric) -> str:
        return self.scene.link(_page_of(metric), model=str(model), show=metric.key, order="worst")

    def typical_failure(self, model: ModelId) -> Markup:
        return briefing.typical_failure(self.scene, model)

    def heat_rows(self, metric: AnyMetric, models: Sequence[ModelId]) -> HeatRows:
        if not self.scores.benchmark.catalogue.classes:
            return super().heat_rows(metric, models)
        medians = [self.scores.class_medians(model, metric) for model in models]
        names = list(dict.fromkeys(name for found in medians for name in found))
        values = np.array([[found.get(name, np.nan) for found in medians] for name in names])

        def link(name: str, model: ModelId) -> str:
            return self.scene.link(
                _page_of(metric), model=str(model), true=name, show=metric.key, order="worst"
            )

        return HeatRows("class", names, values.reshape(len(names), len(models)), link)

    def grades_items(self, metric: AnyMetric) -> bool:
        return not is_classification(metric)

    def disagreements(self, a: ModelId, b: ModelId, metric: AnyMetric, group: str = "") -> Disagreements:
        scene, catalogue = self.scene, self.scores.benchmark.catalogue
        cases = {
            change: catalogue.of_class(images, group).tolist()
            for change, images in disagreements(self.scores, a, b, metric, scene.partition).items()
        }
        if is_classification(metric):
            rule = "Under each image are its true class and both predictions."
            return Disagreements(rule, cases, lambda _, shown: gallery(scene, shown, [a, b]), 18, 6)
        rule, size = (
            "A query counts as right if its first result is relevant.",
            queries_per_page(self.scores, [a, b]),
        )
        return Disagreements(rule, cases, lambda _, shown: rank_grids(scene, shown, [a, b]), size, 1)

    def accepted_errors(self, model: ModelId, confidences: Confidences, entries: Sequence[int]) -> Markup:
        return accepted_errors(self.scene, model, confidences, entries)

    def unlabelled(self) -> Unlabelled:
        return unlabelled(self.scene)

    def worst_items(self) -> Iterator[Markup]:
        return report.worst_images(self.scene)

    def listings(self) -> list[Listing]:
        return list(every_image(self.scores, self.scene.partition))

    def briefing_examples(self) -> list[Example]:
        of_leader = [briefing.examples(self.scene, leader) for leader in self.scores.ranked()[:1]]
        return [briefing.task(self.scene), *next(iter(of_leader), [])]

    def in_practice(self, model: ModelId) -> Step:
        return briefing.in_practice(self.scene, model)

    def worked_example(self, metric: AnyMetric) -> WorkedExample:
        return worked_examples.worked_example(metric, self.scores.settings)


def _page_of(metric: AnyMetric) -> str:
    return "classification#images" if is_classification(metric) else "retrieval"
