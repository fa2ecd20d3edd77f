"""Rank grids: each query with what every model retrieved for it."""

from pagelens.components import blocks, pickers
from pagelens.components.shell import Page
from pagelens.components.state import url
from pagelens.scoring.images.records import ImageBenchmark
from pagelens.scoring.images.scores import ImageScores
from pagelens.scoring.sensitivity import against_k
from pagelens.views import charts, sentences
from pagelens.views.images.rank_grid import ordered_queries, queries_per_page, rank_grids, retrieval_summary
from pagelens.views.scene import Scene

_ORDERS = {"worst": "Worst first", "best": "Best first", "listed": "As listed"}


def draw(scene: Scene[ImageScores]) -> None:
    scores, metric = scene.scores, scene.scores.metric("map")
    models = scores.ranked(metric)
    if not models:
        blocks.heading(
            "Retrieval", "None of the chosen models has rankings or embeddings. Choose others on the left."
        )
        return
    blocks.heading("Retrieval", f"{retrieval_summary(scene)} {sentences.ap_choice(scores)}")
    with blocks.row():
        order = url.select("Queries", "order", list(_ORDERS), shown=_ORDERS.__getitem__)
        judge = pickers.model(scores, models, "For the model")
        classes = scores.benchmark.catalogue.classes
        class_name = pickers.one_or_all("Class", "true", classes) if classes else ""
        pickers.partition(scene)

    queries = ordered_queries(scene, judge, order, class_name)
    if not len(queries):
        blocks.text("no queries", "No query fits this choice in this partition.", "warning")
    size = queries_per_page(scores, models)
    blocks.paged(
        "queries", len(queries), size, lambda part: rank_grids(scene, queries[part].tolist(), models)
    )

    blocks.section(
        "Search quality against K",
        "Mean average precision as more results count. The rule marks the K in use.",
    )
    curves = charts.k_curves(scores, against_k(scores))
    blocks.chart("k", curves, "Mean average precision against K")


def _retrieves(benchmark: ImageBenchmark) -> bool:
    return any(results.retrievals for results in benchmark.results.values())


PAGE = Page("retrieval", "Retrieval", "image_search", draw, "images", _retrieves)
