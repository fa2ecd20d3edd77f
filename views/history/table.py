"""The list of runs, and the comparison of two of them."""

from markupsafe import Markup

from pagelens.scoring.analysis.history import Entry, History, step, step_comparison
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.core.notes import counted
from pagelens.scoring.core.run_record import Code
from pagelens.scoring.wording import numbers, verdicts
from pagelens.views.elements.markup import render
from pagelens.views.elements.tables import Cell, Column, Table, score_cell, text_column
from pagelens.views.history import records
from pagelens.views.history.links import compare_link, score_link
from pagelens.views.scene import Scene

_NOTE_WIDTH, _PARAMETERS_WIDTH, _NAME_WIDTH = 140, 90, 28


def entry_title(history: History, entry: Entry) -> str:
    """The run's name, with the model's where the history has several."""
    name = records.run_name(entry.model)
    return f"{name} ({entry.model.name})" if len(history.names) > 1 else name


def answered_phrase(history: History, entry: Entry) -> str:
    """Empty unless the run left out some items."""
    if entry.is_whole or not entry.tallies:
        return ""
    if not entry.answered:
        return "nothing answered"
    value = numbers.shown(history.metric, entry.value_of_answered)
    return f"{value} on the {entry.count:,} of {entry.total:,} answered"


def summary(history: History) -> str:
    runs = counted(len({entry.model.results for entry in history.entries}), "run")
    if not (best := history.best):
        return f"{runs}."
    among = "" if all(entry.is_whole for entry in history.entries) else " of those that answered everything"
    value = numbers.shown(history.metric, best.value)
    return f"{runs}. The best{among} is {entry_title(history, best)}, with {value}."


def run_table(scene: Scene[AnyScores], history: History) -> Table:
    """The latest run first."""
    metric, entries = history.metric, history.entries
    first_of = {model: group[0] for group in history.repeats for model in group[1:]}

    def row(entry: Entry) -> list[Cell]:
        model, plan, found = entry.model, entry.plan, history.steps.get(entry.model)
        repeat = f"repeat of {records.run_name(first_of[model])}" if model in first_of else ""
        parameters = records.parameters(entry.setup)
        code = entry.setup.code or Code()
        style = "best" if entry is history.best else "" if entry.is_whole else "faint"
        link = "" if entry.value is None else score_link(scene, metric, entry)
        return [
            Cell(records.run_name(model), detail=records.started(plan)),
            Cell(plan.started.isoformat() if plan.started else None),
            Cell(model.name, detail=repeat),
            Cell(plan.note, records.shortened(plan.note, _NOTE_WIDTH), hint=plan.note),
            Cell(parameters, records.shortened(parameters, _PARAMETERS_WIDTH), hint=parameters),
            Cell(code.commit or "", records.commit(entry.setup), hint=code.commit or ""),
            Cell(str(code.has_uncommitted_changes).lower() if code.commit else None),
            score_cell(metric, entry.value, link=link, detail=answered_phrase(history, entry), style=style),
            _change_cell(scene, history, entry),
            Cell(str(found.a.model) if found else None),
            *map(Cell, (found.count if found else None, entry.count, entry.total)),
        ]

    def optional(title: str, is_used: bool) -> Column:
        return Column(title, numeric=False, only=None if is_used else "file")

    columns = [
        text_column("Run"),
        Column("started", only="file"),
        text_column("Model"),
        optional("Note", any(entry.plan.note for entry in entries)),
        optional("Parameters", any(entry.setup.params for entry in entries)),
        optional("Commit", any(records.commit(entry.setup) for entry in entries)),
        Column("uncommitted_changes", only="file"),
        Column(metric.title, metric.key, numbers.definition(metric), numbers.arrow(metric)),
        Column("Change", detail=f"in {unit}" if (unit := numbers.difference_unit(metric)) else ""),
        *(Column(name, only="file") for name in ("since", "compared", "answered", "total")),
    ]
    return Table("Runs", columns, entries[::-1], row, "runs")


def pair_verdict(scene: Scene[AnyScores], history: History, a: Entry, b: Entry) -> Markup:
    """Whether B is better than A, in the words of the Compare page, with what changed and both notes."""
    found, scope = step(a, b), ""
    nouns = history.scores.item_noun(history.metric)
    if a is b:
        lead = "Choose two different runs."
    elif found is None:
        lead = f"These runs have no {nouns[0]} in common that is scored on “{history.metric.title}”."
    else:
        lead = verdicts.who_leads(step_comparison(history, found))
        if not found.is_whole:
            scope = f"Only what both answered is compared: {found.count:,} of {counted(b.total, *nouns)}."
    changed = "" if a is b else records.what_changed(history.scores.benchmark, a.model, b.model)
    notes = {records.run_name(entry.model): entry.plan.note for entry in (a, b) if entry.plan.note}
    link = compare_link(scene, history.metric, a, b) if found and a is not b else ""
    return render("run_pair", lead=lead, more=[scope, changed], notes=notes, link=link)


def _change_cell(scene: Scene[AnyScores], history: History, entry: Entry) -> Cell:
    if not (found := history.steps.get(entry.model)):
        return Cell(None)
    since = f"since {records.shortened(records.run_name(found.a.model), _NAME_WIDTH)}"
    return Cell(
        found.difference,
        numbers.signed(history.metric, found.difference),
        link=compare_link(scene, history.metric, found.a, entry),
        detail=since if found.is_whole else f"{since}, on the {found.count:,} that both answered",
        hint=f"Compare with {found.a.model}",
    )
