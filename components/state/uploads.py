"""One visitor's upload. No other visitor can name it, and it is deleted when they leave."""

import tempfile
from collections.abc import Hashable
from pathlib import Path

import streamlit as st

from pagelens.components.server.pictures import renderer
from pagelens.components.state.benchmarks import OpenFolder, served_folders
from pagelens.folders.uploads import Drop, assemble
from pagelens.scoring.notes import InputError, Note
from pagelens.scoring.readers.formats.table import find_table
from pagelens.scoring.readers.splitting.label_map import MAP_FILE
from pagelens.storage import write_atomic

UPLOAD = "(upload)"


class Upload:
    def __init__(self) -> None:
        self.folder: OpenFolder | None = None
        self.notes: list[Note] = []
        self.refusal = ""
        self.signature: Hashable = None
        """Tells the files that it was made from."""
        self._scratch: tempfile.TemporaryDirectory[str] | None = None

    def replace(self, drop: Drop, signature: Hashable) -> None:
        self.clear()
        self._scratch = tempfile.TemporaryDirectory(prefix="pagelens-upload-", ignore_cleanup_errors=True)
        scratch = Path(self._scratch.name).resolve()
        try:
            path, self.notes = assemble(drop, scratch, renderer().page_count)
            folder = OpenFolder(path, private=True)
            folder.load()
        except InputError as error:
            self.clear()
            self.refusal = str(error).replace(f"{scratch}/", "")
        else:
            self.folder = folder
        self.signature = signature

    def use_label_map(self, content: bytes) -> None:
        """Raises `InputError`, and keeps the map that it had, if this one cannot be used."""
        assert self.folder is not None
        folder = self.folder.folder
        former = {path: path.read_bytes() for path in [find_table(folder, "label_map")] if path}
        try:
            self._set_files(list(former), {folder / MAP_FILE: content})
        except InputError as error:
            self._set_files([folder / MAP_FILE], former)
            raise InputError(error.note.message) from error

    def clear(self) -> None:
        if self._scratch:
            self._scratch.cleanup()
        self.folder, self.notes, self.refusal, self.signature, self._scratch = None, [], "", None, None

    def _set_files(self, gone: list[Path], written: dict[Path, bytes]) -> None:
        assert self.folder is not None
        for path in gone:
            path.unlink()
        for path, content in written.items():
            write_atomic(path, content)
        self.folder = OpenFolder(self.folder.folder, private=True)
        self.folder.load()


@st.cache_resource(scope="session", on_release=Upload.clear, show_spinner=False)
def upload() -> Upload:
    return Upload()


def visible_folders() -> dict[str, OpenFolder]:
    """The served benchmarks, and this visitor's own."""
    own = upload().folder
    return served_folders() | ({UPLOAD: own} if own else {})
