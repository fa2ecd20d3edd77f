"""Each image metric on a few images or one query. A test holds each working to the computed score."""

import math

from pagelens.scoring.api import lists
from pagelens.scoring.core.metric import AnyMetric
from pagelens.scoring.core.settings import Settings
from pagelens.scoring.images.scores import is_classification
from pagelens.views.elements.markup import render
from pagelens.views.kind import WorkedExample

_LABELS = ["form", "form", "form", "form", "letter", "memo"]
_PREDICTED = ["form", "form", "form", "letter", "letter", "form"]
_CLASSIFICATION_WORKINGS = {
    "accuracy": "4 right ÷ 6 images",
    "macro_f1": "(6/8 for form + 2/3 for letter + 0 for memo) ÷ 3 classes",
}
_RELEVANT_IMAGES, _RELEVANT_RANKS, _RANKS_DRAWN = 20, (2, 3, 6), 10


def worked_example(metric: AnyMetric, settings: Settings) -> WorkedExample:
    if is_classification(metric):
        return _of_classifier(metric)
    return _of_retriever(metric, Settings(k=settings.k, ap=settings.ap))


def _of_classifier(metric: AnyMetric) -> WorkedExample:
    chips = [(true, said, true == said) for true, said in zip(_LABELS, _PREDICTED, strict=True)]
    return WorkedExample(
        render("chips", caption="Each image's true class is above its prediction.", chips=chips),
        _CLASSIFICATION_WORKINGS.get(metric.key, ""),
        lists.label_scores(_LABELS, _PREDICTED).value(lists.MODEL, metric),
    )


def _of_retriever(metric: AnyMetric, settings: Settings) -> WorkedExample:
    never_found = range(len(_RELEVANT_RANKS) - _RELEVANT_IMAGES, 0)
    example = lists.ranking_scores([{*_RELEVANT_RANKS, *never_found}], [range(1, settings.k + 1)], settings)
    caption = f"One query's top {settings.k}. The gallery holds {_RELEVANT_IMAGES} relevant images."
    if settings.k > _RANKS_DRAWN:
        caption += f" No result after rank {_RANKS_DRAWN} is relevant."
    chips = [(rank, "", rank in _RELEVANT_RANKS) for rank in range(1, min(settings.k, _RANKS_DRAWN) + 1)]
    return WorkedExample(
        render("chips", caption=caption, chips=chips),
        _retrieval_workings(settings).get(metric.key_without_k, ""),
        example.value(lists.MODEL, metric),
    )


def _retrieval_workings(settings: Settings) -> dict[str, str]:
    k = settings.k
    ranks, findable = [rank for rank in _RELEVANT_RANKS if rank <= k], min(k, _RELEVANT_IMAGES)
    found, places, relevant = (
        f"{len(ranks)} found",
        f"{k} {'places' if k > 1 else 'place'}",
        f"{_RELEVANT_IMAGES} relevant",
    )
    precisions = " + ".join(f"{hits}/{rank}" for hits, rank in enumerate(ranks, start=1))
    divisor = {"hits": found, "min": places if k == findable else relevant, "all": relevant}[settings.ap]
    gains = " + ".join(f"{_discount(rank):.4f}" for rank in ranks)
    best_gain = sum(map(_discount, range(1, findable + 1)))
    nothing = "0 relevant results found"
    return {
        "map": f"({precisions}) ÷ {divisor}" if ranks else nothing,
        "nearest_neighbour_accuracy": "0 relevant first results ÷ 1 query",
        "precision": f"{found} ÷ {places}",
        "recall": f"{found} ÷ {relevant}",
        "mrr": f"1 ÷ rank {ranks[0]}" if ranks else nothing,
        "ndcg": f"({gains}) ÷ {best_gain:.4f} for the best possible ranking" if ranks else nothing,
    }


def _discount(rank: int) -> float:
    return 1 / math.log2(rank + 1)
