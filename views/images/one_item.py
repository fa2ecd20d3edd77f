"""One image or query on its own: finding it by name, and drawing every model's answer to it."""

from markupsafe import Markup

from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.core.metric import AnyMetric
from pagelens.scoring.core.notes import InputError, counted, examples, quoted
from pagelens.scoring.images.findings.lookup import look_up, queries_with_words
from pagelens.scoring.images.scores import ImageScores
from pagelens.views.elements.markup import paragraph
from pagelens.views.images.rank_grid import rank_grids, retrieval_summary
from pagelens.views.images.tiles import gallery
from pagelens.views.kind import FoundItem
from pagelens.views.scene import Scene

_NOT_SCORED = "No chosen model is scored on this item, so it is shown without answers."


def find_image(scores: ImageScores, name: str) -> FoundItem:
    catalogue = scores.benchmark.catalogue
    named, containing = look_up(catalogue, name, as_query=True)
    if not named:
        worded = queries_with_words(catalogue, name)
        named = [query for query in worded if scores.item_title(query) == name] or worded
    names = [scores.item_name(item) for item in named or containing or scores.benchmark.sliced_items[:3]]
    if not named:
        hint = f" Try one such as {examples(names[:3])}." if names else ""
        raise InputError(f"There is no image or query {quoted(name)}.{hint}")
    if len(named) > 1:
        raise InputError(f"{quoted(name)} fits {counted(len(named), 'item')}. Choose one: {examples(names)}.")
    metrics = (scores.metric("accuracy"), scores.retrieval_metric)
    scoring = [p for p in scores.partitions if any(_scored(scores, m, p, named[0]) for m in metrics)]
    return FoundItem(named[0], scoring)


def one_image(scene: Scene[ImageScores], item: int) -> Markup:
    """What the classifiers said of it, and what the retrievers found for it."""
    scores, parts = scene.scores, []
    if classifiers := _scored(scores, scores.metric("accuracy"), scene.partition, item):
        parts.append(gallery(scene, [item], classifiers))
    if retrievers := _scored(scores, scores.retrieval_metric, scene.partition, item):
        parts += [rank_grids(scene, [item], retrievers), paragraph(retrieval_summary(scene), "quiet")]
    if not parts:
        is_query = item in scores.benchmark.catalogue.queries
        drawing = rank_grids(scene, [item], []) if is_query else gallery(scene, [item], [])
        parts = [drawing, paragraph(_NOT_SCORED, "quiet")]
    return Markup().join(parts)


def _scored(scores: ImageScores, metric: AnyMetric, partition: str, item: int) -> list[ModelId]:
    """The models that are scored on an item, best first."""
    tallies = {model: scores.tally(model, metric, partition) for model in scores.ranked(metric)}
    return [model for model, tally in tallies.items() if tally and item in tally.items]
