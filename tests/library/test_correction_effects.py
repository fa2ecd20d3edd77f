"""What the corrections did is counted and shown, and can be left out."""

import json

import pytest

from pagelens import scoring
from pagelens.folders.corrections import save
from pagelens.scoring.analysis.correction_history import effects
from pagelens.scoring.analysis.fingerprint import fingerprint
from pagelens.scoring.base.corrections import Correction
from pagelens.views.corrections import effect_phrase, log_table
from pagelens.views.report.page import Report

from support.commands import pagelens
from support.folders import split_folder
from support.pages import Site

TRUTH = {"first-doc": [("bill", 1, 1), ("bill", 2, 2)], "second-doc": [("memo", 1, 2)]}
ANSWERS = TRUTH | {"first-doc": [("bill", 1, 2)]}
JOINED = (scoring.Segment("bill", range(1, 3)),)
ORIGINAL = scoring.Settings(original_truth=True)


@pytest.fixture
def plain(tmp_path):
    return scoring.open_benchmark(split_folder(tmp_path, TRUTH, splitter=ANSWERS))


@pytest.fixture
def reviewed(plain):
    about = {"by": "The reviewer", "note": "One invoice.", "draft_source": "s/splitter"}
    return save(plain, [Correction("first-doc", JOINED, **about), Correction("second-doc", confirmed=True)])


@pytest.mark.parametrize("settings", [scoring.Settings(), ORIGINAL])
def test_the_effect_is_the_same_whichever_truth_is_scored(reviewed, settings):
    scores = scoring.score(reviewed, settings)
    (effect,) = effects(scores)
    assert (effect.original, effect.corrected) == (pytest.approx(0.4), 1)
    assert effect_phrase(scores, effect) == "1 correction: +60.0 points"


def test_the_command_counts_the_corrections_or_ignores_them(reviewed):
    for flags, count, f1, said in [
        ([], 1, 1, "1 correction\n"),
        (["--original-truth"], 0, 0.4, "1 correction ignored"),
    ]:
        found = json.loads(pagelens("score", reviewed.folder, "--json", *flags).out)
        assert (found["corrections"], found["models"][0]["metrics"]["typed_iou_f1"]) == (count, f1)
        assert said in pagelens("score", reviewed.folder, *flags).out


def test_the_fingerprint_follows_the_truth_that_is_scored(plain, reviewed):
    before = fingerprint(scoring.score(plain))
    assert fingerprint(scoring.score(reviewed)) != before == fingerprint(scoring.score(reviewed, ORIGINAL))


def test_the_log_says_which_lines_hold(reviewed):
    reviewed = save(reviewed, [reviewed.corrections.reverting("first-doc")])
    rows = log_table(scoring.score(reviewed)).without("file")[1]
    assert [tuple(map(str, row[1:3])) for row in rows] == [
        ("Reverted: page 2: boundary added", ""),
        ("Confirmed as right", "In force"),
        ("page 2: boundary removed", "Reverted"),
    ]


@pytest.mark.parametrize("settings", [scoring.Settings(), ORIGINAL])
@pytest.mark.parametrize("anonymise", [False, True])
def test_only_a_report_with_names_has_the_log(reviewed, anonymise, settings):
    html = Report(scoring.score(reviewed, settings), "all", None, anonymise).html().decode()
    assert "+60.0 points" in html
    assert [text in html for text in ("The reviewer", "One invoice.", "first-doc", "s/splitter")] == [
        not anonymise
    ] * 4


def test_the_app_offers_the_original_truth_only_where_it_differs(plain):
    assert "Original truth" not in [toggle.label for toggle in Site(plain.folder).open("").app.toggle]
    save(plain, [Correction("first-doc", JOINED)])
    site = Site(plain.folder)
    assert "Original truth" in [toggle.label for toggle in site.open("").app.toggle]
    assert "1 correction ignored" in site.open("?original_truth=1").text()
