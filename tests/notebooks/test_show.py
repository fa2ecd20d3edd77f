"""`show` draws one item with its pictures, within a size."""

import html
import json
import re

import pytest

from pagelens import scoring
from pagelens.notebook import show
from pagelens.scoring.core import limits

from support.folders import PACKETS, PAGES, SEARCH, pdf, split_folder, write


def framed(cell):
    return html.unescape(re.search('srcdoc="(.*?)"', cell.html, re.DOTALL)[1])


def drawing(cell):
    return re.search("<main>(.*)</main>", framed(cell), re.DOTALL)[1]


def strip_data(cell):
    return json.loads(re.search('application/json">(.*?)</script>', drawing(cell))[1])


def test_a_document_has_every_page_and_the_chosen_models():
    data = strip_data(show(scoring.score(PACKETS), "loan-file-01.pdf", models="layout-change"))
    assert [model["name"] for model in data["models"]] == ["layout-change"]
    assert len(data["pictures"]["inline"]) == data["pageCount"]
    assert all(picture.startswith("data:image/jpeg") for picture in data["pictures"]["inline"].values())


def test_an_image_is_drawn_in_a_partition_that_tests_it():
    scores = scoring.score(PAGES, scoring.Settings(k=2), models=["tiny-pixels"])
    first, *_, last = scores.partitions
    errors = scores.errors().dropna(subset="predicted_class")
    untested = set(map(scores.item_name, scores.benchmark.partitions[first].train))
    error = errors[(errors["partition"] == last) & errors["id"].isin(untested)].iloc[0]
    assert f"in partition {first} " not in show(scores, error["id"]).caption
    drawn = drawing(show(scores, error["id"], partition=last))
    assert f"✗ {error['predicted_class']}" in drawn and "pl-ranks" in drawn
    with pytest.raises(scoring.InputError, match=f"not scored in partition “{first}”.*“{last}”"):
        show(scores, error["id"], partition=first)


def test_a_query_is_found_by_its_id_or_its_words():
    scores = scoring.score(SEARCH, scoring.Settings(k=2))
    query = scores.worst_items()[0]
    by_id = show(scores, scores.item_name(query))
    assert by_id == show(scores, scores.item_title(query))
    assert drawing(by_id).count('class="pl-ranks"') == 2 and "data:image/jpeg" in drawing(by_id)


@pytest.mark.parametrize(
    ("folder", "item", "options", "message"),
    [
        (PACKETS, "loan-file-1", {}, "no document “loan-file-1”. Try one such as “loan-file-"),
        (PACKETS, "loan-file-01", {"page": 999}, "no page 999 .* 36 pages"),
        (PACKETS, "loan-file-01", {"models": ["nobody"]}, "no model “nobody”"),
        (PACKETS, "loan-file-01", {"partition": "p1"}, "no partition “p1”"),
        (PAGES, "nothing", {}, "no image or query “nothing”. Try one such as “scan-"),
        (PAGES, "scan-0019", {"page": 2}, "Only a document has pages"),
        (SEARCH, "the", {}, r"fits \d+ items. Choose one"),
    ],
)
def test_what_does_not_exist_is_named(folder, item, options, message):
    with pytest.raises(scoring.InputError, match=message):
        show(scoring.score(folder), item, **options)


def test_a_long_document_keeps_the_pictures_around_its_page_within_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "CELL_BYTES", 350_000)
    folder = split_folder(tmp_path, {"d": [("a", 1, 300)]}, model={"d": [("a", 1, 200)]})
    scores = scoring.score(write(folder, {"pdfs/d.pdf": pdf(300)}))
    cell = show(scores, "d", page=200)
    pages = sorted(map(int, strip_data(cell)["pictures"]["inline"]))
    assert len(cell.html.encode()) < 350_000 and 200 in pages and len(pages) < 300
    assert f"only pages {pages[0]} to {pages[-1]} have one" in drawing(cell)

    monkeypatch.setattr(limits, "CELL_BYTES", 50_000)
    with pytest.raises(scoring.InputError, match="past the limit"):
        show(scores, "d")


def test_the_longest_document_is_drawn_as_an_excerpt(tmp_path):
    scores = scoring.score(split_folder(tmp_path, {"d": [("a", 1, limits.PAGES_PER_DOCUMENT)]}))
    data = strip_data(show(scores, "d", page=5000))
    assert data["first"] < 5000 < data["last"] < 5010
