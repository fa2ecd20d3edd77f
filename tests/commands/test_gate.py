"""`compare` in continuous integration: its limits, its warning and its pull request comment."""

import html
import re

import pytest
from markdown_it import MarkdownIt

from support.commands import pagelens
from support.folders import PAGES, split_folder, table, write

RIGHT, MERGED, CUT = [("a", 1, 2), ("b", 3, 4)], [("a", 1, 4)], [("a", 1, 1), ("a", 2, 2), ("b", 3, 4)]


def folder_of(path, count, errors, wrong=MERGED):
    truth = {f"d{number}": RIGHT for number in range(count)}
    return split_folder(path, truth, good=truth, bad=truth | {f"d{n}": wrong for n in range(errors)})


def rendered(comment):
    return MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(comment)


def test_five_broken_documents_of_six_pass_the_test_with_a_warning_and_fail_the_limits(tmp_path):
    gate = ["compare", folder_of(tmp_path, 6, 5), "good", "bad"]
    tested = pagelens(*gate, "--fail-on-regression")
    assert (tested.status, "only 5 of 6 documents" in tested.err) == (0, True)
    for limit in (["--max-drop", "0.02"], ["--min", "0.9"]):
        limited = pagelens(*gate, *limit, "--json")
        assert (limited.status, limited.json["gate"]["passed"], limit[0] in limited.err) == (1, False, True)
        assert pagelens("compare", tmp_path, "bad", "good", *limit).status == 0


@pytest.mark.parametrize("errors", [0, 6])
def test_no_warning_where_nothing_changed_or_the_test_can_decide(tmp_path, errors):
    outcome = pagelens("compare", folder_of(tmp_path, 8, errors), "good", "bad", "--fail-on-regression")
    assert "Warning" not in outcome.err


@pytest.mark.parametrize(
    ("metric", "option", "passes", "fails"),
    [
        ("straight_through_rate", "--max-drop", "0.3", "0.29"),
        ("straight_through_rate", "--min", "0.7", "0.71"),
        ("page_moves", "--max-drop", "0.3", "0.29"),
        ("page_moves", "--min", "0.3", "0.29"),
    ],
)
def test_limits_are_in_the_metrics_units_and_direction(tmp_path, metric, option, passes, fails):
    gate = ["compare", folder_of(tmp_path, 10, 3, CUT), "good", "bad", "--metric", metric, option]
    assert (pagelens(*gate, passes).status, pagelens(*gate, fails).status) == (0, 1)


@pytest.mark.parametrize(
    "options",
    [
        ("--max-drop", "2"),
        ("--max-drop", "-0.1"),
        ("--min", "90"),
        ("--min", "nan"),
        ("--json", "--markdown"),
    ],
)
def test_unusable_options_are_refused(tmp_path, options):
    outcome = pagelens("compare", folder_of(tmp_path, 2, 1), "good", "bad", *options)
    assert (outcome.status, options[0] in outcome.err) == (2, True)


@pytest.mark.parametrize("limit", [("--max-drop", "0.1"), ("--min", "0.2")])
def test_not_answering_passes_no_limit(tmp_path, limit):
    truth = dict.fromkeys("wxyz", RIGHT)
    split_folder(tmp_path, truth, full=dict.fromkeys(truth, CUT), choosy={"w": CUT})
    outcome = pagelens("compare", tmp_path, "full", "choosy", "--metric", "oversegmentation", *limit)
    assert (outcome.status, "only by not answering" in outcome.err) == (1, True)


def test_the_columns_name_the_models(tmp_path):
    assert re.search(
        r"metric +good +bad +change", pagelens("compare", folder_of(tmp_path, 2, 1), "good", "bad").out
    )


def test_the_comment_has_the_verdict_the_table_and_the_largest_changes(tmp_path):
    outcome = pagelens("compare", folder_of(tmp_path, 60, 50), "good", "bad", "--markdown", "--max-drop", "0")
    assert outcome.status == 1
    for part in (
        "The check failed",
        "bad is worse than good",
        "| Metric | good | bad |",
        "50 of 60 documents changed",
    ):
        assert part in outcome.out
    assert "| d0 | 100.0% | 0.0% | worse |" in outcome.out
    assert (outcome.out.count("| worse |"), "30 more" in outcome.out) == (20, True)
    assert rendered(outcome.out).count("<table>") == 2


def test_names_stay_text_in_the_comment(tmp_path):
    names = ["a|b", "<img src=x>", "[x](y)", "**x** `y` ~~z~~", "@team #12", "long" * 500]
    header, model = "document,type,start_page,end_page", "1. _new_"
    files = {"truth.csv": table(header, [(name, *segment) for name in names for segment in RIGHT])}
    files["results/s/old.csv"] = files["truth.csv"]
    files[f"results/s/{model}.csv"] = table(header, [(name, *MERGED[0]) for name in names[1:]])
    comment = pagelens("compare", write(tmp_path, files), "old", model, "--markdown").out
    page = rendered(comment)
    assert not re.search(r"<(img|a|em|s|ol)\b|@team|#12", page)
    for name in [*names[:-1], model]:
        assert f">{name}</t" in html.unescape(page).replace("\u2060", "")
    assert len(comment) < 4000


def test_the_comment_on_images_names_its_partition():
    a, b, _ = (path.name for path in sorted((PAGES / "results" / "article_snapshot").iterdir()))
    assert re.search(
        r"images changed\*\* on .* in partition", pagelens("compare", PAGES, a, b, "--markdown").out
    )
