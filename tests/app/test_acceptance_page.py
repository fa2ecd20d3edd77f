import pytest

from support.folders import split_folder, table, write
from support.pages import Site


@pytest.fixture
def classifiers(tmp_path):
    """`rated` has 200 answers at 0.95, one of them wrong, and 200 at 0.6, half of them wrong."""
    answers = [(n > 0, 0.95) for n in range(200)] + [(n % 2, 0.6) for n in range(200)]
    rows = [(f"i{n}", "memo" if right else "form", stated) for n, (right, stated) in enumerate(answers)]
    files = {
        "labels.csv": table("id,label", [(name, "memo") for name, _, _ in rows]),
        "results/s/rated/predictions.csv": table("id,label,confidence", rows),
        "results/s/silent/predictions.csv": table("id,label", [row[:2] for row in rows]),
    }
    write(tmp_path, files)
    return Site(tmp_path)


def splitter(folder, columns, rows):
    split_folder(folder, {name: [("memo", 1, 2), ("form", 3, 4)] for name in "ab"})
    write(folder, {"results/s/m.csv": table(columns, rows)})
    return Site(folder)


def test_a_threshold_gives_the_share_its_errors_and_the_cost_of_reviewing_the_rest(classifiers):
    shown = classifiers.open("decision?threshold=0.9&review_cost=0.1&cost=s/rated=2")
    assert shown.text("outcome").startswith("At 0.90, 50% go through unchecked, and 0.5% of those are wrong")
    assert "1 wrong image would be accepted" in shown.text("section slips")
    assert "i0" in shown.text("listing slips")
    assert "2.00 50.00 25.00 77.00" in shown.text("table costs")  # 500 reviews and 250 corrections
    assert "silent gives no confidences" in shown.text("promise")


def test_the_threshold_follows_the_error_that_the_reader_can_bear(classifiers):
    assert classifiers.open("decision?part=threshold").text("outcome").startswith("At 0.95,")
    assert classifiers.open("decision?part=threshold&max_error=0.4").text("outcome").startswith("At 0.60,")
    assert "No threshold can be promised" in classifiers.open("decision?part=threshold&max_error=0.001").text(
        "promise"
    )


@pytest.mark.parametrize(("high", "low"), [(0.9, 0.4), ("high", "low")])
@pytest.mark.parametrize("unit", ["segment", "document"])
def test_a_splitters_confident_error_is_shown(tmp_path, unit, high, low):
    rows = [
        ("a", "memo", 1, 2, high),
        ("a", "memo", 3, 4, low),
        ("b", "memo", 1, 2, high),
        ("b", "memo", 3, 4, high),
    ]
    site = splitter(tmp_path, "document,type,start_page,end_page,confidence", rows)
    shown = site.open(f"decision?unit={unit}&threshold={high}")
    assert f"1 wrong {unit} would be accepted" in shown.text("section slips")
    assert shown.text("listing slips").count(f"Confidence: {high}") == 1


def test_without_confidences_no_threshold_is_offered(tmp_path):
    shown = splitter(tmp_path, "document,type,start_page,end_page", [("a", "memo", 1, 4)]).open(
        "decision?part=threshold"
    )
    assert "gives no confidences" in shown.blocks["table costs"]
    assert not shown.app.main.select_slider
