"""The runs in order, and whether each one helped."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pagelens.components import blocks, pickers
from pagelens.components.frame.shell import Page
from pagelens.components.state import url
from pagelens.scoring.analysis.history import (
    Entry,
    History,
    Tuning,
    history,
    run_scores,
    tunings,
    with_common,
)
from pagelens.scoring.analysis.kinds import AnyBenchmark, AnyScores
from pagelens.scoring.base.benchmark import LIVE
from pagelens.scoring.wording import sentences
from pagelens.scoring.wording.sweeps import sweep_summary
from pagelens.views.history import repeats, sweeps
from pagelens.views.history.runs import (
    entry_title,
    model_titles,
    pair_verdict,
    run_plot,
    run_table,
    summary,
    unfinished_runs,
)
from pagelens.views.scene import Scene

_ROWS = 20


def draw(scene: Scene[AnyScores]) -> None:
    runs = run_scores(scene.scores)
    top, controls = st.container(), blocks.row()
    pair = controls.container(horizontal=True)
    with controls:
        name = _pick_model(runs)
        offered = [metric for metric in runs.main_metrics(further=True) if metric in runs.applicable()]
        metric = pickers.metric(offered, width=220) if offered else runs.ranking_metric
    found = history(runs, metric, name)
    with top:
        blocks.heading("History", summary(found) if runs.progress.reviewed else sentences.NO_TRUTH)
    with st.container():  # keeps its place, so that the blocks under it stay when a run starts
        if unfinished := unfinished_runs(found):
            blocks.text("unfinished", unfinished, "quiet")
    if scene.scores.settings.common:
        blocks.text(
            "common", "“Only what all answered” does not apply here: each run is scored alone.", "quiet"
        )
    _pair_and_plot(scene, found, name, pair)
    blocks.table("runs", run_table(scene, found), _ROWS)
    if tuned := tunings(runs, metric):
        _sweep(scene, tuned)
    if found.repeats:
        _repeats(scene, found)


def _pick_model(runs: AnyScores) -> str:
    """Empty for all. Narrowing to one model is of use only where some model has several runs."""
    titles = model_titles(runs)
    if len(titles) in (1, len(runs.models)):
        return ""
    return pickers.one_or_all(
        "Model", "of", list(titles), shown=lambda name: titles.get(name, name), drops=["a", "b"], width=200
    )


def _pair_and_plot(scene: Scene[AnyScores], found: History, name: str, controls: DeltaGenerator) -> None:
    """At first the pair is the latest finished run with a change, and the run that it is measured against.

    The pair is held, so that it stays when a run starts.
    """
    entries = {entry.model: entry for entry in found.entries if entry.answered}
    models = list(entries)
    if not models:
        return
    finished = [model for model in found.steps if not entries[model].plan.is_unfinished]
    b = url.choice("b", models, (finished or list(found.steps) or models)[-1])
    before = found.steps[b].a.model if b in found.steps else models[models.index(b) - 1]
    others = [model for model in models if model != b]
    a = url.choice("a", others, before)

    def link(entry: Entry) -> str:
        return scene.link("history", b=str(entry.model), show=found.metric.key, of=name or None)

    if others:
        titles = {model: entry_title(found, entry) for model, entry in entries.items()}
        with controls:
            url.select("From", "a", others, a, shown=titles.__getitem__, held=True)
            url.select("To", "b", models, b, shown=titles.__getitem__, held=True)
        blocks.show("pair", pair_verdict(scene, found, entries[a], entries[b]))
    else:
        blocks.text("one run", "After the next run, this page shows what changed.", "quiet")
    blocks.show("plot", run_plot(found, (entries[a], entries[b]), link))


def _sweep(scene: Scene[AnyScores], tuned: dict[str, Tuning]) -> None:
    names = {name: name.removeprefix(f"{LIVE}/") for name in tuned}
    with blocks.row():
        title, name = st.container(), next(iter(tuned))
        if len(tuned) > 1:
            name = url.select("Sweep", "sweep", list(tuned), shown=names.__getitem__, held=True, width=320)
    with title:
        blocks.section(f"The sweep {names[name]}", sweep_summary(tuned[name]), key="sweep")
    plot, values = st.columns([3, 2])
    with plot:
        blocks.chart("sweep", sweeps.value_plot(tuned[name]), "The score against the value")
    with values:
        blocks.table("values", sweeps.value_table(scene, tuned[name]), 10)


def _repeats(scene: Scene[AnyScores], found: History) -> None:
    groups = {group[0]: group for group in found.repeats}
    with blocks.row():
        title = st.container()
        first = url.select(
            "Setup",
            "runs",
            list(groups),
            shown=lambda model: repeats.repeats_title(groups[model]),
            held=True,
            width=320,
        )
        pickers.partition(scene, width=200)
    of_setup = scene.of(with_common(found.ranked_scores.of_models(groups[first]), True))
    with title:
        blocks.section("Repeats of one setup", repeats.run_summary(of_setup), key="repeats")
    blocks.table("spread", repeats.run_spread(of_setup.scores, of_setup.scores.main_metrics()))
    if (changing := repeats.changing_table(of_setup)).items:
        blocks.table("changing", changing, 10)


def _has_runs(benchmark: AnyBenchmark) -> bool:
    return not benchmark.runs.keys().isdisjoint(benchmark.every_set)


PAGE = Page(
    "history", "History", "timeline", draw, needs=_has_runs, more_sets=lambda: [LIVE], picks_models=False
)
