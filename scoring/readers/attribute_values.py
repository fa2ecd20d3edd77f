"""One spelling for each value of an attribute, and one way of writing its numbers."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping

from pagelens.scoring.core.attributes import WITH_COMMA, WITH_POINT, spelling_key
from pagelens.scoring.core.notes import Note, examples, quoted
from pagelens.scoring.core.spelling import NOT_STATED, composed

_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}[.,]\d{3}")


def tidied(file: str, header: str, cells: Mapping[str, str], notes: list[Note]) -> dict[str, str]:
    """A column's values by item. They are settled here, since a slice sees only some of them."""

    def remark(message: str, *, problem: bool = False) -> None:
        notes.append(Note(file, f"Column {quoted(header)}: {message}", problem))

    cells = {item: composed(cell) for item, cell in cells.items() if cell}
    counts = Counter(cells.values())
    stated = [value for value in counts if value.casefold() not in NOT_STATED]
    no_point = [value for value in stated if WITH_POINT.read(value) is None]
    no_comma = [value for value in stated if WITH_COMMA.read(value) is None]
    if not stated or not set(no_point).isdisjoint(no_comma):
        spelling = _spellings(counts, remark)
        return {item: spelling.get(cell, cell) for item, cell in cells.items()}

    if no_point and no_comma:
        remark(
            f"{quoted(no_point[0])} and {quoted(no_comma[0])} write numbers in different ways, so the column "
            "is read as text. Write every number with a decimal point, and no separator of thousands.",
            problem=True,
        )
    elif not no_point and not no_comma and (doubt := _doubt(stated)):
        remark(doubt)
    numbers = dict(
        zip(stated, map(WITH_COMMA.plain, stated) if no_point and not no_comma else stated, strict=True)
    )
    return {item: numbers.get(cell, "") for item, cell in cells.items()}


def _spellings(counts: Counter[str], remark: Callable[[str], None]) -> dict[str, str]:
    """For each value that has several spellings, the most frequent one."""
    groups = defaultdict(list)
    for value, _ in counts.most_common():
        groups[spelling_key(value)].append(value)
    joined = [group for group in groups.values() if len(group) > 1]
    for group in joined[:3]:
        remark(f"{examples(group)} are read as one value, {quoted(group[0])}.")
    if joined[3:]:
        remark(f"The spellings of {examples([group[0] for group in joined[3:]])} are joined too.")
    return {value: group[0] for group in joined for value in group}


def _doubt(numbers: Collection[str]) -> str:
    """What to say of a column that both notations can read."""
    if not (example := next(filter(_THOUSANDS.fullmatch, numbers), "")):
        return ""
    whole, fraction = re.sub("[.,]", "", example), example.replace(",", ".")
    taken, other = (whole, f"{fraction}0") if "," in example else (f"{fraction}0", whole)
    return (
        f"No value shows whether {quoted(example)} has a decimal mark or a separator of thousands. "
        f"It is read as {taken}. If you mean {other}, write the numbers in that way."
    )
