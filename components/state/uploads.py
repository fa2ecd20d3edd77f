"""One browser's upload, and its corrections of the bundled benchmarks. No other browser can name them."""

import os
import threading
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import streamlit as st

from pagelens.components.server.launch import BUNDLED, launch
from pagelens.components.server.pictures import renderer
from pagelens.components.server.visitors import COOKIE, session_token, valid_token
from pagelens.components.state import address
from pagelens.components.state.benchmarks import Loaded, OpenFolder, PrivateCopy, served_folders
from pagelens.folders.uploads.workspace import (
    Workspace,
    delete_idle,
    home_of,
    review_home_of,
    stored_contents,
)
from pagelens.scoring.readers.result_sets import Shown

UPLOAD = "(upload)"

_UPLOADS_IN_MEMORY = 8
_COPIES_IN_MEMORY = 64
_SECONDS_BETWEEN_SWEEPS = 600


class UploadFolder(OpenFolder):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace.folder, private=True)
        self._workspace = workspace

    @property
    def title(self) -> str:
        return stored_contents(self._workspace.home).title

    def files_version(self, shown: Shown | None) -> str:
        """A change of parts shows at once, without waiting for the next look at the files."""
        return stored_contents(self._workspace.home).build + super().files_version(shown)

    def load(self, shown: Shown | None = None) -> Loaded:
        with self._workspace.lock:  # another tab may be changing the folder
            return super().load(shown)


def has_cookie() -> bool:
    return valid_token(st.context.cookies.get(COOKIE)) is not None


def workspace() -> Workspace:
    return Workspace(home_of(session_token()), renderer().page_count, renderer().is_scanned)


def review_home() -> Path:
    return review_home_of(session_token())


def own_folder() -> OpenFolder | None:
    """The upload as a benchmark, once it has a truth or pages."""
    if launch().read_only:
        return None
    own = workspace()
    own.touch()
    return _folder_in(own.home) if own.contents().basis else None


def visible_folders() -> dict[str, OpenFolder]:
    """The served benchmarks, and this visitor's own."""
    if launch().read_only:
        return served_folders()
    home, own = review_home(), own_folder()
    with suppress(OSError):
        os.utime(home)  # it is in use, and so is not deleted as idle
    served = {
        name: _copy_of(folder, home) if folder.folder in BUNDLED else folder
        for name, folder in served_folders().items()
    }
    return served | ({UPLOAD: own} if own else {})


def select_upload() -> None:
    """Lead the sidebar to the upload with all its models or, if it cannot be opened, away from it."""
    if own_folder():
        address.request({"benchmark": [UPLOAD], "sets": [], "models": [], "partition": []}, is_default=True)
    elif address.parameters().get("benchmark") == [UPLOAD]:
        address.request({name: [] for name in address.parameters()}, is_default=True)


def delete_idle_uploads(stopped: threading.Event) -> None:
    """Now, and regularly until the server stops."""
    delete_idle(renderer().page_count)
    while not stopped.wait(_SECONDS_BETWEEN_SWEEPS):
        delete_idle(renderer().page_count)


@lru_cache(_COPIES_IN_MEMORY)
def _copy_of(bundled: OpenFolder, home: Path) -> PrivateCopy:
    return PrivateCopy(bundled, home / bundled.folder.name)


@lru_cache(_UPLOADS_IN_MEMORY)
def _folder_in(home: Path) -> UploadFolder:
    return UploadFolder(Workspace(home, renderer().page_count, renderer().is_scanned))
