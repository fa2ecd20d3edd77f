"""Places on a slide, and the text and rectangles that go there. Lengths are in points."""

from typing import Any, NamedTuple

from pptx.dml.color import RGBColor
from pptx.enum.shapes import MSO_SHAPE
from pptx.enum.text import MSO_ANCHOR, PP_ALIGN
from pptx.util import Length, Pt

INK, QUIET, ACCENT, PANEL, LINE = "#1b2230", "#565c66", "#1a5ca8", "#f3f5f8", "#c3cad5"
BAD, GOOD = "#b91c1c", "#0b6b57"

# PowerPoint fits no text until it is edited, so this much of the font's size is allowed for a letter.
_LETTER_WIDTH = 0.56


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @property
    def lengths(self) -> tuple[Length, Length, Length, Length]:
        return Pt(self.left), Pt(self.top), Pt(self.width), Pt(self.height)

    def letters(self, size: float) -> int:
        """How many fit on one line."""
        return max(1, int(self.width / (size * _LETTER_WIDTH)))


class Words(NamedTuple):
    """A paragraph."""

    text: str
    size: float
    colour: str = INK
    bold: bool = False


def rgb(colour: str, strength: float = 1) -> Any:
    """A strength under 1 mixes the colour with white."""
    return RGBColor(*(round(255 - strength * (255 - part)) for part in bytes.fromhex(colour[1:])))


def printable(text: str) -> str:
    """XML cannot hold control characters."""
    return "".join(character if character.isprintable() else " " for character in text)


def shortened(text: str, letters: int) -> str:
    return text if len(text) <= letters else f"{text[: letters - 1].rstrip()}…"


def fitting_size(text: str, box: Box, largest: int) -> int:
    """The largest size at which the text fits the box, with a tenth of each line lost to wrapping."""
    sizes = range(largest, 8, -1)
    return next((s for s in sizes if len(text) <= 0.9 * box.letters(s) * (box.height // (1.2 * s))), 8)


def write(
    shapes: Any,
    box: Box,
    *paragraphs: Words,
    fill: str = "",
    align: PP_ALIGN = PP_ALIGN.CENTER,
    anchor: MSO_ANCHOR = MSO_ANCHOR.MIDDLE,
) -> Any:
    """Add a text box, or with `fill` a rectangle that holds the text."""
    if fill:
        shape = shapes.add_shape(MSO_SHAPE.RECTANGLE, *box.lengths)
        # The theme's style would add an outline and a shadow.
        shape.element.remove(shape.element.xpath("p:style")[0])
        shape.fill.solid()
        shape.fill.fore_color.rgb = rgb(fill)
    else:
        shape = shapes.add_textbox(*box.lengths)
    frame = shape.text_frame
    frame.word_wrap, frame.vertical_anchor = True, anchor
    frame.margin_left = frame.margin_right = Pt(5 if fill else 0)
    frame.margin_top = frame.margin_bottom = 0
    for place, words in enumerate(paragraphs):
        paragraph = frame.add_paragraph() if place else frame.paragraphs[0]
        paragraph.alignment = align
        run = paragraph.add_run()
        run.text = printable(words.text)
        run.font.size, run.font.bold, run.font.color.rgb = Pt(words.size), words.bold, rgb(words.colour)
    return shape


def outline(shape: Any, colour: str, width: float) -> None:
    shape.line.color.rgb, shape.line.width = rgb(colour), Pt(width)


def describe(shape: Any, text: str) -> None:
    """Give a picture or a chart the text that a screen reader says."""
    shape.element.xpath(".//p:cNvPr")[0].set("descr", printable(text))
