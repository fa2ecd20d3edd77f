"""How each file of a benchmark was read."""

import streamlit as st

from pagelens.components import blocks
from pagelens.folders.readings import readings
from pagelens.scoring.analysis.kinds import AnyBenchmark
from pagelens.views.overview.notes import readings_table


def how_read(benchmark: AnyBenchmark) -> None:
    """The folder is searched for unread files only once the panel is opened."""
    panel = st.expander(
        "How each file was read", icon=":material/description:", key="how-read", on_change="rerun"
    )
    if panel.open:
        with panel:
            blocks.table("readings", readings_table(readings(benchmark)), 15)
