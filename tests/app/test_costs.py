"""Cost and speed on the Decision page, and what a typed price changes."""

from support.commands import pagelens
from support.folders import split_folder, write
from support.pages import Site

TRUTH = {name: [("a", 1, 2), ("b", 3, 4)] for name in "abcdefgh"}


def test_an_unknown_cost_is_shown_as_unknown(tmp_path):
    shown = Site(split_folder(tmp_path, TRUTH, m=TRUTH, n=TRUTH)).open("decision")
    assert shown.text("table costs").count("unknown") == 6 and "★" not in shown.text()


def test_a_typed_price_overrules_the_config_here_and_in_the_briefing(tmp_path):
    config = {"prices": {"m": {"page": 0.002}, "n": {"page": 0.001}}, "currency": "$", "example_prices": True}
    site = Site(write(split_folder(tmp_path, TRUTH, m=TRUTH, n=TRUTH), {"benchmark_config.json": config}))
    shown = site.open("decision")
    assert shown.text("recommendation").startswith("Use n") and "$2.00 example price" in shown.text(
        "table costs"
    )
    assert "Use n" in pagelens("decide", tmp_path).out
    assert pagelens("decide", tmp_path, "--json").json["recommendation"]["model"] == "n"
    assert "$0.50 as typed" in site.open("decision?cost=s/m=0.5").text("table costs")
    for route in ("decision", "briefing"):
        assert "Use m: it scores about as well as n" in site.open(f"{route}?cost=s/m=0.5").text()
