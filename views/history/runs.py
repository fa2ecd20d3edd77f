"""The runs as a list and as a plot, the comparison of two of them, and links to the same numbers."""

import math
import shlex
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from markupsafe import Markup

from pagelens.scoring.analysis.history import Entry, History, step, step_comparison
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.base.benchmark import LIVE, ModelId
from pagelens.scoring.base.model_names import run_name
from pagelens.scoring.core.metric import AnyMetric
from pagelens.scoring.core.notes import counted, examples
from pagelens.scoring.core.run_record import Code, single_runs
from pagelens.scoring.wording import numbers, scope, verdicts
from pagelens.scoring.wording.sentences import listed
from pagelens.views.elements.colours import model_colour
from pagelens.views.elements.markup import render, verdict
from pagelens.views.elements.tables import Cell, Column, Table, score_cell, text_column
from pagelens.views.history import records
from pagelens.views.scene import Scene

_NOTE_WIDTH, _PARAMETERS_WIDTH, _NAME_WIDTH = 140, 90, 28
_MOST_LABELS, _MOST_SERIES, _DENSE_FROM = 8, 8, 50


def entry_title(history: History, entry: Entry) -> str:
    name = history.scores.label(entry.model)
    return f"{name} (unfinished)" if entry.plan.is_unfinished else name


def model_titles(scores: AnyScores) -> dict[str, str]:
    """What each model of the runs is called. One with a single run has the name that it has everywhere."""
    runs = Counter(model.name for model in scores.models)
    return {m.name: scores.label(m) if runs[m.name] == 1 else m.name for m in scores.models}


def unfinished_runs(history: History) -> str:
    """It also names the runs that have saved nothing yet, which have no row."""
    runs = history.scores.benchmark.runs
    unfinished = [name for name, plan in runs.items() if plan.is_unfinished and name not in single_runs(runs)]
    if not (names := [name.removeprefix(f"{LIVE}/") for name in unfinished]):
        return ""
    subject = f"The run {examples(names)} is" if len(names) == 1 else f"The runs {examples(names[::-1])} are"
    command = f"pagelens run FOLDER --resume {shlex.quote(names[-1])}"
    return f"{subject} unfinished: still running, or stopped. To go on after a stop: {command}"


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
    names = listed([entry_title(history, entry) for entry in best])
    value = numbers.shown(history.metric, best[0].value)
    return f"{runs}. The best{among} {'is' if len(best) == 1 else 'are'} {names}, with {value}."


def run_table(scene: Scene[AnyScores], history: History) -> Table:
    """The latest run first."""
    metric, entries, label = history.metric, history.entries, history.scores.label
    first_of = {model: group[0] for group in history.repeats for model in group[1:]}

    def row(entry: Entry) -> list[Cell]:
        model, plan, found = entry.model, entry.plan, history.steps.get(entry.model)
        repeat = f"repeat of {label(first_of[model])}" if model in first_of else ""
        run, parameters = run_name(model), records.swept(plan) or records.parameters(entry.setup)
        code = entry.setup.code or Code()
        style = "best" if entry in history.best else "" if entry.is_whole else "faint"
        link = "" if entry.value is None else score_link(scene, metric, entry)
        return [
            Cell(run, f"{run} (unfinished)" if plan.is_unfinished else run, detail=records.started(plan)),
            Cell(plan.started.isoformat() if plan.started else None),
            Cell(model.name, model.name if label(model) == run else label(model), detail=repeat),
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
        optional("Model", len({entry.model.name for entry in entries}) > 1 or bool(first_of)),
        optional("Note", any(entry.plan.note for entry in entries)),
        optional("Parameters", any(entry.setup.params or entry.plan.sweep for entry in entries)),
        optional("Commit", any(records.commit(entry.setup) for entry in entries)),
        Column("uncommitted_changes", only="file"),
        Column(metric.title, metric.key, numbers.definition(metric)),
        Column("Change", detail=f"in {unit}" if (unit := numbers.difference_unit(metric)) else ""),
        *(Column(name, only="file") for name in ("since", "compared", "answered", "total")),
    ]
    return Table("Runs", columns, entries[::-1], row, "runs")


def pair_verdict(scene: Scene[AnyScores], history: History, a: Entry, b: Entry) -> Markup:
    """Whether B is better than A, by the test of the Compare page, and what changed."""
    changed = records.what_changed(history.scores.benchmark, a.model, b.model)
    nouns = history.scores.item_noun(history.metric)
    if not (found := step(a, b)):
        lead = f"These runs have no {nouns[0]} in common that is scored on “{history.metric.title}”."
        return verdict(lead, [changed])
    comparison = step_comparison(history, found)
    compared = f"Only what both answered is compared: {found.count:,} of {counted(b.total, *nouns)}."
    return verdict(
        verdicts.who_leads(comparison),
        [*verdicts.cautions(comparison), "" if found.is_whole else compared, changed],
        [("See where they differ", compare_link(scene, history.metric, a, b))],
        folded=[*verdicts.limits(comparison), scope.method(history.scores)],
    )


def _change_cell(scene: Scene[AnyScores], history: History, entry: Entry) -> Cell:
    if not (found := history.steps.get(entry.model)):
        return Cell(None)
    earlier = history.scores.label(found.a.model)
    since = f"since {records.shortened(earlier, _NAME_WIDTH)}"
    return Cell(
        found.difference,
        numbers.signed(history.metric, found.difference),
        link=compare_link(scene, history.metric, found.a, entry),
        detail=since if found.is_whole else f"{since}, on the {found.count:,} that both answered",
        hint=f"Compare with {earlier}",
    )


def run_plot(history: History, chosen: tuple[Entry, ...], link: Callable[[Entry], str]) -> Markup:
    """A run that left out items is hollow, at its score on the others, and no line joins it.

    Each point is a link, so the plot is drawn in HTML and not with Plotly.
    """
    metric = history.metric
    values = {e: value for e in history.entries if (value := e.value_of_answered) is not None}
    if not values:
        return Markup()
    runs = {entry.model.results: run_name(entry.model) for entry in history.entries}
    across = {name: round(100 * (place + 0.5) / len(runs), 2) for place, name in enumerate(runs)}
    ticks = _ticks(metric, min(values.values()), max(values.values()))
    series = history.names if 1 < len(history.names) <= _MOST_SERIES else []
    firsts = {entry.model.name: entry.model for entry in reversed(history.entries)}
    colours = {name: model_colour(history.scores, firsts[name]) for name in series}
    usual = model_colour(history.scores, history.entries[0].model)

    def height(value: float) -> float:
        return round(100 * (value - ticks[0]) / (ticks[-1] - ticks[0]), 2)

    def place(entry: Entry) -> tuple[float, float]:
        return across[entry.model.results], height(values[entry])

    points = [
        {
            "place": place(entry),
            "colour": colours.get(entry.model.name, usual),
            "title": _description(history, entry),
            "link": link(entry),
            "is_whole": entry.is_whole,
            "is_chosen": entry in chosen,
        }
        for entry in values
    ]
    lines = [
        (*place(found.a), *place(found.b), colours.get(model.name, usual))
        for model, found in history.steps.items()
        if found.is_whole
    ]
    titles = model_titles(history.scores)
    stride = math.ceil(len(runs) / _MOST_LABELS)
    return render(
        "run_plot",
        title=f"{metric.title}, {numbers.arrow(metric)}",
        ticks=[(height(tick), _tick_text(metric, tick)) for tick in ticks],
        points=points,
        lines=lines,
        labels=[(across[name], runs[name]) for name in list(runs)[::-stride]],
        label_width=round(100 * stride / len(runs), 2),
        key=[(titles[name], colour) for name, colour in colours.items()],
        is_dense=len(runs) >= _DENSE_FROM,
        items=history.scores.item_noun(metric)[1],
    )


def _description(history: History, entry: Entry) -> str:
    score = answered_phrase(history, entry) or numbers.shown(history.metric, entry.value)
    details = [records.shortened(text, 200) for text in (entry.plan.note, records.parameters(entry.setup))]
    lines = [f"{entry_title(history, entry)}: {score}", *details, records.commit(entry.setup)]
    return "\n".join(filter(None, lines))


def _ticks(metric: AnyMetric, low: float, high: float) -> list[float]:
    """Round values that enclose the scores. The least step keeps a tiny change from filling the plot."""
    least = max((high - low) / 4, 0.005)
    power = 10.0 ** math.floor(math.log10(least))
    size = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)
    first, last = math.floor(round(low / size, 6)), math.ceil(round(high / size, 6))
    if first == last:
        first -= first * size > metric.bounds[0]
        last += last * size < metric.bounds[1]
    return [count * size for count in range(first, last + 1)]


def _tick_text(metric: AnyMetric, tick: float) -> str:
    return f"{100 * tick:g}%" if metric.unit == "share" else f"{tick:,g}"


def of_runs(scene: Scene[AnyScores], *models: ModelId) -> Scene[AnyScores]:
    """The scene whose links select just these runs, whatever the sidebar has chosen."""
    if scene.selection is None:
        return scene
    selection = {
        **scene.selection,
        "models": list(dict.fromkeys(map(str, models))),
    }
    selection |= {"partition": [scene.partition]} if len(scene.scores.partitions) > 1 else {}
    return replace(scene, selection=selection)


def score_link(scene: Scene[AnyScores], metric: AnyMetric, entry: Entry) -> str:
    return of_runs(scene, entry.model).link("", metric=metric.key_without_k, common=0)


def compare_link(scene: Scene[AnyScores], metric: AnyMetric, a: Entry, b: Entry) -> str:
    common = int(not (a.is_whole and b.is_whole))
    pair = of_runs(scene, a.model, b.model)
    return pair.link("compare", a=str(a.model), b=str(b.model), metric=metric.key_without_k, common=common)
