import base64
import gzip
import json
import re
import shutil

import pytest

from pagelens import scoring
from pagelens.scoring.analysis.anonymous import anonymised
from pagelens.scoring.core import limits

from support.commands import pagelens
from support.folders import PACKETS, PAGES, result, split_folder, table, write


def report(folder, tmp_path, *flags):
    assert pagelens("report", folder, "--out", tmp_path / "r.html", *flags).status == 0
    return (tmp_path / "r.html").read_text()


def fingerprint(text):
    return re.search(r"\b[0-9a-f]{64}\b", text)[0]


@pytest.mark.parametrize("folder", [PACKETS, PAGES])
def test_without_pictures_and_names_the_figures_stay(tmp_path, folder):
    copy = shutil.copytree(folder, tmp_path / "client-acme")
    write(copy, {"results/article_snapshot/secret-model/loan-file-01.json": "{"})
    scores = scoring.score(copy)
    text = report(copy, tmp_path, "--no-images", "--anonymise")
    for name in [
        "acme",
        "article_snapshot",
        "loan-file",
        "scan-0",
        "data:image/jpeg",
        *(m.name for m in scores.models),
    ]:
        assert name not in text
    assert "Model A scores" in text
    figures = [
        [model["metrics"] for model in found.to_json()["models"]] for found in (scores, anonymised(scores))
    ]
    assert figures[0] == figures[1]
    with_pictures = report(copy, tmp_path, "--anonymise")
    assert "data:image/jpeg" in with_pictures and not re.search("loan-file|scan-0", with_pictures)


def test_a_report_shows_fewer_pictures_to_stay_small_and_says_so(tmp_path, monkeypatch):
    assert "fewer pictures" not in report(PACKETS, tmp_path)
    monkeypatch.setattr(limits, "REPORT_BYTES", 2_000_000)
    text = report(PACKETS, tmp_path)
    assert len(text.encode()) < 2_000_000 and "data:image/jpeg" in text
    assert "under 2 MB, it shows fewer pictures" in text


def test_the_fingerprint_follows_the_content_alone(tmp_path):
    truth = {"d": [("a", 1, 2), ("b", 3, 3)]}
    first = fingerprint(report(split_folder(tmp_path / "one", truth, m=truth), tmp_path))
    rows = table("document,type,start_page,end_page", [("d", *segment) for segment in truth["d"]])
    other = write(tmp_path / "other", {"truth.csv": rows, "results/s/m/d.json": result(truth["d"])})
    assert fingerprint(report(other, tmp_path, "--anonymise")) == first
    write(other, {"results/s/m/d.json": result([("a", 1, 3)])})
    assert fingerprint(report(other, tmp_path)) != first


def test_published_figures_stand_apart_with_their_caveat(tmp_path):
    folder = shutil.copytree(PAGES, tmp_path / "pages")
    entry = {"name": "Ensemble of CNNs", "source": "Harley et al. 2015", "metrics": {"map@10": 0.616}}
    write(folder, {"benchmark_config.json": {"published": [entry]}})
    text = report(folder, tmp_path, "--no-images")
    assert "61.6%" in text and "do not compare with theirs" in text
    assert len(scoring.score(folder).models) == 3
    write(folder, {"benchmark_config.json": {"published": [entry | {"metrics": {"accuracy": 79.9}}]}})
    assert "not a percentage" in pagelens("check", folder).out


def test_a_report_replaces_no_other_kind_of_file(tmp_path):
    write(tmp_path, {"truth.csv": "document,pages\nd,1\n"})
    assert pagelens("report", tmp_path, "--out", tmp_path / "truth.csv").status == 2


def listings(text):
    """Each list's index and the details of its items, unpacked."""

    def unpacked(packed):
        return json.loads(gzip.decompress(base64.b64decode(packed)))

    found = json.loads(re.search(r'id="everything".*?json">(.*?)</script>', text, re.DOTALL)[1])
    return [
        (unpacked(each["index"]), [item for chunk in each["chunks"] for item in unpacked(chunk)])
        for each in found
    ]


@pytest.mark.parametrize(("folder", "sizes"), [(PACKETS, [12]), (PAGES, [160] * 20)])
def test_the_whole_benchmark_is_listed_without_its_names_or_pictures(tmp_path, folder, sizes):
    text = report(folder, tmp_path, "--all", "--anonymise", "--no-images")
    found, scores = listings(text), scoring.score(folder)
    assert [len(index["names"]) for index, _ in found] == [len(details) for _, details in found] == sizes
    unpacked = text + json.dumps(found)
    for name in ["loan-file", "scan-0", "data:image/jpeg", "A is Model", *(m.name for m in scores.models)]:
        assert name not in unpacked
    assert "Better" in text or "Could be chance" in text


def test_the_whole_benchmark_keeps_to_the_size_limit_and_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "REPORT_BYTES", 2_000_000)
    text = report(PACKETS, tmp_path, "--all")
    assert len(text.encode()) < 2_000_000 and "under 2 MB, it shows fewer pictures" in text
    assert len(listings(text)[0][1]) == 12


def test_only_the_scored_documents_are_listed_with_the_worst_first(tmp_path):
    right, merged = [("a", 1, 2), ("b", 3, 4)], [("a", 1, 4)]
    folder = split_folder(tmp_path / "f", dict.fromkeys("def", right), m={"d": right, "e": merged})
    ((index, _),) = listings(report(folder, tmp_path, "--all", "--common"))
    assert index["names"] == ["e", "d"]


@pytest.mark.parametrize(("folder", "column"), [(PACKETS, "document"), (PAGES, "id")])
def test_a_slice_lists_its_own_items_alone(tmp_path, folder, column):
    copy = shutil.copytree(folder, tmp_path / "copy")
    chosen = scoring.score(copy).benchmark.item_names[2:8]
    write(copy, {"attributes.csv": table(f"{column},client", [(name, "acme") for name in chosen])})
    found = listings(report(copy, tmp_path, "--all", "--no-images", "--where", "client=acme"))
    assert {name for index, _ in found for name in index["names"]} == set(chosen)
    hidden = report(copy, tmp_path, "--all", "--no-images", "--where", "client=acme", "--anonymise")
    assert [index["values"] for index, _ in listings(hidden)] == [index["values"] for index, _ in found]
