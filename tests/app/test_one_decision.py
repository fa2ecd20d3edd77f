"""The app, the briefing, the report and `decide` name one leader, one recommendation and one total."""

import html
import re
import shutil
from unittest.mock import patch
from urllib.parse import urlencode

import pytest

from pagelens import scoring
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.wording.numbers import money

from support.commands import pagelens
from support.folders import PACKETS, PAGES, SEARCH, write
from support.pages import Shown, Site

SHARED = [
    "politax-one",
    "irs-packets",
    "openpss-long",
    "tabme",
    "rvl-cdip",
    "tobacco3482",
    "tobacco3482-reviewed",
    "tobacco800",
    "page-search",
    "page-search-all",
]


def with_a_run(source, folder):
    """A copy of the benchmark, in which the leader's answers stand once more as a run of their own."""
    shutil.copytree(source, folder, copy_function=shutil.copyfile)
    for directory in (folder, *(path for path in folder.rglob("*") if path.is_dir())):
        directory.chmod(0o755)
    leader = scoring.score(folder).ranked()[0]
    run = folder / "results" / "live" / "v1"
    run.mkdir(parents=True)
    for path in (folder / "results" / leader.results).iterdir():
        if leader.name in (path.name, path.stem):
            copy = shutil.copytree if path.is_dir() else shutil.copy
            copy(path, run / path.name.replace(leader.name, "ours"))
    return write(folder, {"results/live/v1/.run.json": {"models": {"ours": {"name": "ours"}}}})


def downloaded_report(site, query):
    offered = {}
    with patch(
        "pagelens.components.blocks.download", lambda _, name, make, **__: offered.update({name: make})
    ):
        briefing = site.open(f"briefing?{query}&no_images=1")
    body = offered["report.html"]().decode().partition("<body")[2]
    return briefing, Shown(briefing.app, {"report": body}, {})


def check_one_decision(folder):
    scores = scoring.score(folder)
    prices = [f"{model}={0.5 if model.name == 'ours' else 7 + n}" for n, model in enumerate(scores.models)]
    flags = [
        "--review-cost=0.2",
        "--correction-cost=0.7",
        "--max-error=0.1",
        *(f"--price={p}" for p in prices),
    ]
    query = urlencode({"cost": prices, "review_cost": 0.2, "correction_cost": 0.7, "max_error": 0.1}, True)

    decided, printed = (
        pagelens("decide", folder, *flags, "--json").json,
        pagelens("decide", folder, *flags).out,
    )
    rows = {ModelId(row["results"], row["model"]): row for row in decided["models"]}
    totals = {m: row["total_per_1000_pages"] or row["cost_per_1000_pages"] for m, row in rows.items()}
    chosen = ModelId(decided["recommendation"]["results"], decided["recommendation"]["model"])
    assert ModelId("live/v1", "ours") in rows and totals[chosen] == min(totals.values())
    headline = next(line for line in printed.splitlines() if line.startswith(("Use ", "Check ")))
    assert scores.label(chosen) in headline

    site = Site(folder)
    page, (briefing, report) = site.open(f"decision?{query}"), downloaded_report(site, query)
    for shown in (page, briefing, report):
        assert headline in shown.text()
    for model, total in totals.items():
        assert money(scores, total) in table_rows(page, "pl-totals")[scores.label(model)]
        for shown in (briefing, report):
            assert f"{scores.label(model)} {money(scores, total)}" in shown.text()

    leader = scores.label(next(iter(rows)))
    for shown, table in (
        (site.open(f"?{query}"), "pl-compact"),
        (report, "pl-compact"),
    ):
        assert next(iter(table_rows(shown, table))) == leader
    assert len(table_rows(page, "pl-totals")) == len(rows)


def table_rows(shown, style):
    """The rows of the first table of a style, by the model that heads each."""
    markup = " ".join(shown.blocks.values()).partition(f'class="pl-table {style}"')[2]
    rows = markup.partition("<tbody>")[2].partition("</tbody>")[0].split("<tr>")[1:]
    texts = [[html.unescape(text) for text in re.findall(r"<(?:span|a)[^>]*>([^<]+)</", row)] for row in rows]
    return {name: cells for name, *cells in texts}


@pytest.mark.parametrize("source", [PACKETS, PAGES, SEARCH], ids=lambda folder: folder.name)
def test_a_bundled_benchmark_has_one_decision(source, tmp_path):
    check_one_decision(with_a_run(source, tmp_path / "copy"))


@pytest.mark.thorough
@pytest.mark.parametrize("name", SHARED)
def test_a_public_benchmark_has_one_decision(name, real_data, tmp_path):
    check_one_decision(with_a_run(real_data / name, tmp_path / "copy"))
