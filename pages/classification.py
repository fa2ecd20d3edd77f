"""A classifier's confusions, and the images behind each."""

import streamlit as st

from pagelens.components import blocks, pickers
from pagelens.components.frame.shell import Page
from pagelens.components.state import url
from pagelens.scoring.images.benchmark import ImageBenchmark
from pagelens.scoring.images.scores import ImageScores
from pagelens.scoring.wording import sentences
from pagelens.views.elements import charts
from pagelens.views.elements.confusion import NO_ANSWER
from pagelens.views.images.classes import (
    class_confusion,
    class_table,
    classification_summary,
    figure_and_median,
    images_of,
)
from pagelens.views.images.tiles import gallery
from pagelens.views.scene import Scene

_MOST_CLASSES_BESIDE = 16


def draw(scene: Scene[ImageScores]) -> None:
    scores, metric = scene.scores, scene.scores.metric("accuracy")
    models = scores.ranked(metric)
    if not models:
        lacking = "None of the chosen models has predictions. Choose others on the left."
        blocks.heading("Classification", lacking if scores.progress.reviewed else sentences.NO_TRUTH)
        return
    model = url.choice("model", models, models[0])
    blocks.heading(
        "Classification", " ".join([classification_summary(scene, model), *scores.progress.sentences])
    )
    classes = scores.classification(model, scene.partition).classes
    with blocks.row():
        pickers.model(scores, models)
        true = pickers.one_or_all("True class", "true", classes, drops=["image"])
        predicted = pickers.one_or_all("Predicted class", "predicted", [*classes, NO_ANSWER], drops=["image"])
        pickers.partition(scene)
        searched = pickers.image_search()

    if searched:
        tested = scores.classification(model, scene.partition).images
        pickers.searched_image(
            scene, "classification", searched, tested, lambda image: gallery(scene, [image], models)
        )
        return

    # The weights are about the widths that the two need, in cells of the matrix.
    beside = len(classes) <= _MOST_CLASSES_BESIDE
    left, right = st.columns([len(classes) + 4, 26 - len(classes)]) if beside else [st.container()] * 2
    with left:
        matrix = class_confusion(scene, model)
        blocks.section(matrix.name, "Click a cell for its images.", key="matrix")
        blocks.table("matrix", matrix)
    with right:
        images, title = images_of(scene, model, true, predicted)
        linked = url.text("show")
        score = figure_and_median(scene, model, metric, true, linked) if true or linked else ""
        blocks.section(title, score, key="images")
        blocks.listing("images", images.tolist(), 12, lambda shown: gallery(scene, shown, [model]))

    blocks.section("By class", "Worst first.")
    blocks.table("classes", class_table(scene, model), 20)

    if len(scores.partitions) > 1:
        blocks.section("Spread over partitions", "A point for each partition, and a line at the median.")
        blocks.chart("spread", charts.partition_spread(scores, metric), "Accuracy in each partition")


def _classifies(benchmark: ImageBenchmark) -> bool:
    return any(results.predictions for results in benchmark.results.values())


PAGE = Page(
    "classification",
    "Classification",
    "grid_on",
    draw,
    "images",
    _classifies,
    options=("common", "original_truth"),
)
