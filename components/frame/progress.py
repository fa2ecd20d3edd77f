"""Showing that long work is under way."""

import time
from collections.abc import Hashable, Iterator
from contextlib import ExitStack, contextmanager

import streamlit as st

from pagelens.components import blocks
from pagelens.media.download import Download
from pagelens.scoring.core import limits, progress

_PATIENCE_SECONDS = 0.7


@contextmanager
def showing_progress(title: str, view: Hashable) -> Iterator[None]:
    """While a page is drawn: a spinner, and a bar for work that reports its progress.

    A `view` that the visitor has just come to shows its title until the page draws its own heading.
    All of these float over the page and appear after a moment, so that a quick page shows none.
    """
    with st.container(key="waiting"):
        place, spinner, heading = st.empty(), st.container(), st.empty()
    if st.session_state.get("drawn_view") != view:
        blocks.provisional_heading(heading, title)
    started, shown = time.monotonic(), False

    def listen(task: str, done: int, total: int) -> None:
        nonlocal shown
        if done < total and time.monotonic() - started > _PATIENCE_SECONDS:
            place.progress(done / total, f"{task}: {done:,} of {total:,}")
            shown = True
        elif shown:
            place.empty()

    with ExitStack() as stack:
        with spinner:  # only the spinner belongs there, and not the page
            stack.enter_context(st.spinner("Computing", show_time=True))
        with progress.listening(listen):
            yield
    heading.empty()
    place.empty()
    st.session_state["drawn_view"] = view


@st.fragment(run_every=0.5)
def download_progress(download: Download) -> None:
    if download.finished.is_set():
        st.rerun()
    size = f" of {download.size / limits.MB:.1f}" if download.size else ""
    share = min(download.received / download.size, 1.0) if download.size else 0.0
    st.progress(share, f"Downloading the PDF: {download.received / limits.MB:.1f}{size} MB")
