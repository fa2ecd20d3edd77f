"""What a run scored, and whether that is better than the run before it."""

from pagelens import scoring
from pagelens.cli.terminal import figure, say, showing_progress
from pagelens.runners.run import Run
from pagelens.scoring.analysis.history import Entry, History, history, run_scores, step_comparison
from pagelens.scoring.base.benchmark import LIVE
from pagelens.scoring.readers.folder import read_folder
from pagelens.scoring.readers.result_sets import Shown
from pagelens.scoring.wording.verdicts import who_leads
from pagelens.views.history.records import run_name, what_changed


def print_outcome(run: Run) -> None:
    with showing_progress():
        benchmark = read_folder(run.folder.parents[2], Shown(frozenset([run.result_set]), frozenset([LIVE])))
        if run.result_set not in benchmark.result_sets:
            return
        own = scoring.score(benchmark, results=run.result_set)
        if not own.progress.reviewed:
            say("There is no truth to score it against yet. `pagelens review` starts from its answers.")
            return
        found = history(run_scores(own), own.ranking_metric)
        entries = [entry for entry in found.entries if entry.model.results == run.result_set]
        lines = [line for entry in entries if entry.answered for line in _lines(found, entry)]
    for line in lines:
        say(line)


def _lines(found: History, entry: Entry) -> list[str]:
    items = found.scores.item_noun(found.metric)[1]
    scope = "" if entry.is_whole else f" on the {entry.count:,} of {entry.total:,} {items} that it answered"
    score = f"{entry.model.name}: {found.metric.key} {figure(entry.value_of_answered)}{scope}"
    if not (step := found.steps.get(entry.model)):
        return [f"{score}. There is no earlier run to compare it with."]
    shared = "" if step.is_whole else f", on the {step.count:,} that both answered"
    return [
        f"{score}, {step.difference:+.4f} since the run {run_name(step.a.model)}{shared}.",
        f"  {who_leads(step_comparison(found, step))}",
        f"  {what_changed(found.scores.benchmark, step.a.model, entry.model)}",
    ]
