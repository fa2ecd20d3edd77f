"""The recommendation holds with one model, a tie, no prices, no confidences and no truth."""

import pytest

from pagelens import scoring
from pagelens.scoring.analysis.costs import Terms
from pagelens.scoring.analysis.recommendation import recommend
from pagelens.scoring.wording import verdicts
from pagelens.scoring.wording.advice import worded

from support.folders import table, write


def scored(folder, count, prices=None, labelled=True, **wrong):
    """Each model is wrong on the given images, and unsure of just those."""
    files = {
        "labels.csv": table(
            "id,path,label", [(i, f"{i}.png", "ab"[i % 2] if labelled else "") for i in range(count)]
        ),
        "benchmark_config.json": {"prices": {name: {"page": p} for name, p in (prices or {}).items()}},
    }
    for name, errors in wrong.items():
        rows = [(i, "ab"[(i + (i in errors)) % 2], 0.5 if i in errors else 0.9) for i in range(count)]
        files[f"results/s/{name}/predictions.csv"] = table("id,label,confidence", rows)
    return scoring.score(write(folder, files))


@pytest.mark.parametrize(
    ("count", "prices", "wrong", "basis", "model"),
    [
        (400, {}, {"x": [1]}, "only", "x"),
        (400, {}, {"x": [1], "y": range(60)}, "clear", "x"),
        (400, {"x": 9, "y": 0}, {"x": [1], "y": range(60)}, "clear", "x"),
        (400, {}, {"x": [1], "y": [2]}, "tie", "x"),
        (400, {"y": 1}, {"x": [1], "y": [2]}, "tie", "x"),
        (400, {"x": 1, "y": 1}, {"x": [1], "y": [2]}, "tie", "x"),
        (400, {"x": 2, "y": 1}, {"x": [1], "y": [2]}, "cheaper", "y"),
        (400, {"x": 2, "y": 1}, {"x": [1], "y": [2, 3]}, "cheaper", "y"),
        (400, {"y": 1}, {"x": [1], "y": [2, 3]}, "provisional", "x"),
        # A lead of 30 points could be chance here, which does not make the models equal.
        (10, {"x": 2, "y": 1}, {"x": [1], "y": [1, 2, 3, 4]}, "provisional", "x"),
        (2, {"x": 2, "y": 1}, {"x": [], "y": [1]}, "provisional", "x"),
    ],
)
def test_the_choice_agrees_with_the_verdict(tmp_path, count, prices, wrong, basis, model):
    scores = scored(tmp_path, count, prices, **wrong)
    found = recommend(scores)
    assert (found.basis, found.model.name) == (basis, model)
    if found.comparison:
        assert not found.comparison.is_regression
        assert found.comparison.verdict.significant == (basis == "clear")
    said = worded(found)
    assert model in said.headline and len(said.reasons) <= 3
    assert bool(said.changes) == (basis != "clear")
    assert ("is unknown" in " ".join(said.reasons)) == (model not in prices)


def test_the_winner_of_two_is_the_better_and_of_three_the_best(tmp_path):
    wrong = {"x": [1], "y": range(60), "z": range(90)}
    for names, words in (("xy", "the better of the two models"), ("xyz", "the best of the 3 models")):
        scores = scored(tmp_path / names, 400, **{name: wrong[name] for name in names})
        assert words in worded(recommend(scores)).headline


def test_the_price_that_would_change_the_choice_does(tmp_path):
    scores = scored(tmp_path, 400, {"x": 0.002, "y": 0.001}, x=[1], y=[2, 3])
    assert "x would be the choice if it cost no more than 1.00" in " ".join(worded(recommend(scores)).changes)
    x = scores.benchmark.find_model("x")
    assert recommend(scores, Terms({x: 1.0})).model == x != recommend(scores, Terms({x: 1.01})).model


def test_it_says_what_can_go_through_unchecked(tmp_path):
    scores = scored(tmp_path, 400, x=range(100))
    assert "300 of 400 images (75.0%) can go through" in worded(recommend(scores)).reasons[-1]


def test_with_no_truth_or_no_results_nothing_is_recommended(tmp_path):
    for scores in (scored(tmp_path / "a", 4, labelled=False, x=[]), scored(tmp_path / "b", 4)):
        found = recommend(scores)
        assert found.model is None
        assert worded(found).headline == "No model can be recommended yet."


@pytest.mark.parametrize("wrong", [{"x": range(40)}, {"x": range(40), "y": range(40)}])
def test_no_model_is_recommended_where_nothing_is_right(tmp_path, wrong):
    scores = scored(tmp_path, 40, **wrong)
    found = recommend(scores)
    assert (found.basis, found.model) == ("none", None)
    assert "worst possible" in worded(found).reasons[0]


def test_a_free_model_with_nothing_right_is_no_bargain(tmp_path):
    scores = scored(tmp_path, 400, {"x": 2, "y": 0}, x=range(1, 400), y=range(400))
    assert recommend(scores).model.name == recommend(scores, Terms(review_cost=0.01)).model.name == "x"


@pytest.mark.parametrize(
    "files",
    [
        {
            "truth.csv": "document,type,pages\nd0,A,1-2\nd1,A,1-2\n",
            "results/s/a.csv": "document,type,pages,confidence\nd0,A,1-2,0.9\n",
            "results/s/b.csv": "document,type,pages,confidence\nd1,A,1-2,0.9\n",
        },
        {
            "labels.csv": "id,label\n0,x\n1,y\n",
            "results/s/a/predictions.csv": "id,label,confidence\n0,x,0.9\n",
            "results/s/b/predictions.csv": "id,label,confidence\n1,y,0.9\n",
        },
    ],
)
def test_models_with_no_answer_in_common_are_told_so(tmp_path, files):
    scores = scoring.score(write(tmp_path, files), common=True)
    for said in (worded(recommend(scores)).reasons[0], verdicts.who_leads(scores.compare("a", "b"))):
        assert "was answered by both a and b" in said


@pytest.mark.parametrize(("wrong_of_x", "is_warned"), [(range(6, 56), True), ([6], False)])
def test_medians_that_the_pooled_scores_contradict_come_with_a_warning(tmp_path, wrong_of_x, is_warned):
    tests = {"p0": range(3), "p1": range(3, 6), "p2": range(6, 100)}
    roles = {name: [(i, "test" if i in own else "train") for i in range(100)] for name, own in tests.items()}
    write(tmp_path, {f"partitions/{name}.csv": table("id,role", rows) for name, rows in roles.items()})
    scores = scored(tmp_path, 100, x=wrong_of_x, y=[0, 1, 3, 4])
    assert scores.ranked()[0].name == "x"
    for said in (
        verdicts.how_sure(scores),
        " ".join(verdicts.qualifications(scores.compare("y", "x"))),
        " ".join(worded(recommend(scores)).caveats),
    ):
        assert all(figure in said for figure in ("3, 3 and 94", "50.0%", "96.0%")) == is_warned
    assert "3, 3" not in " ".join(verdicts.qualifications(scores.compare("y", "x", partition="p2")))
