"""The sidebar's choices: which results, and how they are scored."""

from dataclasses import replace

import streamlit as st

from pagelens.components.server.launch import launch
from pagelens.components.state import url
from pagelens.components.state.benchmarks import Loaded, OpenFolder
from pagelens.scoring import limits
from pagelens.scoring.benchmark import ModelId
from pagelens.scoring.discovery import AnyBenchmark, AnyScores
from pagelens.scoring.images.records import Embeddings, ImageBenchmark
from pagelens.scoring.settings import AP_DENOMINATORS, Settings


def pick_benchmark(folders: dict[str, OpenFolder], name: str) -> None:
    titles = {key: folder.title + " (your upload)" * folder.private for key, folder in folders.items()}
    shared = {title for title in titles.values() if list(titles.values()).count(title) > 1}
    labels = {key: f"{title} ({key})" if title in shared else title for key, title in titles.items()}
    st.session_state["benchmark"] = name
    st.selectbox(
        "Benchmark",
        list(folders),
        format_func=labels.__getitem__,
        key="benchmark",
        on_change=lambda: st.session_state.update(switch_to=st.session_state["benchmark"]),
    )


def pick_scores(loaded: Loaded) -> AnyScores:
    benchmark = loaded.benchmark
    models = tuple(_pick_models(benchmark))
    with st.expander("Scoring", expanded=True):
        settings = _image_settings(benchmark) if isinstance(benchmark, ImageBenchmark) else _split_settings()
        common = "`--common`: otherwise, what a model left unanswered counts against it."
        settings = replace(
            settings, common=url.toggle("Only what all answered", "common", settings.common, help=common)
        )
        return loaded.scores(models, replace(settings, metric=_pick_metric(loaded.scores(models, settings))))


def _pick_metric(scores: AnyScores) -> str | None:
    """None for the benchmark's own choice. The URL's key has no K, so that it holds for any."""
    titles = {"auto": "Default"} | {m.key.partition("@")[0]: m.title for m in scores.metrics}
    launched = (launch().settings.metric or "").lower().partition("@")[0]
    chosen = url.select(
        "Rank by",
        "metric",
        list(titles),
        launched if launched in titles else "auto",
        shown=titles.__getitem__,
        help="`--metric`",
    )
    return None if chosen == "auto" else chosen


def _pick_models(benchmark: AnyBenchmark) -> list[ModelId]:
    if not benchmark.results:
        return []
    _keep_shown_set(benchmark)
    first = benchmark.result_sets[:1]
    linked = [model.results for model in url.choices("models", benchmark.models(), [])]
    sets = url.choices("sets", benchmark.result_sets, list(dict.fromkeys(linked)) or first)
    chosen_sets = url.bound("sets", sets, default=first, drops=["models"])
    st.multiselect("Result sets", benchmark.result_sets, wrap=True, **chosen_sets)
    available = benchmark.models(*sets)
    models = url.choices("models", available, available)
    st.multiselect(
        "Models",
        available,
        format_func=lambda model: model.name if len(sets) == 1 else f"{model.name} ({model.results})",
        wrap=True,
        **url.bound("models", models, default=available),
    )
    return models


def _keep_shown_set(benchmark: AnyBenchmark) -> None:
    """A new set that would open first, such as a run's, must not replace the one on the screen."""
    folder, shown = st.session_state.get("first_set", (None, None))
    st.session_state["first_set"] = benchmark.folder, benchmark.result_sets[0]
    chosen = "sets" in st.query_params or "models" in st.query_params
    if folder == benchmark.folder and shown in benchmark.result_sets[1:] and not chosen:
        st.query_params["sets"] = shown
        st.rerun()  # the navigation's links carry the selection, and are drawn already


def _split_settings() -> Settings:
    start = launch().settings
    iou = url.number("iou", float(start.iou), 1e-9, 1.0)
    tolerance = url.number("tolerance", start.tolerance, 0, limits.PAGES_PER_DOCUMENT)
    st.slider(
        "Overlap for a match",
        min(iou, 0.05),
        1.0,
        step=0.05,
        help="`--iou`: the pages that two segments share, over the pages in either.",
        **url.bound("iou", iou, default=start.iou),
    )
    st.number_input(
        "Pages a cut may be off",
        0,
        limits.PAGES_PER_DOCUMENT,
        help="`--tolerance`",
        **url.bound("tolerance", tolerance, default=start.tolerance),
    )
    return replace(start, iou=iou, tolerance=tolerance, metric=None)


def _image_settings(benchmark: ImageBenchmark) -> Settings:
    start = replace(launch().settings, metric=None)
    saved = [retrieval for results in benchmark.results.values() for retrieval in results.retrievals.values()]
    if not saved:
        return start
    k = url.number("k", start.k, 1, limits.MAX_K)
    st.number_input(
        "Results that count (K)", 1, limits.MAX_K, help="`--k`", **url.bound("k", k, default=start.k)
    )
    meanings = "\n".join(f"- **{name}**: {meaning}" for name, meaning in AP_DENOMINATORS.items())
    ap = url.select(
        "Average precision over", "ap", list(AP_DENOMINATORS), start.ap, help=f"`--ap`\n{meanings}"
    )
    if not any(isinstance(retrieval, Embeddings) for retrieval in saved):
        return replace(start, k=k, ap=ap)
    pca = url.number("pca", start.pca, 0, limits.VECTOR_LENGTH)
    st.number_input(
        "Reduce vectors to",
        0,
        limits.VECTOR_LENGTH,
        step=32,
        help="`--pca`: longer embeddings are reduced to this length. 0 turns that off.",
        **url.bound("pca", pca, default=start.pca),
    )
    unit = "`--normalise`: scale embeddings that are not reduced to unit length too."
    return replace(
        start,
        k=k,
        ap=ap,
        pca=pca,
        normalise=url.toggle("Unit length", "normalise", start.normalise, help=unit),
    )
