"""Drops from clean: the figures are those of the same packets, and a click shows the same pages."""

import io
import re

import pytest
from pptx import Presentation

from pagelens import scoring
from pagelens.scoring.splitting.findings.conditions import drops, same_pages
from pagelens.scoring.wording import numbers

from support.commands import pagelens
from support.folders import metrics, split_folder, table, write
from support.pages import Site

CLEAN, BACKED = [("a", 1, 2), ("b", 3, 5)], [("a", 1, 4), ("b", 5, 10)]
MERGED = [("a", 1, 5)]
TRUTH = {"1-clean": CLEAN, "2-clean": CLEAN, "3-clean": CLEAN, "1-fax": CLEAN, "2-fax": CLEAN}
TRUTH |= {"4-fax": CLEAN, "1-backs": BACKED}
ANSWERS = TRUTH | {"3-clean": MERGED, "1-fax": MERGED, "1-backs": [("a", 1, 4), ("b", 5, 7), ("b", 8, 10)]}


def with_conditions(folder, names):
    rows = [(name, *name.split("-")) for name in names]
    return write(folder, {"attributes.csv": table("document,packet,condition", rows)})


@pytest.fixture
def folder(tmp_path):
    only_clean = {name: TRUTH[name] for name in TRUTH if "clean" in name}
    return with_conditions(split_folder(tmp_path / "all", TRUTH, mine=ANSWERS, untried=only_clean), TRUTH)


def alone(folder, names, key):
    return metrics(split_folder(folder, {n: TRUTH[n] for n in names}, mine={n: ANSWERS[n] for n in names}))[
        key
    ]


def test_a_drop_counts_only_the_packets_in_both_conditions(folder, tmp_path):
    key, site = scoring.score(folder).ranking_metric.key, Site(folder)
    overview = site.open()
    assert overview.text("table drops").count("not run") == 2
    pages = [site.open(address) for _, address in overview.links("table drops")]
    largest_first = [("backs", "1"), ("fax", "12")]
    for page, (condition, packets) in zip(pages, largest_first, strict=True):
        sides = [[f"{packet}-{side}" for packet in packets] for side in ("clean", condition)]
        true = [numbers.percent(alone(tmp_path / "".join(names), names, key)) for names in sides]
        assert re.findall(r"[\d.]+%", page.text("drop")) == true
        assert f"{len(packets)} packet" in page.text("drop") and condition in page.text("drop")
    opened = pages[0]
    assert opened.text("drop") in overview.text("section Change from clean")

    for name in ("deck.pptx", "report.html"):
        assert pagelens("report", folder, "--out", tmp_path / name).status == 0
    slides = Presentation(io.BytesIO((tmp_path / "deck.pptx").read_bytes())).slides
    assert opened.text("drop") in [s.text for slide in slides for s in slide.shapes if s.has_text_frame]
    assert opened.text("drop") in (tmp_path / "report.html").read_text()


def test_a_lower_error_is_no_drop(folder):
    scores = scoring.score(folder)
    key = next(m.key for m in scores.applicable() if not m.higher_is_better)
    for drop in drops(scoring.score(folder, scoring.Settings(metric=key))):
        assert drop.size == pytest.approx(drop.changed - drop.clean)


def test_an_error_on_a_blank_back_opens_its_front_in_both_documents(folder):
    shown = Site(folder).open("errors?part=conditions&condition=backs")
    assert [text for text, _ in shown.links("listing packets")] == ["1-clean, page 4 →", "1-backs, page 7 →"]


def test_shuffled_pages_are_found_again(tmp_path):
    rows = [("1-clean", kind, pages) for kind, pages in [("a", "1-2"), ("a", "3-4"), ("b", "5")]]
    rows += [("1-shuffled", kind, pages) for kind, pages in [("a", '"1,4"'), ("a", '"2,5"'), ("b", "3")]]
    documents = scoring.open_benchmark(
        write(tmp_path, {"truth.csv": table("document,type,pages", rows)})
    ).documents
    assert same_pages(*documents) == {1: 1, 4: 2, 2: 3, 5: 4, 3: 5}


def test_there_is_no_drop_without_a_clean_twin(folder):
    assert "table drops" not in Site(folder).open("?where=condition%3Dfax").blocks
