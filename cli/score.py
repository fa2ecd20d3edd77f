"""`pagelens score`"""

from pathlib import Path
from typing import Annotated

import typer

from pagelens import scoring
from pagelens.cli.options import AsJson, Folder, ResultSet, with_settings
from pagelens.cli.terminal import (
    complain,
    figure,
    print_json,
    print_notes,
    print_table,
    say,
    showing_progress,
)
from pagelens.scoring.discovery import AnyScores
from pagelens.scoring.settings import Settings
from pagelens.views import sentences
from pagelens.views.exports.metric_files import write_metric_files
from pagelens.views.leaderboard import cost_columns


@with_settings
def score(
    folder: Folder,
    results: ResultSet = None,
    as_json: AsJson = False,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write one JSON and two CSV files here.")
    ] = None,
    further: Annotated[bool, typer.Option("--all", help="Print the further metrics too.")] = False,
    *,
    settings: Settings,
) -> None:
    """Print the metrics of every result set, or of one."""
    with showing_progress():
        scores = scoring.score(folder, settings, results=results)
        scores.applicable()
    written = write_metric_files(scores, out) if out else []
    if as_json:
        print_json(scores.to_json())
    else:
        _print_scores(scores, further)
    for path in written:
        complain(f"Wrote {path}")


def _print_scores(scores: AnyScores, further: bool) -> None:
    say(f"{scores.benchmark.name}: {scores.extent()}")
    if not scores.progress.reviewed:
        say(f"{sentences.NO_TRUTH} {sentences.HOW_TO_LABEL}")
    elif scores.models:
        say(f"Ranked by {scores.ranking_metric.key}. {scores.method()}")
        say()
        shown = [m for m in scores.applicable() if further or m.core or m is scores.ranking_metric]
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
            rows.append([*model, *cells, *map(str, costs.row(model)), str(scores.coverage(model))])
        print_table(rows, text_columns=2)
    else:
        say(sentences.NO_RESULTS)
    if scores.notes:
        say()
        print_notes(scores.notes)
