"""`pagelens decide`"""

import math
from typing import Annotated, cast

import typer

from pagelens import scoring
from pagelens.cli.options import AsJson, Folder, ResultSet, with_settings
from pagelens.cli.terminal import figure, print_json, print_notes, print_table, say, showing_progress
from pagelens.scoring.analysis import acceptance
from pagelens.scoring.analysis.acceptance import DEFAULT_MAX_ERROR
from pagelens.scoring.api.decision import Decision
from pagelens.scoring.core.settings import Settings
from pagelens.scoring.statistics.confidences import Unit
from pagelens.scoring.wording import sentences
from pagelens.scoring.wording.advice import Advice, worded
from pagelens.views.decision import acceptance as wording


@with_settings
def decide(
    folder: Folder,
    results: ResultSet = None,
    max_error: Annotated[
        float | None,
        typer.Option(
            metavar="E",
            help=f"Find the threshold for this share of wrong items. By default {DEFAULT_MAX_ERROR}.",
        ),
    ] = None,
    threshold: Annotated[
        str | None, typer.Option(metavar="T", help="Accept from this confidence up: a number, or a word.")
    ] = None,
    unit: Annotated[
        str | None, typer.Option(metavar="NAME", help="For splitters: segment, the default, or document.")
    ] = None,
    as_json: AsJson = False,
    *,
    settings: Settings,
) -> None:
    """Print each model's cost and speed, and how much of its work can go through unchecked."""
    with showing_progress():
        scores = scoring.score(folder, settings, results=results)
        decision = scores.decide(max_error=max_error, threshold=threshold, unit=cast(Unit | None, unit))
    if as_json:
        print_json(decision.to_json())
        return
    say(f"{scores.benchmark.name}: {scores.extent()}")
    if not scores.progress.reviewed:
        say(f"{sentences.NO_TRUTH} {sentences.HOW_TO_LABEL}")
    elif not scores.models:
        say(sentences.NO_RESULTS)
    else:
        _print_advice(worded(scores, decision.recommendation))
        _print_figures(decision)
        # A threshold is a promise about the rest, which needs a random sample of scored items.
        if not (scores.progress.is_hand_picked or sentences.nothing_in_common(scores)):
            _print_acceptance(decision)
    if notes := decision.notes:
        say()
        print_notes(notes)


def _print_advice(advice: Advice) -> None:
    say()
    say(advice.headline)
    for title, points in (("Why", advice.reasons), ("What would change it", advice.changes)):
        say(f"{title}:")
        for point in points:
            say(f"  - {point}")


def _print_figures(decision: Decision) -> None:
    scores = decision.scores
    metric, config = scores.ranking_metric, scores.benchmark.config
    rows = [
        ["results", "model", metric.key, "cost_per_1000_pages", "seconds p50", "p95", "calibration_error"]
    ]
    for model, cost in decision.recommendation.costs.items():
        calibration = decision.calibration_error(model)
        figures = (scores.value(model, metric), cost.per_1000_pages, cost.p50, cost.p95, calibration)
        rows.append([*model, *map(figure, figures)])
    say()
    print_table(rows, text_columns=2)
    currency = [f"Costs are in {config.currency}."] if config.currency else []
    examples = ["The prices are examples."] if config.example_prices else []
    say(" ".join(["A dash stands for unknown.", *currency, *examples]))


def _print_acceptance(decision: Decision) -> None:
    scores, rated = decision.scores, decision.confidences
    say()
    say("Automatic acceptance")
    for model, confidences in rated.items():
        found = decision.acceptance[model]
        said = [] if found.max_error is None else [wording.promise(found, found.max_error)]
        if found.threshold is not None and math.isnan(acceptance.on_scale(confidences, found.threshold)):
            form = "words, such as high" if confidences.in_words else "numbers"
            said.append(f"Its confidences are {form}, so this threshold accepts nothing.")
        elif found.threshold is not None:
            said += [wording.outcome(found), wording.counts(found, confidences)]
        say(f"{scores.label(model)}: {' '.join(said)}")
    if unrated := [scores.label(model) for model in scores.standings() if model not in rated]:
        say(wording.without_confidences(unrated))
    methods = (sentence for confidences in rated.values() for sentence in wording.method(confidences))
    if rated:
        say(" ".join(dict.fromkeys(methods)))
