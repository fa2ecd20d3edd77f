"""A record of how each file was read, which `check` and the Overview show.

1. `read_table` reports its table by itself. `read_text`, `read_json` and `check_file` mark a file as opened.
2. Any other reader calls `report(path, "TREC run", used={"field 1": "query"}, unread=["tag"])`.
3. `used` maps a column or key of the file to what it became. The last report on a file counts.
4. `report_table(table, form, used)` corrects a table's report, as when columns of `table.others` were read.
5. Name keys, not values or documents: files of one folder with equal reports are summarised in one line.
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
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


_record: ContextVar[Record | None] = ContextVar("record", default=None)


@contextmanager
def recording() -> Iterator[Record]:
    """Collect the reports made inside the block. Outside of one, a report is dropped."""
    token = _record.set(record := Record())
    try:
        yield record
    finally:
        _record.reset(token)


def report(path: Path, form: str, used: Mapping[str, str] | None = None, unread: Iterable[str] = ()) -> None:
    if record := _record.get():
        record.reports[path] = How(form, tuple(used.items()) if used else (), tuple(unread))


def report_attributes(path: Path, headers: Iterable[str], became: str = "attribute") -> None:
    """Add to a file's report that some of its unread columns became attributes, or partitions."""
    if (record := _record.get()) and (how := record.reports.get(path)):
        used = dict.fromkeys(headers, became)
        report(path, how.form, dict(how.used) | used, [name for name in how.unread if name not in used])


def mark_opened(path: Path) -> None:
    if record := _record.get():
        record.opened.add(path)


def replay(earlier: Record) -> None:
    """Repeat the reports of a reading whose result is used again."""
    if record := _record.get():
        record.reports.update(earlier.reports)
        record.opened.update(earlier.opened)
