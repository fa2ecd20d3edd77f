"""`pagelens decide`"""

import math
from typing import Annotated, cast

import typer

from pagelens import scoring
from pagelens.cli.options import AsJson, Folder, ResultSet, with_settings
from pagelens.cli.terminal import figure, print_json, print_notes, print_table, say, showing_progress
from pagelens.scoring.analysis import acceptance
from pagelens.scoring.analysis.acceptance import DEFAULT_MAX_ERROR, Acceptance, Threshold
from pagelens.scoring.analysis.costs import model_costs, price_notes
from pagelens.scoring.analysis.recommendation import recommend
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.base.scores import JSON_FORMAT, Row, Scores, model_columns
from pagelens.scoring.core.notes import InputError, quoted
from pagelens.scoring.core.settings import Settings
from pagelens.scoring.readers.formats.numbers import real_number
from pagelens.scoring.statistics.confidences import LEVELS, Confidences, Unit, level_of
from pagelens.scoring.wording import sentences
from pagelens.views.decision import acceptance as wording
from pagelens.views.decision.recommendation import Advice, worded

Rated = dict[ModelId, tuple[Confidences, Acceptance]]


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
    if threshold is not None and max_error is not None:
        raise InputError("Give --threshold or --max-error, and not both.")
    given = None if threshold is None else _threshold(threshold)
    bearable = acceptance.checked_max_error(DEFAULT_MAX_ERROR if max_error is None else max_error)
    rated: Rated = {}
    with showing_progress():
        scores = scoring.score(folder, settings, results=results)
        for model in scores.standings():
            if confidences := acceptance.confidences_of(scores, model, cast(Unit | None, unit)):
                found = (
                    acceptance.for_max_error(confidences, bearable)
                    if given is None
                    else acceptance.at_threshold(confidences, given)
                )
                rated[model] = confidences, found
        recommended = recommend(scores, max_error=bearable)
    if as_json:
        print_json(
            {"format": JSON_FORMAT, "currency": scores.benchmark.config.currency or None}
            | _json(scores, rated)
            | {"recommendation": recommended.to_json()}
        )
        return
    say(f"{scores.benchmark.name}: {scores.extent()}")
    if not scores.progress.reviewed:
        say(f"{sentences.NO_TRUTH} {sentences.HOW_TO_LABEL}")
    elif not scores.models:
        say(sentences.NO_RESULTS)
    else:
        _print_advice(worded(scores, recommended))
        _print_figures(scores, rated)
        if not scores.progress.is_hand_picked:  # a threshold is a promise about the rest
            _print_acceptance(scores, rated)
    if notes := [*scores.notes, *price_notes(scores)]:
        say()
        print_notes(notes)


def _threshold(text: str) -> Threshold:
    if math.isfinite(number := real_number(text)):
        return number
    if math.isnan(level := level_of(text)):
        raise InputError(f"The threshold {quoted(text)} is neither a number nor one of {', '.join(LEVELS)}.")
    return LEVELS[int(level)]


def _json(scores: Scores, rated: Rated) -> Row:
    def of_model(model: ModelId) -> Row:
        if model not in rated:
            return {"calibration_error": None, "auto_accept": None}
        confidences, found = rated[model]
        return {
            "calibration_error": acceptance.calibration_error(confidences),
            "auto_accept": found.to_json(),
        }

    return {
        "example_prices": scores.benchmark.config.example_prices,
        "models": [
            model_columns(model) | cost.to_json() | of_model(model)
            for model, cost in model_costs(scores).items()
        ],
    }


def _print_advice(advice: Advice) -> None:
    say()
    say(advice.headline)
    for title, points in (("Why", advice.reasons), ("What would change it", advice.changes)):
        say(f"{title}:")
        for point in points:
            say(f"  - {point}")


def _print_figures(scores: Scores, rated: Rated) -> None:
    metric, config = scores.ranking_metric, scores.benchmark.config
    rows = [
        ["results", "model", metric.key, "cost_per_1000_pages", "seconds p50", "p95", "calibration_error"]
    ]
    for model, cost in model_costs(scores).items():
        calibration = acceptance.calibration_error(rated[model][0]) if model in rated else None
        figures = (scores.value(model, metric), cost.per_1000_pages, cost.p50, cost.p95, calibration)
        rows.append([*model, *map(figure, figures)])
    say()
    print_table(rows, text_columns=2)
    currency = [f"Costs are in {config.currency}."] if config.currency else []
    examples = ["The prices are examples."] if config.example_prices else []
    say(" ".join(["A dash stands for unknown.", *currency, *examples]))


def _print_acceptance(scores: Scores, rated: Rated) -> None:
    say()
    say("Automatic acceptance")
    for model, (confidences, found) in rated.items():
        said = [] if found.max_error is None else [wording.promise(found, found.max_error)]
        if found.threshold is not None and math.isnan(acceptance.on_scale(confidences, found.threshold)):
            form = "words, such as high" if confidences.in_words else "numbers"
            said.append(f"Its confidences are {form}, so this threshold accepts nothing.")
        elif found.threshold is not None:
            said += [wording.outcome(found), wording.counts(found, confidences)]
        say(f"{scores.label(model)}: {' '.join(said)}")
    if unrated := [scores.label(model) for model in scores.standings() if model not in rated]:
        say(wording.without_confidences(unrated))
    methods = (sentence for confidences, _ in rated.values() for sentence in wording.method(confidences))
    if rated:
        say(" ".join(dict.fromkeys(methods)))
