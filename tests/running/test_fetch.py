import csv
import json

import pytest

from pagelens import scoring
from pagelens.media.download import download
from pagelens.runners.politax import pdf_url

from support.commands import pagelens
from support.folders import pdf, truth, write
from support.web import web_server

ANNOTATIONS = json.dumps(truth([("W-2", 1, 2), ("other", 3, 3)], file_name="doe_2020 return.pdf")).encode()


@pytest.fixture
def hub(monkeypatch):
    """Files by name, to change. `asked` lists the paths."""
    files = {"annotations.jsonl": ANNOTATIONS, "taxonomy.json": {}, "metadata.csv": b"x\n", "asked": []}
    files["doe_2020%20return.pdf"] = pdf(3)

    def answer(request):
        files["asked"].append(request.path)
        content = files.get(request.path.rpartition("/")[2])
        request.reply(404) if content is None else request.reply(200, content)

    with web_server(answer) as url:
        monkeypatch.setenv("HF_ENDPOINT", url)
        yield files


@pytest.mark.parametrize(
    ("taxonomy", "description"),
    [
        ({"W-2": "Wages"}, "Wages"),
        ([{"name": "W-2", "description": "Wages"}], "Wages"),
        ({"version": 1, "labels": {"W-2": {"description": "Wages"}}}, "Wages"),
        (["W-2"], ""),
        ({"title": "Something else"}, ""),
        (b"not JSON", ""),
    ],
)
def test_the_config_has_every_type_whatever_the_taxonomys_shape(hub, tmp_path, taxonomy, description):
    hub["taxonomy.json"] = taxonomy
    assert pagelens("fetch", "politax", tmp_path).status == 0
    types = scoring.open_benchmark(tmp_path).config.subdocuments
    assert [(kind.name, kind.description) for kind in types] == [("W-2", description), ("other", "")]
    assert all(kind.allow_multiple_instances for kind in types)


def test_the_folder_keeps_public_urls_and_nothing_is_fetched_or_written_twice(hub, tmp_path, cache_folder):
    write(tmp_path, {"benchmark_config.json": {"name": "Mine"}, "huggingface/metadata.csv": "kept"})
    assert pagelens("fetch", "politax", tmp_path).status == 0
    assert "Wrote 0 files" in pagelens("fetch", "politax", tmp_path).out
    assert len(hub["asked"]) == 2
    benchmark = scoring.open_benchmark(tmp_path)
    (document,) = benchmark.documents
    assert (benchmark.name, benchmark.notes) == ("Mine", ())
    assert document.pdf_url.startswith("https://huggingface.co/")
    assert download(document.pdf_url).path().read_bytes() == hub["doe_2020%20return.pdf"]
    assert hub["asked"][-1] == "/datasets/Extend-AI/PoliTax-Split/resolve/main/pdfs/doe/doe_2020%20return.pdf"


@pytest.mark.parametrize(("content", "words"), [(None, "status 404"), (b"<html>Log in", "web page")])
def test_a_failed_download_is_not_kept(hub, tmp_path, content, words):
    hub["annotations.jsonl"] = content
    outcome = pagelens("fetch", "politax", tmp_path)
    assert (outcome.status, words in outcome.err, list(tmp_path.iterdir())) == (2, True, [])


def test_urls_are_those_of_the_public_index(real_data):
    rows = list(csv.DictReader((real_data / "politax-index.csv").read_text().splitlines()))
    assert [pdf_url(row["file_name"]) for row in rows] == [row["url"] for row in rows] != []
