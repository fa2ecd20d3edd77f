"""A mistake has one mark, and the mark is true of the pages that it stands on."""

import random

import pytest

from pagelens import scoring
from pagelens.scoring.api import lists
from pagelens.scoring.splitting.findings.marks import marks, wrong_type_pages

from support.folders import PACKETS

TRUTH = [("a", 1, 4), ("b", 5, 5), ("c", 6, 10)]
SETTINGS = [scoring.Settings(), scoring.Settings(iou=0.5, tolerance=0), scoring.Settings(iou=1, tolerance=3)]


def matches_of(truth, said, settings=SETTINGS[0]):
    return lists.split_scores(truth, said, None, settings).matches(lists.MODEL)


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        (TRUTH, []),
        ([("a", 1, 5), ("c", 6, 10)], [(5, 5, "missed boundary")]),
        ([("b", 1, 5), ("c", 6, 10)], [(1, 4, "wrong type"), (5, 5, "missed boundary")]),
        ([*TRUTH[:2], ("c", 6, 7), ("c", 8, 10)], [(8, 8, "extra boundary")]),
        ([("a", 1, 4), ("b", 5, 7), ("c", 8, 10)], [(6, 7, "starts 2 pages late")]),
        ([("a", 1, 3), ("b", 4, 5), ("c", 6, 10)], [(4, 4, "starts 1 page early")]),
        ([("a", 1, 5), ("c", 6, 6), ("c", 7, 10)], [(5, 5, "missed boundary"), (7, 7, "extra boundary")]),
        (TRUTH[1:], [(1, 4, "left out")]),
        ([*TRUTH, TRUTH[1]], [(5, 5, "repeated")]),
    ],
)
def test_one_mistake_has_one_mark(said, expected):
    assert [mark[:3] for mark in marks(matches_of(TRUTH, said), 0)] == expected


@pytest.mark.parametrize(("iou", "tolerance", "tolerated"), [(0.8, 1, True), (0.8, 0, False), (1, 1, False)])
def test_a_boundary_is_tolerated_only_where_it_costs_no_match(iou, tolerance, tolerated):
    settings = scoring.Settings(iou=iou, tolerance=tolerance)
    matches = matches_of([("a", 1, 10), ("b", 11, 20)], [("a", 1, 11), ("b", 12, 20)], settings)
    assert [mark.tolerated for mark in marks(matches, 0)] == [tolerated]


def check_document(matches, document):
    true, said = (
        side.segments[side.segments_of(document)]
        for side in (matches.alignment.truth, matches.alignment.predicted)
    )
    true_type, said_type = (
        {page: s.type for s in reversed(side) for page in s.pages} for side in (true, said)
    )
    true_starts, said_starts = ({s.pages[0] for s in side} for side in (true, said))
    overlaps = sum(len(s.pages) for s in [*true, *said]) > len(true_type) + len(said_type)
    wrong = {page for page in true_type.keys() & said_type if true_type[page] != said_type[page]}
    if not overlaps:
        assert set(wrong_type_pages(matches, document)) == (wrong if matches.alignment.typed else set())
    found = marks(matches, document)
    for first, last, text, _, _ in found:
        pages = set(range(first, last + 1))
        if text == "wrong type":
            assert pages <= set(wrong_type_pages(matches, document))
        elif text == "left out":
            assert pages <= true_type.keys() - said_type
        elif text.endswith(("missed boundary", "late")):
            assert first in true_starts - said_starts
        elif text.endswith(("extra boundary", "early")):
            assert first in said_starts - true_starts
    is_exact = sorted(list(s.pages) for s in true) == sorted(list(s.pages) for s in said)
    all_match = matches.found[matches.alignment.truth.segments_of(document)].all()
    assert all_match or any(not mark.tolerated for mark in found)
    assert not (is_exact and all_match and found)


def check_benchmark(folder, settings):
    scores = scoring.score(folder, settings)
    labelled = [position for position, document in enumerate(scores.benchmark.documents) if document.truth]
    assert labelled and scores.models
    for model in scores.models:
        for position in labelled:
            check_document(scores.matches(model), position)


@pytest.mark.parametrize("settings", SETTINGS)
def test_marks_are_true_of_the_bundled_benchmark(settings):
    check_benchmark(PACKETS, settings)


@pytest.mark.parametrize("settings", SETTINGS)
@pytest.mark.parametrize("name", ["irs-packets", "openpss-long", "politax-one", "tabme", "tobacco800"])
def test_marks_are_true_of_public_benchmarks(real_data, name, settings):
    check_benchmark(real_data / name, settings)


@pytest.mark.parametrize("settings", SETTINGS)
def test_marks_are_true_of_segments_that_overlap_or_leave_gaps(settings):
    rng = random.Random(0)

    def segments():
        ends = [sorted(rng.choices(range(1, 9), k=2)) for _ in range(rng.randint(1, 4))]
        return [(rng.choice("ab"), first, last) for first, last in ends]

    for _ in range(100):
        check_document(matches_of([*segments(), ("a", 9, 9)], segments(), settings), 0)
