"""The briefing's own words and examples for classification and retrieval."""

from statistics import median_low

import numpy as np
from markupsafe import Markup

from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.core.notes import counted, quoted
from pagelens.scoring.images import protocol
from pagelens.scoring.images.scores import ImageScores, is_classification
from pagelens.scoring.wording.numbers import percent
from pagelens.views.briefing.steps import Example, Rate, Step, from_the_middle
from pagelens.views.elements.confusion import pair_counts
from pagelens.views.elements.markup import paragraph
from pagelens.views.images.rank_grid import rank_grids
from pagelens.views.images.tiles import gallery
from pagelens.views.scene import Scene

_TASK_IMAGES, _OVERVIEW_IMAGES = 5, 8


def task(scene: Scene[ImageScores]) -> Example:
    scores, catalogue = scene.scores, scene.scores.benchmark.catalogue
    searcher = next(
        (m for m in scores.standings() if scores.tally(m, scores.retrieval_metric, scene.partition)), None
    )
    naming = f"to say which of {counted(len(catalogue.classes), 'kind')} of page an image shows"
    if searcher is None:
        tested = protocol.tested(scores.benchmark, scene.partition)
        firsts = tested[np.unique(catalogue.labels[tested], return_index=True)[1]].tolist()

        def classes(item: int) -> tuple[str, list[str], Markup]:
            shown = list(dict.fromkeys([item, *firsts]))[:_TASK_IMAGES]
            return (
                f"The job is {naming}.",
                ["Under each image is the right answer."],
                gallery(scene, shown, []),
            )

        return Example("task", "the first test image of each kind", firsts, classes)

    def search(item: int) -> tuple[str, list[str], Markup]:
        if catalogue.query_kind.in_words:
            more = f"{scores.label(searcher)} found the pages on the right. The answer is on the left."
            return (
                "The job is to find the pages that answer a question.",
                [more],
                rank_grids(scene, [item], [searcher]),
            )
        searching = f"to search with one item and find {scores.benchmark.relevance.wanted}"
        jobs = [naming, searching] if scores.classifiers else [searching]
        more = f"{scores.label(searcher)} was given the one on the left, and found the others. ✓ is right."
        return f"The job is {', and '.join(jobs)}.", [more], rank_grids(scene, [item], [searcher])

    tally = scores.tally(searcher, scores.retrieval_metric, scene.partition)
    assert tally is not None
    return Example(
        "task", "the search with the median score", from_the_middle(tally.items, tally.per_item), search
    )


def in_practice(scene: Scene[ImageScores], model: ModelId) -> Step:
    scores, name, said = scene.scores, scene.scores.label(model), []
    accuracy, first = (_rate(scores, model, key) for key in ("accuracy", "nearest_neighbour_accuracy"))
    if accuracy is not None:
        said.append((accuracy, f"{accuracy.out_of('page')}, {name} labels {accuracy.amount} correctly."))
    if first is not None:
        searches = f"{first.out_of('search', 'searches')} by {name}"
        said.append((first, f"{searches}, {first.amount} {first.verb('begin')} with a right result."))
    (rate, lead), *rest = said if is_classification(scores.ranking_metric) else said[::-1]
    more, k = [sentence for _, sentence in rest], scores.settings.k
    precision, recall = (scores.value(model, scores.metric(key)) for key in ("precision", "recall"))
    length = 0 if precision is None else scores.retrieval(model, scene.partition).lengths.max(initial=0)
    if recall is not None and scores.benchmark.relevance.wants_all:
        hold = f"first {length} results hold" if length > 1 else "first result holds"
        more.append(f"On average, its {hold} {percent(recall)} of a query's relevant pages.")
    elif precision is not None and length > 1:
        more.append(f"Of a search's first {length} results, {precision * k:.1f} are right on average.")
    return Step("What that means in practice", lead, more, rate.boxes("right", "wrong"))


def _rate(scores: ImageScores, model: ModelId, key: str) -> Rate | None:
    """With several partitions, the median count where they are of one size."""
    metric = scores.metric(key)
    if (share := scores.value(model, metric)) is None:
        return None
    return Rate(share, median_low(len(tally.items) for tally in scores.sample(model, metric)))


def examples(scene: Scene[ImageScores], model: ModelId) -> list[Example]:
    if scene.scores.tally(model, scene.scores.ranking_metric, scene.partition) is None:
        return []
    found = (
        _labels(scene, model) if is_classification(scene.scores.ranking_metric) else _searches(scene, model)
    )
    return [example for example in found if example.candidates]


def typical_failure(scene: Scene[ImageScores], model: ModelId) -> Markup:
    """The briefing's typical failure. A misclassified image comes with its neighbours, or else its like."""
    if not (failures := [example for example in examples(scene, model) if example.role == "failure"]):
        return Markup()
    scores, items = scene.scores, failures[0].candidates
    lead, more, _ = failures[0].describe(items[0])
    searches = scores.tally(model, scores.retrieval_metric, scene.partition)
    if searches is not None and items[0] in searches.items:
        drawing = rank_grids(scene, items[:1], [model])
        if is_classification(scores.ranking_metric):
            more = [*more, "Beside it are the pages that the model finds most alike."]
    else:
        drawing = gallery(scene, items[:_OVERVIEW_IMAGES], [model])
    return paragraph(" ".join([lead, *more])) + drawing


def _labels(scene: Scene[ImageScores], model: ModelId) -> list[Example]:
    name, answers = scene.scores.label(model), scene.scores.classification(model, scene.partition)
    images, right, sureness = answers.images, answers.right, np.nan_to_num(answers.confidence, nan=-np.inf)
    confusions = pair_counts(answers.true[~right], answers.predicted[~right])

    def describe(item: int) -> tuple[str, list[str], Markup]:
        row = int(np.searchsorted(images, item))
        pair = int(answers.true[row]), int(answers.predicted[row])
        true, more = quoted(answers.classes[pair[0]]), []
        if right[row]:
            lead = f"{name} rightly labels this page {true}."
        elif not answers.answered[row]:
            lead = f"{name} gave no answer for this page, which is {true}."
        else:
            lead = f"{name} labels this page {quoted(answers.classes[pair[1]])}, but it is {true}."
            size = counted(int((answers.true == pair[0]).sum()), "page")
            more = [f"It makes that mistake on {confusions[pair]:,} of the {size} of this kind."]
        return lead, more, Markup('<div class="pl-single">{}</div>').format(gallery(scene, [item], [model]))

    true, predicted = next((pair for pair, _ in confusions.most_common(1)), (-1, -1))
    usual = ~right & (answers.true == true) & (answers.predicted == predicted)
    middle = "the one of median confidence" if np.isfinite(sureness).any() else "the middle one in the list"
    if np.isfinite(sureness[~right]).any():
        worst_rule, order = "the mistake made with most confidence", -sureness
    else:
        recall = np.bincount(answers.true, right) / np.maximum(np.bincount(answers.true), 1)
        worst_rule, order = "the first mistake in the kind that it gets wrong most", recall[answers.true]
    return [
        Example(
            "success",
            f"of its right answers, {middle}",
            from_the_middle(images[right], sureness[right]),
            describe,
        ),
        Example(
            "failure",
            f"of its commonest mistake, {middle}",
            from_the_middle(images[usual], sureness[usual]),
            describe,
        ),
        Example(
            "worst", worst_rule, images[~right][np.argsort(order[~right], kind="stable")].tolist(), describe
        ),
    ]


def _searches(scene: Scene[ImageScores], model: ModelId) -> list[Example]:
    scores, name = scene.scores, scene.scores.label(model)
    tally, first = (
        scores.tally(model, scores.metric(key), scene.partition)
        for key in (scores.retrieval_metric.key, "nearest_neighbour_accuracy")
    )
    assert tally and first
    queries, merit, right = tally.items, tally.per_item, first.per_item > 0
    retrieval = scores.retrieval(model, scene.partition)

    def describe(item: int) -> tuple[str, list[str], Markup]:
        row = int(np.searchsorted(retrieval.queries, item))
        wanted = counted(int(retrieval.relevant_counts[row]), "relevant page")
        right = f"of the {wanted}" if retrieval.relevance.wants_all else "right"
        lead = (
            f"In this search, {name} has {retrieval.hits[row]} {right} in its top {retrieval.lengths[row]}."
        )
        more = f"Its first result is {'right' if retrieval.relevant[row, 0] else 'wrong'}."
        if not retrieval.answered[row]:
            lead, more = f"{name} gave no answer for this search.", ""
        return lead, [more], rank_grids(scene, [item], [model])

    rule = "of the searches that begin with a {} result, the one with the median score"
    return [
        Example("success", rule.format("right"), from_the_middle(queries[right], merit[right]), describe),
        Example("failure", rule.format("wrong"), from_the_middle(queries[~right], merit[~right]), describe),
        Example(
            "worst",
            "the search with the worst score",
            queries[np.argsort(merit, kind="stable")].tolist(),
            describe,
        ),
    ]
