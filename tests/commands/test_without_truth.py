import pytest

from pagelens import scoring
from pagelens.scoring.splitting.drafts import draft

from support.commands import pagelens
from support.folders import pdf, picture, result, split_folder, table, truth, write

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


def test_a_folder_of_pdfs_and_results_is_told_what_to_run(tmp_path):
    write(tmp_path, {"pdfs/d.pdf": pdf(4), "results/s/one/d.json": result(WHOLE)})
    assert "pagelens init FOLDER --pdfs FOLDER/pdfs" in pagelens("score", tmp_path).err
    assert pagelens("init", tmp_path, "--pdfs", tmp_path / "pdfs").status == 0
    assert draft(scoring.score(tmp_path), 0).source == "s/one"


def test_images_need_no_labels(sources):
    assert pagelens("init", "out", "--images", "pictures", "--results", "one=guess.csv").status == 0
    scores = scoring.score("out")
    assert scores.benchmark.catalogue.labels.tolist() == [-1, -1]
    assert (len(scores.classifiers), scores.applicable()) == (1, [])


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


def test_a_sure_model_outweighs_a_doubtful_one(tmp_path):
    def pages(*probabilities):
        return table("document,page,start_probability", [("u", n, p) for n, p in enumerate(probabilities, 1)])

    results = {"results/s/m.csv": pages(1, 0.6, 0.95, 0), "results/s/n.csv": pages(1, 0.1, 0.4, 0)}
    found = draft(scoring.score(write(tmp_path, UNLABELLED | results)), 0)
    assert [segment.pages[0] for segment in found.segments] == [1, 3]
