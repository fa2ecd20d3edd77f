"""`report --out deck.pptx` holds the briefing's own slides, and nothing that was to be withheld."""

import shutil
import zipfile
from io import BytesIO

import openpyxl
import pytest
from pptx import Presentation
from pptx.enum.shapes import MSO_SHAPE_TYPE

from pagelens import scoring
from pagelens.views.briefing.deck import build_deck
from pagelens.views.briefing.slides import Bars, Choices, Pages, Tiles
from pagelens.views.report.page import Report
from pagelens.views.scene import NoPictures, Scene

from support.commands import pagelens
from support.folders import PACKETS, PAGES, SEARCH, split_folder, write

TRUTH = {"d": [("memo", 1, 2), ("form", 3, 4)]}
MERGED = {"d": [("memo", 1, 4)]}


def written(folder, tmp_path, *flags):
    assert pagelens("report", folder, "--out", tmp_path / "deck.pptx", *flags).status == 0
    return tmp_path / "deck.pptx"


def parts(file):
    """Every part by name, those of the charts' workbooks too."""
    with zipfile.ZipFile(file) as archive:
        for name in archive.namelist():
            yield name, archive.read(name)
            if name.endswith(".xlsx"):
                yield from parts(BytesIO(archive.read(name)))


def charts(slides):
    return [shape.chart for slide in slides for shape in slide.shapes if shape.has_chart]


def sheet_of(chart):
    return openpyxl.load_workbook(BytesIO(chart.part.chart_workbook.xlsx_part.blob))["Sheet1"]


def pictures_in(figure):
    if isinstance(figure, Tiles):
        tiles = [figure.query, *(tile for row in figure.rows for tile in row.tiles)]
        return sum(tile.image is not None for tile in tiles if tile)
    return len(figure.pages) if isinstance(figure, Pages) else 0


@pytest.mark.parametrize("folder", [PACKETS, PAGES, SEARCH])
def test_it_is_the_briefing_with_real_titles_charts_pictures_and_notes(tmp_path, folder):
    scores, file = scoring.score(folder), Presentation(written(folder, tmp_path))
    deck = build_deck(Scene(scores, NoPictures(), scores.first_partition), Choices())
    assert file.slide_width * 9 == file.slide_height * 16
    for slide, drawn in zip(deck.slides, file.slides, strict=True):
        assert drawn.shapes.title.text == slide.claim
        assert drawn.notes_slide.notes_text_frame.text.splitlines() == list(filter(None, slide.notes))
        assert all(shape.text for shape in drawn.placeholders)
        assert len({shape.shape_id for shape in drawn.shapes}) == len(drawn.shapes)
        for shape in drawn.shapes:
            assert 0 <= shape.left < shape.left + shape.width <= file.slide_width
            assert 0 <= shape.top < shape.top + shape.height <= file.slide_height
        kinds = [shape.shape_type for shape in drawn.shapes]
        assert kinds.count(MSO_SHAPE_TYPE.PICTURE) == pictures_in(slide.figure)
        if isinstance(slide.figure, Bars):
            (chart,) = charts([drawn])
            rows = sheet_of(chart).iter_rows(min_row=2, values_only=True)
            for place, (bar, (label, *values)) in enumerate(zip(slide.figure.bars, rows, strict=True)):
                plotted = [series.values[place] for series in chart.series]
                assert label == chart.plots[0].categories[place] == bar.label
                assert values == pytest.approx(plotted)
                assert sum(plotted) == pytest.approx(sum(bar.values))


@pytest.mark.parametrize("folder", [PACKETS, PAGES, SEARCH])
def test_no_part_of_an_anonymous_deck_has_a_name_or_a_page(tmp_path, folder):
    copy = shutil.copytree(folder, tmp_path / "client-acme")
    write(copy, {"benchmark_config.json": {"name": "Acme's files", "conclusion": "Acme should switch."}})
    scores = scoring.score(copy)
    queries = [scores.item_title(item) for item in scores.worst_items(scores.first_partition)]
    secrets = ["Acme", "acme", "loan-file", "scan-0", *queries, *(model.name for model in scores.models)]

    def found(*flags):
        content = list(parts(written(copy, tmp_path, "--no-images", *flags)))
        assert not [name for name, _ in content if "media/" in name]
        text = b"".join(part for name, part in content if name.endswith((".xml", ".rels"))).decode()
        return {secret for secret in [*secrets, "Model A"] if secret in text}

    assert found() >= {"Acme", scores.ranked()[0].name}
    assert found("--anonymise") == {"Model A"}


@pytest.mark.parametrize("name", ["=1+1", "{=A1}", "https://example.org/<b>&", "0012", "bell\x07"])
def test_a_name_stays_text_in_a_chart_and_its_workbook(tmp_path, name):
    folder = split_folder(tmp_path / "in", TRUTH, good=TRUTH, poor=MERGED)
    write(folder, {"benchmark_config.json": {"name": name, "names": {"s/good": name}}})
    (chart,) = charts(Presentation(written(folder, tmp_path)).slides)
    cell = sheet_of(chart)["A2"]
    assert (cell.value.strip(), cell.data_type, cell.hyperlink) == (name.strip("\x07"), "s", None)
    assert chart.plots[0].categories[0] == cell.value


def test_the_presenters_choices_hold_and_a_missing_pdf_leaves_empty_sheets(tmp_path):
    scores = scoring.score(split_folder(tmp_path / "in", TRUTH, good=TRUTH, poor=MERGED))
    choices = Choices(hidden=["result"], conclusion="We switch in March.")
    slides = Presentation(BytesIO(Report(scores, "all", None, choices=choices).pptx())).slides
    texts = [shape.text for slide in slides for shape in slide.shapes if shape.has_text_frame]
    assert not charts(slides) and {"We switch in March.", "Page 1"} <= set(texts)


def test_slides_cannot_list_the_whole_benchmark(tmp_path):
    refused = pagelens("report", PACKETS, "--all", "--out", tmp_path / "deck.pptx")
    assert refused.status == 2 and ".html" in refused.err and not list(tmp_path.glob("*.pptx"))


@pytest.mark.parametrize("name", ["deck.pptx", "report.html"])
def test_the_sender_is_told_when_pages_have_no_picture(tmp_path, name):
    split_folder(tmp_path / "b", TRUTH, m=MERGED)
    said = pagelens("report", tmp_path / "b", "--out", tmp_path / name)
    assert said.status == 0 and f"{name} lacks the pictures" in said.err and "d.pdf" in said.err
    assert not pagelens("report", tmp_path / "b", "--out", tmp_path / name, "--no-images").err
    assert not pagelens("report", PACKETS, "--out", tmp_path / name).err


def test_passages_and_queries_in_words_lack_no_picture(tmp_path):
    files = {
        "qrels.txt": "q 0 p 1\n",
        "queries.csv": "id,text\nq,Why?\n",
        "pages.csv": "id,text\np,Because.\n",
    }
    write(tmp_path / "b", files | {"results/s/m/run.txt": "q Q0 p 1 1 m\n"})
    said = pagelens("report", tmp_path / "b", "--out", tmp_path / "report.html", "--all")
    assert (said.status, said.err) == (0, "")
