"""A table with a row for each page: the truth's, or one model's."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from pagelens.scoring.core import limits
from pagelens.scoring.core.notes import InputError, LimitError, Note, examples, quoted
from pagelens.scoring.core.segments import Confidence, Reason, Segment, pages_named
from pagelens.scoring.core.spelling import NOT_STATED, composed
from pagelens.scoring.readers.formats.numbers import whole_number
from pagelens.scoring.readers.formats.table import Table
from pagelens.scoring.readers.splitting.cells import confidence_of, probability_of, start_tag, stated_reason
from pagelens.scoring.readers.splitting.drafts import Draft
from pagelens.scoring.readers.splitting.page_columns import THRESHOLD, PageColumns

Rows = dict[int, int]
"""By page, ascending: the index of its row."""


def fill_from_pages(
    table: Table, columns: PageColumns, documents: Sequence[tuple[Draft, Sequence[int]]]
) -> list[Note]:
    """Give each draft the segments that its rows state. A bad row invalidates only its document."""
    numbered = []
    for draft, indices in documents:
        try:
            numbered.append((draft, _rows_by_page(table, columns, indices)))
        except InputError as error:
            draft.fault = draft.fault or error
    notes, reader = [], _Reader(table, columns)
    if _counts_from_zero(table, numbered):
        notes.append(Note(str(table.path), "Its pages count from 0. They are shown from 1.", problem=False))
        numbered = [(draft, {page + 1: index for page, index in rows.items()}) for draft, rows in numbered]
    for draft, rows in numbered:
        try:
            reader.fill(draft, rows)
        except InputError as error:
            draft.fault = draft.fault or error
    if reader.mixed:
        message = (
            f"The pages of one segment have different types in {examples(reader.mixed)}. "
            "Each such segment has the type of most of its pages, or on a tie the earlier type."
        )
        notes.append(Note(str(table.path), message))
    return notes


def _rows_by_page(table: Table, columns: PageColumns, indices: Sequence[int]) -> Rows:
    rows: Rows = {}
    cells, read = table[columns.page], [table[name] for name in columns.read() if name != columns.reason]
    for index in indices:
        try:
            page = whole_number(cells[index])
            if page < 0:
                raise InputError(f"the page is {page}. Pages count from 1, or from 0.")
            if page > limits.PAGES_PER_DOCUMENT:
                raise LimitError(f"page {page:,} is past the limit of {limits.PAGES_PER_DOCUMENT:,}.")
            earlier = rows.setdefault(page, index)
            if earlier != index and any(column[earlier] != column[index] for column in read):
                place = table.place(earlier).lower()
                raise InputError(f"page {page} stands in {place} too, with other values. Keep one row.")
        except InputError as error:
            raise error.at(table.place(index)) from error
    return dict(sorted(rows.items()))


def _counts_from_zero(table: Table, numbered: Sequence[tuple[Draft, Rows]]) -> bool:
    with_zero = [draft.name for draft, rows in numbered if 0 in rows]
    if with_zero and (others := [draft.name for draft, rows in numbered if 0 not in rows]):
        raise InputError(
            f"There is a page 0 in {examples(with_zero)} and none in {examples(others)}, so it is unclear "
            "whether pages count from 0 or from 1. Begin every document at the same number.",
            table.path,
        )
    return bool(with_zero)


class _Reader:
    def __init__(self, table: Table, columns: PageColumns) -> None:
        self.table, self.columns = table, columns
        self.marks = table[columns.mark]
        self.types, self.confidences = table[columns.type], table[columns.confidence]
        self.probabilities, self.reasons = table[columns.probability], table[columns.reason]
        self.mixed: dict[str, None] = {}
        """The documents with a segment whose pages differ in type."""

    def fill(self, draft: Draft, rows: Rows) -> None:
        probabilities, types, flagged = self._cells(rows)
        groups = self._groups(rows, probabilities, types, flagged)
        certainty = _certainty(probabilities, {pages[0] for pages in groups})
        for pages in groups:
            uses = Counter(composed(types[page]) for page in pages if types.get(page))
            if len(uses) > 1:
                self.mixed[draft.name] = None
            confidence = self._confidence(pages, rows, certainty) if probabilities else self._own(pages, rows)
            kind = max(uses, key=uses.__getitem__, default=None)
            draft.segments.append(Segment.of(kind, pages, confidence, self._reason(pages, rows)))
        draft.start_probabilities = probabilities or None
        draft.last_page = max(rows)

    def _cells(self, rows: Rows) -> tuple[dict[int, float], dict[int, str], set[int]]:
        """Each page's start probability and type, and the pages that are flagged as starts."""
        probabilities, types, starts = {}, {}, set()
        for page, index in rows.items():
            try:
                is_stated = self.probabilities[index].casefold() not in NOT_STATED
                if is_stated or (self.columns.by == "probability" and page > 1):
                    probabilities[page] = probability_of(self.probabilities[index])
                types[page] = self.types[index]
                if self.columns.by == "flag" and (self.marks[index] or not self.columns.blank_is_no):
                    is_start, tagged_type = start_tag(self.marks[index], is_first_page=page == 1)
                    types[page] = types[page] or tagged_type
                    if is_start:
                        starts.add(page)
            except InputError as error:
                raise error.at(self.table.place(index)) from error
        return probabilities, types, starts

    def _groups(
        self, rows: Rows, probabilities: Mapping[int, float], types: Mapping[int, str], flagged: set[int]
    ) -> list[list[int]]:
        """The pages of each segment."""
        if self.columns.by == "segment":
            return self._by_id(rows)
        if self.columns.by == "probability":
            return self._by_starts(rows, {page for page, p in probabilities.items() if p >= THRESHOLD})
        if self.columns.by == "type":
            return self._by_starts(rows, {page for page in rows if types[page] != types.get(page - 1)})
        return self._by_starts(rows, flagged)

    def _by_id(self, rows: Rows) -> list[list[int]]:
        """A page without an id is in no segment. The order of the rows is no page order."""
        groups = defaultdict(list)
        for page, index in rows.items():
            if self.marks[index]:
                groups[self.marks[index]].append(page)
        return [sorted(pages) for pages in groups.values()]

    def _by_starts(self, rows: Rows, starts: set[int]) -> list[list[int]]:
        # Page 1 always starts a segment, so a model that judges pairs of pages has no row for it.
        first = 1 if self.columns.by == "type" else 2
        last = max(rows)
        if missing := [page for page in range(first, last) if page not in rows]:
            is_sparse = self.columns.by == "type" and len(missing) > len(rows)
            raise InputError(
                f"It has no row for {pages_named(missing)}, counting from 1, so its segments are unknown. "
                "Give every page a row. If the rows are the segments' first pages, "
                f"rename the column {quoted(self.table.headers[self.columns.page])} to start_page."
                + (" A truth that labels only some pages opens with `pagelens init`." if is_sparse else "")
            )
        groups: list[list[int]] = []
        for page in range(1, last + 1):
            if page == 1 or page in starts:
                groups.append([])
            groups[-1].append(page)
        return groups

    def _confidence(self, pages: Sequence[int], rows: Rows, certainty: Mapping[int, float]) -> Confidence:
        """The least certain decision on the segment's pages, and on the boundary after it."""
        decided = [page for page in (*pages, pages[-1] + 1) if page > 1 and page in rows]
        if any(page not in certainty for page in decided):
            return None
        return min((certainty[page] for page in decided), default=1.0)

    def _reason(self, pages: Sequence[int], rows: Rows) -> Reason:
        if not self.columns.reason:
            return None
        return stated_reason({page: self.reasons[rows[page]] for page in pages if page in rows})

    def _own(self, pages: Sequence[int], rows: Rows) -> Confidence:
        """The lowest confidence that the segment's rows state."""
        stated = {confidence_of(self.confidences[rows[page]]) for page in pages if page in rows} - {None}
        numbers = [value for value in stated if isinstance(value, float)]
        return stated.pop() if len(stated) == 1 else min(numbers, default=None)


def _certainty(probabilities: Mapping[int, float], starts: set[int]) -> dict[int, float]:
    """By page: the probability of the decision that was made on it."""
    return {page: value if page in starts else 1 - value for page, value in probabilities.items()}
