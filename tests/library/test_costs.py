"""Cost and speed: what is read, and how it is priced."""

import pytest

from pagelens import scoring
from pagelens.scoring.analysis.anonymous import anonymised
from pagelens.scoring.analysis.costs import model_costs, price_notes

from support.folders import result, split_folder, table, write

TRUTH = {"a": [("x", 1, 1), ("y", 2, 2)], "b": [("x", 1, 2), ("y", 3, 8)]}
WRONG = {"a": [("z", 1, 2)], "b": [("z", 1, 8)]}


def scored(folder, files, **models):
    return scoring.score(write(split_folder(folder, TRUTH, **models), files))


def costs(scores):
    return {model.name: cost for model, cost in model_costs(scores).items()}


def segments(column, values):
    rows = [(name, *segment) for name, split in TRUTH.items() for segment in split]
    rows = [(*row, value) for row, value in zip(rows, values, strict=True)]
    return {"results/s/m.csv": table(f"document,type,start_page,end_page,{column}", rows)}


def test_what_is_unknown_is_none_and_free_is_zero(tmp_path):
    config = {"prices": {"free": {"page": 0}, "metered": {"credit": 1}, "typo": {"page": 1}}}
    scores = scored(tmp_path, {"benchmark_config.json": config}, free=TRUTH, metered=TRUTH, bare=TRUTH)
    assert {name: cost.per_1000_pages for name, cost in costs(scores).items()} == {
        "free": 0,
        "metered": None,
        "bare": None,
    }
    assert costs(scores)["bare"].p50 is None
    typo, metered = price_notes(scores)
    assert "typo" in typo.message and "metered" in metered.message


def test_the_parts_of_a_price_add_up_over_the_pages(tmp_path):
    price = {"page": 0.01, "credit": 0.5, "million_input_tokens": 2, "million_output_tokens": 10}
    usage = {"credits": 1, "prompt_tokens": 50_000, "output_tokens": 1000}
    files = {f"results/s/m/{name}.json": result(TRUTH[name], usage=usage, seconds=3) for name in TRUTH}
    scores = scored(tmp_path, files | {"benchmark_config.json": {"prices": {"m": price}}})
    assert costs(scores)["m"].per_1000_pages == pytest.approx(10 + 100 * 2 * (0.5 + 0.1 + 0.01))
    assert scores.to_json()["models"][0]["cost_per_document"] == {"seconds": 3, "credits": 1}
    assert costs(anonymised(scores))["Model A"] == costs(scores)["m"]


@pytest.mark.parametrize(
    ("column", "values", "p50", "p95"),
    [
        ("seconds", [2, 2, 4, 4], 3, 3.9),
        ("seconds", [2, "", 4, ""], 3, 3.9),
        ("Seconds", [1, 1, 1, 3], 3, 3.9),
        ("latency_ms", [2000, 2000, 4000, 4000], 3, 3.9),
        ("seconds", ["", "", "soon", -1], None, None),
    ],
)
def test_a_total_that_rows_repeat_counts_once_and_others_add_up(tmp_path, column, values, p50, p95):
    cost = costs(scored(tmp_path, segments(column, values)))["m"]
    assert (cost.p50, cost.p95) == pytest.approx((p50, p95))


def test_one_value_on_every_page_is_the_cost_of_a_page(tmp_path):
    rows = [
        (d, page, kind, "$0.01") for d, s in TRUTH.items() for kind, a, b in s for page in range(a, b + 1)
    ]
    scores = scored(tmp_path, {"results/s/m.csv": table("document,page,type,cost", rows)})
    assert costs(scores)["m"].per_1000_pages == pytest.approx(10)


def test_a_typed_cost_comes_before_a_stated_one_and_that_before_the_config(tmp_path):
    files = segments("cost", [0.2, 0.2, "", ""]) | {"benchmark_config.json": {"prices": {"m": {"page": 9}}}}
    scores = scored(tmp_path, files)
    assert costs(scores)["m"][:2] == (100, "results")
    assert (costs(scores)["m"].priced, costs(scores)["m"].answers) == (1, 2)
    assert model_costs(scores, {scores.models[0]: 0})[scores.models[0]][:2] == (0, "typed")


def test_images_state_their_costs_and_a_class_may_be_called_cost(tmp_path):
    files = {
        "labels.csv": table("id,label", [(1, "cost"), (2, "memo")]),
        "results/s/m/predictions.csv": table(
            "id,cost,memo,seconds,input_tokens", [(1, 0.9, 0.1, 1, 1000), (2, 0.2, 0.8, 3, 3000)]
        ),
        "benchmark_config.json": {"prices": {"s/m": {"million_input_tokens": 1}}},
    }
    scores = scoring.score(write(tmp_path, files))
    assert costs(scores)["m"][:3] == (2, "config", 2)
    assert not any(note.problem for note in scores.notes)


@pytest.mark.parametrize("price", [{"pages": 1}, {"page": -1}, {}])
def test_a_faulty_price_gets_a_note(tmp_path, price):
    scores = scored(tmp_path, {"benchmark_config.json": {"prices": {"m": price}}}, m=TRUTH)
    assert "prices.m" in scores.notes[0].message
