"""`pagelens score`"""

from pathlib import Path
from typing import Annotated

import typer

from pagelens import scoring
from pagelens.cli.model_choice import Models, ResultSets, say_left_out, score_chosen
from pagelens.cli.options import AsJson, Folder, with_settings
from pagelens.cli.requirements import Require, print_requirements, warn_of_config
from pagelens.cli.terminal import (
    FAILED,
    complain,
    figure,
    print_json,
    print_notes,
    print_table,
    say,
    showing_progress,
)
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.analysis.requirements import enforced, with_requirements
from pagelens.scoring.analysis.slices import json_with_slices, slices_of
from pagelens.scoring.core.settings import Settings
from pagelens.scoring.wording import requirements, scope, sentences, verdicts
from pagelens.views.exports.files import write_metric_files
from pagelens.views.overview.breakdowns import rival_phrase, slice_verdict
from pagelens.views.overview.leaderboard import cost_columns

Rows = list[list[str]]


@with_settings
def score(
    folder: Folder,
    results: ResultSets = None,
    model: Models = None,
    as_json: AsJson = False,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write the scores here, as JSON and CSV.")
    ] = None,
    further: Annotated[bool, typer.Option("--all", help="Print the further metrics too.")] = False,
    by: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Also score each value of this attribute.")
    ] = None,
    require: Require = None,
    *,
    settings: Settings,
) -> None:
    """Print the metrics of every result set, or of the chosen models."""
    by, checks = by or [], require or []
    with showing_progress():
        if results or model:
            scores = score_chosen(folder, settings, results, model)
        else:
            scores = scoring.score(folder, settings)
        scores.summary_rows()
        tables = {name: _slice_table(scores, name) for name in by}
        failures = enforced(scores, scores.standings(), checks)
        written = write_metric_files(scores, out, by, checks) if out else []
        body = with_requirements(json_with_slices(scores, by), scores, checks) if as_json else None
    if as_json:
        print_json(body)
    else:
        _print_scores(scores, further, tables, checks)
        if optimism := verdicts.optimism(scores):
            say(optimism)
        say_left_out(scores, model)
    for path in written:
        complain(f"Wrote {path}")
    warn_of_config(scores)
    for failure in failures:
        complain(requirements.sentence(scores, failure))
    if failures:
        raise typer.Exit(FAILED)


def _slice_table(scores: AnyScores, name: str) -> Rows:
    metric, models = scores.ranking_metric, scores.ranked()
    rows = [[name, scores.item_noun(metric)[1], *map(scores.label, models), "another model ahead"]]
    for one in slices_of(scores, name):
        cells = []
        for model in models:
            interval = one.intervals.get(model)
            spread = f" ({figure(interval.low)} to {figure(interval.high)})" if interval else ""
            cells.append(figure(one.scores.value(model, one.metric)) + spread)
        rows.append([one.value, f"{one.count:,}", *cells, rival_phrase(scores, one)])
    return rows if len(models) > 1 else [row[:-1] for row in rows]


def _print_scores(scores: AnyScores, further: bool, slices: dict[str, Rows], checks: list[str]) -> None:
    say(f"{scores.benchmark.name}: {scope.extent(scores)}")
    if not scores.progress.reviewed:
        say(f"{sentences.NO_TRUTH} {sentences.HOW_TO_LABEL}")
    elif scores.models:
        say(f"Ranked by {scores.ranking_metric.key}. {scope.method(scores)}")
        say()
        shown = [m for m in scores.applicable() if further or m in scores.main_metrics()]
        header = [
            metric.key if metric.higher_is_better else f"{metric.key} (lower is better)" for metric in shown
        ]
        costs = cost_columns(scores)
        rows = [["results", "model", *header, *(column.key for column in costs.columns), "coverage"]]
        for model in scores.standings():
            cells = []
            for metric in shown:
                values = scores.values(model, metric).values()
                spread = f" ({figure(min(values))} to {figure(max(values))})" if len(values) > 1 else ""
                cells.append(figure(scores.value(model, metric)) + spread)
            rows.append(
                [
                    model.results,
                    scores.label(model),
                    *cells,
                    *map(str, costs.row(model)),
                    str(scores.coverage(model)),
                ]
            )
        print_table(rows, text_columns=2)
        print_requirements(scores, scores.standings(), checks)
        for name, table in slices.items():
            say()
            about = (
                f"{scores.ranking_metric.key} by {name}, with 95% intervals. {slice_verdict(scores, name)}"
            )
            say(about.strip())
            say()
            print_table(table)
    else:
        say(sentences.NO_RESULTS)
    if scores.notes:
        say()
        print_notes(scores.notes)
