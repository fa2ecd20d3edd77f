"""One page of drawing, in points from the top left corner.

It collects PDF operators directly: PyMuPDF's own drawing calls are far slower and make larger files.
"""

import functools
from collections.abc import Sequence
from typing import Literal, NamedTuple

import pymupdf

WIDTH, HEIGHT = 612, 792

Colour = tuple[float, float, float]
Point = tuple[float, float]
Align = Literal["left", "centre", "right"]

BLACK: Colour = (0.1, 0.1, 0.12)
GREY: Colour = (0.36, 0.36, 0.39)
WHITE: Colour = (1, 1, 1)

# Fonts that every PDF reader has, so that none is embedded.
FONTS = ("helv", "hebo", "heit", "tiro", "tibo", "tiit", "cour", "cobo", "coit")


class Text(NamedTuple):
    x: float
    y: float
    words: str
    font: str
    size: float

    def operators(self) -> str:
        encoded = self.words.replace("\\", "\\\\").replace("(", "\\(").replace(")", "\\)")
        return f"BT/{self.font} {self.size:g} Tf {self.x:.1f} {HEIGHT - self.y:.1f} Td({encoded})Tj ET"


class Sheet:
    def __init__(self) -> None:
        self.operators: list[str] = []
        self.texts: list[Text] = []

    def text(
        self,
        x: float,
        y: float,
        words: str,
        font: str,
        size: float,
        colour: Colour = BLACK,
        align: Align = "left",
    ) -> None:
        x -= text_width(words, font, size) * {"left": 0, "centre": 0.5, "right": 1}[align]
        self.texts.append(Text(x, y, words, font, size))
        self.operators.append(f"{_rgb(colour)} rg {self.texts[-1].operators()}")

    def box(self, x: float, y: float, width: float, height: float, colour: Colour, line: float = 0) -> None:
        """Filled, or outlined where `line` gives a thickness. The same holds for the other shapes."""
        self._paint(f"{x:.1f} {HEIGHT - y - height:.1f} {width:.1f} {height:.1f} re", colour, line)

    def path(self, points: Sequence[Point], colour: Colour, line: float = 0) -> None:
        first, *rest = (f"{x:.1f} {HEIGHT - y:.1f}" for x, y in points)
        self._paint(f"{first} m " + " ".join(f"{point} l" for point in rest), colour, line)

    def rule(self, left: float, right: float, y: float, colour: Colour = BLACK, line: float = 0.6) -> None:
        self.path([(left, y), (right, y)], colour, line)

    def disc(self, x: float, y: float, radius: float, colour: Colour) -> None:
        # A line of no length with round ends is a disc.
        centre = f"{x:.1f} {HEIGHT - y:.1f}"
        self.operators.append(f"q 1 J {_rgb(colour)} RG {2 * radius:.1f} w {centre} m {centre} l S Q")

    def _paint(self, shape: str, colour: Colour, line: float) -> None:
        rgb = _rgb(colour)
        self.operators.append(f"{rgb} RG {line:g} w {shape} S" if line else f"{rgb} rg {shape} f")


def tint(colour: Colour, strength: float) -> Colour:
    red, green, blue = (1 - (1 - channel) * strength for channel in colour)
    return red, green, blue


def text_width(words: str, font: str, size: float) -> float:
    return size * sum(_character_width(character, font) for character in words)


def wrap(words: str, font: str, size: float, width: float) -> list[str]:
    lines: list[str] = []
    used = width
    for word in words.split():
        needed = text_width(f" {word}", font, size)
        if used + needed > width:
            lines.append(word)
            used = needed
        else:
            lines[-1] += f" {word}"
            used += needed
    return lines


@functools.cache
def _character_width(character: str, font: str) -> float:
    return float(pymupdf.get_text_length(character, font, 1))


def _rgb(colour: Colour) -> str:
    return " ".join(f"{round(channel, 2):g}" for channel in colour)
