"""Who may correct the open benchmark's truth, and saving what they correct."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import streamlit as st

from pagelens.components.server.launch import launch
from pagelens.components.state.benchmarks import OpenFolder, PrivateCopy
from pagelens.components.state.uploads import review_home
from pagelens.folders.corrections import ConflictError, append
from pagelens.folders.uploads.workspace import uploads_folder
from pagelens.scoring.analysis.kinds import AnyBenchmark
from pagelens.scoring.base.corrections import LOG_FILE, Correction
from pagelens.scoring.core.notes import InputError
from pagelens.scoring.readers.result_sets import Shown
from pagelens.storage import write_atomic

_NAME_FILE = "reviewer.txt"
_VISITOR = "reviewer"
"""The name where the server was given none. Its own login name would say nothing of a visitor."""


@dataclass(frozen=True)
class Editor:
    """It makes no call into Streamlit, so an event's handler can use it at any point."""

    folder: OpenFolder
    home: Path
    """Where this browser's own files lie."""
    shown: Shown

    @property
    def name(self) -> str:
        """The reviewer's name, as it is now."""
        try:
            return (self.home / _NAME_FILE).read_text("utf-8")
        except OSError:
            return launch().reviewer or _VISITOR

    @property
    def benchmark(self) -> AnyBenchmark:
        """With every correction that is saved by now. A handler's scene may be older."""
        return self.folder.load(self.shown).benchmark

    @property
    def is_private_copy(self) -> bool:
        return isinstance(self.folder, PrivateCopy)

    def save(
        self, corrections: Sequence[Correction], *, based_on: Mapping[str, int] | None = None
    ) -> AnyBenchmark:
        """Store all of the corrections or none, and return the benchmark that every tab now shows.

        Args:
            corrections: Of the truth as it is shown. One with no `by` gets the reviewer's name.
            based_on: By item, the `Corrections.revision` that the edit began from.

        Raises:
            InputError: If nothing was saved. It is a `ConflictError` if another reviewer was first.
        """
        benchmark, name = self.benchmark, self.name
        stated = [benchmark.as_stated(replace(new, by=new.by or name)) for new in corrections]
        if self.is_private_copy:
            with _storing():
                self.folder.log_folder.mkdir(parents=True, exist_ok=True)
        append(self.folder.log_folder, stated, based_on=based_on, copy_of=self.folder.folder)
        return self.benchmark

    def save_uncontested(self, corrections: Sequence[Correction], *, based_on: Mapping[str, int]) -> set[str]:
        """Like `save`, but it leaves out the items that another reviewer changed first, and returns them."""
        contested: set[str] = set()
        while rest := [correction for correction in corrections if correction.item not in contested]:
            try:
                self.save(rest, based_on=based_on)
                break
            except ConflictError as error:
                contested |= error.items
        return contested

    def rename(self, name: str) -> None:
        """For this browser. A blank name brings back the one that the server was started with."""
        with _storing():
            if name.strip():
                write_atomic(self.home / _NAME_FILE, name.strip())
            else:
                (self.home / _NAME_FILE).unlink(missing_ok=True)

    def discard(self) -> None:
        """Delete a private copy's corrections. No other log is ever deleted."""
        if self.is_private_copy:
            with _storing():
                (self.folder.log_folder / LOG_FILE).unlink(missing_ok=True)


def is_editable(folder: OpenFolder) -> bool:
    is_own = folder.private or isinstance(folder, PrivateCopy)
    return not launch().read_only and (is_own or launch().reviewer is not None)


def set_open_folder(folder: OpenFolder, shown: Shown) -> None:
    st.session_state["open_folder"] = folder, shown


def editor() -> Editor | None:
    """The open benchmark's editor, or None where editing is off."""
    folder, shown = st.session_state["open_folder"]
    return Editor(folder, review_home(), shown) if is_editable(folder) else None


@contextmanager
def _storing() -> Iterator[None]:
    """For a change among the browser's own files."""
    try:
        uploads_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise InputError(f"Nothing was saved: {error.strerror}.") from error
