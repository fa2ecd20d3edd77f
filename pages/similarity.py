"""Which pages a model finds alike, and which are copies of each other."""

from pagelens.components import blocks
from pagelens.components.frame.shell import Page
from pagelens.components.parts import Part, choose_part
from pagelens.components.similarity import copies, embedding_map, neighbours
from pagelens.components.state import url
from pagelens.scoring.images.benchmark import ImageBenchmark
from pagelens.scoring.images.embeddings.similar import can_find_similar
from pagelens.scoring.images.scores import ImageScores
from pagelens.views.scene import Scene


def draw(scene: Scene[ImageScores]) -> None:
    blocks.heading("Similarity")
    parts = {}
    if embedding_map.models_with_vectors(scene):
        parts["map"] = Part("Map", embedding_map.draw)
    if can_find_similar(scene.scores):
        parts["neighbours"] = Part("Find similar", neighbours.draw)
    if url.text("image") and "neighbours" in parts and not url.text("part"):
        url.hold("part", "neighbours")
    choose_part(parts | {"copies": Part("Copies and leaks", copies.draw)}).draw(scene)


def _has_pictures_or_vectors(benchmark: ImageBenchmark) -> bool:
    """Copies matter among classes and partitions, and not among the pages that text queries search."""
    catalogue = benchmark.catalogue
    is_text_search = catalogue.query_kind.in_words and not benchmark.has_labels
    return (any(catalogue.paths) and not is_text_search) or "pca" in benchmark.adjustable_settings


PAGE = Page(
    "similarity",
    "Similarity",
    "scatter_plot",
    draw,
    "images",
    _has_pictures_or_vectors,
    options=("k", "pca", "normalise"),
)
