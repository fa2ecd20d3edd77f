"""`pagelens decide`"""

import math
from pathlib import Path
from typing import Annotated, cast

import typer

from pagelens import scoring
from pagelens.cli.model_choice import Models, ResultSets, say_left_out, score_chosen
from pagelens.cli.options import AsJson, Folder, with_settings
from pagelens.cli.terminal import (
    complain,
    figure,
    print_json,
    print_notes,
    print_table,
    say,
    showing_progress,
)
from pagelens.scoring.analysis import acceptance
from pagelens.scoring.analysis.acceptance import DEFAULT_MAX_ERROR
from pagelens.scoring.analysis.savings import proposed
from pagelens.scoring.analysis.shifts import shifts, shifts_of_best
from pagelens.scoring.analysis.unlabelled import QUEUE_COLUMNS
from pagelens.scoring.api.decision import Decision
from pagelens.scoring.core.csv_files import spreadsheet_csv
from pagelens.scoring.core.notes import InputError, counted, quoted
from pagelens.scoring.core.settings import Settings
from pagelens.scoring.readers.formats.numbers import real_number
from pagelens.scoring.statistics.confidences import Unit
from pagelens.scoring.wording import savings, scope, sentences
from pagelens.scoring.wording import shifts as shift_wording
from pagelens.scoring.wording.advice import Advice, worded
from pagelens.scoring.wording.numbers import money, plain_percent
from pagelens.storage import write_atomic
from pagelens.views.decision import acceptance as wording


@with_settings
def decide(
    folder: Folder,
    results: ResultSets = None,
    model: Models = None,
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
    price: Annotated[
        list[str] | None,
        typer.Option(metavar="MODEL=P", help="A model's price for 1,000 pages or queries. Repeatable."),
    ] = None,
    review_cost: Annotated[
        float | None, typer.Option(metavar="C", help="The cost of reviewing one image, segment or document.")
    ] = None,
    correction_cost: Annotated[
        float | None,
        typer.Option(metavar="C", help="The cost of correcting one. By default, that of a review."),
    ] = None,
    queue: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Write each unlabelled answer with its route, accept or review, as CSV."
        ),
    ] = None,
    as_json: AsJson = False,
    *,
    settings: Settings,
) -> None:
    """Recommend a model by its total cost, and say how much of its work can go through unchecked."""
    with showing_progress():
        scores = score_chosen(folder, settings, results, model)
        decision = scoring.decide(
            scores,
            max_error=max_error,
            threshold=threshold,
            unit=cast(Unit | None, unit),
            prices=dict(map(_named_price, price or ())),
            review_cost=review_cost,
            correction_cost=correction_cost,
        )
    queued = _write_queue(decision, queue) if queue else []
    if as_json:
        print_json(decision.to_json())
        say_left_out(scores, model, complain)
        for line in queued:
            complain(line)
        return
    say(f"{scores.benchmark.name}: {scope.extent(scores)}")
    say_left_out(scores, model)
    if not scores.progress.reviewed:
        say(f"{sentences.NO_TRUTH} {sentences.HOW_TO_LABEL}")
    elif not scores.models:
        say(sentences.NO_RESULTS)
    else:
        _print_advice(worded(decision.recommendation))
        if saving := proposed(decision.recommendation):
            say(f"{savings.sentence(saving)} {savings.invitation(saving)}")
            say(f"  {savings.command(saving, str(folder))}")
        _print_totals(decision)
        _print_figures(decision)
        # A threshold is a promise about the rest, which needs a random sample of scored items.
        if not (scores.progress.is_hand_picked or sentences.nothing_in_common(scores)):
            _print_acceptance(decision)
        _print_shifts(decision)
    if queued:
        say()
    for line in queued:
        say(line)
    if notes := decision.notes:
        say()
        print_notes(notes)


def _write_queue(decision: Decision, path: Path) -> list[str]:
    """Returns what to say of it."""
    scores = decision.scores
    queues = {model: rows for model in scores.standings() if (rows := decision.queue(model))}
    if not queues:
        raise InputError(
            "There is nothing to queue, since no chosen model has classified or split an unlabelled item. "
            "Add new items with `pagelens init`, and answer them with `pagelens run`."
        )
    table = [QUEUE_COLUMNS, *(row.values() for rows in queues.values() for row in rows)]
    write_atomic(path, spreadsheet_csv(table))
    said = [f"Wrote the queue to {path}."]
    for model, rows in queues.items():
        label, total = scores.label(model), counted(len(rows), decision.recommendation.terms.unit or "answer")
        if (threshold := decision.queue_threshold(model)) is None:
            said.append(f"{label} has no threshold to promise, so everything goes to review: {total}.")
            continue
        accepted = sum(row["route"] == "accept" for row in rows)
        said.append(f"{label}: {accepted:,} of {total} accepted, at a confidence of {threshold} or more.")
        if (compared := shifts(scores, model)) and compared.found:
            said.append(f"Warning: {shift_wording.promise_in_doubt(scores, compared)}")
    return said


def _print_shifts(decision: Decision) -> None:
    scores = decision.scores
    if compared := shifts_of_best(scores, decision.model):
        say()
        say(f"{shift_wording.headline(scores, compared)} {shift_wording.limits(compared)}".strip())
        for shift in compared.found:
            say(f"  - {shift_wording.finding(scores, compared, shift)}")


def _named_price(given: str) -> tuple[str, float]:
    name, _, amount = given.rpartition("=")
    if not name or math.isnan(price := real_number(amount)):
        raise InputError(f"Write a price as MODEL=AMOUNT, such as azure=3, and not {quoted(given)}.")
    return name.strip(), price


def _print_advice(advice: Advice) -> None:
    say()
    say(advice.headline)
    sections = {"Why": advice.reasons, "What would change it": advice.changes, "Bear in mind": advice.caveats}
    for title, points in sections.items():
        if points:
            say(f"{title}:")
        for point in points:
            say(f"  - {point}")


def _print_totals(decision: Decision) -> None:
    scores, found = decision.scores, decision.recommendation
    if not found.counts_people:
        return
    terms, rows = found.terms, [["model", "price", "review", "correction", "total"]]
    for model in found.cheapest_first(found.totals):
        cost = found.totals[model]
        amounts = (cost.price, cost.review, cost.correction, cost.total)
        rows.append([scores.label(model), *(money(scores, amount) for amount in amounts)])
    say()
    say("The total cost of 1,000 pages")
    print_table(rows, text_columns=1)
    say(
        f"Reviewing one {terms.unit} costs {money(scores, terms.review_cost)}, and correcting one "
        f"{money(scores, terms.correction)}. Each model is at the threshold that keeps the error "
        f"at or below {plain_percent(terms.max_error or 0)}. A model that has none is reviewed in full."
    )


def _print_figures(decision: Decision) -> None:
    scores, found = decision.scores, decision.recommendation
    metric = scores.ranking_metric
    header = [metric.key, f"cost_per_1000_{found.per}", "seconds p50", "p95", "calibration_error"]
    rows = [["model", *header]]
    for model, cost in found.costs.items():
        calibration = decision.calibration_error(model)
        figures = (scores.value(model, metric), cost.per_1000_pages, cost.p50, cost.p95, calibration)
        rows.append([scores.label(model), *map(figure, figures)])
    say()
    print_table(rows, text_columns=1)
    currency = f" Costs are in {found.terms.currency}." if found.terms.currency else ""
    say(f"A dash stands for unknown.{currency}")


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
