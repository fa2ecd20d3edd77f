"""What the readers did with each file of a folder."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple


class How(NamedTuple):
    form: str
    used: tuple[tuple[str, str], ...] = ()
    """Each column or key that was read, and what it became."""
    unread: tuple[str, ...] = ()


@dataclass(eq=False)
class Record:
    reports: dict[Path, How] = field(default_factory=dict)
    opened: set[Path] = field(default_factory=set)


class Reading(NamedTuple):
    """How a file was read, or several alike files of one folder. `form` is None if nothing read them."""

    place: str
    files: tuple[str, ...]
    form: str | None
    used: dict[str, str]
    unread: tuple[str, ...]
