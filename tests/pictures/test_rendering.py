import io

import numpy as np
import pymupdf
import pytest
from PIL import Image

from pagelens.media.render import read_page
from pagelens.media.sources import PictureError, pdf_source
from pagelens.scoring.splitting.records import Document

from support.folders import pdf, picture, write


def rendered(tmp_path, content, name="file", page=1, width=160):
    return read_page(write(tmp_path, {name: content}) / name, page, width)


@pytest.mark.parametrize(
    ("content", "grey"),
    [
        (picture("JPEG", "RGB", (600, 800), (200, 200, 200)), 200),
        (picture("JPEG", "CMYK", (600, 800), (0, 0, 0, 55)), 200),
        (picture("PNG", "RGBA", (600, 800), (0, 0, 0, 0)), 255),
        (picture("PNG", "I;16", (600, 800), 200 * 257), 200),
        (picture("TIFF", "1", (600, 800), 1, compression="group4"), 255),
        (picture("TIFF", "1", (600, 400), 1, dpi=(200, 100)), 255),
    ],
    ids=["jpeg", "cmyk", "transparent", "16 bits", "1 bit", "fax"],
)
def test_scans_keep_their_shape_and_tone(tmp_path, content, grey):
    page = rendered(tmp_path, content)
    assert page.size == (160, 213)
    assert np.asarray(page.convert("L")).mean() == pytest.approx(grey, abs=2)


def test_thin_strokes_of_a_one_bit_scan_turn_grey(tmp_path):
    content = io.BytesIO()
    Image.fromarray(np.tile(np.arange(1600) % 10 > 0, (1600, 1))).save(content, "TIFF")
    assert np.asarray(rendered(tmp_path, content.getvalue())).mean() == pytest.approx(230, abs=2)


def test_a_page_of_a_multi_page_tiff(tmp_path):
    content = picture("TIFF", colour=10, save_all=True, append_images=[Image.new("L", (60, 80), 99)])
    assert rendered(tmp_path, content, page=2).getpixel((0, 0)) == 99
    with pytest.raises(PictureError, match="no page 3"):
        rendered(tmp_path, content, page=3)


def test_rotated_and_huge_pdf_pages_fit(tmp_path):
    with pymupdf.open(stream=pdf(1)) as document:
        document[0].set_rotation(90)
        assert rendered(tmp_path, document.tobytes(), "turned.pdf").size == (160, 124)
    assert rendered(tmp_path, pdf(1, (14_400, 14_400)), "huge.pdf").size == (160, 160)
    assert rendered(tmp_path, pdf(1, (100, 14_400)), "tall.pdf").height == 320


def test_real_tiffs_render_and_the_cut_one_says_why(real_data):
    outcomes = []
    for path in sorted((real_data / "rvl-cdip-files").rglob("*.tif")):
        try:
            outcomes.append(read_page(path, 1, 160).width)
        except PictureError as error:
            outcomes.append(str(error))
    assert sorted(outcomes, key=str) == [
        160,
        160,
        160,
        "The file cannot be read: it is damaged or cut short.",
    ]


def test_a_pdf_is_looked_for_at_its_path_then_in_pdfs_then_at_its_url(tmp_path):
    document = Document(
        "d", 1, (), file_name="D.pdf", pdf_path="own\\d.pdf", pdf_url="http://127.0.0.1/d.pdf"
    )
    assert pdf_source(tmp_path, document).url == document.pdf_url
    assert pdf_source(write(tmp_path, {"pdfs/D.PDF": "x"}), document).path.parent.name == "pdfs"
    assert pdf_source(write(tmp_path, {"own/d.pdf": "x"}), document).path.parent.name == "own"


def test_a_pdf_saved_on_macos_is_found_by_its_accented_name(tmp_path):
    folder = write(tmp_path, {"pdfs/rec\u0327u.pdf": "x"})
    assert pdf_source(folder, Document("reçu", 1, ())).path.read_text() == "x"
