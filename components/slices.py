"""The sidebar's filter, and the line that says that a page is narrowed."""

import streamlit as st

from pagelens.components import blocks
from pagelens.components.state import url
from pagelens.scoring.analysis.kinds import AnyBenchmark, AnyScores
from pagelens.scoring.base.selection import as_condition, listed_conditions
from pagelens.scoring.core.notes import InputError, examples, quoted

_EVERYTHING = "all"
"""In the URL: the reader removed the conditions that the app was launched with."""


def pick_where(benchmark: AnyBenchmark, start: tuple[str, ...]) -> tuple[str, ...]:
    """The conditions to score under. Those that select nothing stay in the box, to be changed there."""
    asked = list(dict.fromkeys(as_condition(benchmark, text) for text in _typed(start)))
    if options := list(dict.fromkeys([*listed_conditions(benchmark), *asked])):
        st.multiselect(
            "Only where",
            options,
            format_func=lambda condition: condition.replace("=", ": ", 1),
            placeholder="Choose or type a value",
            accept_new_options=True,
            filter_mode="contains",
            select_all=False,
            wrap=True,
            help="`--where`: an item needs one of the chosen values of each attribute. "
            "You can type any value or range, such as `length: 5-20`.",
            **url.bound(
                "where",
                asked,
                default=list(start),
                drops=["doc", "page"],
                labels=options,
                if_empty=_EVERYTHING,
            ),
        )
    if unnamed := [text for text in asked if "=" not in text]:
        raise InputError(
            f"No attribute, or more than one, has the value {quoted(unnamed[0])}. Type the attribute's name "
            f"and a colon before it. The benchmark has {examples(benchmark.attributes, 20) or 'none'}."
        )
    return tuple(asked)


def nothing_to_score(error: InputError, start: tuple[str, ...]) -> None:
    """In place of the page, whose figures would be taken for those of the slice."""
    if _typed(start):
        blocks.heading("Nothing matches this filter", error.note.message)
        _show_all(start)
    else:
        blocks.heading("This benchmark cannot be scored", str(error))


def _typed(start: tuple[str, ...]) -> list[str]:
    return [text for text in url.values("where") or start if text != _EVERYTHING]


def _show_all(start: tuple[str, ...]) -> None:
    cleared = {"where": _EVERYTHING if start else None}
    st.button("Show all", icon=":material/filter_alt_off:", on_click=url.update, args=[cleared])


def narrowed_line(scores: AnyScores, start: tuple[str, ...]) -> None:
    """The place is always kept, so that the blocks under it stay as they are when the filter changes."""
    place = st.empty()
    if scores.benchmark.narrowed_to:
        share = f"{len(scores.benchmark.sliced_items):,} of {len(scores.unsliced.sliced_items):,}"
        noun = scores.item_noun(scores.ranking_metric)[1]
        with place, blocks.row(vertical_alignment="center"):
            blocks.text("narrowed", f"Only where {scores.benchmark.narrowed_to}: {share} {noun}.", "warning")
            _show_all(start)
