"""Pages in a notebook: a document's strip, a query's rank grid or a classified image, in one cell."""

from collections.abc import Iterable
from contextlib import closing

from pagelens.media.pictures import Renderer
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.base.benchmark import ModelId
from pagelens.views.report.cell import Cell, draw_cell

__all__ = ["Cell", "show"]


def show(
    scores: AnyScores,
    item: str | int,
    *,
    models: str | ModelId | Iterable[str | ModelId] | None = None,
    partition: str | None = None,
    page: int | None = None,
) -> Cell:
    """Draw one item with every model's answer. The pictures are embedded, so it needs no server.

    Args:
        scores: What `score` or `evaluate` returned.
        item: A document's name, the id or file name of an image, or the id or words of a query.
        models: Draw only these models, each given as `MODEL`, `SET/MODEL` or a `ModelId`.
        partition: The partition whose answers are drawn. By default, the first that scores the item.
        page: The page at which a document opens. A long document has pictures only from there on.

    Returns:
        A `Cell` of at most 5 MB. Make it the last line of a notebook's cell, or pass it to `display`.

    Raises:
        InputError: If the item, a model, the partition or the page does not exist.

    >>> from pagelens import scoring
    >>> scores = scoring.score("snapshots/packets")
    >>> "<iframe" in show(scores, scores.errors()["document"][0], models="page-numbers").html
    True
    """
    if models is not None:
        names = [models] if isinstance(models, str | ModelId) else models
        scores = scores.of_models(tuple(map(scores.benchmark.find_model, names)))
    with closing(Renderer()) as renderer:
        return draw_cell(scores, str(item), renderer, partition, page)
