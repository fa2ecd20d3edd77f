"""What scores, comparisons and decisions say about themselves, in the app's figures and sentences."""

from collections.abc import Sequence

from pagelens.scoring.analysis.comparison import Comparison, Difference, against_leader
from pagelens.scoring.analysis.recommendation import Recommendation
from pagelens.scoring.analysis.requirements import configured
from pagelens.scoring.base.benchmark import NO_RESULTS, ModelId
from pagelens.scoring.base.scores import Scores
from pagelens.scoring.core.display import Summary, note_lines
from pagelens.scoring.core.metric import AnyMetric
from pagelens.scoring.core.notes import Note
from pagelens.scoring.statistics.resampling import Interval
from pagelens.scoring.wording import numbers, requirements, scope, sentences, verdicts
from pagelens.scoring.wording.advice import worded


def of_scores(scores: Scores) -> Summary:
    """Who leads and how sure that is, over the leaderboard. With nothing to score, what was read."""
    if lacking := _lacking(scores):
        rows = [[scores.label(model), model.results] for model in scores.models]
        notes = note_lines(scores.notes, "scores")
        return Summary(_title(scores), lacking, ["Model", "Result set"], rows, notes, text_columns=2)
    first, *others = scores.main_metrics()
    standings = against_leader(scores)

    def row(model: ModelId) -> list[str]:
        interval = (
            standings[model].interval if model in standings and not scores.progress.is_hand_picked else None
        )
        return [
            scores.label(model),
            numbers.shown(first, scores.value(model, first)),
            numbers.span(first, interval) or numbers.ABSENT,
            *(numbers.shown(metric, scores.value(model, metric)) for metric in others),
            str(scores.coverage(model)),
        ]

    above = [sentences.lead(scores), verdicts.how_sure(scores), sentences.left_out_models(scores)]
    above += [requirements.summary(scores)] if configured(scores)[0] else []
    header = ["Model", _heading(first), "95% interval", *map(_heading, others), "Answered"]
    below = [scope.method(scores), verdicts.unanswered(scores), verdicts.type_warning(scores)]
    rows = [row(model) for model in scores.standings()]
    return Summary(_title(scores), above, header, rows, [*below, *note_lines(scores.notes, "scores")])


def of_comparison(comparison: Comparison) -> Summary:
    """The verdict, over the differences that it rests on."""
    scores = comparison.scores
    a, b = scores.label(comparison.a), scores.label(comparison.b)
    title = f"{b} against the baseline {a}, on {_title(scores)}"
    if lacking := _lacking(scores):
        return Summary(title, lacking)

    def row(found: Difference) -> list[str]:
        return [_heading(found.metric), *difference_cells(comparison, found)]

    above = [verdicts.who_leads(comparison), *verdicts.qualifications(comparison)]
    header = ["Metric", a, b, "Difference", "95% interval", "Test", "Wins / ties / losses"]
    rows = [row(found) for metric in scores.main_metrics() if (found := comparison.reported.get(metric.key))]
    below = [
        f"The differences and the wins are those of {b}. Call .table() for every metric." if rows else "",
        scope.method(scores, medians=not comparison.named),
        verdicts.unanswered(scores),
        verdicts.type_warning(scores),
    ]
    return Summary(title, above, header, rows, [*below, *note_lines(scores.notes, "comparison.scores")])


def claimed(comparison: Comparison, found: Difference) -> tuple[Interval | None, float | None, str]:
    """The interval and p that a table may show, and the words that stand in place of a missing interval."""
    if comparison.scores.progress.is_hand_picked:
        return None, None, "not a random sample"
    return found.interval, found.p, "too few items"


def difference_cells(comparison: Comparison, found: Difference) -> list[str]:
    """Both scores, their difference with its interval and test, and the wins, ties and losses."""
    metric, (interval, p, lacking) = found.metric, claimed(comparison, found)
    return [
        numbers.shown(metric, found.a),
        numbers.shown(metric, found.b),
        numbers.signed_with_unit(metric, found.value),
        " to ".join(numbers.signed(metric, end) for end in interval or ()) or lacking,
        numbers.ABSENT if p is None else numbers.p_value(p),
        " / ".join(f"{count:,}" for count in found.record),
    ]


def of_recommendation(found: Recommendation, notes: Sequence[Note]) -> Summary:
    """The advice and its reasons, over each model's score, cost and speed."""
    scores = found.scores
    if lacking := _lacking(scores):
        return Summary(_title(scores), lacking)
    advice, metric = worded(found), scores.ranking_metric
    rows = [
        [
            scores.label(model),
            numbers.shown(metric, scores.value(model, metric)),
            *(
                numbers.money(scores, amount, found.terms.currency)
                for amount in (cost.per_1000_pages, found.total(model))
            ),
            numbers.duration(cost.p50),
        ]
        for model, cost in found.costs.items()
    ]
    header = ["Model", _heading(metric), f"Price of 1,000 {found.per}", "Total cost", "Median time"]
    below = [
        *advice.caveats,
        f"What would change the recommendation: {' '.join(advice.changes)}" if advice.changes else "",
        "Call .table() for what each model can do unchecked.",
        *note_lines(notes, "decision"),
    ]
    return Summary(_title(scores), [advice.headline, *advice.reasons], header, rows, below)


def _title(scores: Scores) -> str:
    return f"{scores.benchmark.name}: {scope.extent(scores)}"


def _heading(metric: AnyMetric) -> str:
    return metric.title if metric.higher_is_better else f"{metric.title} (lower is better)"


def _lacking(scores: Scores) -> list[str]:
    no_truth = [] if scores.progress.reviewed else [sentences.NO_TRUTH]
    return no_truth if scores.models else [*no_truth, NO_RESULTS]
