"""The parts of an upload, and the list of them that is kept beside their files."""

import secrets
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from pagelens.folders.init import RESULT_SET
from pagelens.scoring.core.notes import Choice, Note
from pagelens.scoring.readers.formats.files import natural, stem_of
from pagelens.scoring.readers.formats.table import TableChoices

Role = Literal["truth", "pages", "model", "label_map", "other"]
"""`pages` are the PDFs or images. `other` is any further file of a reopened benchmark."""


def every_file(source: Path) -> list[Path]:
    """A file itself, or all the files in and below a folder, hidden ones too."""
    return [source] if source.is_file() else [path for path in source.rglob("*") if path.is_file()]


@dataclass
class Part:
    role: Role
    name: str
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    """Also the name of the folder that holds its files."""
    entry: str = "."
    """The file or folder that is read, from the part's folder."""
    files: int = 0
    size: int = 0
    verbatim: bool = False
    """Whether it came from a benchmark folder, and so needs no conversion."""
    result_set: str = RESULT_SET
    column: str = ""
    """For a model that the truth's table holds: the name that it has there. Such a part has no files."""
    removed_columns: list[str] = field(default_factory=list)
    """For a truth: the models of its table that the user removed."""
    sheet: str | None = None
    headers: dict[str, str] = field(default_factory=dict)
    refusal: str = ""
    """Why it is not in use."""
    question: Choice | None = None
    """What the user can choose to lift the refusal."""

    @property
    def choices(self) -> TableChoices:
        return TableChoices(self.sheet, self.headers)

    def folder(self, store: Path) -> Path:
        return store / self.id

    def source(self, store: Path) -> Path:
        return store / self.id / self.entry

    def root(self, store: Path) -> Path:
        """The folder in which its files are listed and added."""
        return source if (source := self.source(store)).is_dir() else self.folder(store)

    def file_names(self, store: Path) -> list[str]:
        root = self.root(store)
        return sorted((path.relative_to(root).as_posix() for path in every_file(root)), key=natural)

    def measure(self, store: Path) -> None:
        sizes = [path.stat().st_size for path in every_file(self.folder(store))]
        self.files, self.size = len(sizes), sum(sizes)


@dataclass
class Doubt:
    """Dropped files that wait for the user's answer, and change nothing until then."""

    box: Role
    text: str
    parts: list[Part] = field(default_factory=list)
    boxes: list[Role] = field(default_factory=list)
    """The boxes that they can be moved to."""
    joins: list[str] = field(default_factory=list)
    """The ids of the parts that they can be added to."""
    replaces: list[str] = field(default_factory=list)
    """The ids of the parts that they can replace."""
    id: str = field(default_factory=lambda: secrets.token_hex(8))


@dataclass
class Contents:
    parts: list[Part] = field(default_factory=list)
    """Oldest first."""
    notes: list[Note] = field(default_factory=list)
    """On the files as they were dropped."""
    placed: dict[str, str] = field(default_factory=dict)
    """What the upload put at the benchmark's root, by name. An `other` part's entry has that part's id."""
    build: str = ""
    """Tells one build of the benchmark folder from the next. Blank while the folder lags behind the parts."""
    doubts: list[Doubt] = field(default_factory=list)
    name: str = ""
    """The name that the user gave. It outlasts the truth that it was given to."""

    @property
    def title(self) -> str:
        """What the benchmark is called in the app, the report and the download."""
        if self.name or not (truth := self.in_use("truth")):
            return self.name or "Your files"
        return stem_of(Path(truth.name)) if truth.name == truth.entry else truth.name

    @property
    def stored(self) -> list[Part]:
        """With those that wait for an answer."""
        return [*self.parts, *(part for doubt in self.doubts for part in doubt.parts)]

    def of(self, role: Role) -> list[Part]:
        return [part for part in self.parts if part.role == role]

    def in_use(self, role: Role) -> Part | None:
        """The newest part of a role that was not refused."""
        return next((part for part in reversed(self.of(role)) if not part.refusal), None)

    @property
    def basis(self) -> Part | None:
        """What the benchmark is built from: the truth or, while there is none, the pages."""
        return self.in_use("truth") or self.in_use("pages")

    def find(self, part_id: str) -> Part | None:
        return next((part for part in self.parts if part.id == part_id), None)

    def remove(self, parts: Iterable[Part]) -> None:
        gone = {part.id for part in parts}
        self.parts = [part for part in self.parts if part.id not in gone]

    @property
    def size(self) -> int:
        return sum(part.size for part in self.stored)

    @property
    def first_set(self) -> str:
        """The result set that the app opens first, where a new model is seen at once."""
        return next((part.result_set for part in self.of("model")), RESULT_SET)

    def is_taken(self, name: str, result_set: str, but: Part | None = None) -> bool:
        """Letter case does not tell models apart, since it does not tell folders apart on every system."""
        others = [part.name for part in self.of("model") if part.result_set == result_set and part is not but]
        return name.casefold() in {"truth", "files", *map(str.casefold, others)}

    def free_name(self, name: str, result_set: str) -> str:
        names = (name, *(f"{name} {number}" for number in range(2, len(self.parts) + 4)))
        return next(free for free in names if not self.is_taken(free, result_set))
