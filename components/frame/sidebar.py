"""The sidebar's choices: which results, and how they are scored."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace

import streamlit as st

from pagelens.components import blocks
from pagelens.components.frame.baseline_picker import pick_baseline
from pagelens.components.frame.model_picker import pick_models
from pagelens.components.frame.setting_controls import changes, control, settings_in_url
from pagelens.components.server.launch import launch
from pagelens.components.slices import pick_where
from pagelens.components.state import url
from pagelens.components.state.benchmarks import Loaded, OpenFolder
from pagelens.scoring.analysis.kinds import AnyBenchmark, AnyScores
from pagelens.scoring.base.selection import attribute, grouping
from pagelens.scoring.core.notes import InputError, quoted

_AUTO = "auto"
"""In the URL: the benchmark's own ranking metric."""
_NONE = "(none)"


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
    models = tuple(pick_models(benchmark, notices) if picks_models else benchmark.models())
    baseline = pick_baseline(benchmark, models, notices, with_control=picks_models)
    where = pick_where(benchmark, tuple(launch().settings.where))
    names = [*benchmark.adjustable_settings, "common", *(["original_truth"] if benchmark.corrected else [])]
    group_by = _group_in_url(benchmark, notices)
    settings = replace(settings_in_url(names, notices), where=where, baseline=baseline, group_by=group_by)
    scores = loaded.scores(models, settings)
    metric = _metric_in_url(scores, notices)
    if offered := [name for name in ("metric", *names) if options is None or name in options]:
        with st.expander("Scoring", icon=":material/tune:"):
            for name in offered:
                if name == "metric":
                    _pick_metric(scores, metric)
                else:
                    control(name, settings)
            if options is None:
                _pick_group(benchmark)
    scores = loaded.scores(models, replace(settings, metric=None if metric == _AUTO else metric))
    ranking = [] if metric == _AUTO else [f"Ranked by {scores.ranking_metric.title}"]
    regrouped = [] if group_by is None else [f"Grouped by {group_by}" if group_by else "Not grouped"]
    if changed := [*ranking, *regrouped, *changes(settings, names)]:
        blocks.text("changed scoring", " · ".join(changed), "quiet")
    if url.text("partition") not in ("", *scores.partitions):
        notices.append(url.ignored("partition", "the benchmark has no such partition"))
    if notices:
        with above:
            blocks.text("selection notice", " ".join(notices), "warning")
    return scores


def _groupings(benchmark: AnyBenchmark) -> tuple[list[str], str]:
    """The choices and the default. One `--group-by` serves every open benchmark, so it may not fit this."""
    usual = grouping(benchmark)
    with suppress(InputError):
        usual = grouping(benchmark, launch().settings.group_by)
    count = len(benchmark.sliced_items)
    shared = [name for name in benchmark.attributes if 1 < len(attribute(benchmark, name).distinct) < count]
    return list(dict.fromkeys([_NONE, *shared, usual or _NONE])), usual or _NONE


def _group_in_url(benchmark: AnyBenchmark, notices: list[str]) -> str | None:
    """`Settings.group_by`, which is None for the config's."""
    chosen = url.choice("group_by", *_groupings(benchmark))
    if url.text("group_by", chosen) != chosen:
        notices.append(url.ignored("group_by", "no such attribute groups the items"))
    name = "" if chosen == _NONE else chosen
    return None if name == grouping(benchmark) else name


def _pick_group(benchmark: AnyBenchmark) -> None:
    choices, usual = _groupings(benchmark)
    if len(choices) > 1:
        hint = "`--group-by`: items with one value count as one in intervals, tests and error bounds."
        url.select("Group by", "group_by", choices, usual, help=hint)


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
