"""Sentences computed from the scores. Each holds with one model, a tie or missing results."""

import math
from collections.abc import Sequence

from pagelens.scoring.benchmark import ModelId
from pagelens.scoring.discovery import AnyScores
from pagelens.scoring.notes import counted
from pagelens.scoring.scores import Scores
from pagelens.scoring.settings import AP_DENOMINATORS
from pagelens.scoring.splitting.scores import SplitScores
from pagelens.views.elements.numbers import gap, shown

NO_RESULTS = "There are no results yet. Save a model's output under results/<set>/<model>/."
SUSPECTS = (
    "Where all the chosen models agree with each other, and against the truth. "
    "Either they share a weakness, or the label is wrong."
)
TOO_FEW_TO_AGREE = "Agreement takes two models. Choose more on the left."


def listed(names: Sequence[str], most: int = 4) -> str:
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1} others"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def extent(scores: AnyScores) -> str:
    """How much is scored."""
    if isinstance(scores, SplitScores):
        benchmark = scores.benchmark
        pages = sum(benchmark.documents[position].page_count for position in scores.documents.tolist())
        parts = [counted(len(scores.documents), "document"), counted(pages, "page")]
        parts += [counted(len(benchmark.types), "type")] * bool(benchmark.types)
        parts += [f"{len(benchmark.left_out):,} more left out for invalid truth"] * bool(benchmark.left_out)
    else:
        catalogue, judgements = scores.benchmark.catalogue, scores.benchmark.judgements
        parts = [counted(len(catalogue), "image")] if catalogue.classes else []
        parts += [counted(len(catalogue.classes), "class", "classes")] * bool(catalogue.classes)
        parts += [counted(len(judgements.queries), "judged query", "judged queries")] if judgements else []
        parts += [counted(len(scores.partitions), "partition")] * (len(scores.partitions) > 1)
    return ", ".join(parts + ["synthetic data"] * scores.benchmark.config.synthetic)


def method(scores: AnyScores, *, medians: bool = True) -> str:
    """The settings behind the figures. Without `medians`, they are those of one partition."""
    settings, parts = scores.settings, []
    if isinstance(scores, SplitScores):
        within = (
            f"within {counted(settings.tolerance, 'page')}" if settings.tolerance else "on the exact page"
        )
        parts.append(
            f"Segments match when {100 * settings.iou:g}% of their pages overlap, and cuts {within}."
        )
    else:
        if medians and len(scores.partitions) > 1:
            parts.append(f"Each score is the median of {len(scores.partitions)} partitions.")
        if scores.retrievers:
            parts.append(ap_choice(scores))
    if settings.common:
        parts.append("Only what every model answered is scored.")
    return " ".join(parts)


def ap_choice(scores: AnyScores) -> str:
    divisor = AP_DENOMINATORS[scores.settings.ap].replace("K", str(scores.settings.k))
    return f"Average precision divides by {divisor} (“{scores.settings.ap}”)."


def leaders(scores: AnyScores) -> list[ModelId]:
    """The best model, with those that score exactly the same."""
    values = {model: scores.value(model, scores.ranking_metric) or 0.0 for model in scores.ranked()}
    best = next(iter(values.values()), 0.0)
    return [model for model, value in values.items() if math.isclose(value, best, abs_tol=1e-12)]


def lead(scores: AnyScores) -> str:
    """Who leads, on which metric, and by how much."""
    metric, ranked, first = scores.ranking_metric, scores.ranked(), leaders(scores)
    if not ranked:
        return f"No model has a score for “{metric.title}”."
    best = scores.value(ranked[0], metric) or 0.0
    result = f"{shown(metric, best)} on “{metric.title}”"
    if len(first) > 1:
        return f"{listed([scores.label(model) for model in first])} tie, with {result}."
    if len(ranked) == 1:
        return f"{scores.label(ranked[0])} scores {result}. There is no other model to rank it against."
    margin = gap(metric, best - (scores.value(ranked[1], metric) or 0.0))
    return f"{scores.label(ranked[0])} leads with {result}, {margin} ahead of {scores.label(ranked[1])}."


def in_partition(scores: Scores, partition: str) -> str:
    return f" in partition {partition}" if len(scores.partitions) > 1 else ""


def unknown_types(scores: AnyScores, model: ModelId) -> str:
    """What stands beside the score of a model whose types are not the truth's."""
    unknown = scores.benchmark.unknown_types(model) if isinstance(scores, SplitScores) else []
    return f"⚠ {counted(len(unknown), 'type')} not in the truth" if unknown else ""
