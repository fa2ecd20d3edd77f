"""A segment's PDF holds nothing of the other pages, and its own pages look as they did."""

import io
import subprocess
import sys
import zipfile
from contextlib import closing

import pikepdf
import pymupdf
import pytest
from pikepdf import Array, Dictionary, Name

from pagelens import scoring
from pagelens.folders.segment_pdfs import SegmentPdfs
from pagelens.media.extraction import extracted
from pagelens.media.pictures import Renderer
from pagelens.media.sources import PictureError

from support.commands import pagelens
from support.folders import pdf, split_folder, write

PEOPLE = ["PERSON-1", "PERSON-2", "PERSON-3", "PERSON-4"]
BOX = [0, 0, 200, 200]
FONT = {"/Type": Name.Font, "/Subtype": Name.Type1, "/BaseFont": Name.Helvetica}


def text(words, y=100):
    return f"BT /F 12 Tf 20 {y} Td ({words}) Tj ET ".encode()


def fonts(**more):
    return Dictionary(Font=Dictionary(F=Dictionary(FONT)), **more)


def form(packet, content, **keys):
    return packet.make_stream(content, **{"Subtype": Name.Form, "BBox": BOX} | keys)


def scan(packet, person):
    grey = {"ColorSpace": Name.DeviceGray, "BitsPerComponent": 8}
    return packet.make_stream(person.encode(), Subtype=Name.Image, Width=len(person), Height=1, **grey)


def annotate(packet, page, subtype, **keys):
    made = packet.make_indirect(Dictionary(Subtype=subtype, Rect=[10, 10, 190, 50], F=4, P=page, **keys))
    page.Annots = Array([*page.get("/Annots", []), made])
    return made


def inherited_resources(packet, pages):
    packet.Root.Pages.Resources = Dictionary(
        XObject={f"/I{n}": scan(packet, p) for n, p in enumerate(PEOPLE)}
    )
    for n, page in enumerate(pages):
        del page.Resources
        page.Contents = packet.make_stream(f"% /I0 /I1 /I2 /I3\n200 0 0 200 0 0 cm /I{n} Do".encode())


def shared_forms(packet, pages):
    """The letterhead and each body use one dictionary, and the last step down has no resources of its own."""
    shared = packet.make_indirect(fonts(XObject=Dictionary()))
    shared.XObject.Head = form(packet, text("Acme", 180), Resources=shared)
    for n, page in enumerate(pages):
        shared.XObject[f"/I{n}"] = scan(packet, PEOPLE[n])
        shared.XObject[f"/Bare{n}"] = form(packet, f"90 0 0 90 0 0 cm /I{n} Do".encode())
        shared.XObject[f"/Body{n}"] = form(packet, f"/Bare{n} Do".encode(), Resources=shared)
        page.Resources, page.Contents = shared, packet.make_stream(f"/Head Do /Body{n} Do".encode())


def patterns_and_masks(packet, pages):
    shared = packet.make_indirect(fonts(Pattern=Dictionary(), ExtGState=Dictionary()))
    tiles = {"PatternType": 1, "PaintType": 1, "TilingType": 1, "XStep": 200, "YStep": 200, "BBox": BOX}
    for n, page in enumerate(pages):
        shared.Pattern[f"/P{n}"] = packet.make_stream(text(PEOPLE[n]), Resources=shared, **tiles)
        mask = form(packet, text(PEOPLE[n], 50), Resources=shared, Group=Dictionary(S=Name.Transparency))
        shared.ExtGState[f"/G{n}"] = Dictionary(SMask=Dictionary(S=Name.Alpha, G=mask))
        content = f"q /Pattern cs /P{n} scn 0 0 200 200 re f Q /G{n} gs 0 0 200 200 re f"
        page.Resources, page.Contents = shared, packet.make_stream(content.encode())


def glyphs_and_palettes(packet, pages):
    """A Type 3 glyph draws with the page's resources, and an inline image names its colours there."""
    shared = Dictionary(Font=Dictionary(), XObject=Dictionary(), ColorSpace=Dictionary())
    shape = {"FontBBox": [0, 0, 1, 1], "FontMatrix": [1, 0, 0, 1, 0, 0], "FirstChar": 97, "LastChar": 97}
    shape |= {"Subtype": Name.Type3, "Widths": [1], "Encoding": Dictionary(Differences=[97, Name.a])}
    for n, page in enumerate(pages):
        shared.XObject[f"/I {n}"] = scan(packet, PEOPLE[n])
        shared.ColorSpace[f"/C{n}"] = Array([Name.Indexed, Name.DeviceGray, 7, PEOPLE[n]])
        glyph = packet.make_stream(f"1 0 d0 /I#20{n} Do".encode())
        shared.Font[f"/T{n}"] = Dictionary(Type=Name.Font, CharProcs=Dictionary(a=glyph), **shape)
        inline = f"50 0 0 50 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /C{n} ID \x07 EI"
        page.Contents = packet.make_stream(f"BT/T{n} 90 Tf 99 99 Td(a)Tj ET {inline}".encode())
        page.Resources = shared


def field_tree(packet, pages):
    """The first page shows the value of the root, which the others overrule."""
    root = packet.make_indirect(Dictionary(T="form", FT=Name.Tx, V=PEOPLE[0], Kids=[]))
    for n, page in enumerate(pages):
        field = packet.make_indirect(Dictionary(T=f"name{n}", Parent=root, **({"V": PEOPLE[n]} if n else {})))
        look = Dictionary(N=form(packet, text(PEOPLE[n]), Resources=fonts()))
        field.Kids = [annotate(packet, page, Name.Widget, Parent=field, AP=look)]
        root.Kids.append(field)
    for page in pages:
        annotate(packet, page, Name.Link, A=Dictionary(S=Name.ResetForm, Fields=list(root.Kids)))
    everyone = packet.make_stream(" ".join(PEOPLE).encode())
    packet.Root.AcroForm = Dictionary(Fields=[root], CO=list(root.Kids), XFA=everyone)


def layers(packet, pages):
    groups = [packet.make_indirect(Dictionary(Type=Name.OCG, Name=person)) for person in PEOPLE]
    packet.Root.OCProperties = Dictionary(OCGs=groups, D=Dictionary(OFF=groups[::2], Order=groups))
    shared = fonts(Properties={f"/L{n}": group for n, group in enumerate(groups)})
    for n, page in enumerate(pages):
        content = text("Payslip", 150) + f"/OC /L{n} BDC ".encode() + text(PEOPLE[n]) + b"EMC"
        page.Resources, page.Contents = shared, packet.make_stream(content)


def comments_and_links(packet, pages):
    comments = [annotate(packet, page, Name.Text, Contents=PEOPLE[n]) for n, page in enumerate(pages)]
    for n, page in enumerate(pages):
        annotate(packet, page, Name.Text, Contents="Agreed", IRT=comments[n - 1])
        annotate(packet, page, Name.Link, Dest=[pages[n - 1], Name.Fit], Border=[0, 0, 2])
        page.Annots.append(Dictionary(Subtype=Name.Square, Rect=[5, 150, 90, 190], C=[1, 0, 0], F=4))


def whole_document_parts(packet, pages):
    everyone = " ".join(PEOPLE)
    packet.attachments["all.txt"] = everyone.encode()
    packet.docinfo.Title = everyone
    packet.Root.StructTreeRoot = Dictionary(K=[Dictionary(Pg=page, Alt=everyone) for page in pages])
    for page in pages:
        page.PieceInfo = Dictionary(Editor=Dictionary(Private=everyone))
    with packet.open_outline() as outline:
        outline.root.extend(pikepdf.OutlineItem(person, n) for n, person in enumerate(PEOPLE))


def built(folder, change, **save):
    packet = pikepdf.new()
    for person in PEOPLE:
        page = packet.add_blank_page(page_size=BOX[2:])
        page.Resources, page.Contents = fonts(), packet.make_stream(text(person))
    change(packet, [page.obj for page in packet.pages])
    packet.save(folder / "packet.pdf", **save)
    return folder / "packet.pdf"


def people_in(content):
    with pymupdf.open(stream=content) as read:
        objects = range(1, read.xref_length())
        found = content + b"".join(
            read.xref_object(n).encode() + (read.xref_stream(n) or b"") for n in objects
        )
    return [person for person in PEOPLE if person.encode() in found]


def looks(content):
    with pymupdf.open(stream=content) as read:
        return [page.get_pixmap().samples for page in read]


@pytest.mark.parametrize("pages", [[1], [2], [1, 3], [3, 4]], ids=str)
@pytest.mark.parametrize(
    "change",
    [
        inherited_resources,
        shared_forms,
        patterns_and_masks,
        glyphs_and_palettes,
        field_tree,
        layers,
        comments_and_links,
        whole_document_parts,
    ],
)
def test_a_segment_holds_its_own_pages_alone_and_they_look_the_same(tmp_path, change, pages):
    path = built(tmp_path, change)
    content, _ = extracted(path, "", pages)
    assert people_in(path.read_bytes()) == PEOPLE
    assert people_in(content) == [PEOPLE[page - 1] for page in pages]
    assert looks(content) == [looks(path.read_bytes())[page - 1] for page in pages]


def cropped_text(packet, pages):
    both = packet.make_stream(text(PEOPLE[0], 50) + text(PEOPLE[1], 150))
    for n in (0, 1):
        pages[n].Contents, pages[n].CropBox = both, [0, 100 * n, 200, 100 * n + 100]


def clipped_form(packet, pages):
    both = form(packet, text(PEOPLE[0], 50) + text(PEOPLE[1], 150), Resources=fonts())
    for n in (0, 1):
        pages[n].Resources = Dictionary(XObject=Dictionary(Both=both))
        pages[n].Contents = packet.make_stream(f"0 {100 * n} 200 100 re W n /Both Do".encode())


def open_book(packet, pages):
    both = scan(packet, PEOPLE[0] + PEOPLE[1])
    for n in (0, 1):
        pages[n].Resources = Dictionary(XObject=Dictionary(Both=both))
        pages[n].Contents = packet.make_stream(f"400 0 0 200 {-200 * n} 0 cm /Both Do".encode())


@pytest.mark.parametrize("change", [cropped_text, clipped_form, open_book])
def test_pages_that_are_parts_of_one_drawing_are_not_parted(tmp_path, change):
    path = built(tmp_path, change)
    with pytest.raises(PictureError, match="would hold page 2 unseen"):
        extracted(path, "", [1])
    assert people_in(extracted(path, "", [1, 2])[0]) == PEOPLE[:2]


def test_what_lies_within_the_segment_is_kept(tmp_path):
    def change(packet, pages):
        packet.Root.Names = Dictionary(Dests=Dictionary(Names=["terms", Array([pages[3], Name.Fit])]))
        packet.Root.PageLabels = Dictionary(Nums=[0, Dictionary(P="A-", S=Name.D, St=101)])
        annotate(packet, pages[2], Name.Link, A=Dictionary(S=Name.GoTo, D="terms"))
        annotate(packet, pages[2], Name.Link, A=Dictionary(S=Name.URI, URI="https://example.org"))
        question = annotate(packet, pages[3], Name.Text, Contents="Why?")
        annotate(packet, pages[3], Name.Text, Contents="Because.", IRT=question)
        with packet.open_outline() as outline:
            outline.root.append(whole := pikepdf.OutlineItem("Packet", 0))
            whole.children.append(letter := pikepdf.OutlineItem("Letter", 2))
            letter.children.append(pikepdf.OutlineItem("Terms", 3))

    content, left_out = extracted(built(tmp_path, change), "", [3, 4])
    read = pymupdf.open(stream=content)
    first, second = read
    assert read.get_toc() == [[1, "Letter", 1], [2, "Terms", 2]] and not left_out
    assert [first.get_label(), second.get_label()] == ["A-103", "A-104"]
    _, outer = first.get_links()
    assert read.resolve_link(first.first_link.uri)[0] == 1 and outer["uri"] == "https://example.org"
    question, reply = second.annots()
    assert reply.irt_xref == question.xref and reply.info["content"] == "Because."


def test_a_form_can_still_be_filled_in(tmp_path):
    content, left_out = extracted(built(tmp_path, field_tree), "", [1, 2])
    fields = [(w.field_name, w.field_value) for page in pymupdf.open(stream=content) for w in page.widgets()]
    assert fields == [("form.name0", PEOPLE[0]), ("form.name1", PEOPLE[1])] and left_out == {"XFA form data"}


def test_restrictions_are_kept(tmp_path):
    allowed = pikepdf.Permissions(extract=False, print_highres=False)
    path = built(tmp_path, layers, encryption=pikepdf.Encryption(owner="secret", allow=allowed))
    content, _ = extracted(path, "", [2])
    assert pikepdf.open(io.BytesIO(content)).allow == allowed and people_in(content) == [PEOPLE[1]]


def test_omissions_are_said_once_and_an_unsafe_document_is_named(tmp_path):
    truth = "document,type,pages\n" + "".join(f'{name},x,"1,3"\n{name},y,"2,4"\n' for name in "abc")
    changes = {"a": whole_document_parts, "b": open_book, "c": whole_document_parts}
    files = {f"pdfs/{name}.pdf": built(tmp_path, change).read_bytes() for name, change in changes.items()}
    folder = write(tmp_path / "b", files | {"truth.csv": truth})
    outcome = pagelens("export", folder, "--pdfs", tmp_path / "out")
    assert outcome.status == 1 and "b: The segment that starts on page 1" in outcome.out
    assert outcome.out.count("attachments") == 1
    written = sorted(str(path.relative_to(tmp_path / "out")) for path in tmp_path.glob("out/*/*"))
    assert written == [f"{d}/{name}.pdf" for d in "ac" for name in ("1 x, pages 1, 3", "2 y, pages 2, 4")]
    with closing(Renderer(workers=1)) as renderer:
        archive = zipfile.ZipFile(io.BytesIO(SegmentPdfs(scoring.open_benchmark(folder), renderer).zipped()))
    assert archive.read("not exported.txt").count(b"attachments") == 1


def test_the_next_export_deletes_what_a_killed_one_left(tmp_path):
    folder = write(split_folder(tmp_path / "b", {"d": [("a", 1, 2)]}), {"pdfs/d.pdf": pdf(2)})
    dies_before_the_rename = (
        "import os, pathlib; from pagelens.cli.main import main;"
        "pathlib.Path.rename = lambda *_: os._exit(9); main()"
    )
    out = tmp_path / "exports" / "out"
    subprocess.run([sys.executable, "-c", dies_before_the_rename, "export", folder, "--pdfs", out])
    assert list(out.parent.glob(".*/pdfs/d/*.pdf"))
    assert pagelens("export", folder, "--pdfs", out).status == 0
    assert list(out.parent.iterdir()) == [out]
