import json

import pytest

from pagelens import scoring
from pagelens.scoring.splitting.findings.drafts import draft

from support.commands import pagelens
from support.folders import pdf, picture, result, split_folder, table, truth, write
from support.pages import Site

WHOLE, HALVES = [("a", 1, 4)], [("a", 1, 2), ("b", 3, 4)]
UNLABELLED = {"inputs/u.json": {"page_count": 4}}


@pytest.fixture
def sources(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {"scans/d.pdf": pdf(4), "scans/e.pdf": pdf(4), "truth.csv": "document,type,pages\nd,a,1-4\n"}
    files |= {"one/d.json": result(WHOLE), "one/e.json": result(HALVES), "two/e.json": result(WHOLE)}
    files |= {f"pictures/{name}.png": picture() for name in "xy"}
    return write(tmp_path, files | {"guess.csv": table("id,prediction", [("x", "memo"), ("y", "form")])})


def test_pdfs_and_results_make_a_benchmark_that_scores_nothing(sources):
    assert pagelens("init", "out", "--pdfs", "scans", "--results", "one=one").status == 0
    assert pagelens("init", "out", "--results", "two=two").status == 0
    scores = scoring.score("out")
    assert [(d.name, d.page_count, d.truth) for d in scores.benchmark.documents] == [
        ("d", 4, ()),
        ("e", 4, ()),
    ]
    assert (len(scores.models), scores.applicable(), scores.notes) == (2, [], [])
    assert pagelens("check", "out").status == 0


def test_pdfs_that_a_partial_truth_lacks_count_in_no_score(sources):
    pagelens("init", "out", "--truth", "truth.csv", "--pdfs", "scans", "--results", "one=one")
    scores = scoring.score("out")
    [model] = scores.to_json()["models"]
    assert scores.benchmark.labelled.tolist() == [True, False]
    assert (model["metrics"]["typed_iou_f1"], model["coverage"]) == (1, {"answered": 1, "total": 1})


def test_a_truth_that_comes_later_labels_its_documents_and_replaces_no_other_truth(sources):
    pagelens("init", "out", "--pdfs", "scans")
    assert pagelens("init", "out", "--truth", "truth.csv").status == 0
    assert pagelens("init", "out", "--pdfs", "scans").status == 0
    write(sources, {"truth.csv": "document,type,pages\nd,b,1-4\n"})
    assert pagelens("init", "out", "--truth", "truth.csv").status == 2
    assert [[s.type for s in d.truth] for d in scoring.open_benchmark("out").documents] == [["a"], []]


def test_a_folder_of_pdfs_and_results_is_told_what_to_run(tmp_path):
    write(tmp_path, {"pdfs/d.pdf": pdf(4), "results/s/one/d.json": result(WHOLE)})
    assert "pagelens init FOLDER --pdfs FOLDER/pdfs" in pagelens("score", tmp_path).err
    assert pagelens("init", tmp_path, "--pdfs", tmp_path / "pdfs").status == 0
    assert draft(scoring.score(tmp_path), 0).source == "s/one"


def test_images_need_no_labels(sources):
    assert pagelens("init", "out", "--images", "pictures", "--results", "one=guess.csv").status == 0
    scores = scoring.score("out")
    assert scores.benchmark.catalogue.labels.tolist() == [-1, -1]
    assert (len(scores.classifiers), scores.applicable(), scores.notes) == (1, [], [])


@pytest.mark.parametrize(
    "body",
    [{}, {"page_count": 4, "sub_documents": []}, {"page_count": 4, "parts": truth(WHOLE)["sub_documents"]}],
)
def test_invalid_truth_is_not_taken_for_none(tmp_path, body):
    write(split_folder(tmp_path, {"d": WHOLE}), {"inputs/bad.json": body})
    assert scoring.open_benchmark(tmp_path).left_out == ("bad",)


@pytest.mark.parametrize(
    ("answers", "expected", "source"),
    [
        ([], [(None, 1, 4)], "blank"),
        ([WHOLE, HALVES, HALVES], HALVES, "s/m1"),
        ([WHOLE, WHOLE, HALVES], WHOLE, "s/m0"),
        (
            [HALVES, [("a", 1, 1), ("a", 2, 2), ("c", 3, 4)], [("a", 1, 1), ("b", 2, 4)]],
            [("a", 1, 1), ("a", 2, 2), ("b", 3, 4)],
            "agreement",
        ),
    ],
)
def test_a_draft_follows_the_majority_and_names_its_source(tmp_path, answers, expected, source):
    models = {f"m{number}": {"u": answer} for number, answer in enumerate(answers)}
    found = draft(scoring.score(write(split_folder(tmp_path, {}, **models), UNLABELLED)), 0)
    assert [(s.type, s.pages[0], s.pages[-1]) for s in found.segments] == expected
    assert found.source == source


def test_the_overview_says_where_the_models_differ_and_leads_to_the_review(tmp_path):
    thirds = [("a", 1, 1), ("a", 2, 2), ("b", 3, 4)]
    answers = {"m": {"u": HALVES, "same": HALVES}, "n": {"u": thirds, "same": HALVES}}
    write(split_folder(tmp_path, {}, **answers), UNLABELLED | {"inputs/same.json": {"page_count": 4}})
    overview = Site(tmp_path).open()
    assert "differ on 1 of the 2 unlabelled documents" in overview.text("verdict")
    assert "80.0%" in overview.text("table agreement")  # 2 shared boundaries, of 2 and of 3
    assert "The models differ at page 2." in overview.text("listing unlabelled")
    [(_, address)] = overview.links("verdict")
    assert address.startswith("./review") and "doc=" not in address


def test_a_gate_does_not_pass_for_lack_of_truth(tmp_path):
    write(split_folder(tmp_path, {}, m={"u": WHOLE}, n={"u": HALVES}), UNLABELLED)
    assert pagelens("compare", tmp_path, "m", "n", "--fail-on-regression").status == 2


@pytest.mark.parametrize(("confirmed", "is_flattered"), [([WHOLE, WHOLE], True), ([WHOLE, HALVES], False)])
def test_scores_say_how_much_is_reviewed_and_whose_output_the_truth_is(tmp_path, confirmed, is_flattered):
    drafted = {"draft": truth(WHOLE)["sub_documents"], "draft_source": "s/secret"}
    lines = [
        json.dumps(truth(segments, document=name, **drafted))
        for name, segments in zip("uv", confirmed, strict=True)
    ]
    files = {f"inputs/{name}.json": {"page_count": 4} for name in "uvw"}
    split_folder(tmp_path, {}, secret=dict.fromkeys("uvw", WHOLE))
    write(tmp_path, files | {"corrections.jsonl": "\n".join(lines) + "\n"})
    printed = " ".join(pagelens("score", tmp_path).out.split())
    assert "2 of 3 reviewed" in printed
    assert ("(2 of 2 documents) is the output of secret, unchanged" in printed) == is_flattered
    copied = {"models": ["s/secret"], "count": 2} if is_flattered else None
    review = pagelens("score", tmp_path, "--json").json["review"]
    assert review == {"reviewed": 2, "total": 3, "unchanged_output": copied}

    pagelens("report", tmp_path, "--anonymise", "--no-images", "--out", tmp_path / "report.html")
    report = (tmp_path / "report.html").read_text("utf-8")
    assert ("secret" in report, "output of Model A, unchanged" in report) == (False, is_flattered)


def test_the_log_names_the_source_of_a_draft_after_the_model_is_gone(tmp_path):
    line = truth(WHOLE, document="u", draft=truth(WHOLE)["sub_documents"], draft_source="s/old")
    write(tmp_path, UNLABELLED | {"corrections.jsonl": json.dumps(line) + "\n"})
    assert scoring.score(tmp_path).progress.copied_from == ("s/old",)


def test_a_local_splitter_runs_on_unlabelled_documents(sources):
    pagelens("init", "out", "--pdfs", "scans")
    assert pagelens("run", "out", "--model", "page-numbers").status == 0
    [results] = scoring.open_benchmark("out").results.values()
    assert set(results.predictions) == {"d", "e"}


def test_a_sure_model_outweighs_a_doubtful_one(tmp_path):
    def pages(*probabilities):
        return table("document,page,start_probability", [("u", n, p) for n, p in enumerate(probabilities, 1)])

    results = {"results/s/m.csv": pages(1, 0.6, 0.95, 0), "results/s/n.csv": pages(1, 0.1, 0.4, 0)}
    found = draft(scoring.score(write(tmp_path, UNLABELLED | results)), 0)
    assert [segment.pages[0] for segment in found.segments] == [1, 3]
