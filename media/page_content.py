"""What a PDF's content streams draw: which resources they name, and how much of each XObject shows."""

import re
from collections.abc import Iterator
from itertools import takewhile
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
_PROSE = re.compile(rb"\((?:[^\\()]++|\\.|\((?:[^\\()]++|\\.)*+\))*+\)|%[^\r\n]*+", re.DOTALL)
_PLACEMENT = re.compile(rb"(q|Q|cm|W|Do)(?![A-Za-z\d])")
_NUMBER = re.compile(rb"[+-]?(?:\d+\.?\d*|\.\d+)")
_PATH_OPERATORS = {b"re", b"m", b"l", b"c", b"v", b"y", b"h"}
_LEGIBLE = ("/Font", "/XObject", "/Pattern")
_MARK_BYTES = 500  # too few to draw a word in outlines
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
            if "/G" in (mask := entries(entries(part).get("/SMask"))):
                part = mask["/G"]
            if is_drawing(part):
                own = part.get("/Resources")
                inherited = {name for name in self.used(part) - used if resource(own, *name) is None}
                used |= inherited
                pending += inherited
        return used

    def xobjects(self, page: PdfObject) -> set[ObjectId]:
        """The pictures and forms that the page draws, at any depth, except marks such as a check box."""
        found, pending = set[ObjectId](), [page]
        while pending:
            drawing = pending.pop()
            for category, name in self.used(drawing):
                part = resource(drawing.get("/Resources"), category, name) if category == "/XObject" else None
                if isinstance(part, Stream) and part.objgen not in found and not self._is_mark(part):
                    found.add(part.objgen)
                    pending += [part] if is_drawing(part) else []
        return found

    def _is_mark(self, xobject: PdfObject) -> bool:
        is_plain = is_drawing(xobject) and all(name[0] not in _LEGIBLE for name in self.used(xobject))
        return is_plain and len(_instructions(xobject)) < _MARK_BYTES

    def windows(self, page: PdfObject) -> Iterator[tuple[PdfObject, Rectangle]]:
        """Each XObject that the page draws, and the part that shows, in the XObject's own coordinates."""
        return self._windows(page, Matrix(), crop_box(page), [])

    def _windows(
        self, drawing: PdfObject, matrix: Matrix, clip: Rectangle, around: list[PdfObject]
    ) -> Iterator[tuple[PdfObject, Rectangle]]:
        around = [drawing, *around]
        saved: list[tuple[Matrix, Rectangle]] = []
        for operator, before in _placements(_instructions(drawing)):
            if operator == b"q":
                saved.append((matrix, clip))
            elif operator == b"Q" and saved:
                matrix, clip = saved.pop()
            elif operator == b"cm" and len(numbers := _NUMBER.findall(before)[-6:]) == 6:
                matrix = Matrix(*map(float, numbers)) @ matrix
            elif operator == b"W" and (bounds := _path_bounds(before)):
                clip = overlap(clip, matrix.transform(bounds))
            elif operator == b"Do" and (names := re.findall(_NAME, before)) and area(clip):
                yield from self._xobject_windows(_name(names[-1]), matrix, clip, around)

    def _xobject_windows(
        self, name: str, matrix: Matrix, clip: Rectangle, around: list[PdfObject]
    ) -> Iterator[tuple[PdfObject, Rectangle]]:
        """The window of the XObject of this name, and those of the XObjects that it draws."""
        found = (resource(one.get("/Resources"), "/XObject", name) for one in around)
        part = next((one for one in found if isinstance(one, Stream)), None)
        if part is None or any(part.objgen == one.objgen for one in around):
            return
        placed = Matrix(part.Matrix) @ matrix if "/Matrix" in part else matrix
        if placed.a * placed.d != placed.b * placed.c:
            window = overlap(extent(part), placed.inverse().transform(clip))
            yield part, window
            if is_drawing(part) and any(category == "/XObject" for category, _ in self.used(part)):
                yield from self._windows(part, placed, placed.transform(window), around)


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


def _placements(instructions: bytes) -> Iterator[tuple[bytes, bytes]]:
    """Each operator that moves, clips or draws an XObject, with what stands between it and the last one."""
    code, start = _PROSE.sub(b" ", instructions), 0
    for found in _PLACEMENT.finditer(code):
        if code[found.start() - 1 : found.start()] in b" \t\r\n\f":  # else it is the end of a name
            yield found[0], code[start : found.start()]
            start = found.end()


def _path_bounds(code: bytes) -> Rectangle | None:
    """Of the path that this code ends with."""
    xs: list[float] = []
    ys: list[float] = []
    numbers: list[float] = []
    words = takewhile(lambda word: word in _PATH_OPERATORS or _NUMBER.fullmatch(word), reversed(code.split()))
    for word in reversed(list(words)):
        if word not in _PATH_OPERATORS:
            numbers.append(float(word))
            continue
        if word == b"re" and len(numbers) == 4:
            numbers[2:] = numbers[0] + numbers[2], numbers[1] + numbers[3]
        xs, ys, numbers = xs + numbers[::2], ys + numbers[1::2], []
    return Rectangle(min(xs), min(ys), max(xs), max(ys)) if ys else None


def _name(written: bytes) -> str:
    return str(pikepdf.Object.parse(written))


def _named(instructions: bytes) -> set[Resource]:
    uses = {*_USE.findall(instructions), *((name, b"cs") for name in _INLINE_COLOURS.findall(instructions))}
    return {(_CATEGORIES[operator.decode()], _name(name)) for name, operator in uses}
