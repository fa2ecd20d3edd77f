from contextlib import closing

import pymupdf
import pytest

from pagelens.media import words
from pagelens.media.pictures import Renderer
from pagelens.media.render import read_page
from pagelens.media.sources import pdf_source
from pagelens.scoring.splitting.records import Document


def written(path, texts, rotation=0):
    path.parent.mkdir(exist_ok=True)
    with pymupdf.open() as pdf:
        for text in texts:
            page, writer = pdf.new_page(), pymupdf.TextWriter((0, 0, 595, 842))
            for number, line in enumerate(text.splitlines()):
                writer.append((72, 72 + 20 * number), line)
            writer.write_text(page)
            page.set_rotation(rotation)
        pdf.save(path)
    return path


@pytest.mark.parametrize(
    ("phrase", "marked"),
    [
        ("EMPLOYER'S", ["Employer’s"]),
        ("final  größe", ["ﬁnal", "Größe"]),
        ("w-2", ["W–2"]),
        ("loy", ["Employer’s"]),
        (".*", []),
        (" ", []),
    ],
)
def test_a_page_is_found_exactly_if_words_are_marked_on_it(tmp_path, phrase, marked):
    path = written(tmp_path / "d.pdf", ["", "Employer’s ﬁnal\nGröße W–2"])
    assert words.holding(path, "", range(1, 3), phrase) == ([2] if marked else [], 1)
    text = words.marked_text(path, "", 2, phrase)
    assert "".join(text["pieces"]) == "Employer’s ﬁnal\nGröße W–2\n"
    assert "".join(text["pieces"][1::2]).split() == marked and len(text["boxes"]) == len(marked)


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_a_box_lies_on_its_word_however_the_page_is_turned(tmp_path, rotation):
    path = written(tmp_path / "d.pdf", ["Invoice"], rotation)
    text = words.marked_text(path, "", 1, "invoice")
    ((left, top, width, height),) = text["boxes"]
    ink = read_page(path, 1, round(text["size"][0])).convert("L").point(lambda level: level < 128).getbbox()
    assert pymupdf.Rect(left - 1, top - 1, left + width + 1, top + height + 1).contains(ink)


def test_a_long_document_is_searched_to_its_end_though_its_truth_has_more_pages(tmp_path):
    written(tmp_path / "pdfs/d.pdf", ["Total" if page % 50 < 2 else "Other" for page in range(1, 102)])
    with closing(Renderer(workers=1)) as renderer:
        found = renderer.find(pdf_source(tmp_path, Document("d", 103, ())), range(1, 104), "total")
    assert found == {"pages": [1, 50, 51, 100, 101], "withoutText": 2}
