"""Showing that long work is under way."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from pagelens.media.download import Download
from pagelens.scoring import limits
from pagelens.scoring.common import progress

_PATIENCE_SECONDS = 0.7


@contextmanager
def showing_progress() -> Iterator[None]:
    """A bar, if the work inside reports progress and lasts."""
    place, started, shown = st.empty(), time.monotonic(), False

    def listen(task: str, done: int, total: int) -> None:
        nonlocal shown
        if done < total and time.monotonic() - started > _PATIENCE_SECONDS:
            place.progress(done / total, f"{task}: {done:,} of {total:,}")
            shown = True
        elif shown:
            place.empty()

    with progress.listening(listen):
        yield


@st.fragment(run_every=0.5)
def download_progress(download: Download) -> None:
    if download.finished.is_set():
        st.rerun()
    size = f" of {download.size / limits.MB:.1f}" if download.size else ""
    share = min(download.received / download.size, 1.0) if download.size else 0.0
    st.progress(share, f"Downloading the PDF: {download.received / limits.MB:.1f}{size} MB")
