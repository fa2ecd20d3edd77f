"""What a fix would gain: the errors of one kind are repaired alone, and the model is scored again.

TIDE does the same for object detection (Bolya et al., 2020).
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from statistics import median
from typing import NamedTuple

import numpy as np

from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.base.scores import Scores
from pagelens.scoring.core.arrays import Ints, Mask
from pagelens.scoring.core.memo import memoised
from pagelens.scoring.core.metric import AnyMetric, Tally
from pagelens.scoring.images.findings.cases import ordered_queries
from pagelens.scoring.images.metrics import accuracy
from pagelens.scoring.images.records import NOTHING
from pagelens.scoring.images.retrieval import Retrieval
from pagelens.scoring.images.scores import ImageScores, is_classification
from pagelens.scoring.splitting.alignment import Alignment, Layout, Matches, type_codes
from pagelens.scoring.splitting.findings.cases import scored_errors
from pagelens.scoring.splitting.findings.errors import Error, Outcome, outcomes
from pagelens.scoring.splitting.scores import SplitScores

RANKED_LOW, PARTLY_FOUND, NOT_FOUND, NO_RESULTS = (
    "ranked too low",
    "partly found",
    "nothing found",
    "no results",
)


class Gain(NamedTuple):
    kind: str
    errors: int
    gain: float
    """The change in the metric."""
    classes: tuple[str, ...] = ()
    """Of a confused pair: the true class, and the predicted one, which is empty where there is none."""


def gain_metric(scores: Scores, model: ModelId) -> AnyMetric | None:
    """The ranking metric. For a model that lacks it, the first usual one that the model has."""
    metrics = [scores.ranking_metric, *map(scores.metric, scores.ranking_keys)]
    return next((metric for metric in metrics if scores.has_score(model, metric)), None)


@memoised
def gains(scores: Scores, model: ModelId, partition: str | None = None) -> list[Gain]:
    """The kinds that occur, the best fix first. Over all partitions, the gain is that of their median."""
    if (metric := gain_metric(scores, model)) is None:
        return []
    names = scores.partitions if partition is None else [partition]
    before = {name: value for name in names if (value := scores.value_in(model, metric, name)) is not None}
    by_kind = defaultdict[str, dict[str, Gain]](dict)
    for name, value in before.items():
        for fix in _fixes(scores, model, metric, name, value):
            by_kind[fix.kind][name] = fix

    def over_partitions(fixes: dict[str, Gain]) -> Gain:
        after = median(value + (fixes[name].gain if name in fixes else 0) for name, value in before.items())
        count = sum(fix.errors for fix in fixes.values())
        return next(iter(fixes.values()))._replace(errors=count, gain=after - median(before.values()))

    found = map(over_partitions, by_kind.values())
    return sorted(found, key=lambda fix: (-round(metric.sign * fix.gain, 12), -fix.errors, fix.kind))


def queries_of_kind(scores: ImageScores, model: ModelId, partition: str, kind: str) -> Ints:
    """The worst query first."""
    queries = scores.retrieval(model, partition).queries[_faulty(scores, model, partition)[kind]]
    worst_first = ordered_queries(scores, model, partition, "worst")
    return worst_first[np.isin(worst_first, queries)]


def _fixes(
    scores: Scores, model: ModelId, metric: AnyMetric, partition: str, before: float
) -> Iterator[Gain]:
    def change(after: Tally | None) -> float:
        return after.value - before if after else 0.0

    if isinstance(scores, SplitScores):
        for kind, errors in scored_errors(scores, model).items():
            tally = metric.count(_resplit(scores, model, errors), scores.benchmark.labelled)
            yield Gain(str(kind), len(errors), change(tally and tally.only(scores.documents)))
    elif isinstance(scores, ImageScores) and is_classification(metric):
        answers = scores.classification(model, partition)
        wrong = zip(
            *(side[~answers.right].tolist() for side in (answers.true, answers.predicted)), strict=True
        )
        for (true, said), count in Counter(wrong).items():
            if metric.tally is accuracy:  # there can be thousands of pairs, and this needs no second count
                gain = count / len(answers.images)
            else:
                pair = (answers.true == true) & (answers.predicted == said)
                gain = change(
                    metric.count(replace(answers, predicted=np.where(pair, true, answers.predicted)))
                )
            classes = (answers.classes[true], "" if said == NOTHING else answers.classes[said])
            yield Gain(
                f"{classes[0]} taken for {classes[1]}" if classes[1] else f"{classes[0]} unanswered",
                count,
                gain,
                classes,
            )
    elif isinstance(scores, ImageScores):
        for name, rows in _faulty(scores, model, partition).items():
            if rows.any():
                repair = _reordered if name == RANKED_LOW else _completed
                repaired = repair(scores.retrieval(model, partition), rows)
                yield Gain(name, int(rows.sum()), change(scores.searching.count(metric, repaired, partition)))


def _resplit(scores: SplitScores, model: ModelId, errors: list[Error]) -> Matches:
    """The true segments in place of the predicted ones. A segment with another kind of error keeps it."""
    old, found = scores.matches(model).alignment, outcomes(scores.matches(model))
    repairable = (Outcome.MATCHED, errors[0].kind)
    added = {i for error in errors for i in error.true if found.true[i] in repairable}
    removed = {i for error in errors for i in error.predicted if found.predicted[i] in repairable}
    splits = old.predicted.splits()
    for document in {error.document for error in errors}:
        first = int(old.predicted.first_segment[document])
        splits[document] = [segment for i, segment in enumerate(splits[document], first) if i not in removed]
    for index in sorted(added):
        splits[old.truth.document[index]].append(old.truth.segments[index])
    predicted = Layout(old.axis, splits, type_codes(scores.benchmark))
    answered, truth_typed = old.answered | (predicted.counts > 0), old.typed or old.lacks_types
    return Matches(
        Alignment(old.truth, predicted, answered, truth_typed=truth_typed, model_typed=old.typed),
        scores.settings,
    )


def _faulty(scores: ImageScores, model: ModelId, partition: str) -> dict[str, Mask]:
    """By kind: which scored queries have it. One can be both ranked too low and partly found."""
    retrieval, common = scores.retrieval(model, partition), scores.settings.common
    lacking = retrieval.hits < np.minimum(retrieval.relevant_counts, retrieval.depth)
    kinds = {
        RANKED_LOW: (retrieval.gains[:, 1:] > np.maximum(retrieval.gains[:, :-1], 0)).any(axis=1),
        PARTLY_FOUND: lacking & (retrieval.hits > 0),
        NOT_FOUND: lacking & (retrieval.hits == 0) & retrieval.answered,
        NO_RESULTS: ~retrieval.answered,
    }
    scored = np.isin(retrieval.queries, scores.searching.answered_by_all(partition)) if common else True
    return {kind: rows & scored for kind, rows in kinds.items()}


def _reordered(retrieval: Retrieval, rows: Mask) -> Retrieval:
    """Some queries with their own top K in the best order."""
    return replace(
        retrieval, gains=np.where(rows[:, None], np.sort(retrieval.gains)[:, ::-1], retrieval.gains)
    )


def _completed(retrieval: Retrieval, rows: Mask) -> Retrieval:
    """Some queries with the relevant results that they lack, best first, in the places of the others."""
    filled = retrieval.gains.copy()
    for row in np.flatnonzero(rows).tolist():
        grades = retrieval.relevance.grades(int(retrieval.queries[row]))
        wanted = Counter(
            grades.values() if grades else [1] * min(retrieval.relevant_counts[row], retrieval.depth)
        )
        lacking = sorted(
            (g for g in (wanted - Counter(filled[row].tolist())).elements() if g > 0), reverse=True
        )
        places = np.flatnonzero(filled[row] <= 0)[: len(lacking)]
        filled[row, places] = lacking[: len(places)]
    return replace(retrieval, gains=filled)
