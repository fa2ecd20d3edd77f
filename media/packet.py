"""A PDF that segments are cut from, and which of its pages each of its parts belongs to."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import pikepdf
from pikepdf import Array, Dictionary, Name, NameTree, NumberTree, Rectangle, String

from pagelens.media.page_content import (
    Drawings,
    ObjectId,
    PdfObject,
    area,
    crop_box,
    elements,
    entries,
    extent,
    overlap,
)


class Destination(NamedTuple):
    page: int
    view: list[PdfObject]


class Bookmark(NamedTuple):
    depth: int
    title: str
    destination: Destination | None


class Packet:
    """Pages count from 0."""

    def __init__(self, path: Path) -> None:
        self.pdf = pikepdf.open(path)
        self.pages: list[PdfObject] = [page.obj for page in self.pdf.pages]
        self.catalog = entries(self.pdf.Root)
        self.names = entries(self.catalog.get("/Names"))
        self.form = entries(self.catalog.get("/AcroForm"))
        self.drawings = Drawings()
        self._xobject_windows: dict[ObjectId, list[tuple[int, Rectangle]]] = {}
        self._numbers = {page.objgen: number for number, page in enumerate(self.pages)}
        self.annotations = [
            [one if one.is_indirect else self.pdf.make_indirect(one) for one in _annotations(page)]
            for page in self.pages
        ]
        self.page_bound = self._numbers.keys() | {
            node.objgen for page in self.annotations for one in page for node in lineage(one)
        }
        """The pages, annotations and form fields. A segment may refer only to its own."""

    def destination(self, holder: PdfObject) -> Destination | None:
        """Where in this PDF a link or a bookmark leads."""
        action = entries(holder.get("/A"))
        target = holder.get("/Dest", action.get("/D") if action.get("/S") == Name.GoTo else None)
        if isinstance(target, Name | String):
            target = self._named_destinations.get(str(target))
        page, *view = elements(entries(target).get("/D", target)) or [None]
        number = self._numbers.get(page.objgen) if isinstance(page, Dictionary) else page
        return Destination(number, view) if isinstance(number, int) else None

    @cached_property
    def bookmarks(self) -> list[Bookmark]:
        def flattened(items: Iterable[pikepdf.OutlineItem], depth: int) -> Iterator[Bookmark]:
            for item in items:
                yield Bookmark(depth, item.title, self.destination(item.obj))
                yield from flattened(item.children, depth + 1)

        return list(flattened(self.pdf.open_outline().root, 0))

    @cached_property
    def label_ranges(self) -> dict[int, PdfObject]:
        """The style of page labels, by the first page that has it."""
        tree = self.catalog.get("/PageLabels")
        if not isinstance(tree, Dictionary):
            return {}
        return dict(NumberTree(self.pdf.make_indirect(tree)).items())

    def page_hidden_in(self, pages: Collection[int]) -> int | None:
        """Another page that shows a different part of something that these pages draw.

        An example is one scan of an open book, cropped to each half in turn. A copy holds all of it.
        """
        shown: dict[ObjectId | tuple[ObjectId, ...], list[Rectangle]] = defaultdict(list)
        others: dict[ObjectId | tuple[ObjectId, ...], list[tuple[int, Rectangle]]] = {}
        for number in pages:
            page = self.pages[number]
            if any(category == "/Font" for category, _ in self.drawings.used(page)):
                shown[_contents(page)].append(crop_box(page))
                others[_contents(page)] = self._content_windows[_contents(page)]
            if all(self._xobject_pages[drawn].issubset(pages) for drawn in self._xobjects[number]):
                continue
            for xobject, window in self.drawings.windows(page):
                shown[xobject.objgen].append(window)
                if area(window) < 0.9 * area(extent(xobject)):  # only then can another page show more
                    others[xobject.objgen] = self._windows_on(xobject.objgen)
        for drawn, windows in others.items():
            for number, window in windows:
                # A letterhead or a watermark is cut a little differently on pages of different sizes.
                common = sum(area(overlap(window, own)) for own in shown[drawn])
                if number not in pages and common < area(window) / 2:
                    return number
        return None

    @cached_property
    def _content_windows(self) -> dict[tuple[ObjectId, ...], list[tuple[int, Rectangle]]]:
        found = defaultdict(list)
        for number, page in enumerate(self.pages):
            found[_contents(page)].append((number, crop_box(page)))
        return found

    @cached_property
    def _xobjects(self) -> list[set[ObjectId]]:
        return [self.drawings.xobjects(page) for page in self.pages]

    @cached_property
    def _xobject_pages(self) -> dict[ObjectId, set[int]]:
        found = defaultdict(set)
        for number, xobjects in enumerate(self._xobjects):
            for drawn in xobjects:
                found[drawn].add(number)
        return found

    def _windows_on(self, drawn: ObjectId) -> list[tuple[int, Rectangle]]:
        if drawn not in self._xobject_windows:
            self._xobject_windows[drawn] = [
                (number, window)
                for number in sorted(self._xobject_pages[drawn])
                for xobject, window in self.drawings.windows(self.pages[number])
                if xobject.objgen == drawn
            ]
        return self._xobject_windows[drawn]

    @cached_property
    def _named_destinations(self) -> dict[str, PdfObject]:
        tree = self.names.get("/Dests")
        named = NameTree(self.pdf.make_indirect(tree)).items() if isinstance(tree, Dictionary) else ()
        return entries(self.catalog.get("/Dests")) | {str(name): target for name, target in named}


def lineage(annotation: PdfObject) -> list[PdfObject]:
    """An annotation and, if it is a widget, the form fields above it."""
    line = [annotation]
    while annotation.get("/Subtype") == Name.Widget:
        parent = line[-1].get("/Parent")
        if not isinstance(parent, Dictionary) or not parent.is_indirect:
            break
        if any(parent.objgen == node.objgen for node in line):
            break
        line.append(parent)
    return line


def _annotations(page: PdfObject) -> list[PdfObject]:
    return [one for one in elements(page.get("/Annots")) if isinstance(one, Dictionary)]


def _contents(page: PdfObject) -> tuple[ObjectId, ...]:
    contents = page.get("/Contents")
    streams = elements(contents) if isinstance(contents, Array) else [contents]
    return tuple(stream.objgen for stream in streams if stream is not None)
