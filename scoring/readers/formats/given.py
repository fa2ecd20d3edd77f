"""A benchmark folder that exists only in memory, so that Python objects meet the readers of files."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from numpy.typing import NDArray


class Cells(NamedTuple):
    """A table whose cells are text, as those of every table that is read."""

    header: list[str]
    columns: Sequence[Sequence[str]]

    def rows(self) -> Iterator[list[str]]:
        yield self.header
        yield from map(list, zip(*self.columns, strict=True))


class Vectors(NamedTuple):
    ids: list[str]
    vectors: NDArray[Any]


Content = Cells | Vectors | bytes | Path
"""What stands for a file. A path leads to a file or folder on disk, which keeps its own name there."""
Files = dict[str, Content]
"""By their place in a benchmark folder, as in `partitions/first.csv`."""

if TYPE_CHECKING:
    _SystemPath = Path
else:
    _SystemPath = type(Path())  # `Path` itself can be subclassed only from Python 3.12


class GivenPath(_SystemPath):
    """A place in such a folder. Whatever was not given does not exist."""

    content: Content | None = None
    below: Mapping[str, Content] = {}

    @classmethod
    def folder(cls, name: str, files: Files) -> Self:
        path = cls(name)
        path.below = files
        return path

    def __truediv__(self, name: str | os.PathLike[str]) -> Self:
        child, prefix = super().__truediv__(name), f"{name}/"
        child.content = self.content / name if isinstance(self.content, Path) else self.below.get(str(name))
        child.below = {k.removeprefix(prefix): own for k, own in self.below.items() if k.startswith(prefix)}
        return child

    def __fspath__(self) -> str:
        # Nothing can lie under the null device, so no file of the working folder is read by mistake.
        return str(self.content) if isinstance(self.content, Path) else f"{os.devnull}/absent"

    def names(self) -> list[str]:
        return list(dict.fromkeys(place.partition("/")[0] for place in self.below))

    def is_dir(self, **options: Any) -> bool:
        return bool(self.below) or super().is_dir(**options)

    def is_file(self, **options: Any) -> bool:
        return held_by(self) is not None or super().is_file(**options)

    def resolve(self, strict: bool = False) -> Self:
        return self

    def glob(self, *_: Any, **__: Any) -> Any:
        return iter(())


def held_by(path: Path) -> Cells | Vectors | bytes | None:
    """What a path holds in memory. None for a file on disk."""
    return path.content if isinstance(path, GivenPath) and not isinstance(path.content, Path) else None
