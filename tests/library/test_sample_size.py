import html
import re

import numpy as np

from pagelens import scoring
from pagelens.scoring.analysis.comparison import more_items
from pagelens.scoring.core.metric import Tally
from pagelens.scoring.wording import verdicts

from support.commands import pagelens
from support.folders import split_folder
from support.power import found_in_100

RIGHT, MERGED = [("a", 1, 2), ("b", 3, 4)], [("a", 1, 4)]


def pair_of(wins, losses, size):
    items = np.arange(size)
    return [Tally.averaged(items, items >= wins)], [Tally.averaged(items, items < size - losses)]


def test_the_number_is_that_of_the_formula_for_mcnemars_test():
    # Connor (1987): (1.96 √0.2 + 0.8416 √(0.2 − 0.04²))² / 0.04² = 979 pairs, of which 100 are there.
    assert 840 <= more_items(pair_of(12, 8, 100)) <= 920


def test_a_tie_or_too_few_items_give_no_number():
    assert more_items(pair_of(3, 3, 20)) is None
    assert more_items(pair_of(2, 0, 5)) is None


def test_at_the_suggested_size_a_true_lead_is_found_about_8_times_in_10():
    chance = np.random.default_rng(0)
    totals = chance.integers(2, 12, 2000)
    models = [Tally.summed(np.arange(2000), chance.binomial(totals, rate), totals) for rate in (0.7, 0.78)]
    assert 70 <= found_in_100(*models, first_size=12, trials=100, most=80) <= 90


def test_every_view_says_the_same_number_and_only_of_a_lead_that_could_be_chance(tmp_path):
    truth = {f"d{number}": RIGHT for number in range(10)}
    models = {
        "best": truth,
        "close": truth | {"d0": MERGED, "d1": MERGED},
        "far": dict.fromkeys(truth, MERGED),
    }
    scores = scoring.score(split_folder(tmp_path, truth, **models))
    (advice,) = re.findall(r"about \d+ more labelled documents would probably", verdicts.how_sure(scores))
    pagelens("report", tmp_path, "--out", tmp_path / "report.html")
    assert advice in html.unescape((tmp_path / "report.html").read_text())
    assert advice in " ".join(pagelens("compare", tmp_path, "close", "best").out.split())
    assert "more labelled" not in pagelens("compare", tmp_path, "far", "best").out
