"""The total cost, the model that it recommends, and what is said to change that."""

import json
import random
import re
from dataclasses import replace

import pytest

from pagelens import scoring
from pagelens.scoring.analysis.costs import Terms
from pagelens.scoring.analysis.recommendation import recommend
from pagelens.scoring.wording.advice import worded

from support.commands import pagelens
from support.folders import table, write


def images(folder, config, count=400, **wrong):
    """Each model is wrong on the given images, and unsure of just those."""
    files = {
        "labels.csv": table("id,label", [(i, "ab"[i % 2]) for i in range(count)]),
        "benchmark_config.json": config,
    }
    for name, errors in wrong.items():
        rows = [(i, "ab"[(i + (i in errors)) % 2], 0.5 if i in errors else 0.9) for i in range(count)]
        files[f"results/s/{name}/predictions.csv"] = table("id,label,confidence", rows)
    return write(folder, files)


def packets(folder, config, **splits):
    """Each of 200 documents has the segments A 1-2, B 3-4 and A 5, and each model splits all alike."""

    def rows(segments):
        return [(f"d{number}", *segment) for number in range(200) for segment in segments]

    files = {
        f"results/s/{m}.csv": table("document,type,pages,confidence", rows(s)) for m, s in splits.items()
    }
    truth = table("document,type,pages", rows([("A", "1-2"), ("B", "3-4"), ("A", "5")]))
    return scoring.score(
        write(folder, files | {"truth.csv": truth, "benchmark_config.json": config}), iou=0.5
    )


def priced(review_cost=None, **prices):
    return {"prices": {name: {"page": p / 1000} for name, p in prices.items()}, "review_cost": review_cost}


def decided(folder, *options):
    found = json.loads(pagelens("decide", folder, "--json", *options).out)
    return found["recommendation"], {m["model"]: m["total_per_1000_pages"] for m in found["models"]}


def test_on_tobacco3482_the_weaker_model_with_confidences_costs_less(real_data):
    options = ["--price", "dit=5", "--price", "vgg16=1", "--review-cost", 0.2]
    chosen, totals = decided(real_data / "tobacco3482-reviewed", *options)
    assert totals == {"dit": pytest.approx(236.8, abs=0.05), "vgg16": pytest.approx(200, abs=1)}
    assert (chosen["model"], chosen["basis"], chosen["could_be_chance"]) == ("vgg16", "total", False)


def test_the_options_overrule_the_config(tmp_path):
    # People see the wrong images alone: 100 in 1,000 of x, and 250 of y.
    folder = images(tmp_path, priced(0.1, x=50, y=1) | {"max_error": 0.03}, x=range(40), y=range(100))
    for options, model, totals in (
        ([], "y", {"x": 70, "y": 51}),
        (["--correction-cost", 1], "x", {"x": 160, "y": 276}),
        (["--review-cost", 1, "--correction-cost", 0], "x", {"x": 150, "y": 251}),
        (["--price", "x=5"], "x", {"x": 25, "y": 51}),
        (["--max-error", 0.001], "y", {"x": 160, "y": 126}),
        (["--threshold", 0.1], "y", {"x": 70, "y": 51}),
    ):
        chosen, found = decided(folder, *options)
        assert (chosen["model"], chosen["basis"], found) == (model, "total", pytest.approx(totals))


@pytest.mark.parametrize(
    "options",
    [
        ["--review-cost", -1],
        ["--correction-cost", "nan"],
        ["--price", "x"],
        ["--price", "x=-1"],
        ["--price", "z=1"],
    ],
)
def test_impossible_amounts_are_refused(tmp_path, options):
    assert pagelens("decide", images(tmp_path, {}, 4, x=[]), *options).status == 2


def test_with_one_price_missing_the_scores_decide(tmp_path):
    chosen, totals = decided(images(tmp_path, priced(0.1, y=1), x=range(40), y=range(100)))
    assert (chosen["model"], chosen["basis"], totals["x"]) == ("x", "clear", None)


def test_people_look_at_true_segments(tmp_path):
    scores = packets(
        tmp_path,
        priced(1, merges=0, skips=0, unsure=0) | {"correction_cost": 10},
        merges=[("B", "1-5", 0.9)],
        skips=[("A", "1-2", 0.9), ("B", "3", 0.9)],
        unsure=[("A", "1-2", 0.9), ("A", "3-5", 0.1)],
    )
    totals = {m.name: (t.reviewed, t.corrected, t.total) for m, t in recommend(scores).totals.items()}
    assert totals == {"merges": (600, 600, 6600), "skips": (400, 200, 2400), "unsure": (400, 400, 4400)}


@pytest.mark.parametrize(("saved", "other"), [(None, "document"), ("document", "segment")])
def test_a_cost_for_one_unit_is_not_taken_for_another(tmp_path, saved, other):
    config = priced(1, x=0) | {"correction_cost": 10, "unit": saved}
    scores = packets(tmp_path, config, x=[("B", "1-5", 0.9)])
    (model,) = scores.models
    assert recommend(scores).total(model) == (2200 if saved else 6600)
    assert recommend(scores, Terms(unit=other)).total(model) is None
    assert recommend(scores, Terms(unit=other, review_cost=1)).total(model) == (1200 if saved else 400)


@pytest.mark.parametrize(("wrong_of_y", "is_close"), [(range(40, 82), True), (range(40, 140), False)])
def test_it_says_whether_the_lead_could_be_chance(tmp_path, wrong_of_y, is_close):
    scores = scoring.score(images(tmp_path, priced(1, x=1, y=1), x=range(40), y=wrong_of_y))
    found = recommend(scores)
    assert (found.model.name, bool(found.close)) == ("x", is_close)
    assert ("could be chance" in worded(found).headline) == is_close


@pytest.mark.parametrize("review_cost", [None, 0.1])
def test_a_model_that_fails_a_requirement_is_never_recommended(tmp_path, review_cost):
    wrong = {"x": [0], "y": range(1, 80, 2), "z": range(1, 84, 2)}
    config = priced(review_cost, x=0, y=1, z=9)
    scores = scoring.score(images(tmp_path / "a", config | {"requirements": ["recall[a]>=1"]}, **wrong))
    found = recommend(scores)
    assert (found.model.name, [m.name for m in found.failing]) == ("y", ["x"])
    assert "x fails a requirement" in " ".join(worded(found).reasons)
    chosen, _ = decided(images(tmp_path / "b", config | {"requirements": ["accuracy>=1"]}, **wrong))
    assert chosen["model"] is None
    assert pagelens("decide", images(tmp_path / "c", {"requirements": ["recal>=1"]}, **wrong)).status == 2


@pytest.mark.parametrize("seed", range(8))
def test_each_amount_that_is_said_to_change_the_choice_does(tmp_path, seed):
    chance = random.Random(seed)
    wrong = {name: range(chance.randrange(20, 150)) for name in "xyz"}
    config = priced(0.5, **{name: chance.randrange(200) for name in "xyz"})
    scores = scoring.score(images(tmp_path, config | {"correction_cost": [None, 0.3][seed % 2]}, **wrong))
    found, find = recommend(scores), scores.benchmark.find_model
    pattern = (
        r"(\w) would .* if (?:the price of (\w) were|reviewing one image cost) (less|more) than (\d+\.\d+)"
    )
    claims = re.findall(pattern, "\n".join(worded(found).changes))
    assert claims
    for rival, whose, side, amount in claims:
        for step, flips in ((0.01, True), (-0.01, False)):
            value = float(amount) + (step if side == "more" else -step)
            given = {"prices": {find(whose): value}} if whose else {"review_cost": value}
            assert (recommend(scores, replace(found.terms, **given)).model == find(rival)) == flips


def test_search_is_priced_by_query(tmp_path):
    run = "q Q0 {} 1 1.0 run\n"
    files = {
        "qrels.txt": "q 0 p1 1\n",
        "results/s/x/run.txt": run.format("p1"),
        "results/s/y/run.txt": run.format("p1"),
        "benchmark_config.json": {
            "prices": {"x": {"query": 0.002, "page": 9}, "y": {"page": 0.003}},
            "review_cost": 1,
        },
    }
    decision = scoring.score(write(tmp_path, files)).decide()
    found = decision.recommendation
    assert (found.per, found.totals, found.model.name) == ("queries", {}, "x")
    said = worded(found)
    assert "2.00 for 1,000 queries" in said.reasons[1] and "pages" not in " ".join(
        said.changes + said.caveats
    )
    assert [note for note in decision.notes if "y for a page is taken for a query" in note.message]
