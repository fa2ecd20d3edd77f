"""Assembled packets: their truth, their pages in each condition, and what they must not give away."""

from contextlib import closing
from itertools import pairwise
from random import Random

import numpy as np
import pymupdf
import pytest
from PIL import Image

from pagelens.folders.assemble import assemble_folder
from pagelens.folders.packets import Condition, Single, drawn
from pagelens.media import assembly
from pagelens.media.pictures import Renderer
from pagelens.media.sources import Source
from pagelens.scoring.core.notes import InputError
from pagelens.scoring.readers.folder import open_truth


@pytest.fixture(scope="module")
def renderer():
    with closing(Renderer(workers=1)) as renderer:
        yield renderer


def write_pdf(path, texts):
    path.parent.mkdir(parents=True, exist_ok=True)
    pdf = pymupdf.open()
    for text in texts:
        pdf.new_page(width=300, height=400).insert_text((30, 60), text, fontsize=20)
    pdf.set_metadata({"title": "SECRET"})
    pdf.set_toc([[1, "SECRET", 1]])
    pdf.set_page_labels([{"startpage": 0, "prefix": "SECRET", "style": "D"}])
    pdf.save(path)


@pytest.fixture(scope="module")
def singles(tmp_path_factory):
    folder = tmp_path_factory.mktemp("singles")
    for kind in ("invoice", "letter"):
        for number in range(3):
            write_pdf(folder / kind / f"SECRET{number}.pdf", [f"{kind} {number} {page}" for page in (1, 2)])
    return folder


@pytest.fixture(scope="module")
def made(singles, renderer, tmp_path_factory):
    folder = tmp_path_factory.mktemp("made") / "new"
    assert assemble_folder(folder, singles, renderer, count=2) == []
    return open_truth(folder)


def in_condition(benchmark, condition):
    for document, own in zip(benchmark.documents, benchmark.attributes["condition"], strict=True):
        if own == condition:
            yield document, pymupdf.open(benchmark.folder / "pdfs" / document.file_name)


def greys(page):
    return np.frombuffer(page.get_pixmap(colorspace=pymupdf.csGRAY).samples, np.uint8).astype(int)


@pytest.mark.parametrize("condition", ["clean", "rotated", "blank-backs", "shuffled"])
def test_each_segment_holds_the_pages_of_one_source_in_order(made, condition):
    sources = []
    for document, pdf in in_condition(made, condition):
        assert sorted(p for s in document.truth for p in s.pages) == list(range(1, pdf.page_count + 1))
        assert (condition == "shuffled") == any(not isinstance(s.pages, range) for s in document.truth)
        for segment in document.truth:
            texts = [pdf[page - 1].get_text().strip() for page in segment.pages]
            sources.append(source := f"{segment.type} {texts[0].split()[1]}")
            back = [""] * (condition == "blank-backs")
            assert texts == [f"{source} 1", *back, f"{source} 2", *back]
    assert len(sources) == len(set(sources)) == 6
    assert made.config.group_by == "packet"
    assert not made.notes


def test_a_fax_is_one_bit_without_text_and_a_turned_page_has_no_flag(made):
    for _, pdf in in_condition(made, "fax"):
        assert all(not page.get_text() and [i[4] for i in page.get_images()] == [1] for page in pdf)
        assert all((greys(page).reshape(400, 300)[40:70, 30:130] < 128).mean() > 0.05 for page in pdf)
    for _, pdf in in_condition(made, "rotated"):
        upright = {page.get_text("dict")["blocks"][0]["lines"][0]["dir"] == (1, 0) for page in pdf}
        assert upright == {True, False}
        assert not any(page.rotation for page in pdf)


def test_no_packet_keeps_a_name_bookmark_label_or_title(made):
    for path in (made.folder / "pdfs").iterdir():
        pdf = pymupdf.open(path)
        assert b"SECRET" not in pdf.tobytes(expand=255)
        assert not pdf.get_toc() and not pdf.get_page_labels() and not pdf.metadata["title"]


def test_a_seed_gives_the_same_files_whatever_the_other_conditions(made, singles, renderer, tmp_path):
    again = tmp_path / "again"
    assemble_folder(again, singles, renderer, count=2, conditions=[Condition.FAX, Condition.SHUFFLED])
    files = [path.relative_to(again) for path in again.glob("*/*")]
    assert len(files) == 8
    assert all((again / file).read_bytes() == (made.folder / file).read_bytes() for file in files)


def test_a_splitting_benchmark_keeps_its_packets_or_gives_its_segments(made, renderer, tmp_path):
    assemble_folder(tmp_path / "own", made.folder, renderer, conditions=[Condition.CLEAN])
    kept = [(document.name, document.truth) for document in open_truth(tmp_path / "own").documents]
    assert kept == [(document.name, document.truth) for document, _ in in_condition(made, "clean")]
    assemble_folder(
        tmp_path / "new", made.folder, renderer, count=3, conditions=[Condition.CLEAN], reuse=True
    )
    reused = open_truth(tmp_path / "new")
    assert "too narrow" in reused.config.description
    assert "too narrow" not in made.config.description
    for document, pdf in in_condition(reused, "clean"):
        assert all(pdf[page - 1].get_text().startswith(s.type) for s in document.truth for page in s.pages)


def test_a_tiff_gives_all_its_pages(renderer, tmp_path):
    for kind, length in {"form": 3, "memo": 1}.items():
        (tmp_path / "scans" / kind).mkdir(parents=True)
        first, *rest = [Image.new("L", (60, 80), 200)] * length
        first.save(tmp_path / "scans" / kind / "a.tif", save_all=True, append_images=rest)
    assemble_folder(tmp_path / "made", tmp_path / "scans", renderer, conditions=[Condition.CLEAN])
    [document] = open_truth(tmp_path / "made").documents
    assert {segment.type: len(segment.pages) for segment in document.truth} == {"form": 3, "memo": 1}


def test_stray_files_and_subfolders_are_named(renderer, tmp_path):
    for name in ("letter/a.pdf", "memo/2021/b.pdf", "loose.pdf"):
        write_pdf(tmp_path / "singles" / name, ["text"])
    stray, nested = assemble_folder(
        tmp_path / "made", tmp_path / "singles", renderer, conditions=[Condition.CLEAN]
    )
    assert "loose.pdf" in stray.message and "memo" in nested.message
    assert open_truth(tmp_path / "made").types == {"letter", "memo"}


def test_an_unreadable_source_is_named_and_nothing_is_left(renderer, tmp_path):
    write_pdf(tmp_path / "singles/letter/good.pdf", ["letter"])
    (tmp_path / "singles/letter/bad.pdf").write_text("no PDF")
    with pytest.raises(InputError, match=r"bad\.pdf"):
        assemble_folder(tmp_path / "made", tmp_path / "singles", renderer)
    assert [path.name for path in tmp_path.iterdir()] == ["singles"]


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_a_cropped_and_flagged_page_with_a_filled_field_looks_as_it_did(tmp_path, rotation):
    pdf = pymupdf.open()
    page, field = pdf.new_page(width=300, height=400), pymupdf.Widget()
    page.draw_rect((40, 50, 120, 90), fill=0)
    field.field_type, field.rect = pymupdf.PDF_WIDGET_TYPE_TEXT, pymupdf.Rect(40, 200, 200, 230)
    field.field_name, field.field_value = "SECRET", "Filled in"
    page.add_widget(field)
    page.set_cropbox((20, 30, 260, 390))
    page.set_rotation(rotation)
    pdf.save(tmp_path / "a.pdf")
    copy = pymupdf.open(stream=assembly.single(tmp_path / "a.pdf", ())[0])
    assert np.abs(greys(copy[0]) - greys(pymupdf.open(tmp_path / "a.pdf")[0])).mean() < 0.2
    assert "Filled in" in copy[0].get_text()
    assert b"SECRET" not in copy.tobytes(expand=255)


def test_each_packet_has_neighbours_of_one_type_and_no_source_is_used_twice():
    singles = [Single(f"type {number % 30}", Source(url=str(number))) for number in range(300)]
    for seed in range(20):
        packets = drawn(singles, 20, Random(seed), reuse=False)
        assert all(any(a.type == b.type for a, b in pairwise(packet)) for packet in packets)
        assert len({single for packet in packets for single in packet}) == sum(map(len, packets))
    assert {len(packet) for packet in drawn(singles, 150, Random(0), reuse=False)} == {2}
    with pytest.raises(InputError, match="--reuse"):
        drawn(singles, 151, Random(0), reuse=False)
