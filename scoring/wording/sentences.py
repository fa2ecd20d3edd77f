"""Sentences computed from the scores. Each holds with one model, a tie or missing results."""

import math
from collections.abc import Iterable, Sequence

from pagelens.scoring.analysis.comparison import held_back
from pagelens.scoring.base import benchmark
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.base.model_choice import unchosen_models
from pagelens.scoring.base.scores import Scores
from pagelens.scoring.core.notes import counted
from pagelens.scoring.wording.numbers import shown

NO_TRUTH = benchmark.NO_TRUTH
HOW_TO_LABEL = "To make it, run `pagelens review FOLDER`."
NO_RESULTS = "There are no results yet. Save a model's output under results/<set>/<model>/."


def listed(names: Sequence[str], most: int = 4) -> str:
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1} others"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def named(scores: Scores, models: Iterable[ModelId]) -> str:
    return listed([scores.label(model) for model in models])


def left_out_models(scores: Scores) -> str:
    """Names the folder's models that are not compared. Empty if all are."""
    names = [
        scores.benchmark.label(model) or f"the results in {model.results}"
        for model in unchosen_models(scores.benchmark, scores.models)
    ]
    return f"The ranking leaves out {listed(names)}." if names else ""


def leaders(scores: Scores) -> list[ModelId]:
    """The best model, with those that score exactly the same."""
    values = {model: scores.value(model, scores.ranking_metric) or 0.0 for model in scores.ranked()}
    best = next(iter(values.values()), 0.0)
    tied = [model for model, value in values.items() if math.isclose(value, best, abs_tol=1e-12)]
    return tied[:1] + [model for model in tied[1:] if model not in held_back(scores)]


def nothing_in_common(scores: Scores) -> str:
    """Empty unless scoring only what every model answered leaves nothing to score."""
    is_narrowed = scores.settings.common and len(scores.models) > 1 and scores.progress.reviewed
    if not is_narrowed or any(map(scores.ranked, scores.metrics)):
        return ""
    names = [scores.label(model) for model in scores.models]
    who = f"both {listed(names)}" if len(names) == 2 else f"all {len(names)} models"
    return f"No {scores.item_noun(scores.ranking_metric)[0]} was answered by {who}, so nothing is scored."


def lead(scores: Scores) -> str:
    """Who leads, on which metric, and against the baseline or else the runner-up."""
    metric, ranked, first = scores.ranking_metric, scores.ranked(), leaders(scores)
    if not ranked:
        return nothing_in_common(scores) or f"No model has a score for “{metric.title}”."
    best = scores.value(ranked[0], metric) or 0.0
    result = f"{shown(metric, best)} on “{metric.title}”"
    if all(metric.is_worst(scores.value(model, metric)) for model in ranked):
        who = scores.label(ranked[0]) if len(ranked) == 1 else "Every model"
        return f"{who} scores {result}, which is the worst possible."
    if len(ranked) == 1:
        alone = "" if left_out_models(scores) else " There is no other model to rank it against."
        return f"{scores.label(ranked[0])} scores {result}.{alone}"
    who, today = named(scores, first), _in_use_today(scores)
    if len(first) > 1:
        return f"{who} tie, with {result}. {today}".rstrip()
    if scores.baseline in ranked[1:]:
        return f"{who} scores {result}. {today}"
    if scores.baseline == ranked[0]:
        who = f"The one in use today, {who},"
    if ranked[1] in held_back(scores):
        return f"{who} leads with {result}."
    second = shown(metric, scores.value(ranked[1], metric))
    return f"{who} scores {result}. The next best, {scores.label(ranked[1])}, scores {second}."


def _in_use_today(scores: Scores) -> str:
    metric, baseline = scores.ranking_metric, scores.baseline
    if baseline is None or baseline not in scores.ranked():
        return ""
    if baseline in leaders(scores):
        return f"{scores.label(baseline)} is the one in use today."
    score = shown(metric, scores.value(baseline, metric))
    return f"The one in use today, {scores.label(baseline)}, scores {score}."


def in_partition(scores: Scores, partition: str) -> str:
    return f" in partition {partition}" if len(scores.partitions) > 1 else ""


def unknown_types(scores: Scores, model: ModelId) -> str:
    """The warning beside the score of a model that uses types which the truth lacks."""
    unknown = scores.benchmark.unknown_types(model)
    return f"⚠ {counted(len(unknown), 'type')} not in the truth" if unknown else ""
