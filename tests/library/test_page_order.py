"""The order in which pages were saved reaches the packet metrics, and changes nothing else."""

import json
import pickle
import random

import pytest
from pytest import approx

from pagelens import scoring
from pagelens.scoring import Segment
from pagelens.scoring.analysis.fingerprint import fingerprint
from pagelens.scoring.splitting import packets

from support import literal
from support.commands import pagelens
from support.folders import PACKETS, metrics, table, write

TRUTH = {"truth.csv": table("document,type,start_page,end_page", [("d", "a", 1, 3), ("d", "x", 4, 4)])}
ONE_SWAP = (1 / 3 + 1) / 2


def saved(*pages, kind="a"):
    return {"results/s/m/d.json": {"output": [{"name": kind, "pages": pages}, {"name": "x", "pages": [4]}]}}


def test_a_reordered_segment_is_the_same_tuple():
    segment = Segment.of("a", [3, 1, 2, 1], 0.5)
    assert segment == Segment("a", range(1, 4), 0.5) == ("a", range(1, 4), 0.5)
    assert hash(segment) == hash(Segment.of("a", [1, 2, 3], 0.5))
    assert segment._replace(type="b").order == pickle.loads(pickle.dumps(segment)).order == (3, 1, 2)
    assert segment._replace(pages=range(1, 3)).order == range(1, 3)
    assert list(Segment.of("a", {8, 1}).order) == [1, 8]
    assert scoring.score_split([("a", 1, 3)], [segment])["packet_ordering"] == approx(-1 / 3)


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (saved(1, 3, 2), ONE_SWAP),
        (saved(1, 9, 3, 2), ONE_SWAP),
        (saved(1, 3, 2, kind="b") | {"label_map.csv": "model,from,to\nm,b,a\n"}, ONE_SWAP),
        (saved(1, 4, 3, 2) | {"label_map.csv": "model,from,to\ntruth,x,\n"}, 1 / 3),
        ({"results/s/m.csv": 'document,type,pages\nd,a,"1, 3, 2"\nd,x,4\n'}, ONE_SWAP),
        ({"results/s/m.csv": "document,page,segment,type\nd,3,1,a\nd,4,2,x\nd,1,1,a\nd,2,1,a\n"}, 1),
    ],
    ids=["json", "clipped", "renamed", "dropped", "table", "the rows of a page table have no order"],
)
def test_the_order_reaches_the_metric(tmp_path, files, expected):
    found = metrics(write(tmp_path, TRUTH | files))
    assert (found["packet_ordering"], found["typed_iou_recall"]) == approx((expected, 1))


def test_the_order_is_part_of_the_fingerprint(tmp_path):
    orders = [(1, 2, 3), (1, 3, 2), (3, 2, 1)]
    assert len({fingerprint(scoring.score(write(tmp_path, TRUTH | saved(*order)))) for order in orders}) == 3


def test_an_exported_truth_keeps_its_order(tmp_path):
    first = write(tmp_path / "first", {"truth.csv": 'document,type,pages\nd,a,"1, 3, 2"\nd,x,4\n'})
    second = write(tmp_path / "second", saved(1, 2, 3))
    assert pagelens("export", first, "--truth", second / "truth.csv").status == 0
    assert metrics(second)["packet_ordering"] == approx(ONE_SWAP)


def test_long_shuffled_segments_score_as_the_literal_scorer_says():
    pages = random.Random(0).sample(range(1, 151), 150)
    true, predicted = (
        [("a", pages[:70]), ("b", pages[70:])],
        [("a", sorted(pages[9:120])), ("b", pages[120:])],
    )
    found, expected = scoring.score_split(true, predicted), literal.packet_scores([(150, true, predicted)])
    assert {key: found[key] for key in expected} == approx(expected)


def test_listing_the_metrics_does_not_count_them(monkeypatch):
    monkeypatch.delattr(packets, "ordering")
    scores = scoring.score(PACKETS)
    assert scores.metric("packet_ordering") in scores.applicable()


def test_docsplits_own_cases(real_data):
    cases = json.loads((real_data / "docsplit-cases.json").read_text())["cases"]
    plain = [case for case in cases if case["fits_plain_sections"]]
    assert len(plain) == 5
    for case in plain:
        found = scoring.score_split(case["truth"], case["predicted"])
        for key, theirs in (("score", "packet"), ("clustering", "clustering"), ("ordering", "ordering")):
            assert found[f"packet_{key}"] == approx(case["expected"][theirs], abs=1e-4), case["name"]
