"""What a PDF's content streams draw: which resources they name, and how much of each XObject shows."""

import re
from collections.abc import Iterator
from typing import Any

import pikepdf
from pikepdf import Array, Dictionary, Matrix, Name, Rectangle, Stream

PdfObject = Any
"""pikepdf gives numbers, booleans and null as Python's own, and everything else as one dynamic class."""
ObjectId = tuple[int, int]
Resource = tuple[str, str]
"""A category and a name, such as `("/XObject", "/Im1")`."""

_CATEGORIES = {
    "Do": "/XObject",
    "Tf": "/Font",
    "gs": "/ExtGState",
    "sh": "/Shading",
    "cs": "/ColorSpace",
    "CS": "/ColorSpace",
    "scn": "/Pattern",
    "SCN": "/Pattern",
    "BDC": "/Properties",
    "DP": "/Properties",
}
# Parsing every instruction of every page would take longer than all the rest of an export.
_NAME, _GAP = rb"/[^\s\0/\[\]<>(){}%]*+", rb"(?:[\s\0\d.+-]|%[^\r\n]*+)*+"
_USE = re.compile(rb"(%b)%b(%b)" % (_NAME, _GAP, "|".join(_CATEGORIES).encode()))
_INLINE_COLOURS = re.compile(rb"/(?:CS|ColorSpace)\s*(?:\[\s*/I(?:ndexed)?\s*)?(%b)" % _NAME)
_IMPLIED = {("/ColorSpace", f"/Default{space}") for space in ("Gray", "RGB", "CMYK")}


def entries(value: PdfObject) -> dict[str, PdfObject]:
    """A dictionary's entries. Readers treat a value of the wrong type as absent, and so does this."""
    return dict(value.items()) if isinstance(value, Dictionary | Stream) else {}


def elements(value: PdfObject) -> list[PdfObject]:
    return list(value) if isinstance(value, Array) else []


def resource(resources: PdfObject, category: str, name: str) -> PdfObject:
    group = resources.get(category) if isinstance(resources, Dictionary) else None
    return group.get(name) if isinstance(group, Dictionary) else None


class Drawings:
    """Pages, form XObjects, tiling patterns and Type 3 fonts all draw. Each is read once."""

    def __init__(self) -> None:
        self._used: dict[ObjectId, set[Resource]] = {}

    def used(self, drawing: PdfObject) -> set[Resource]:
        """The resources that it names, with those that its parts name and do not bring along."""
        if drawing.is_indirect and drawing.objgen in self._used:
            return self._used[drawing.objgen]
        used = self._used[drawing.objgen] = set(_IMPLIED)
        for content in entries(drawing.get("/CharProcs")).values() or [drawing]:
            used.update(_named(_instructions(content)))
        pending = list(used)
        while pending:
            part = resource(drawing.get("/Resources"), *pending.pop())
            part = entries(entries(part).get("/SMask")).get("/G", part)
            if is_drawing(part):
                own = part.get("/Resources")
                inherited = {name for name in self.used(part) - used if resource(own, *name) is None}
                used |= inherited
                pending += inherited
        return used

    def xobjects(self, page: PdfObject) -> set[ObjectId]:
        """The pictures and forms that the page draws, at any depth."""
        found, pending = set[ObjectId](), [page]
        while pending:
            drawing = pending.pop()
            for category, name in self.used(drawing):
                part = resource(drawing.get("/Resources"), category, name) if category == "/XObject" else None
                if isinstance(part, Stream) and part.objgen not in found:
                    found.add(part.objgen)
                    pending += [part] if is_drawing(part) else []
        return found

    def windows(self, page: PdfObject) -> Iterator[tuple[PdfObject, Rectangle]]:
        """Each XObject that the page draws, and the part that shows, in the XObject's own coordinates."""
        return self._windows(page, Matrix(), crop_box(page), [])

    def _windows(
        self, drawing: PdfObject, matrix: Matrix, clip: Rectangle, around: list[PdfObject]
    ) -> Iterator[tuple[PdfObject, Rectangle]]:
        if not any(category == "/XObject" for category, _ in self.used(drawing)):
            return
        around = [drawing, *around]
        saved: list[tuple[Matrix, Rectangle]] = []
        path: list[tuple[float, float]] = []
        instruction: Any
        for instruction in pikepdf.parse_content_stream(drawing, "q Q cm re m l c W W* n f F f* S s B b Do"):
            operands = instruction.operands
            match str(instruction.operator), len(operands):
                case "q", _:
                    saved.append((matrix, clip))
                case "Q", _ if saved:
                    matrix, clip = saved.pop()
                case "cm", 6:
                    matrix = Matrix(*map(float, operands)) @ matrix
                case "re", 4:
                    x, y, width, height = map(float, operands)
                    path += [(x, y), (x + width, y + height)]
                case "m" | "l" | "c", 2 | 6:
                    numbers = list(map(float, operands))
                    path += zip(numbers[::2], numbers[1::2], strict=True)
                case "W" | "W*", _ if path:
                    xs, ys = zip(*path, strict=True)
                    clip = overlap(clip, matrix.transform(Rectangle(min(xs), min(ys), max(xs), max(ys))))
                case "Do", 1:
                    found = (resource(one.get("/Resources"), "/XObject", str(operands[0])) for one in around)
                    part = next((one for one in found if isinstance(one, Stream)), None)
                    if part is None or any(part.objgen == one.objgen for one in around):
                        continue
                    placed = Matrix(part.Matrix) @ matrix if "/Matrix" in part else matrix
                    if placed.a * placed.d != placed.b * placed.c and area(clip):
                        window = overlap(extent(part), placed.inverse().transform(clip))
                        yield part, window
                        if is_drawing(part):
                            yield from self._windows(part, placed, placed.transform(window), around)
                case _:
                    path = []


def is_drawing(value: PdfObject) -> bool:
    if isinstance(value, Stream):
        return value.get("/Subtype") != Name.Image and ("/BBox" in value or "/Resources" in value)
    return isinstance(value, Dictionary) and "/CharProcs" in value


def crop_box(page: PdfObject) -> Rectangle:
    return _rectangle(page.get("/CropBox", page.get("/MediaBox")), Rectangle(0, 0, 612, 792))


def extent(xobject: PdfObject) -> Rectangle:
    return _rectangle(xobject.get("/BBox"), Rectangle(0, 0, 1, 1))


def overlap(a: Rectangle, b: Rectangle) -> Rectangle:
    left, bottom = max(a.llx, b.llx), max(a.lly, b.lly)
    return Rectangle(left, bottom, max(left, min(a.urx, b.urx)), max(bottom, min(a.ury, b.ury)))


def area(box: Rectangle) -> float:
    return box.width * box.height


def _rectangle(corners: PdfObject, default: Rectangle) -> Rectangle:
    return Rectangle(corners) if len(elements(corners)) == 4 else default


def _instructions(content: PdfObject) -> bytes:
    streams = content if isinstance(content, Stream) else content.get("/Contents")
    parts = [streams] if isinstance(streams, Stream) else elements(streams)
    level = pikepdf.StreamDecodeLevel.specialized
    return b"\n".join(part.read_bytes(level) for part in parts if isinstance(part, Stream))


def _named(instructions: bytes) -> set[Resource]:
    uses = {*_USE.findall(instructions), *((name, b"cs") for name in _INLINE_COLOURS.findall(instructions))}
    return {(_CATEGORIES[operator.decode()], str(pikepdf.Object.parse(name))) for name, operator in uses}
