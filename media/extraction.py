"""A PDF of some pages that holds nothing of the others.

A library's page copy follows every reference, and so takes along shared resources and whole field trees.
Deleting the other pages from a copy costs the whole PDF for each segment. So the new PDF starts empty, and
gets what its pages draw and the listed parts of the catalog.
"""

import functools
import io
import secrets
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

import pikepdf
from pikepdf import Array, Dictionary, Name, Stream

from pagelens.media.packet import Destination, Packet, lineage
from pagelens.media.page_content import ObjectId, PdfObject, elements, entries, is_drawing, resource
from pagelens.media.render import page_count
from pagelens.media.sources import PictureError


def _keys(names: str) -> tuple[str, ...]:
    return tuple(f"/{name}" for name in names.split())


_PAGE_KEYS = _keys("MediaBox CropBox BleedBox TrimBox ArtBox Rotate UserUnit Group Contents Tabs VP")
_LAYER_KEYS = _keys("BaseState Intent ON OFF Locked AS RBGroups")
_STREAM_EXTRAS = _keys("Length Metadata PieceInfo AF Alternates OPI StructParent StructParents")
_ANNOTATION_EXTRAS = _keys("A AA PA Dest Kids Metadata PieceInfo AF StructParent V DV RV")
_WHOLE_DOCUMENT = _keys("Catalog Pages Page StructTreeRoot StructElem Outlines Thread Bead")
_KEPT_ACTIONS = _keys("URI Named GoToR Launch SetOCGState ResetForm Hide")
_DAMAGED = "The PDF is too damaged to be cut safely."


def extracted(path: Path, version: str, pages: Sequence[int]) -> tuple[bytes, set[str]]:
    """The PDF, and the kinds of thing that were left out of it. Pages count from 1."""
    if pages[-1] > (last := page_count(path, version)):
        raise PictureError(f"The PDF has no page {pages[-1]:,}. Its last is {last:,}.")
    try:
        packet, indexes = _packet(path, version), [page - 1 for page in pages]
        if len(packet.pages) != last:  # it was repaired in another way than for its pictures
            raise PictureError(_DAMAGED)
        if (hidden := packet.page_hidden_in(indexes)) is not None:
            raise PictureError(
                f"The segment that starts on page {pages[0]:,} would hold page {hidden + 1:,} unseen, since "
                "both show parts of one picture or drawing. Print the PDF to images, and export from that."
            )
        segment = _Segment(packet, indexes)
        return segment.saved(), segment.left_out
    except PictureError:
        raise
    except Exception as error:  # any object of a damaged PDF can have any type
        raise PictureError(_DAMAGED) from error


@functools.lru_cache(maxsize=1)
def _packet(path: Path, version: str) -> Packet:
    return Packet(path)


class _Segment:
    def __init__(self, packet: Packet, pages: Sequence[int]) -> None:
        self.packet, self.pdf = packet, pikepdf.new()
        self.left_out = _whole_document_parts(packet)
        self._copies: dict[ObjectId, PdfObject] = {}
        self._takes_layers = True
        self._pages: dict[int, PdfObject] = {number: self._reserve(packet.pages[number]) for number in pages}
        self._add_annotations()
        self._add_pages()
        self._add_bookmarks()
        self._add_labels()
        self._fill(self.pdf.Root, packet.catalog, _keys("Lang OutputIntents"))
        self._add_layers()

    def saved(self) -> bytes:
        source, content = self.packet.pdf, io.BytesIO()
        # The owner's password is not known, so the same restrictions get one that nobody knows.
        lock = source.is_encrypted and pikepdf.Encryption(owner=secrets.token_hex(16), allow=source.allow)
        self.pdf.save(
            content,
            min_version=source.pdf_version,
            encryption=lock or None,
            deterministic_id=not lock,
            fix_metadata_version=False,
        )
        return content.getvalue()

    def _reserve(self, original: PdfObject) -> PdfObject:
        """An empty copy, which references can lead to before it is filled."""
        if original.objgen not in self._copies:
            self._copies[original.objgen] = self.pdf.make_indirect(Dictionary())
        return self._copies[original.objgen]

    def _copy(self, value: PdfObject) -> PdfObject:
        """A deep copy that stops at what belongs to other pages. That is None."""
        if not isinstance(value, pikepdf.Object):
            return value
        if value.is_indirect and value.objgen in self._copies:
            return self._copies[value.objgen]
        fields = entries(value)
        if isinstance(value, Dictionary) and self._is_foreign(value.objgen, fields):
            return None
        copy: PdfObject
        if isinstance(value, Stream):
            copy = self.pdf.make_stream(value.read_raw_bytes())
        elif b" R" in (source := value.unparse(resolved=True)) and isinstance(value, Array | Dictionary):
            copy = Array() if isinstance(value, Array) else Dictionary()
        else:  # without references it is copied in one step, which is much faster for a font's widths
            return self._remember(value, pikepdf.Object.parse(source))
        copy = self._remember(value, copy)
        if isinstance(value, Array):
            pairs = ((element, self._copy(element)) for element in elements(value))
            copy.extend([new for old, new in pairs if new is not None or old is None])
            return copy
        skipped = ("/Resources", *(_STREAM_EXTRAS if isinstance(value, Stream) else ()))
        self._fill(copy, fields, [key for key in fields if key not in skipped])
        if "/Resources" in fields and is_drawing(value):
            copy.Resources = self._resources(value)
        return copy

    def _remember(self, original: PdfObject, copy: PdfObject) -> PdfObject:
        if original.is_indirect and isinstance(copy, Array | Dictionary | Stream):
            copy = self._copies[original.objgen] = copy if copy.is_indirect else self.pdf.make_indirect(copy)
        return copy

    def _is_foreign(self, key: ObjectId, fields: dict[str, PdfObject]) -> bool:
        kind = str(fields["/Type"]) if isinstance(fields.get("/Type"), Name) else ""
        is_field_without_widget = "/T" in fields and not fields.keys().isdisjoint(_keys("FT Kids Parent"))
        return (
            key in self.packet.page_bound
            or kind in _WHOLE_DOCUMENT
            or (kind == "/OCG" and not self._takes_layers)
            or is_field_without_widget
        )

    def _fill(self, copy: PdfObject, original: PdfObject, keys: Iterable[str]) -> PdfObject:
        for key in keys:
            if (value := self._copy(original.get(key))) is not None:
                copy[key] = value
        return copy

    def _resources(self, drawing: PdfObject) -> Dictionary:
        groups: dict[str, dict[str, PdfObject]] = defaultdict(dict)
        for category, name in sorted(self.packet.drawings.used(drawing)):
            if (value := self._copy(resource(drawing.get("/Resources"), category, name))) is not None:
                groups[category][name] = value
        return Dictionary({category: Dictionary(group) for category, group in groups.items()})

    def _add_pages(self) -> None:
        for number, copy in self._pages.items():
            page = self.packet.pages[number]
            self._fill(copy, page, _PAGE_KEYS)
            copy.Type, copy.Resources = Name.Page, self._resources(page)
            if annotations := self.packet.annotations[number]:
                copy.Annots = Array([self._copies[one.objgen] for one in annotations])
            self.pdf.pages.append(pikepdf.Page(copy))

    def _add_annotations(self) -> None:
        lines = [lineage(one) for number in self._pages for one in self.packet.annotations[number]]
        nodes = {node.objgen: node for line in lines for node in line}
        for node in nodes.values():
            self._reserve(node)
        for key, node in nodes.items():
            copy = self._fill(self._copies[key], node, sorted(entries(node).keys() - _ANNOTATION_EXTRAS))
            self._add_action(node, copy)
            if kids := [kid for kid in elements(node.get("/Kids")) if kid is not None]:
                copy.Kids = Array([self._copies[kid.objgen] for kid in kids if kid.objgen in nodes])
                if len(copy.Kids) < len(kids) and "/Opt" in copy and node.get("/FT") == Name.Btn:
                    options = zip(kids, elements(copy.Opt), strict=False)  # one for each button
                    copy.Opt = Array([option for kid, option in options if kid.objgen in nodes])
        if widgets := [line for line in lines if line[0].get("/Subtype") == Name.Widget]:
            self._add_form(widgets)

    def _add_action(self, annotation: PdfObject, copy: PdfObject) -> None:
        action = entries(annotation.get("/A"))
        if destination := self.packet.destination(annotation):
            if destination.page not in self._pages:
                self.left_out.add("links to other segments")
            elif annotation.get("/Subtype") == Name.Link:
                copy.Dest = self._destination(destination)
            else:
                copy.A = Dictionary(S=Name.GoTo, D=self._destination(destination))
        elif str(action.get("/S")) in _KEPT_ACTIONS:
            copy.A = self._fill(Dictionary(), action, sorted(action.keys() - {"/Next"}))
        elif action and action.get("/S") != Name.GoTo:
            self.left_out.add("scripts")
        if "/AA" in annotation or "/Next" in action:
            self.left_out.add("scripts")

    def _add_form(self, widgets: list[list[PdfObject]]) -> None:
        """A value is copied only from the nearest field above a widget that has one, since that one shows."""
        for line in widgets:
            kind = next((node.FT for node in line if "/FT" in node), None)
            states = entries(entries(line[0].get("/AP")).get("/N"))
            for key in _keys("V DV RV"):
                holder = next((node for node in line if key in node), None)
                if holder is None:
                    continue
                if kind == Name.Sig:
                    self.left_out.add("digital signatures")
                elif kind != Name.Btn or holder is line[0] or str(holder[key]) in ("/Off", *states):
                    self._fill(self._copies[holder.objgen], holder, [key])
        roots = {line[-1].objgen: self._copies[line[-1].objgen] for line in widgets}
        form = Dictionary(Fields=Array(list(roots.values())))
        form.DR = self._fill(Dictionary(), entries(self.packet.form.get("/DR")), _keys("Font Encoding"))
        self.pdf.Root.AcroForm = self._fill(form, self.packet.form, _keys("DA Q NeedAppearances"))

    def _destination(self, destination: Destination) -> Array:
        return Array([self._pages[destination.page], *map(self._copy, destination.view)])

    def _add_bookmarks(self) -> None:
        """A bookmark whose parent leads to another segment moves up."""
        top: list[pikepdf.OutlineItem] = []
        above = [(-1, top)]
        for depth, title, destination in self.packet.bookmarks:
            while above[-1][0] >= depth:
                above.pop()
            if destination is None:
                self.left_out.add("bookmarks that lead to no page")
            elif destination.page in self._pages:
                item = pikepdf.OutlineItem(title, self._destination(destination))
                above[-1][1].append(item)
                above.append((depth, item.children))
        if top:
            with self.pdf.open_outline() as outline:
                outline.root.extend(top)

    def _add_labels(self) -> None:
        ranges, labels = self.packet.label_ranges, []
        for position, number in enumerate(self._pages if ranges else ()):
            first = max((first for first in ranges if first <= number), default=0)
            style = entries(ranges.get(first))
            label = Dictionary(St=style.get("/St", 1) + number - first)
            labels += [position, self._fill(label, style, _keys("S P"))]
        if labels:
            self.pdf.Root.PageLabels = Dictionary(Nums=Array(labels))

    def _add_layers(self) -> None:
        """It comes last, when the layers that the pages use are known. The names of others would tell."""
        self._takes_layers = False
        layers = entries(self.packet.catalog.get("/OCProperties"))
        if used := elements(self._copy(layers.get("/OCGs"))):
            states = self._fill(Dictionary(Order=Array(used)), entries(layers.get("/D")), _LAYER_KEYS)
            self.pdf.Root.OCProperties = Dictionary(OCGs=Array(used), D=states)


def _whole_document_parts(packet: Packet) -> set[str]:
    """What belongs to no one page, and so may tell of any."""
    catalog, properties = packet.catalog, entries(packet.pdf.trailer.get("/Info"))
    parts = {
        "attachments": "/EmbeddedFiles" in packet.names or "/AF" in catalog,
        "scripts": "/JavaScript" in packet.names or "/AA" in catalog,
        "XFA form data": "/XFA" in packet.form,
        "accessibility tags": "/StructTreeRoot" in catalog,
        "article threads": "/Threads" in catalog,
        "document properties": "/Metadata" in catalog
        or any(properties.get(key) for key in _keys("Title Author Subject Keywords")),
    }
    return {name for name, is_present in parts.items() if is_present}
