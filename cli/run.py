"""`pagelens run`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from pagelens import scoring
from pagelens.cli.options import Folder, Where
from pagelens.cli.process import INTERRUPTED
from pagelens.cli.terminal import FAILED, complain, figure, say, showing_progress
from pagelens.scoring.analysis.history import Entry, History, history, run_scores, step_comparison, tunings
from pagelens.scoring.base.benchmark import LIVE
from pagelens.scoring.core.notes import InputError
from pagelens.scoring.readers.folder import read_folder
from pagelens.scoring.readers.result_sets import Shown
from pagelens.scoring.wording.sweeps import sweep_summary
from pagelens.scoring.wording.verdicts import who_leads
from pagelens.views.history.records import what_changed


def run(
    folder: Folder,
    model: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A model to run. Without one, the config's.")
    ] = None,
    name: Annotated[
        str | None, typer.Option("--name", metavar="NAME", help="The run's name. By default, the time.")
    ] = None,
    note: Annotated[str | None, typer.Option(metavar="TEXT", help="What this run tries.")] = None,
    resume: Annotated[str | None, typer.Option(metavar="NAME", help="Finish an earlier run.")] = None,
    document: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Only these documents.")] = None,
    where: Where = None,
    train_where: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=VALUE", help="Train only on the documents with this attribute."),
    ] = None,
    param: Annotated[
        list[str] | None, typer.Option(metavar="KEY=VALUE", help="A parameter of the model. Repeatable.")
    ] = None,
    sweep: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY=V1,V2,…", help="Run each value, and save the best as one model."),
    ] = None,
    timeout: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", help="How long a splitter gets for one answer. By default, 1800."),
    ] = None,
    fine_tune: Annotated[bool, typer.Option("--fine-tune", help="Train the cnn- models' networks.")] = False,
    partition: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only these partitions of the images.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="List the work, and do none of it.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask before paid calls.")] = False,
    jobs: Annotated[int, typer.Option(min=1, max=32, help="How many paid calls run at a time.")] = 4,
    backbone: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The network of the cnn- models, in place of ResNet-50."),
    ] = None,
) -> None:
    """Run models, and save their results as the set live/NAME."""
    # The runners are slow to import, and only this command needs them.
    from pagelens.runners.execute import run_models
    from pagelens.runners.work import Console

    if sweep and len(sweep) > 1:
        raise InputError("A sweep tries one parameter. Give --sweep once, and set the others with --param.")
    try:
        outcome = run_models(
            folder,
            model or [],
            name=name,
            note=note,
            resume=resume,
            params=param or [],
            sweep=sweep[0] if sweep else None,
            documents=document or [],
            where=where or [],
            train_where=train_where or [],
            partitions=partition or [],
            fine_tune=fine_tune,
            backbone=backbone,
            timeout=timeout,
            dry_run=dry_run,
            yes=yes or not sys.stdin.isatty(),
            jobs=jobs,
            console=Console(say, complain, _confirm, showing_progress),
        )
    except KeyboardInterrupt:
        raise typer.Exit(INTERRUPTED) from None
    if outcome.run:
        _print_scores(outcome.run.folder.parents[2], outcome.run.result_set)
    if outcome.failures:
        raise typer.Exit(FAILED)


def _confirm(cost: str) -> None:
    if not typer.confirm(f"{cost} Go on?", err=True):
        raise typer.Abort


def _print_scores(folder: Path, result_set: str) -> None:
    """What a run scored, and whether that is better than the run before it."""
    with showing_progress():
        benchmark = read_folder(folder, Shown(frozenset([result_set]), frozenset([LIVE])))
        if result_set not in benchmark.result_sets:
            return
        own = scoring.score(benchmark, results=result_set)
        if not own.progress.reviewed:
            say("There is no truth to score it against yet. `pagelens review` starts from its answers.")
            return
        found = history(run_scores(own), own.ranking_metric)
        entries = [entry for entry in found.entries if entry.model.results == result_set]
        lines = [line for entry in entries if entry.answered for line in _lines(found, entry)]
        if tuning := tunings(found.scores, found.metric).get(result_set):
            values = (f"  {tuning.key}={value}: {figure(own)}" for value, own in tuning.values.items())
            lines = [sweep_summary(tuning), *values, *lines]
    for line in lines:
        say(line)


def _lines(found: History, entry: Entry) -> list[str]:
    items = found.scores.item_noun(found.metric)[1]
    scope = "" if entry.is_whole else f" on the {entry.count:,} of {entry.total:,} {items} that it answered"
    score = f"{found.scores.label(entry.model)}: {found.metric.key} {figure(entry.value_of_answered)}{scope}"
    if not (step := found.steps.get(entry.model)):
        return [f"{score}. There is no earlier run to compare it with."]
    shared = "" if step.is_whole else f", on the {step.count:,} that both answered"
    return [
        f"{score}, {step.difference:+.4f} since {found.scores.label(step.a.model)}{shared}.",
        f"  {who_leads(step_comparison(found, step))}",
        f"  {what_changed(found.scores.benchmark, step.a.model, entry.model)}",
    ]
