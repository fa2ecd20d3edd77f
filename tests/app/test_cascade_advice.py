"""What the Decision page says of a cascade is true of the run that its command saves."""

import json
import random
import re
import shlex

import pytest

from pagelens import scoring
from pagelens.scoring.analysis.savings import proposed, savings

from support.cascades import cheap_and_dear
from support.commands import pagelens
from support.folders import table, write
from support.pages import Site

PRICES = {"small": 1, "large": 5}


def priced(folder, **config):
    prices = {name: {"page": price / 1000} for name, price in PRICES.items()}
    write(folder, {"benchmark_config.json": json.dumps({"prices": prices, **config})})
    return folder


def splitters(folder):
    """Documents of unequal length. The small model is sure of the short ones, and merges the others."""
    chance, truth, small, large = random.Random(0), [], [], []
    for number in range(300):
        pages, cost = chance.randint(2, 9), chance.random() / 50
        parts = [(f"d{number}", "letter", 1, 1), (f"d{number}", "form", 2, pages)]
        truth += parts
        large += [(*part, 0.97, cost) for part in parts]
        given = parts if pages < 7 else [(f"d{number}", "letter", 1, pages)]
        small += [(*part, 1 - pages / 20, 0.001) for part in given]
    header = "document,type,start_page,end_page"
    results = {"small": small, "large": large}
    files = {
        f"results/saved/{m}/segments.csv": table(f"{header},confidence,cost", r) for m, r in results.items()
    }
    write(folder, {"truth.csv": table(header, truth), **files})
    return folder


def check(folder, prices=None, review_cost=None, **settings):
    """Run the command that `decide` prints, and hold its sentence against the saved run."""
    flags = [f"--price={name}={price}" for name, price in (prices or {}).items()]
    flags += [f"--{name}={value}" for name, value in settings.items()]
    flags += [f"--review-cost={review_cost}"] if review_cost else []
    said = pagelens("decide", folder, *flags).out
    before = scoring.decide(scoring.score(folder, **settings), prices=prices, review_cost=review_cost)
    assert pagelens(*shlex.split(re.search(r"pagelens (run .*)", said)[1]), "--name", "new").status == 0

    scores = scoring.score(
        folder, results=[*{model.results for model in before.scores.models}, "live/new"], **settings
    )
    after = scoring.decide(scores, prices=prices, review_cost=review_cost).recommendation
    (saved,), rival = [model for model in scores.models if model.results == "live/new"], before.model
    score, rivals = (scores.value(model, scores.ranking_metric) for model in (saved, rival))
    point = proposed(before.recommendation).saved
    assert (point.score, point.cost) == pytest.approx((score, after.cost(saved)))
    assert proposed(after) is None
    assert f"costs {1 - after.cost(saved) / after.cost(rival):.0%} less" in said
    change = f"{'gains' if score > rivals else 'loses'} {100 * abs(score - rivals):.1f} points"
    assert (change if score != rivals else "scores the same") in said


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"where": "source=fax"},
        {"metric": "macro_f1"},
        {"review_cost": 0.1},
        {"prices": {"large": 9}},
    ],
)
def test_the_saved_run_of_classifiers_has_the_figures(tmp_path, options):
    check(priced(cheap_and_dear(tmp_path, 900)), **options)


@pytest.mark.parametrize("options", [{}, {"iou": 0.5}, {"review_cost": 0.05}, {"prices": {"large": 9}}])
def test_the_saved_run_of_splitters_has_the_figures(tmp_path, options):
    check(splitters(tmp_path), **options)


def test_the_saved_run_has_the_figures_over_partitions(tmp_path):
    folder = priced(cheap_and_dear(tmp_path, 900))
    for number in range(3):
        rows = [(f"i{i}", "test" if i % 3 != number else "train") for i in range(900)]
        write(folder, {f"partitions/p{number}.csv": table("id,role", rows)})
    check(folder)


def test_the_curve_runs_from_the_cheap_model_to_the_dear_one(tmp_path):
    scores = scoring.score(priced(cheap_and_dear(tmp_path, 900)))
    (saving,) = savings(scoring.decide(scores).recommendation)
    dear, cheap = (scores.value(model, scores.ranking_metric) for model in scores.ranked())
    assert saving.points[0] == pytest.approx((0, cheap, 1))
    assert saving.points[-1] == pytest.approx((1, dear, 6))


def test_the_page_says_what_decide_says_and_nothing_where_no_cascade_pays(tmp_path):
    folder = priced(cheap_and_dear(tmp_path, 900))
    site, sentence = Site(folder), re.search(r"Sending .*? points\.", pagelens("decide", folder).out)[0]
    assert sentence in site.open("decision").text("cascade")
    assert "--model cascade:small+large" in site.open("decision?part=cost").text("cascade")
    assert "cascade" not in site.open("decision?cost=saved/small=4.5").blocks
