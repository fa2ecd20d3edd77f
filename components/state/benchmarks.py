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
from pagelens.scoring.analysis.kinds import AnyBenchmark, AnyScores
from pagelens.scoring.base.benchmark import Kind, ModelId
from pagelens.scoring.core.notes import InputError
from pagelens.scoring.core.settings import Settings
from pagelens.scoring.readers.correction_log import read_corrections
from pagelens.scoring.readers.folder import folder_version, read_folder
from pagelens.scoring.readers.result_sets import Shown
from pagelens.scoring.readers.shapes import config_or_note
from pagelens.scoring.readers.splitting.truth import holds_splitting
from pagelens.scoring.readers.versions import Memory, forget_deleted, log_version, looking_once, remembering

_SELECTIONS_KEPT, _READINGS_KEPT = 16, 4
_PAUSE, _COLLECTION_PAUSE = 20, 100
"""After a chore, this many times its length passes before the next. So chores take little of the time."""
_DRAWING_SECONDS = 3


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
    """A benchmark folder, of which each file is read again when it changes."""

    def __init__(self, folder: Path, *, private: bool = False) -> None:
        self.folder = folder
        self.log_folder = folder
        """Where its corrections are kept."""
        self.private = private
        """Whether it is one visitor's upload, which may lead to nothing outside itself."""
        self._memory: Memory = {}
        self._collector = threading.Thread()
        self._loaded: list[Loaded] = []
        """A reading for each recent choice of result sets, the latest first."""
        self._reading, self._checking = threading.Lock(), threading.Lock()
        self._versions: dict[Shown | None, tuple[str, float]] = {}
        """Each with the time until which it is trusted."""
        self._seen: dict[str, str] = {}
        """The folders' versions at the latest check, so that a reading need not look at each file again."""

    @property
    def title(self) -> str:
        return config_or_note(self.folder, []).name or self.folder.name

    @property
    def kind(self) -> Kind:
        try:
            return "splitting" if holds_splitting(self.folder) else "images"
        except InputError:  # two tables of truth, which `load` reports
            return "splitting"

    def version(self, shown: Shown | None) -> Version:
        return Version(self.files_version(shown), log_version(self.log_folder))

    def files_version(self, shown: Shown | None) -> str:
        with self._checking:
            started = time.monotonic()
            self._versions = {key: known for key, known in self._versions.items() if known[1] > started}
            if shown not in self._versions:
                self._seen = {}
                with remembering(self._memory), looking_once(self._seen):
                    version = folder_version(self.folder, shown)
                self._versions[shown] = version, started + max(0.5, _PAUSE * (time.monotonic() - started))
            return self._versions[shown][0]

    def load(self, shown: Shown | None = None) -> Loaded:
        """With the result sets that are shown, or with all. Raises `InputError` while there is no truth."""
        with self._reading:
            version = self.version(shown)
            loaded = next((known for known in self._loaded if known.version.files == version.files), None)
            if loaded is None:
                loaded = Loaded(self._read(shown), version)
                self._collect_later()
            elif loaded.version != version:
                loaded = Loaded(loaded.benchmark.with_corrections(read_corrections(self.log_folder)), version)
            self._keep(loaded)
            return loaded

    def _read(self, shown: Shown | None) -> AnyBenchmark:
        forget_deleted(self._memory)
        with remembering(self._memory), looking_once(dict(self._seen)):
            benchmark = read_folder(self.folder, shown, self._loaded[0].benchmark if self._loaded else None)
            # A set's listing cannot show that none of its files is a result.
            if benchmark.unread and not benchmark.results:
                return read_folder(self.folder, None)
            return benchmark

    def _collect_later(self) -> None:
        """An old reading and its scores refer to each other, and may be large. No page waits to free them."""

        def collect() -> None:
            time.sleep(_DRAWING_SECONDS)
            started = time.monotonic()
            gc.collect()
            time.sleep(_COLLECTION_PAUSE * (time.monotonic() - started))

        if self._loaded and not self._collector.is_alive():
            self._collector = threading.Thread(target=collect, daemon=True)
            self._collector.start()

    def _keep(self, loaded: Loaded) -> None:
        """It takes the place of the older reading of the same sets."""
        sets = loaded.benchmark.result_sets
        others = [known for known in self._loaded if known.benchmark.result_sets != sets]
        self._loaded = [loaded, *others[: _READINGS_KEPT - 1]]


class PrivateCopy(OpenFolder):
    """A bundled benchmark with one browser's own log of corrections. Everything else is shared."""

    def __init__(self, shared: OpenFolder, log_folder: Path) -> None:
        super().__init__(shared.folder)
        self._shared, self.log_folder = shared, log_folder

    def files_version(self, shown: Shown | None) -> str:
        return self._shared.files_version(shown)

    def load(self, shown: Shown | None = None) -> Loaded:
        return super().load(shown) if log_version(self.log_folder) else self._shared.load(shown)

    def _read(self, shown: Shown | None) -> AnyBenchmark:
        return self._shared.load(shown).benchmark.with_corrections(read_corrections(self.log_folder))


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
