"""The structured parts of a page: tables, summaries, form fields, clauses and signatures."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from pagelens.tools.demo import wording
from pagelens.tools.demo.page import Page
from pagelens.tools.demo.sheet import BLACK, GREY, WHITE, Colour, tint

_PEN: Colour = (0.1, 0.16, 0.5)


class Column(NamedTuple):
    heading: str
    share: float
    numeric: bool = False


def table(page: Page, columns: Sequence[Column], rows: Iterable[Sequence[str]]) -> None:
    """Takes rows until they or the room run out, so that an iterator carries on over the next page."""
    issuer, sheet = page.issuer, page.sheet
    height = page.leading + 6
    edges = [page.left + page.width * share for share in accumulate((c.share for c in columns), initial=0.0)]

    def write(cells: Sequence[str], font: str, colour: Colour) -> None:
        baseline, size = page.y + height - 6.5, issuer.size - 0.5
        for column, cell, left, right in zip(columns, cells, edges, edges[1:], strict=False):
            if issuer.table == "grid":
                sheet.box(left, page.y, right - left, height, GREY, 0.6)
            if column.numeric:
                sheet.text(right - 5, baseline, cell, font, size, colour, "right")
            else:
                sheet.text(left + 5, baseline, cell, font, size, colour)
        page.y += height

    page.y += 10
    solid = issuer.table in ("banded", "ruled")
    sheet.box(page.left, page.y, page.width, height, tint(issuer.colour, 1 if solid else 0.16))
    write([column.heading for column in columns], issuer.bold, WHITE if solid else BLACK)
    for index, cells in enumerate(rows):
        if issuer.table == "banded" and index % 2:
            sheet.box(page.left, page.y, page.width, height, tint(issuer.colour, 0.1))
        write(cells, issuer.regular, BLACK)
        if issuer.table == "ruled":
            sheet.rule(page.left, page.right, page.y, tint(GREY, 0.6))
        if page.room < height:
            break
    sheet.rule(page.left, page.right, page.y, issuer.colour, 1)
    page.y += 10


def addressed(page: Page, facts: Sequence[tuple[str, str]]) -> None:
    """The recipient on one side, and the document's references on the other."""
    recipient, references = page.columns(2, 40)[:: -1 if page.issuer.letterhead == "stripe" else 1]
    recipient.lines(wording.address(page.rng))
    references.facts(facts)
    page.y = max(recipient.y, references.y) + 6


def key_figures(page: Page, figures: Sequence[tuple[str, str]]) -> None:
    issuer = page.issuer
    for column, (label, value) in zip(page.columns(len(figures), 8), figures, strict=True):
        page.sheet.box(column.left, page.y + 6, column.width, 48, tint(issuer.colour, 0.13))
        page.sheet.box(column.left, page.y + 6, 3, 48, issuer.colour)
        page.sheet.text(column.left + 11, page.y + 23, label, issuer.regular, 9, GREY)
        page.sheet.text(column.left + 11, page.y + 43, value, issuer.bold, 13, issuer.colour)
    page.y += 62


def totals(page: Page, amounts: Sequence[tuple[str, float]]) -> None:
    """Sums at the right, of which the last stands out."""
    issuer, left = page.issuer, page.right - 200
    for index, (label, amount) in enumerate(amounts, 1):
        page.y += 20
        font, colour = (issuer.bold, WHITE) if index == len(amounts) else (issuer.regular, BLACK)
        if index == len(amounts):
            page.sheet.box(left, page.y - 14, 200, 21, issuer.colour)
        page.sheet.text(left + 6, page.y, label, font, issuer.size, colour)
        page.sheet.text(page.right - 5, page.y, wording.money(amount), font, issuer.size, colour, "right")
    page.y += 16


def form_part(page: Page, heading: str) -> None:
    issuer, rng = page.issuer, page.rng
    solid = issuer.table != "open"
    page.sheet.box(page.left, page.y + 10, page.width, 18, tint(issuer.colour, 1 if solid else 0.16))
    page.sheet.text(page.left + 6, page.y + 23, heading, issuer.bold, 10.5, WHITE if solid else BLACK)
    page.y += 33
    for _ in range(rng.randint(2, 4)):
        if page.room > 30:
            _field_row(page)
    for question in rng.sample(wording.QUESTIONS, rng.randint(0, 3)):
        if page.room > 18:
            _yes_or_no(page, question)


def _field_row(page: Page) -> None:
    boxed = page.issuer.table != "ruled"
    for column in page.columns(page.rng.randint(2, 3), 0 if page.issuer.table == "grid" else 8):
        label, answer = wording.form_field(page.rng)
        if boxed:
            page.sheet.box(column.left, page.y, column.width, 29, GREY, 0.7)
        else:
            page.sheet.rule(column.left, column.right, page.y + 28)
        page.sheet.text(column.left + 4, page.y + 10, label, page.issuer.regular, 8, GREY)
        if page.rng.random() < 0.8:
            page.sheet.text(column.left + 6, page.y + 24, answer, "cobo", 10, _PEN)
    page.y += 29 if page.issuer.table == "grid" else 34


def _yes_or_no(page: Page, question: str) -> None:
    page.y += 17
    page.write(page.left + 4, question)
    ticked = page.rng.choice(("Yes", "No"))
    for answer, x in (("Yes", page.right - 100), ("No", page.right - 45)):
        page.sheet.box(x, page.y - 9, 10, 10, BLACK, 0.7)
        page.write(x + 15, answer)
        if answer == ticked:
            page.sheet.path([(x + 1, page.y - 5), (x + 4, page.y), (x + 12, page.y - 12)], _PEN, 1.4)


def clauses(page: Page, numbers: Iterator[int]) -> None:
    while page.room > 7 * page.leading:
        number = next(numbers)
        page.heading(f"{number}. {wording.CLAUSES[(number - 1) % len(wording.CLAUSES)]}")
        for part in range(1, page.rng.randint(2, 4)):
            if page.room > 5 * page.leading:
                page.y += page.leading
                page.write(page.left, f"{number}.{part}")
                page.y -= page.leading
                page.paragraph("legal", indent=30)


def signature(page: Page, role: str) -> None:
    """A scrawl that spells nothing, over the signer's role."""
    rng = page.rng
    pace, swell = rng.uniform(0.6, 0.9), rng.uniform(0.1, 0.3)
    scrawl = []
    for step in range(rng.randint(55, 85)):
        height = (4 + 13 * math.exp(-step / 18)) * (1 + 0.6 * math.sin(step * swell))
        x = page.left + 10 + step * 1.25 + 5 * math.cos(step * pace)
        scrawl.append((x, page.y + 28 - step * 0.08 + height * math.sin(step * pace) * 0.7))
    page.sheet.path(scrawl, _PEN, 1)
    page.sheet.rule(page.left, page.left + 160, page.y + 44, GREY)
    page.y += 44
    page.lines([role])
