"""What is printed around a document's content: letterheads, running heads, footers and page numbers."""

from random import Random

from pagelens.tools.demo.issuer import Issuer
from pagelens.tools.demo.page import Page
from pagelens.tools.demo.sheet import GREY, WHITE, WIDTH, Colour, Sheet, text_width, tint


def stationery(issuer: Issuer, rng: Random, count: int, title: str | None) -> list[Page]:
    """The empty pages of one document. The last has less room, as documents end part of the way down."""
    pages = [blank(issuer, rng) for _ in range(count)]
    for number, page in enumerate(pages, 1):
        if number == 1 or issuer.repeats_letterhead:
            letterhead(page)
            if title:
                page.title(title)
        else:
            _running_head(page, title)
        _footer(page, number, count)
    pages[-1].bottom = rng.uniform(450, 600) if count == 1 else rng.uniform(330, 590)
    return pages


def blank(issuer: Issuer, rng: Random) -> Page:
    page = Page(issuer, rng)
    page.sheet.text(WIDTH / 2, 770, "Synthetic sample", "helv", 8, GREY, "centre")
    return page


def letterhead(page: Page) -> None:
    issuer, sheet = page.issuer, page.sheet
    colour, address_colour = issuer.colour, GREY
    x = page.left
    if issuer.letterhead == "centre":
        logo(sheet, issuer, WIDTH / 2 - 15, 26, colour)
        sheet.text(WIDTH / 2, 76, issuer.name.upper(), issuer.bold, 13, colour, "centre")
        sheet.text(WIDTH / 2, 90, issuer.address, issuer.regular, 9, GREY, "centre")
        page.y = 108
        return
    if issuer.letterhead == "band":
        sheet.box(0, 0, WIDTH, 92, colour)
        colour = address_colour = WHITE
    elif issuer.letterhead == "stripe":
        sheet.box(page.left, 24, page.width, 7, colour)
    elif issuer.letterhead == "right":
        x = page.right - 40 - max(text_width(issuer.name, issuer.bold, 16), 170)
    else:
        sheet.rule(page.left, page.right, 86, colour, 1.6)
    logo(sheet, issuer, x, 42, colour)
    sheet.text(x + 40, 56, issuer.name, issuer.bold, 16, colour)
    sheet.text(x + 40, 71, issuer.address, issuer.regular, 9, address_colour)
    page.y = 102


def logo(sheet: Sheet, issuer: Issuer, x: float, y: float, colour: Colour) -> None:
    """A mark 30 points square."""
    if issuer.logo == "ring":
        sheet.disc(x + 15, y + 15, 15, colour)
        sheet.disc(x + 18, y + 12, 7, issuer.colour if colour == WHITE else WHITE)
    elif issuer.logo == "bars":
        for step in range(3):
            sheet.box(x + 11 * step, y + 18 - 9 * step, 8, 12 + 9 * step, colour)
    elif issuer.logo == "peak":
        sheet.path([(x, y + 30), (x + 15, y), (x + 30, y + 30), (x + 15, y + 21)], colour)
    else:
        for across, down in ((0, 0), (16, 16), (0, 16)):
            sheet.box(x + across, y + down, 14, 14, colour)
        sheet.disc(x + 23, y + 7, 7, tint(colour, 0.55))


def _running_head(page: Page, title: str | None) -> None:
    issuer = page.issuer
    if issuer.letterhead == "band":
        page.sheet.box(0, 0, WIDTH, 16, issuer.colour)
    elif issuer.letterhead != "centre":
        page.sheet.rule(page.left, page.right, 50, issuer.colour)
    page.sheet.text(page.left, 44, issuer.name, issuer.bold, 9, issuer.colour)
    page.sheet.text(page.right, 44, f"{title or ''} (continued)", issuer.italic, 9, GREY, "right")


def _footer(page: Page, number: int, count: int) -> None:
    issuer = page.issuer
    if issuer.letterhead in ("left", "stripe"):
        page.sheet.rule(page.left, page.right, 738, issuer.colour)
    if issuer.letterhead != "centre":
        page.sheet.text(page.left, 752, f"{issuer.name} · {issuer.address}", issuer.regular, 8, GREY)
    # Only a number that gives the total is worth printing on a first page.
    if issuer.numbering and (number > 1 or "{total}" in issuer.numbering):
        printed = issuer.numbering.format(page=number, total=count)
        page.sheet.text(page.right, 752, printed, issuer.regular, 9, GREY, "right")
