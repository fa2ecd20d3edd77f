import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pagelens import scoring
from pagelens.scoring.analysis.costs import Terms
from pagelens.views.briefing.deck import steps
from pagelens.views.briefing.steps import in_a_hundred
from pagelens.views.report.page import Report
from pagelens.views.scene import NoPictures, Scene

from support.folders import split_folder, table, write

RIGHT, MERGED, UNTYPED = [("a", 1, 2), ("b", 3, 4)], [("a", 1, 4)], [(None, 1, 2), (None, 3, 4)]
TRUTH = dict.fromkeys("defghijk", RIGHT)


def told(folder, **options):
    scores = scoring.score(folder, scoring.Settings(**options))
    found = steps(Scene(scores, NoPictures(), scores.first_partition), {})
    return {step.title: " ".join([step.lead, *step.more]) for step in found}


@pytest.mark.parametrize(
    ("models", "title", "words"),
    [
        ({}, "Who leads", "no results yet"),
        ({"m": TRUTH}, "Who leads", "no other model"),
        ({"m": TRUTH, "n": TRUTH}, "Who leads", "m and n tie"),
        (
            {"m": TRUTH, "n": TRUTH | {"d": MERGED}},
            "Who leads",
            "With 8 documents, the lead over n could be chance",
        ),
        ({"m": TRUTH, "n": dict.fromkeys(TRUTH, MERGED)}, "Who leads", "unlikely to be chance"),
        (
            {"m": TRUTH | {"d": MERGED, "e": MERGED}},
            "What that means in practice",
            "Of the 8 documents split by m, 6 need no correction",
        ),
        ({"m": dict.fromkeys(TRUTH, MERGED)}, "What that means in practice", "all need some correction"),
        (
            {"m": dict.fromkeys(TRUTH, UNTYPED)},
            "What that means in practice",
            "8 get exactly the right boundaries, but no types",
        ),
        (
            {"m": TRUTH | {"d": MERGED}},
            "The worst case",
            "0 of the 2 segments in this document. Of the rest: 2 merged",
        ),
        ({"m": {"d": RIGHT}}, "The worst case", "gave no answer"),
        ({"m": {"d": RIGHT}}, "The limits", "m answered 1 of 8. The rest counts as wrong"),
    ],
)
def test_sentences_hold_in_odd_cases(tmp_path, models, title, words):
    assert words in told(split_folder(tmp_path, TRUTH, **models))[title]


def test_the_briefing_begins_with_the_recommendation(tmp_path):
    said = told(split_folder(tmp_path, TRUTH, m=TRUTH, n=dict.fromkeys(TRUTH, MERGED)))
    assert list(said)[:2] == ["The recommendation", "Who leads"]
    assert said["The recommendation"].startswith("Use m")


def test_a_typed_cost_decides_in_an_anonymised_report_too(tmp_path):
    scores = scoring.score(split_folder(tmp_path, TRUTH, m=TRUTH, n=TRUTH))
    costs = dict(zip(scores.standings(), (9.0, 1.0), strict=True))
    assert b"Use Model B" in Report(scores, scores.first_partition, None, True, terms=Terms(costs)).html()


def test_no_failure_or_success_is_shown_where_there_is_none(tmp_path):
    assert "A typical failure" not in told(split_folder(tmp_path / "1", TRUTH, m=TRUTH))
    assert "A typical success" not in told(
        split_folder(tmp_path / "2", TRUTH, m=dict.fromkeys(TRUTH, MERGED))
    )


def test_a_rate_is_never_rounded_to_all_or_none():
    assert [*map(in_a_hundred, (0, 0.004, 0.41, 0.996, 1))] == [
        "none",
        "fewer than 1",
        "41",
        "more than 99",
        "all",
    ]


def assert_reports(folder, metric, common):
    scores = scoring.score(folder, scoring.Settings(metric=metric, common=common))
    for anonymise in (False, True):
        assert (
            b"The limits"
            in Report(scores, scores.first_partition, None, anonymise, everything=anonymise).html()
        )


ANSWERS = st.dictionaries(st.sampled_from("de"), st.sampled_from([RIGHT, MERGED, UNTYPED, [], RIGHT * 2]))
METRICS = st.sampled_from([None, "page_level_accuracy", "page_moves", "straight_through_rate"])


@settings(max_examples=40)
@given(
    st.sampled_from([RIGHT, UNTYPED]),
    st.dictionaries(st.sampled_from("mno"), ANSWERS),
    METRICS,
    st.booleans(),
)
def test_any_splitting_results_make_a_report(truth, models, metric, common):
    with tempfile.TemporaryDirectory() as scratch:
        assert_reports(split_folder(Path(scratch), dict.fromkeys("de", truth), **models), metric, common)


IDS = st.sampled_from("12349")
FILES = st.dictionaries(
    st.sampled_from([f"s/{m}/{p}" for m in "mn" for p in ("", "p/")]),
    st.tuples(
        st.none() | st.dictionaries(IDS, st.sampled_from("xyz")), st.none() | st.dictionaries(IDS, IDS)
    ),
)


@settings(max_examples=40)
@given(FILES, st.booleans(), st.sampled_from([None, "macro_f1", "ndcg"]), st.booleans())
def test_any_image_results_make_a_report(saved, partitioned, metric, common):
    files = {"labels.csv": table("id,label", zip("1234", "xyxy", strict=True))}
    for name, roles in (
        {"p": "train train test test", "q": "test train train val"}.items() if partitioned else ()
    ):
        files[f"partitions/{name}.csv"] = table("id,role", zip("1234", roles.split(), strict=True))
    for place, (labels, firsts) in saved.items():
        if labels is not None:
            files[f"results/{place}predictions.csv"] = table("id,label", labels.items())
        if firsts is not None:
            files[f"results/{place}rankings.csv"] = table(
                "query,id,rank", [(*pair, 1) for pair in firsts.items()]
            )
    with tempfile.TemporaryDirectory() as scratch:
        assert_reports(write(Path(scratch), files), metric, common)
