"""One image or query on its own: finding it by name, why a page cannot show it, and the answers to it."""

from collections.abc import Sequence

from markupsafe import Markup

from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.core.arrays import Ints
from pagelens.scoring.core.metric import AnyMetric
from pagelens.scoring.core.notes import InputError, counted, examples, quoted
from pagelens.scoring.images.findings.lookup import look_up, queries_with_words, role_in
from pagelens.scoring.images.scores import ImageScores
from pagelens.views.elements.markup import link, paragraph
from pagelens.views.images.rank_grid import rank_grids
from pagelens.views.images.tiles import gallery
from pagelens.views.kind import FoundItem
from pagelens.views.scene import Scene

_MOST_LINKS = 10
_ROLES = {"train": "a training image in", "val": "a validation image in", "": "not part of"}
_NOT_SCORED = "No chosen model is scored on this item, so it is shown without answers."


def find_image(scene: Scene[ImageScores], page: str, text: str, scored: Ints) -> int | Markup:
    """The image that the text names, if it is among those that the page scores. Otherwise the reason."""
    named, containing = look_up(scene.scores.benchmark.catalogue, text, as_query=page == "retrieval")
    if len(named) == 1:
        return named[0] if named[0] in scored else _why_not_scored(scene, page, named[0])
    if named:
        sentence = f"{counted(len(named), 'image')} have the name {quoted(text)}. Choose one:"
    else:
        sentence = f"No image has the id or file name {quoted(text)}."
        sentence += f" It is part of the name of {counted(len(containing), 'image')}:" if containing else ""
    images = named or containing
    names = [scene.scores.item_name(image) for image in images[:_MOST_LINKS]]
    return _notice(sentence, [link(name, scene.link(page, image=name)) for name in names], len(images))


def _why_not_scored(scene: Scene[ImageScores], page: str, image: int) -> Markup:
    benchmark, name = scene.scores.benchmark, scene.scores.item_name(image)
    if not benchmark.in_slice[image] and image in scene.scores.unsliced.sliced_items:
        return _notice(f"{quoted(name)} is outside the filter. Choose “Show all” to see it.")
    grades = benchmark.relevance.grades(image) if page == "retrieval" else None
    if grades is not None:
        if not grades:
            return _notice(f"{quoted(name)} is not one of the judged queries.")
    elif not benchmark.catalogue.class_name(image):
        return _notice(f"{quoted(name)} has no label, so it is left out of every score.")
    elif benchmark.partitions and (role := role_in(benchmark, scene.partition, image)) != "test":
        tested = [other for other in benchmark.partitions if role_in(benchmark, other, image) == "test"]
        links = [link(other, scene.link(page, image=name, partition=other)) for other in tested]
        where = f"{_ROLES[role]} partition {quoted(scene.partition)}"
        sentence = f"{quoted(name)} is {where}, so it is not scored there."
        sentence += " It is a test image in:" if tested else " No partition has it as a test image."
        return _notice(sentence, links[:_MOST_LINKS], len(links))
    if scene.scores.settings.common:
        return _notice(
            f"Not every chosen model answered {quoted(name)}, and only what all answered is scored. "
            "Turn that option off in the sidebar."
        )
    return _notice(f"{quoted(name)} is not a query: no model of this result set ranked results for it.")


def _notice(sentence: str, links: Sequence[Markup] = (), total: int = 0) -> Markup:
    rest = f" and {total - len(links):,} more" if total > len(links) else ""
    return Markup('<p class="pl-warning" role="status"><span>{} {}{}</span></p>').format(
        sentence, Markup(", ").join(links), rest
    )


def find_item(scores: ImageScores, name: str) -> FoundItem:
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
        parts += [rank_grids(scene, [item], retrievers), paragraph(scores.benchmark.relevance.marks, "quiet")]
    if not parts:
        is_query = item in scores.benchmark.catalogue.queries
        drawing = rank_grids(scene, [item], []) if is_query else gallery(scene, [item], [])
        parts = [drawing, paragraph(_NOT_SCORED, "quiet")]
    return Markup().join(parts)


def _scored(scores: ImageScores, metric: AnyMetric, partition: str, item: int) -> list[ModelId]:
    """The models that are scored on an item, best first."""
    tallies = {model: scores.tally(model, metric, partition) for model in scores.ranked(metric)}
    return [model for model, tally in tallies.items() if tally and item in tally.items]
