"""The briefing's examples for classification and retrieval."""

from collections.abc import Callable, Sequence

import numpy as np
from markupsafe import Markup

from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.core.notes import counted, quoted
from pagelens.scoring.images import protocol
from pagelens.scoring.images.records import NOTHING
from pagelens.scoring.images.scores import ImageScores, is_classification
from pagelens.scoring.wording.sentences import in_partition
from pagelens.views.briefing.examples import (
    Example,
    Places,
    Shown,
    commonest,
    drawn_name,
    from_the_middle,
    out_of,
    rival_name,
)
from pagelens.views.briefing.slides import Caption, Tile, TileRow, Tiles
from pagelens.views.elements.confusion import name_of, pair_counts
from pagelens.views.elements.markup import render
from pagelens.views.images.rank_grid import rank_grids
from pagelens.views.images.tiles import gallery
from pagelens.views.scene import Scene

_SLIDE_IMAGES, _RESULTS, _OVERVIEW_IMAGES, _LONGEST_TEXT = 5, 4, 8, 300


def examples(scene: Scene[ImageScores], model: ModelId | None, rival: ModelId | None) -> dict[str, Example]:
    own = {"success": success(scene, model, rival), "failure": failure(scene, model)} if model else {}
    return {"task": task(scene), **own}


def task(scene: Scene[ImageScores]) -> Example:
    scores, benchmark, catalogue = scene.scores, scene.scores.benchmark, scene.scores.benchmark.catalogue
    if not _searches(scores) and catalogue.classes:
        tested = protocol.tested(benchmark, scene.partition)
        claim = (
            f"The job is to say which of {counted(len(catalogue.classes), 'kind')} of page an image shows."
        )
        row = _row_of(
            scene,
            tested.tolist(),
            claim,
            "",
            lambda image: [Caption(catalogue.class_name(image))],
            mixed=True,
        )
        return Example("the first test image of each kind", tested.tolist(), row)

    def show(query: int, taken: Places) -> Shown | None:
        if (grades := benchmark.relevance.grades(query)) is None:
            right = np.setdiff1d(np.flatnonzero(catalogue.labels == catalogue.labels[query]), query).tolist()
        else:
            right = [page for page in sorted(grades, key=lambda page: -grades[page]) if grades[page] > 0]
        tiles = [_tile(scores, page, Caption("", True)) for page in right[:_RESULTS]]
        job = (
            "find the pages that answer a question"
            if catalogue.query_kind.in_words
            else "take one page and find others like it"
        )
        return _search(scores, query, taken, f"The job is to {job}.", [TileRow("Right answer", tiles)], "")

    tallies = (scores.tally(model, scores.retrieval_metric, scene.partition) for model in scores.standings())
    tally = next(filter(None, tallies), None)
    queries = from_the_middle(tally.items, tally.per_item) if tally else list(catalogue.queries)
    return Example("a search with the median score", queries, show)


def success(scene: Scene[ImageScores], model: ModelId, rival: ModelId | None) -> Example:
    scores, name = scene.scores, scene.scores.label(model)
    own, theirs = _verdicts(scene, model), _verdicts(scene, rival) if rival else {}
    gained = [item for item in own if own[item] and not theirs.get(item, bool(rival))]
    noun = ("search", "searches") if _searches(scores) else ("page", "pages")
    models, unlike = [model], ""
    detail = f"It does so for {out_of(len(gained), len(own), *noun)}."
    if rival:
        lost = sum(not own[item] and theirs.get(item, False) for item in own)
        detail = f"That holds for {counted(len(gained), *noun)}, and the reverse for {lost or 'none'}."
        models, unlike = [rival, model], f", and {rival_name(scores, rival)} does not"
    if _searches(scores):
        return _of_searches(scene, models, gained, f"{name} puts a right page first{unlike}.", detail)
    claim = f"{name} labels {'these pages' if len(gained) > 1 else 'this page'} correctly{unlike}."
    row = _row_of(
        scene, gained, claim, detail, lambda image: [_label(scene, m, image) for m in models], mixed=True
    )
    return Example("the first such image of each kind", gained, row)


def failure(scene: Scene[ImageScores], model: ModelId) -> Example:
    scores, name, verdicts = scene.scores, scene.scores.label(model), _verdicts(scene, model)
    failed = [item for item in verdicts if not verdicts[item]]
    if _searches(scores) or not failed:
        share = f"In {out_of(len(failed), len(verdicts), 'search', 'searches')}"
        right = "a known answer" if scores.benchmark.judgements else "a right page"
        return _of_searches(scene, [model], failed, f"{share}, {name} does not put {right} first.", "")
    answers = scores.classification(model, scene.partition)
    pairs = pair_counts(answers.true[~answers.right], answers.predicted[~answers.right])
    (true, said), count = pairs.most_common(1)[0]
    usual, kind = (answers.true == true) & (answers.predicted == said), quoted(answers.classes[true])
    mistake = (
        f"giving no answer for {kind}"
        if said == NOTHING
        else f"taking {kind} for {quoted(answers.classes[said])}"
    )
    claim = commonest(name, mistake, [*pairs.values()])
    detail = (
        f"That is {count:,} of its {len(failed):,} mistakes." if len(failed) > 1 else "It makes no other."
    )
    images = from_the_middle(answers.images[usual], answers.confidence[usual])
    row = _row_of(scene, images, claim, detail, lambda image: [_label(scene, model, image)])
    return Example("those in the middle of these mistakes", images, row)


def typical_failure(scene: Scene[ImageScores], model: ModelId) -> Markup:
    """The briefing's failure, with more images in less height."""
    example = failure(scene, model)
    if not example.candidates or not (shown := example.show(example.candidates[0], set())):
        return Markup()
    claim = shown.claim.removesuffix(".") + in_partition(scene.scores, scene.partition)
    if _searches(scene.scores):
        drawing = rank_grids(scene, example.candidates[:1], [model])
    else:
        drawing = gallery(scene, example.candidates[:_OVERVIEW_IMAGES], [model])
    return render("failure", claim=claim, drawing=drawing)


def _searches(scores: ImageScores) -> bool:
    return bool(scores.ranked() or scores.benchmark.judgements) and not is_classification(
        scores.ranking_metric
    )


def _verdicts(scene: Scene[ImageScores], model: ModelId) -> dict[int, bool]:
    """For each image whether its label is right, or for each query whether its first result is."""
    key = "nearest_neighbour_accuracy" if _searches(scene.scores) else "accuracy"
    tally = scene.scores.tally(model, scene.scores.metric(key), scene.partition)
    return dict(zip(tally.items.tolist(), (tally.per_item > 0).tolist(), strict=True)) if tally else {}


def _tile(scores: ImageScores, image: int, *captions: Caption) -> Tile:
    catalogue = scores.benchmark.catalogue
    if image >= len(catalogue):
        return Tile(None, captions, "The benchmark has no such page.")
    return Tile(image, captions, catalogue.texts.get(image, "")[:_LONGEST_TEXT])


def _label(scene: Scene[ImageScores], model: ModelId, image: int) -> Caption:
    answers = scene.scores.classification(model, scene.partition)
    row = int(np.searchsorted(answers.images, image))
    return Caption(name_of(answers.classes, int(answers.predicted[row])), bool(answers.right[row]))


def _row_of(
    scene: Scene[ImageScores],
    images: Sequence[int],
    claim: str,
    detail: str,
    captions: Callable[[int], list[Caption]],
    *,
    mixed: bool = False,
) -> Callable[[int, Places], Shown | None]:
    """A chosen image and the next few. If they are `mixed`, each is of another class while there is one."""
    labels = scene.scores.benchmark.catalogue.labels

    def show(item: int, taken: Places) -> Shown | None:
        if not (free := [image for image in dict.fromkeys([item, *images]) if (image, 1) not in taken]):
            return None
        firsts = sorted(np.unique(labels[free], return_index=True)[1]) if mixed else []
        shown = list(dict.fromkeys([*(free[at] for at in firsts), *free]))[:_SLIDE_IMAGES]
        row = TileRow("", [_tile(scene.scores, image, *captions(image)) for image in shown])
        return Shown(claim, Tiles([row]), {(image, 1) for image in shown}, detail)

    return show


def _of_searches(
    scene: Scene[ImageScores], models: Sequence[ModelId], queries: Sequence[int], claim: str, detail: str
) -> Example:
    scores, catalogue = scene.scores, scene.scores.benchmark.catalogue

    def results(model: ModelId, query: int) -> TileRow:
        found = scores.retrieval(model, scene.partition)
        row, tiles = int(np.searchsorted(found.queries, query)), []
        for rank, image in enumerate(found.results[row, : min(found.lengths[row], _RESULTS)].tolist()):
            kind = catalogue.class_name(image) if image < len(catalogue) else ""
            right = found.is_right(row, rank)
            caption = Caption("" if rank else "not judged") if right is None else Caption(kind, right)
            tiles.append(_tile(scores, image, caption))
        return TileRow(drawn_name(scores, model) + ("" if tiles else ": no answer"), tiles)

    def show(query: int, taken: Places) -> Shown | None:
        return _search(scores, query, taken, claim, [results(model, query) for model in models], detail)

    tally = scores.tally(models[-1], scores.retrieval_metric, scene.partition) if queries else None
    merits = tally.per_item[np.searchsorted(tally.items, queries)] if tally else np.zeros(len(queries))
    return Example(
        "of these searches, one with the median score", from_the_middle(np.array(queries), merits), show
    )


def _search(
    scores: ImageScores, query: int, taken: Places, claim: str, rows: list[TileRow], detail: str
) -> Shown | None:
    catalogue = scores.benchmark.catalogue
    if (own := catalogue.queries.get(query)) is None:
        tile = _tile(scores, query, Caption(catalogue.class_name(query)))
    else:
        tile = Tile(query if own.path else None, text=own.text[:_LONGEST_TEXT])
    return None if (query, 1) in taken else Shown(claim, Tiles(rows, tile), {(query, 1)}, detail)
