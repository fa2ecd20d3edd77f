"""The open benchmarks. All visitors share one copy of each, and its scores."""

import gc
import threading
import time
from collections import Counter
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from pagelens import scoring
from pagelens.components.server.launch import BUNDLED, launch
from pagelens.components.state.changes import fingerprint, log_version
from pagelens.scoring.benchmark import Kind, ModelId
from pagelens.scoring.corrections.lines import read_corrections
from pagelens.scoring.discovery import AnyBenchmark, AnyScores
from pagelens.scoring.notes import InputError
from pagelens.scoring.readers.shapes import config_or_note
from pagelens.scoring.readers.splitting.folder import holds_splitting
from pagelens.scoring.settings import Settings

_SELECTIONS_KEPT = 16


class Version(NamedTuple):
    files: str
    log: str
    """The log of corrections stands apart, since a change of it needs no other file to be read again."""


class Loaded:
    """A folder as it was read once."""

    def __init__(self, benchmark: AnyBenchmark, version: Version) -> None:
        self.benchmark, self.version = benchmark, version

        @lru_cache(_SELECTIONS_KEPT)
        def scores(models: tuple[ModelId, ...], settings: Settings) -> AnyScores:
            return scoring.score(benchmark, settings, models=models)

        self.scores = scores


class OpenFolder:
    """A benchmark folder, read again whenever its files change."""

    def __init__(self, folder: Path, *, private: bool = False) -> None:
        self.folder = folder
        self.log_folder = folder
        """Where its corrections are kept."""
        self.private = private
        """Whether it is one visitor's upload, which may lead to nothing outside itself."""
        self._loaded: Loaded | None = None
        self._reading, self._checking = threading.Lock(), threading.Lock()
        self._version, self._fresh_until = "", 0.0

    @property
    def title(self) -> str:
        return config_or_note(self.folder, []).name or self.folder.name

    @property
    def kind(self) -> Kind:
        try:
            return "splitting" if holds_splitting(self.folder) else "images"
        except InputError:  # two tables of truth, which `load` reports
            return "splitting"

    def version(self) -> Version:
        return Version(self.files_version(), log_version(self.log_folder))

    def files_version(self) -> str:
        with self._checking:
            started = time.monotonic()
            if started >= self._fresh_until:
                self._version = fingerprint(self.folder)
                # However many visitors and files there are, watching takes a small share of the time.
                self._fresh_until = started + max(0.5, 20 * (time.monotonic() - started))
            return self._version

    def load(self) -> Loaded:
        """Raises `InputError` while the folder has no usable truth."""
        with self._reading:
            version = self.version()
            if self._loaded is None or self._loaded.version.files != version.files:
                self._loaded = None
                gc.collect()  # the old reading and its scores refer to each other, and may be large
                self._loaded = Loaded(self._read(), version)
            elif self._loaded.version != version:
                corrections = read_corrections(self.log_folder)
                self._loaded = Loaded(self._loaded.benchmark.with_corrections(corrections), version)
            return self._loaded

    def _read(self) -> AnyBenchmark:
        return scoring.open_benchmark(self.folder)


class PrivateCopy(OpenFolder):
    """A bundled benchmark with one browser's own log of corrections. Everything else is shared."""

    def __init__(self, shared: OpenFolder, log_folder: Path) -> None:
        super().__init__(shared.folder)
        self._shared, self.log_folder = shared, log_folder

    def files_version(self) -> str:
        return self._shared.files_version()

    def load(self) -> Loaded:
        return super().load() if log_version(self.log_folder) else self._shared.load()

    def _read(self) -> AnyBenchmark:
        return self._shared.load().benchmark.with_corrections(read_corrections(self.log_folder))


@cache
def served_folders() -> dict[str, OpenFolder]:
    """By the name that stands for each in a URL."""
    served, seen = {}, Counter[str]()
    for folder in launch().folders or BUNDLED:
        seen[folder.name] += 1
        served[folder.name if seen[folder.name] == 1 else f"{folder.name} ({seen[folder.name]})"] = (
            OpenFolder(folder)
        )
    return served
