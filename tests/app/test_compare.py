"""What the Compare page states is true of the data."""

import re
from itertools import combinations, permutations

import pytest

from pagelens import scoring
from pagelens.scoring.splitting.findings.cases import disagreements
from pagelens.scoring.splitting.findings.error_pages import first_differing_page
from pagelens.scoring.splitting.findings.marks import marks
from pagelens.scoring.wording import numbers, verdicts

from support.folders import PACKETS, PAGES, SEARCH, split_folder
from support.pages import Site


def folder_of(name, request):
    return request.getfixturevalue("real_data") / name if isinstance(name, str) else name


def unmatched_pages(scores, model):
    """Each as its document and page."""
    matches = scores.matches(model)
    sides = (matches.alignment.truth, matches.found), (matches.alignment.predicted, matches.confirmed)
    return {
        (document, page)
        for layout, matched in sides
        for document, segment, is_matched in zip(
            layout.document.tolist(), layout.segments, matched, strict=True
        )
        if not is_matched
        for page in segment.pages
    }


@pytest.mark.parametrize("iou", [0.3, 0.5, 0.8, 1])
@pytest.mark.parametrize("name", [PACKETS, "irs-packets", "politax-one", "tabme"])
def test_only_one_model_is_right_where_the_page_says_so(name, iou, request):
    scores = scoring.score(folder_of(name, request), iou=iou)
    wrong = {model: unmatched_pages(scores, model) for model in scores.models}
    for a, b in combinations(scores.models, 2):
        found = disagreements(scores, a, b)
        assert found["fixed"] == disagreements(scores, b, a)["broke"]
        for change, right, other in (("fixed", b, a), ("broke", a, b)):
            for case in found[change]:
                pages = {(case.document, page) for page in case.segment.pages}
                assert pages <= wrong[other] and pages.isdisjoint(wrong[right])
            for case in found[change][:30]:
                marked = first_differing_page(scores, case, [other], [right])
                assert (case.document, marked) not in wrong[right]
                shown = marks(scores.matches(right), case.document)
                assert not [
                    mark for mark in shown if mark.first <= marked <= mark.last and not mark.tolerated
                ]


def test_a_merge_that_matches_at_a_low_threshold_is_not_called_right(tmp_path):
    truth = [("a", 1, 3), ("a", 4, 5)]
    models = {"merging": {"d": [("a", 1, 5)]}, "mistyping": {"d": [("b", 1, 3), ("a", 4, 5)]}}
    scores = scoring.score(split_folder(tmp_path, {"d": truth}, **models), iou=0.5)
    found = disagreements(scores, *scores.models)
    firsts = {change: [case.segment.pages[0] for case in cases] for change, cases in found.items()}
    assert firsts == {"fixed": [4], "broke": [], "both": [1]}


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        (PACKETS, {}),
        (PACKETS, {"iou": 0.5, "metric": "oversegmentation"}),
        (PAGES, {}),
        (SEARCH, {"k": 3}),
        ("irs-packets", {}),
        ("irs-packets", {"iou": 0.5}),
    ],
)
def test_the_verdict_is_one_true_sentence(name, settings, request):
    scores = scoring.score(folder_of(name, request), **settings)
    for a, b in permutations(scores.ranked()[:2], 2):
        comparison = scores.compare(a, b)
        said, found = verdicts.who_leads(comparison), comparison.verdict
        assert ". " not in said and "p =" not in said and numbers.shown(found.metric, found.b) in said
        for word, sign in (("better", 1), ("worse", -1)):
            assert said.startswith(f"{scores.label(b)} is {word}") == (
                found.significant and sign * found.gain > 0
            )
        if counts := re.search(r"(wins|loses) on (all|\d+ of) (\d+)", said):
            count = found.record.wins if counts[1] == "wins" else found.record.losses
            assert (counts[2], int(counts[3])) == (
                "all" if count == found.items else f"{count} of",
                found.items,
            )


def box(shown, label):
    return next(found for found in shown.app.selectbox if found.label == label)


def test_the_partition_box_names_what_the_verdict_is_about():
    site, name = Site(PAGES), scoring.score(PAGES).partitions[3]
    whole, one = (site.open(f"compare?partition={name}{more}") for more in ("", "&only=1"))
    assert box(whole, "Partition").value == "(all)" and "over 10 partitions" in whole.text("verdict")
    assert box(one, "Partition").value == name and f"in partition {name}" in one.text("verdict")
    assert all(f"in partition {name}" in shown.text("section disagreement") for shown in (whole, one))


def test_the_two_models_differ_and_are_among_those_of_the_sidebar():
    scores, site = scoring.score(PACKETS), Site(PACKETS)
    first, *rest = scores.models
    twice = site.open(f"compare?a={first}&b={first}")
    for label, other in permutations(["Reference", "Challenger"]):
        assert scores.label(box(twice, label).value) not in box(twice, other).options

    chosen = "&".join(f"models={model}" for model in rest)
    for pair in (f"a={first}&b={rest[0]}", f"a={rest[0]}&b={first}"):
        shown = site.open(f"compare?{pair}&{chosen}")
        assert {box(shown, label).value for label in ("Reference", "Challenger")} <= set(rest)
    assert "needs a second model" in site.open(f"compare?a={first}&b={rest[0]}&models={first}").text()
