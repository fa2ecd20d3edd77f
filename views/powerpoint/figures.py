"""Pages with their bands, rows of images and large figures, as pictures and shapes that can be edited."""

from collections.abc import Callable
from io import BytesIO
from typing import Any

from PIL import Image
from pptx.enum.text import MSO_ANCHOR, PP_ALIGN

from pagelens.views.briefing.slides import Caption, Facts, Pages, Span, Tag, Tile, Tiles
from pagelens.views.powerpoint.shapes import (
    ACCENT,
    BAD,
    GOOD,
    INK,
    LINE,
    PANEL,
    QUIET,
    Box,
    Words,
    describe,
    fitting_size,
    outline,
    shortened,
    write,
)

Picture = Callable[[int, int], bytes | None]
"""The JPEG of a document's or an image's page, counted from 1. None leaves an empty sheet in its place."""

_GAP, _NAMES, _BAND, _TAG, _HEADING, _CAPTION = 8, 140, 30, 20, 21, 17
_SHEET = 0.773
"""The width of a page for a height of 1."""


def draw_pages(shapes: Any, figure: Pages, area: Box, picture: Picture) -> None:
    bands = sum(_BAND + _GAP + _TAG * bool(band.marks) for band in figure.bands)
    names = _NAMES if any(band.name for band in figure.bands) else 0
    step = min((area.width - names) / len(figure.pages), (area.height - bands) * _SHEET + _GAP)
    height = (step - _GAP) / _SHEET
    left = area.left + names + (area.width - names - step * len(figure.pages)) / 2
    top = area.top + (area.height - height - bands) / 2

    def across(first: int, last: int, top: float, height: float) -> Box:
        return Box(left + (first - figure.pages[0]) * step, top, (last - first + 1) * step - _GAP, height)

    for page in figure.pages:
        _sheet(shapes, across(page, page, top, height), picture(figure.document, page), f"Page {page}")
    top += height + _GAP
    for band in figure.bands:
        if band.name:
            _name(shapes, Box(area.left, top, left - area.left - _GAP, _BAND), band.name)
        for span in band.spans:
            _span(shapes, across(span.first, span.last, top, _BAND), span)
        for mark in band.marks:
            _tag(shapes, across(mark.first, mark.last, top + _BAND, _TAG), mark, step - _GAP)
        top += _BAND + _GAP + _TAG * bool(band.marks)


def _span(shapes: Any, box: Box, span: Span) -> None:
    size = 13 if len(span.label) < box.letters(13) else 11
    words = Words(shortened(span.label, 2 * box.letters(size) - 8), size)
    write(shapes, box, words, fill=span.colour, align=PP_ALIGN.LEFT)


def _tag(shapes: Any, under: Box, mark: Tag, widest: float) -> None:
    """It hangs from a line under the pages that are wrong, or from one across the band at a boundary."""
    line = (
        Box(under.left - _GAP / 2 - 1, under.top - _BAND, 2, _BAND)
        if mark.at_boundary
        else under._replace(height=2)
    )
    box = under._replace(left=line.left, width=min(widest, 7 * len(mark.text) + 14))
    write(shapes, line, fill=BAD)
    size = fitting_size(mark.text, box, 11)
    write(shapes, box, Words(mark.text, size, "#ffffff"), fill=BAD)


def draw_tiles(shapes: Any, figure: Tiles, area: Box, picture: Picture) -> None:
    query, rows = figure.query, max(1, len(figure.rows))
    beside = area.width * 0.2 + 3 * _GAP if query else 0
    across = max([1, *(len(row.tiles) for row in figure.rows)])
    under = _CAPTION * max((len(tile.captions) for row in figure.rows for tile in row.tiles), default=0)
    above = _HEADING if query or any(row.name for row in figure.rows) else 0
    widest = (area.width - beside + _GAP) / across - _GAP
    height = min(widest / _SHEET, area.height / rows - above - under)
    # A caption may need more room than a small page.
    width, row_height = min(widest, max(height * _SHEET, 110)), above + height + under
    left = area.left + (area.width - beside - across * (width + _GAP) + _GAP) / 2
    top = area.top + (area.height - rows * row_height) / 2 + above
    if query:
        box = Box(
            left,
            top,
            beside - 3 * _GAP,
            rows * row_height - above - max(under, _CAPTION * len(query.captions)),
        )
        _heading(shapes, box, "The search")
        _tile(shapes, box._replace(height=min(box.height, box.width / _SHEET)), query, picture)
    for place, row in enumerate(figure.rows):
        first = Box(left + beside, top + place * row_height, width, height)
        _heading(shapes, first._replace(width=across * width), row.name)
        for column, tile in enumerate(row.tiles):
            _tile(shapes, first._replace(left=first.left + column * (width + _GAP)), tile, picture)


def _heading(shapes: Any, below: Box, text: str) -> None:
    if text:
        box = below._replace(top=below.top - _HEADING, height=_HEADING)
        write(shapes, box, Words(shortened(text, box.letters(14)), 14, bold=True), align=PP_ALIGN.LEFT)


def _tile(shapes: Any, box: Box, tile: Tile, picture: Picture) -> None:
    if tile.image is None:
        text = shortened(tile.text, 300)
        write(
            shapes, box, Words(text, fitting_size(text, box._replace(width=box.width - 20), 20)), fill=PANEL
        )
    else:
        _sheet(shapes, box, picture(tile.image, 1), tile.text or "Page")
    if tile.captions:
        under = Box(box.left, box.top + box.height + 2, box.width, len(tile.captions) * _CAPTION)
        write(shapes, under, *(_caption(each, under) for each in tile.captions), anchor=MSO_ANCHOR.TOP)


def _caption(caption: Caption, box: Box) -> Words:
    mark, colour = {None: ("", INK), True: ("✓ ", GOOD), False: ("✗ ", BAD)}[caption.right]
    text = mark + caption.text
    size = 13 if len(text) <= box.letters(13) else 10
    return Words(shortened(text, box.letters(size)), size, colour)


def draw_facts(shapes: Any, figure: Facts, area: Box) -> None:
    height = 190 if figure.facts else 0
    said = 130 if figure.conclusion else 0
    top = area.top + (area.height - height - said) / 2
    width = (area.width + 2 * _GAP) / max(1, len(figure.facts)) - 2 * _GAP
    line = Box(0, 0, width, 66)
    size = min((fitting_size(fact.figure, line, 54) for fact in figure.facts), default=0)
    for place, fact in enumerate(figure.facts):
        box = Box(area.left + place * (width + 2 * _GAP), top, width, height)
        large = Words(fact.figure, size, BAD if fact.figure.startswith("✗") else ACCENT, bold=True)
        meaning = Words(fact.meaning, fitting_size(fact.meaning, line, 18), QUIET)
        write(shapes, box, large, meaning, fill=PANEL)
    if figure.conclusion:
        box = Box(area.left + 18, top + height + 30, area.width - 18, said - 30)
        write(shapes, box._replace(left=area.left, width=4), fill=ACCENT)
        words = Words(figure.conclusion, fitting_size(figure.conclusion, box, 24))
        write(shapes, box, words, align=PP_ALIGN.LEFT)


def _name(shapes: Any, box: Box, name: str) -> None:
    size = 14 if len(name) <= box.letters(14) else 11
    words = Words(shortened(name, 2 * box.letters(size)), size, bold=True)
    write(shapes, box, words, align=PP_ALIGN.RIGHT)


def _sheet(shapes: Any, box: Box, content: bytes | None, description: str) -> None:
    """A page as large as fits, standing on the foot of the box."""
    across, down = Image.open(BytesIO(content)).size if content else (_SHEET, 1)
    scale = min(box.width / across, box.height / down)
    width, height = across * scale, down * scale
    fitted = Box(box.left + (box.width - width) / 2, box.top + box.height - height, width, height)
    if content:
        shape = shapes.add_picture(BytesIO(content), *fitted.lengths)
        describe(shape, description)
    else:
        shape = write(shapes, fitted, Words(shortened(description, 120), 11, QUIET), fill=PANEL)
    outline(shape, LINE, 0.75)
