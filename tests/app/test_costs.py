"""The inputs of the Decision page: what they change, where they hold, and saving them."""

import json

import pytest

from pagelens import scoring
from pagelens.folders.saved_terms import save_conclusion, save_terms
from pagelens.scoring.analysis.costs import Terms
from pagelens.scoring.analysis.recommendation import recommend
from pagelens.scoring.core.notes import InputError

from support.commands import pagelens
from support.folders import split_folder, write
from support.pages import Site

TRUTH = {name: [("a", 1, 2), ("b", 3, 4)] for name in "abcdefgh"}
CONFIG = {"prices": {"m": {"page": 0.002}, "n": {"page": 0.001}}, "currency": "$", "example_prices": True}


def priced(folder, **more):
    return write(split_folder(folder, TRUTH, m=TRUTH, n=TRUTH), {"benchmark_config.json": CONFIG | more})


def test_an_unknown_cost_is_shown_as_unknown(tmp_path):
    shown = Site(split_folder(tmp_path, TRUTH, m=TRUTH, n=TRUTH)).open("decision")
    assert shown.text("table costs").count("unknown") == 2


def test_a_model_that_classifies_nothing_has_no_total(tmp_path):
    files = {
        "labels.csv": "id,label\na,memo\nb,memo\nc,form\n",
        "results/s/m/predictions.csv": "id,label\na,memo\nb,memo\nc,form\n",
        "results/s/n/rankings.csv": "query,rank,id\na,1,b\nb,1,a\n",
    }
    site = Site(write(tmp_path, files))
    for route, unknown in (("decision", "3.00 unknown"), ("briefing", "1,002.00 with m.")):
        said = site.open(f"{route}?review_cost=1&cost=s/m=2&cost=s/n=3").text()
        assert "1,002.00" in said and unknown in said


def test_a_typed_price_overrules_the_config_and_is_no_example(tmp_path):
    site = Site(priced(tmp_path))
    shown = site.open("decision")
    assert shown.text("recommendation").startswith("Use n") and "example" in shown.text()
    for route in ("decision", "briefing"):
        said = site.open(f"{route}?cost=s/m=0.5&cost=s/n=3&currency=EUR").text()
        assert "Use m" in said and "0.50 EUR" in said
        assert "example" not in said and "$" not in said


def test_a_cost_for_a_segment_is_not_taken_for_a_document(tmp_path):
    site = Site(priced(tmp_path, review_cost=0.1))
    assert "$51.00" in site.open("decision").text("table costs")  # 500 segments in 1,000 pages
    assert "Review" not in site.open("decision?unit=document").text("table costs")
    assert "$251.00" in site.open("decision?unit=document&review_cost=1").text("table costs")


@pytest.mark.parametrize(
    "typed", ["review_cost=-1", "review_cost=nan", "max_error=7", "unit=x", "cost=s/m=inf"]
)
def test_an_impossible_input_in_a_link_is_ignored(tmp_path, typed):
    assert "$2.00" in Site(priced(tmp_path)).open(f"decision?{typed}").text("table costs")


@pytest.mark.parametrize("unit", [None, "document"])
def test_what_is_saved_gives_the_same_totals_and_keeps_the_other_keys(tmp_path, unit):
    scores = scoring.score(priced(tmp_path, review_cost=9, correction_cost=9, own={"née": 1}))
    typed = Terms(dict(zip(scores.models, (0.7, 3.0), strict=True)), "€", 0.2, None, 0.1, unit)
    save_terms(scores, typed)
    before, after = recommend(scores, typed), recommend(scoring.score(tmp_path))
    assert [after.total(m) for m in scores.models] == [before.total(m) for m in scores.models]
    assert (after.terms.currency, after.terms.correction) == ("€", before.terms.correction)
    config = json.loads((tmp_path / "benchmark_config.json").read_text("utf-8"))
    assert config["own"] == {"née": 1}


def test_a_saved_price_is_no_example_and_the_others_stay_examples(tmp_path):
    scores = scoring.score(priced(tmp_path))
    save_terms(scores, Terms({scores.models[0]: 3}))
    shown = Site(tmp_path).open("decision")
    assert (shown.text("priced 0"), shown.text("priced 1")) == ("m from the config", "n example price")


def test_a_saved_conclusion_is_in_the_briefing_and_the_prices_stay(tmp_path):
    before = scoring.score(priced(tmp_path))
    save_conclusion(before, "We switch in März.")
    assert "We switch in März." in Site(tmp_path).open("briefing").text("deck")
    assert scoring.score(tmp_path).benchmark.config.prices == before.benchmark.config.prices


def test_a_broken_config_is_not_replaced(tmp_path):
    path = priced(tmp_path) / "benchmark_config.json"
    path.write_text('{"name": "Ours",')
    with pytest.raises(InputError, match="not valid JSON"):
        save_terms(scoring.score(tmp_path), Terms(review_cost=1))
    assert path.read_text() == '{"name": "Ours",'


@pytest.mark.parametrize("is_example", [True, False])
def test_a_price_is_called_an_example_only_if_it_is_one(tmp_path, is_example):
    prices = {name: price | {"example": is_example} for name, price in CONFIG["prices"].items()}
    assert ("are examples" in pagelens("decide", priced(tmp_path, prices=prices)).out) == is_example


def test_every_model_of_a_tie_is_marked_as_recommended(tmp_path):
    documents = {f"d{number}": [("a", 1, 2), ("b", 3, 3)] for number in range(8)}
    shown = Site(split_folder(tmp_path, documents, m=documents, n=documents)).open("decision")
    assert "either" in shown.text("recommendation") and shown.text("table costs").count("Recommended") == 2
