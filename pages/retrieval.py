"""Rank grids: each query with what every model retrieved for it."""

import numpy as np

from pagelens.components import blocks, pickers
from pagelens.components.frame.shell import Page
from pagelens.components.state import url
from pagelens.scoring.core.notes import counted, quoted
from pagelens.scoring.images.benchmark import ImageBenchmark
from pagelens.scoring.images.findings.cases import ordered_queries
from pagelens.scoring.images.findings.lookup import queries_with_words
from pagelens.scoring.images.scores import ImageScores
from pagelens.scoring.wording import sentences
from pagelens.views.images.classes import figure_and_median
from pagelens.views.images.rank_grid import queries_per_page, rank_grids
from pagelens.views.scene import Scene

_ORDERS = {"typical": "Typical first", "worst": "Worst first", "best": "Best first", "listed": "As listed"}


def draw(scene: Scene[ImageScores]) -> None:
    scores, metric = scene.scores, scene.scores.retrieval_metric
    catalogue = scores.benchmark.catalogue
    if not any(scores.has_score(model, metric) for model in scores.models):
        lacking = "None of the chosen models has rankings or embeddings. Choose others on the left."
        blocks.heading("Retrieval", lacking if scores.progress.reviewed else sentences.NO_TRUTH)
        return
    # Only the partition that is shown is searched.
    models, classes = scores.ranked(metric, scene.partition) or scores.retrievers, catalogue.classes
    judge = url.choice("model", models, models[0])
    score = figure_and_median(scene, judge, metric, url.choice("true", classes, ""), url.text("show"))
    blocks.heading("Retrieval", score if classes else f"{score} {scores.benchmark.relevance.marks}")
    with blocks.row():
        order = url.select("Queries", "order", list(_ORDERS), shown=_ORDERS.__getitem__, drops=["image"])
        pickers.model(scores, models)
        class_name = pickers.one_or_all("Class", "true", classes, drops=["image"]) if classes else ""
        pickers.partition(scene, marks_median=False)
        searched = pickers.image_search(by_words=catalogue.query_kind.in_words)

    queries = ordered_queries(scores, judge, scene.partition, order, "" if searched else class_name)
    if_empty = "No query fits this choice in this partition."
    if searched and catalogue.query_kind.in_words and searched not in catalogue.query_positions:
        matches = np.intersect1d(
            scores.unsliced.sliced_items, queries_with_words(catalogue, searched)
        ).astype(int)
        queries = queries[np.isin(queries, matches)]
        searched, if_empty = "", f"No scored query has the words or the id {quoted(searched)}."
        if hidden := int((~scores.benchmark.in_slice[matches]).sum()):
            said = f"The filter hides {counted(hidden, 'matching query', 'matching queries')}."
            blocks.text("hidden matches", f"{said} Choose “Show all” to search everything.", "warning")
            if_empty = ""
    if searched:
        pickers.searched_image(
            scene, "retrieval", searched, queries, lambda image: rank_grids(scene, [image], models)
        )
    else:
        blocks.listing(
            "queries",
            queries.tolist(),
            queries_per_page(scores, models),
            lambda shown: rank_grids(scene, shown, models),
            if_empty,
        )


def _retrieves(benchmark: ImageBenchmark) -> bool:
    return any(results.retrievals for results in benchmark.results.values())


PAGE = Page(
    "retrieval",
    "Retrieval",
    "image_search",
    draw,
    "images",
    _retrieves,
    options=("k", "ap", "pca", "normalise", "common", "original_truth"),
)
