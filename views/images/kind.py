"""How an image benchmark is drawn."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from markupsafe import Markup

from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.core.metric import AnyMetric
from pagelens.scoring.core.notes import InputError
from pagelens.scoring.images.findings.cases import disagreements, ordered_queries
from pagelens.scoring.images.findings.opinions import agreement, unlabelled_answers
from pagelens.scoring.images.scores import ImageScores, is_classification
from pagelens.scoring.statistics.confidences import Confidences
from pagelens.views.agreement import Unlabelled
from pagelens.views.briefing.examples import Example
from pagelens.views.elements.markup import render, section
from pagelens.views.images import briefing, worked_examples
from pagelens.views.images.classes import images_of
from pagelens.views.images.listings import every_image
from pagelens.views.images.lookup import find_item, one_image
from pagelens.views.images.rank_grid import queries_per_page, rank_grids
from pagelens.views.images.tiles import Line, Tile, gallery, image_tile, prediction_line
from pagelens.views.kind import Disagreements, FoundItem, HeatRows, KindViews, WorkedExample
from pagelens.views.report.listings import Listing

_WORST, _MODELS_DRAWN, _IMAGES = 3, 8, 12


class ImageViews(KindViews[ImageScores]):
    group_noun = "class"

    def item_link(self, metric: AnyMetric, item: int) -> str:
        return self.scene.link(_page_of(metric), image=self.scores.item_name(item))

    def review_link(self, name: str) -> str:
        return self.scene.review_link(image=name)

    def find_item(self, name: str, page: int | None = None) -> FoundItem:
        if page is not None:
            raise InputError("Only a document has pages to choose from. Leave out `page`.")
        return find_item(self.scores, name)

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
            return Disagreements(rule, cases, lambda _, shown: gallery(scene, shown, [a, b]), 12, 6)
        rule, size = (
            "A query counts as right if its first result is relevant.",
            queries_per_page(self.scores, [a, b]),
        )
        return Disagreements(rule, cases, lambda _, shown: rank_grids(scene, shown, [a, b]), size, 1)

    def accepted_errors(self, model: ModelId, confidences: Confidences, entries: Sequence[int]) -> Markup:
        partitions = self.scores.partitions

        def tile(entry: int) -> Tile:
            image, partition = int(confidences.items[entry]), partitions[confidences.places[entry]]
            said = prediction_line(replace(self.scene, partition=partition), model, image, named=False)
            where = [Line(f"Partition {partition}")] if len(partitions) > 1 else []
            return image_tile(self.scene, image, [said, *where])

        return render("gallery", tiles=[tile(entry) for entry in entries], wide=False)

    def unlabelled(self) -> Unlabelled:
        scores, found = self.scores, agreement(self.scores)

        def lines(image: int) -> list[Line]:
            said = {
                model: unlabelled_answers(scores, model).get(image, "no answer") for model in found.models
            }
            return [Line(f"{scores.label(model)}: {name}") for model, name in said.items()]

        def draw(images: Sequence[int]) -> Markup:
            tiles = [image_tile(self.scene, image, lines(image)) for image in images]
            return render("gallery", tiles=tiles, wide=True)

        measure = "The share of images to which two models give the same class, of those that both answered."
        return Unlabelled(found, measure, draw, 12, self.scene.link("review"))

    def worst_items(self) -> Iterator[Markup]:
        scores = self.scores
        if searchers := scores.ranked(scores.retrieval_metric)[:_MODELS_DRAWN]:
            shown = min(_WORST, queries_per_page(scores, searchers))
            queries = ordered_queries(scores, searchers[0], self.scene.partition, "worst")[:shown]
            yield section(
                f"The worst queries of {scores.label(searchers[0])}", scores.benchmark.relevance.marks
            )
            yield rank_grids(self.scene, queries.tolist(), searchers)
        for model in scores.ranked(scores.metric("accuracy"))[:1]:
            images, description = images_of(self.scene, model, "", "")
            yield section(f"The mistakes of {scores.label(model)}", f"{description}.")
            yield gallery(self.scene, images[:_IMAGES].tolist(), [model])

    def listings(self) -> list[Listing]:
        return list(every_image(self.scores, self.scene.partition))

    def briefing_examples(self, model: ModelId | None, rival: ModelId | None) -> dict[str, Example]:
        return briefing.examples(self.scene, model, rival)

    def worked_example(self, metric: AnyMetric) -> WorkedExample:
        return worked_examples.worked_example(metric, self.scores.settings)


def _page_of(metric: AnyMetric) -> str:
    return "classification#images" if is_classification(metric) else "retrieval"
