"""A sheet that is filled from top to bottom in an issuer's style."""

import copy
from collections.abc import Sequence
from random import Random
from typing import Self

from pagelens.tools.demo import wording
from pagelens.tools.demo.issuer import Issuer
from pagelens.tools.demo.sheet import BLACK, WIDTH, Colour, Sheet, wrap


class Page:
    def __init__(self, issuer: Issuer, rng: Random) -> None:
        self.sheet = Sheet()
        self.issuer = issuer
        self.rng = rng
        self.left = issuer.margin
        self.right = WIDTH - issuer.margin
        self.y: float = 60
        self.bottom: float = 716

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def room(self) -> float:
        return self.bottom - self.y

    @property
    def leading(self) -> float:
        return round(self.issuer.size * 1.45)

    def columns(self, count: int, gutter: float = 18) -> list[Self]:
        """Narrower views of the same sheet, each with a position of its own."""
        width = (self.width - gutter * (count - 1)) / count
        columns = [copy.copy(self) for _ in range(count)]
        for index, column in enumerate(columns):
            column.left = self.left + index * (width + gutter)
            column.right = column.left + width
        return columns

    def write(self, x: float, words: str, *, bold: bool = False, colour: Colour = BLACK) -> None:
        """Body text on the current line, which stays current."""
        font = self.issuer.bold if bold else self.issuer.regular
        self.sheet.text(x, self.y, words, font, self.issuer.size, colour)

    def lines(self, lines: Sequence[str], *, bold: bool = False, indent: float = 0) -> None:
        for line in lines:
            self.y += self.leading
            self.write(self.left + indent, line, bold=bold)
        self.y += self.leading * 0.6

    def paragraph(self, tone: str, indent: float = 0) -> None:
        """As many sentences as fit, up to a handful."""
        for sentences in range(self.rng.randint(2, 4), 0, -1):
            words = wording.prose(self.rng, tone, sentences)
            lines = wrap(words, self.issuer.regular, self.issuer.size, self.width - indent)
            if len(lines) * self.leading <= self.room:
                self.lines(lines, indent=indent)
                return
        self.y = max(self.y, self.bottom)

    def fill(self, tone: str) -> None:
        while self.room > 2 * self.leading:
            self.paragraph(tone)

    def heading(self, words: str) -> None:
        self.y += self.leading + 6
        self.sheet.text(
            self.left, self.y, words, self.issuer.bold, self.issuer.size + 1.5, self.issuer.colour
        )
        self.y += 4

    def title(self, words: str) -> None:
        issuer = self.issuer
        self.y += 30
        if issuer.title == "centre":
            self.sheet.text(WIDTH / 2, self.y, words, issuer.bold, 19, BLACK, "centre")
        else:
            shown = words.upper() if issuer.title == "capitals" else words
            self.sheet.text(self.left, self.y, shown, issuer.bold, 22, issuer.colour)
        self.y += 16

    def facts(self, facts: Sequence[tuple[str, str]], tab: float = 90) -> None:
        for label, value in facts:
            self.y += self.leading
            self.write(self.left, label, bold=True)
            self.write(self.left + tab, value)
        self.y += self.leading * 0.6

    def rule(self, line: float = 0.7) -> None:
        self.sheet.rule(self.left, self.right, self.y + 4, line=line)
        self.y += 12
