"""A deck as a 16:9 presentation. Its words are in placeholders, so they follow a company's own theme."""

from copy import deepcopy
from datetime import UTC, datetime
from io import BytesIO
from typing import Any, NamedTuple, assert_never

from pptx import Presentation
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.util import Pt

from pagelens.views.briefing.slides import Bars, Deck, Facts, Figure, Pages, Slide, Tiles
from pagelens.views.powerpoint.chart import draw_bars
from pagelens.views.powerpoint.figures import Picture, draw_facts, draw_pages, draw_tiles
from pagelens.views.powerpoint.shapes import ACCENT, INK, QUIET, Box, fitting_size, printable


class _Place(NamedTuple):
    box: Box
    size: int
    colour: str
    bold: bool = False
    align: str = "l"


_WIDTH, _HEIGHT = 960, 540
# The library's layout with two headings, and the numbers of the placeholders in it that are kept.
_LAYOUT = "Comparison"
_CLAIM, _TITLE, _DETAIL, _FOOTER, _NUMBER = 0, 1, 3, 11, 12
_PLACES = {
    _TITLE: _Place(Box(48, 24, 864, 20), 14, ACCENT, bold=True),
    _CLAIM: _Place(Box(48, 44, 864, 68), 28, INK, bold=True),
    _DETAIL: _Place(Box(48, 466, 864, 40), 16, QUIET),
    _FOOTER: _Place(Box(48, 510, 800, 16), 11, QUIET),
    _NUMBER: _Place(Box(852, 510, 60, 16), 11, QUIET, align="r"),
}
_FIGURE = Box(48, 118, 864, 340)


def presentation(deck: Deck, picture: Picture) -> bytes:
    file: Any = Presentation()
    layout = _only_layout(file)
    footer = " · ".join(filter(None, [deck.name, deck.footer]))
    for slide in deck.slides:
        _add_slide(file.slides.add_slide(layout), slide, footer, picture)
    about = file.core_properties
    about.title, about.last_modified_by, about.comments = printable(deck.name)[:255], "pagelens", ""
    about.created = about.modified = datetime.now(UTC)
    content = BytesIO()
    file.save(content)
    return content.getvalue()


def _only_layout(file: Any) -> Any:
    """The library's template is 4:3. It is widened, and one of its layouts is made the briefing's."""
    wider = Pt(_WIDTH) / file.slide_width
    file.slide_width, file.slide_height = Pt(_WIDTH), Pt(_HEIGHT)
    file.element.sldSz.attrib.pop("type")
    for shape in file.slide_master.placeholders:
        shape.left, shape.width = round(shape.left * wider), round(shape.width * wider)
    for other in [layout for layout in file.slide_layouts if layout.name != _LAYOUT]:
        file.slide_layouts.remove(other)
    (layout,) = file.slide_layouts
    layout.name = "Briefing"
    layout.element.attrib.pop("type")
    for shape in list(layout.placeholders):
        if place := _PLACES.get(shape.placeholder_format.idx):
            _put(shape, place)
        else:
            shape.element.getparent().remove(shape.element)
    return layout


def _put(shape: Any, place: _Place) -> None:
    shape.left, shape.top, shape.width, shape.height = place.box.lengths
    body = shape.text_frame._txBody
    body[:2] = parse_xml(
        f'<p:txBody {nsdecls("a", "p")}><a:bodyPr lIns="0" tIns="0" rIns="0" bIns="0" anchor="t"/>'
        f'<a:lstStyle><a:lvl1pPr marL="0" indent="0" algn="{place.align}">'
        '<a:spcBef><a:spcPts val="0"/></a:spcBef><a:buNone/>'
        f'<a:defRPr sz="{place.size * 100}" b="{place.bold:d}">'
        f'<a:solidFill><a:srgbClr val="{place.colour[1:]}"/></a:solidFill>'
        "</a:defRPr></a:lvl1pPr></a:lstStyle></p:txBody>"
    )[:]


def _add_slide(page: Any, slide: Slide, footer: str, picture: Picture) -> None:
    # The library puts no footer and no number on a new slide.
    for shape in page.slide_layout.placeholders:
        if shape.placeholder_format.idx in (_FOOTER, _NUMBER):
            page.shapes.element.append(deepcopy(shape.element))
    for number, text in {
        _TITLE: slide.title,
        _CLAIM: slide.claim,
        _DETAIL: slide.detail,
        _FOOTER: footer,
    }.items():
        _fill(page.placeholders[number], text, _PLACES[number])
    if slide.figure:
        _draw(page.shapes, slide.figure, picture)
    page.notes_slide.notes_text_frame.text = "\n".join(printable(note) for note in slide.notes if note)


def _fill(shape: Any, text: str, place: _Place) -> None:
    if not text:
        shape.element.getparent().remove(shape.element)
        return
    shape.text = printable(text)
    if (size := fitting_size(text, place.box, place.size)) < place.size:
        shape.text_frame.paragraphs[0].runs[0].font.size = Pt(size)


def _draw(shapes: Any, figure: Figure, picture: Picture) -> None:
    match figure:
        case Bars():
            draw_bars(shapes, figure, _FIGURE)
        case Pages():
            draw_pages(shapes, figure, _FIGURE, picture)
        case Tiles():
            draw_tiles(shapes, figure, _FIGURE, picture)
        case Facts():
            draw_facts(shapes, figure, _FIGURE)
        case _:
            assert_never(figure)
