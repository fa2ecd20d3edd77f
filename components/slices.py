"""The sidebar's filter, the line that says that a page is narrowed, and the Overview's slices."""

import streamlit as st

from pagelens.components import blocks
from pagelens.components.state import url
from pagelens.scoring.analysis.kinds import AnyBenchmark, AnyScores
from pagelens.scoring.base.selection import attribute, dividing_attributes, narrowed
from pagelens.scoring.core.notes import InputError, quoted
from pagelens.scoring.core.settings import Settings
from pagelens.views.overview.breakdowns import slice_table, slice_verdict
from pagelens.views.scene import Scene

_EVERYTHING = "all"
"""In the URL: the reader removed the conditions that the app was launched with."""


def pick_where(benchmark: AnyBenchmark, start: tuple[str, ...], notices: list[str]) -> tuple[str, ...]:
    """The conditions to score under. Those that select nothing stay in the box, to be changed there."""
    asked = [c for c in dict.fromkeys(url.values("where") or start) if c != _EVERYTHING]
    names = dividing_attributes(benchmark)
    offered = [f"{name}={value}" for name in names for value in attribute(benchmark, name).values]
    if options := list(dict.fromkeys([*offered, *asked])):
        st.multiselect(
            "Only where",
            options,
            format_func=lambda condition: condition.replace("=", ": ", 1),
            placeholder="Everything",
            wrap=True,
            help="`--where`: an item needs one of the chosen values of each attribute.",
            **url.bound(
                "where",
                asked,
                default=list(start),
                drops=["doc", "page"],
                labels=options,
                if_empty=_EVERYTHING,
            ),
        )
    try:
        where = tuple(Settings(where=asked).where)
        narrowed(benchmark, where)
    except InputError as error:
        notices.append(f"{error} The filter is not applied.")
        return ()
    return where


def narrowed_line(scores: AnyScores, start: tuple[str, ...]) -> None:
    """The place is always kept, so that the blocks under it stay as they are when the filter changes."""
    place = st.empty()
    if scores.benchmark.narrowed_to:
        share = f"{len(scores.benchmark.sliced_items):,} of {len(scores.unsliced.sliced_items):,}"
        noun = scores.item_noun(scores.ranking_metric)[1]
        with place, blocks.row(vertical_alignment="center"):
            blocks.text("narrowed", f"Only where {scores.benchmark.narrowed_to}: {share} {noun}.", "warning")
            cleared = {"where": _EVERYTHING if start else None}
            st.button("Show all", icon=":material/filter_alt_off:", on_click=url.update, args=[cleared])


def by_attribute(scene: Scene[AnyScores]) -> None:
    scores = scene.scores
    if not (names := dividing_attributes(scores.benchmark)) or not scores.ranked():
        return
    with blocks.row():
        what = f"{quoted(scores.ranking_metric.title)} with its 95% interval. Click a score to see its pages."
        blocks.section("By attribute", what)
        name = url.select("Attribute", "by", names, width=260, label_visibility="collapsed")
    if verdict := slice_verdict(scores, name):
        blocks.text("slice verdict", verdict)
    blocks.table("slices", slice_table(scene, name), 12)
