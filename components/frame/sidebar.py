"""The sidebar's choices: which results, and how they are scored."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

import streamlit as st

from pagelens.components import blocks
from pagelens.components.frame.setting_controls import changes, control, settings_in_url
from pagelens.components.server.launch import launch
from pagelens.components.slices import pick_where
from pagelens.components.state import url
from pagelens.components.state.benchmarks import Loaded, OpenFolder
from pagelens.scoring.analysis.kinds import AnyBenchmark, AnyScores
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.core.notes import examples, quoted
from pagelens.scoring.readers.result_sets import Shown

_AUTO = "auto"
"""In the URL: the benchmark's own ranking metric."""
_NONE_CHOSEN = "(none)"
"""In the URL: the reader removed the last model or result set."""


def sets_of(models: Iterable[str]) -> list[str]:
    """The result sets of some models, each written `SET/MODEL`."""
    return [model.rpartition("/")[0] for model in models if model]


def shown_sets(also: Iterable[str] = ()) -> Shown:
    """The result sets that the URL needs to be read."""
    chosen, linked = url.values("sets"), sets_of(url.values("models"))
    return Shown(frozenset(chosen or linked), frozenset([*linked, *also]))


def pick_benchmark(folders: dict[str, OpenFolder], name: str) -> None:
    titles = {
        key: f"{folder.title} (your upload)" if folder.private else folder.title
        for key, folder in folders.items()
    }
    shared = {title for title in titles.values() if list(titles.values()).count(title) > 1}
    labels = {key: f"{title} ({key})" if title in shared else title for key, title in titles.items()}
    # The shell makes the switch, since it knows whether the page fits the other benchmark.
    binding = url.controlled(
        "benchmark", name, lambda chosen: st.session_state.update(switch_to=chosen), list(labels.values())
    )
    st.selectbox("Benchmark", list(folders), format_func=labels.__getitem__, **binding)


def pick_scores(
    loaded: Loaded, options: Collection[str] | None = None, *, picks_models: bool = True
) -> AnyScores:
    """Draw the controls, and say above them which choices in the URL could not be followed.

    Of the scoring options, a page has controls for `options`, or for all. The others hold too.
    Raises `InputError` if the filter matches nothing.
    """
    benchmark = loaded.benchmark
    notices: list[str] = []
    above = st.container()
    models = tuple(_pick_models(benchmark, notices) if picks_models else benchmark.models())
    where = pick_where(benchmark, tuple(launch().settings.where))
    names = [*benchmark.adjustable_settings, "common", *(["original_truth"] if benchmark.corrected else [])]
    settings = replace(settings_in_url(names), where=where)
    scores = loaded.scores(models, settings)
    metric = _metric_in_url(scores, notices)
    if offered := [name for name in ("metric", *names) if options is None or name in options]:
        with st.expander("Scoring", icon=":material/tune:"):
            for name in offered:
                if name == "metric":
                    _pick_metric(scores, metric)
                else:
                    control(name, settings)
    scores = loaded.scores(models, replace(settings, metric=None if metric == _AUTO else metric))
    ranking = [] if metric == _AUTO else [f"Ranked by {scores.ranking_metric.title}"]
    if changed := [*ranking, *changes(settings, names)]:
        blocks.text("changed scoring", " · ".join(changed), "quiet")
    if notices:
        with above:
            blocks.text("selection notice", " ".join(notices), "warning")
    return scores


def _pick_metric(scores: AnyScores, chosen: str) -> None:
    titles = {_AUTO: "Default"} | {metric.key_without_k: metric.title for metric in scores.applicable()}
    url.select("Rank by", "metric", list(titles), chosen, shown=titles.__getitem__, help="`--metric`")


def _metric_in_url(scores: AnyScores, notices: list[str]) -> str:
    """The key has no K, so that it holds for any K."""
    every = {metric.key_without_k: metric for metric in scores.metrics}
    asked = url.text("metric") or launch().settings.metric or _AUTO
    key = asked.lower().partition("@")[0]
    if key == _AUTO or (key in every and any(scores.has_score(model, every[key]) for model in scores.models)):
        return key
    # One `--metric` serves every open benchmark, so it may well belong to another kind.
    if scores.models and (key in every or url.text("metric")):
        reason = (
            f"The metric {quoted(every[key].title)} does not apply to these models on this benchmark."
            if key in every
            else f"This benchmark has no metric {quoted(asked)}."
        )
        notices.append(f"{reason} The models are ranked by {quoted(scores.ranking_metric.title)}.")
    return _AUTO


def _pick_models(benchmark: AnyBenchmark, notices: list[str]) -> list[ModelId]:
    if not benchmark.every_set:
        if url.values("models") or url.values("sets"):
            notices.append("The link names results, but this benchmark has none.")
        return []
    _keep_shown_set(benchmark)
    first = benchmark.every_set[:1]
    linked = [name for name in sets_of(url.values("models")) if name in benchmark.every_set]
    sets = url.choices("sets", benchmark.every_set, list(dict.fromkeys(linked)) or first)
    notices += _unfollowed("sets", "result set", sets, "this benchmark", f"{examples(sets)} is shown.")
    if len(benchmark.every_set) > 1:
        chosen_sets = url.bound("sets", sets, default=first, drops=["models"], if_empty=_NONE_CHOSEN)
        st.multiselect("Result sets", benchmark.every_set, wrap=True, **chosen_sets)
    available = benchmark.models(*sets)
    models = url.choices("models", available, available)
    notices += _unfollowed("models", "model", models, "the chosen result sets", "all models are shown.")
    labels = {
        model: model.name if len(sets) == 1 else f"{model.name} ({model.results})" for model in available
    }
    chosen_models = url.bound(
        "models",
        models,
        default=available,
        keeps={"sets": None if sets == first else sets},
        labels=list(labels.values()),
        if_empty=_NONE_CHOSEN,
    )
    st.multiselect("Models", available, format_func=labels.__getitem__, wrap=True, **chosen_models)
    return models


def _unfollowed(name: str, noun: str, shown: Sequence[object], place: str, fallback: str) -> list[str]:
    """A sentence, if the URL asks for models or result sets that are not shown."""
    asked = list(dict.fromkeys(url.values(name)))
    if asked == [_NONE_CHOSEN]:
        return [f"At least one {noun} is needed, so {fallback}"]
    gone = [value for value in asked if value not in map(str, shown)]
    if not gone:
        return []
    instead = f", so {fallback}" if gone == asked else "."
    return [f"There is no {noun} {examples(gone)} in {place}{instead}"]


def _keep_shown_set(benchmark: AnyBenchmark) -> None:
    """A new set that would open first, such as a run's, must not replace the one on the screen."""
    folder, shown = st.session_state.get("first_set", (None, None))
    st.session_state["first_set"] = benchmark.folder, benchmark.every_set[0]
    chosen = url.values("sets") or url.values("models")
    if folder == benchmark.folder and shown in benchmark.every_set[1:] and not chosen:
        url.hold("sets", shown)
        st.rerun()  # the navigation's links carry the selection, and are drawn already
