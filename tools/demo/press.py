"""Newspaper pages and advertisements."""

from random import Random

from pagelens.tools.demo import blocks, figures, wording
from pagelens.tools.demo.issuer import Issuer
from pagelens.tools.demo.page import Page
from pagelens.tools.demo.sheet import BLACK, WHITE, WIDTH, text_width
from pagelens.tools.demo.stationery import blank, letterhead, logo


def news(issuer: Issuer, rng: Random, count: int) -> list[Page]:
    pages = [blank(issuer, rng) for _ in range(count)]
    for page in pages:
        page.y = rng.uniform(30, 70)
        page.bottom = rng.uniform(420, 700)
        if rng.random() < 0.6:
            _banner(page, f"The {rng.choice(wording.PLACES)} Gazette", "tibo", 34)
        page.lines([f"{wording.date(rng)} · Local news"])
        page.rule(2)
        _banner(page, rng.choice(wording.HEADLINES), issuer.bold, rng.uniform(20, 32))
        if rng.random() < 0.3:
            figures.skyline(page, rng.uniform(120, 190))
        for column in page.columns(rng.randint(2, 3), 14):
            column.paragraph("factual")
            if column.room > 170 and rng.random() < 0.35:
                figures.skyline(column, rng.uniform(90, 150))
            column.fill("factual")
    return pages


def advertisement(issuer: Issuer, rng: Random, count: int) -> list[Page]:
    pages = [blank(issuer, rng) for _ in range(count)]
    for page in pages:
        if rng.random() < 0.3:
            letterhead(page)
        elif rng.random() < 0.6:
            page.sheet.box(page.left - 16, 40, page.width + 32, 706, issuer.colour, rng.choice((1.5, 5)))
        for part in rng.sample((_slogan, _picture, _offer), 3):
            part(page)
        page.paragraph("business")
        logo(page.sheet, issuer, WIDTH / 2 - 15, page.y + 8, issuer.colour)
        page.y += 40
        _banner(page, issuer.name, issuer.bold, 16)
    return pages


def _slogan(page: Page) -> None:
    _banner(page, page.rng.choice(wording.SLOGANS), page.issuer.bold, page.rng.uniform(32, 54))


def _picture(page: Page) -> None:
    figures.skyline(page, page.rng.uniform(150, 280))


def _offer(page: Page) -> None:
    rng = page.rng
    if rng.random() < 0.5:
        prices = [(goods, wording.money(rng.randint(9, 90))) for goods in rng.sample(wording.GOODS, 3)]
        blocks.key_figures(page, prices)
        return
    page.sheet.box(page.left, page.y + 10, page.width, 54, page.issuer.colour)
    offer = f"Save {rng.randint(2, 9) * 5}% this month"
    page.sheet.text(WIDTH / 2, page.y + 46, offer, page.issuer.bold, 26, WHITE, "centre")
    page.y += 74


def _banner(page: Page, words: str, font: str, size: float) -> None:
    size = round(min(size, page.width / text_width(words, font, 1)), 1)
    page.y += size
    page.sheet.text(WIDTH / 2, page.y, words, font, size, BLACK, "centre")
    page.y += size * 0.4
