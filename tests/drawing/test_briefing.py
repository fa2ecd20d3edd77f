import json
import re
import tempfile
from itertools import product
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pagelens import scoring
from pagelens.scoring.analysis.costs import Terms
from pagelens.scoring.analysis.recommendation import recommend
from pagelens.views.briefing.deck import build_deck, examples
from pagelens.views.briefing.drawing import deck_html
from pagelens.views.briefing.slides import Bars, Choices, Facts, Pages, Tiles
from pagelens.views.kinds import views_of
from pagelens.views.report.page import Report
from pagelens.views.scene import NoPictures, Scene
from pagelens.views.splitting.tables import segment_table

from support.folders import PACKETS, PAGES, SEARCH, split_folder, table, write

RIGHT, MERGED, UNTYPED = [("a", 1, 2), ("b", 3, 4)], [("a", 1, 4)], [(None, 1, 2), (None, 3, 4)]
TRUTH = dict.fromkeys("defghijk", RIGHT)
JARGON = re.compile(
    r"\bp [=<]|p-value|Holm|percentile|IoU|\bF1\b|\bm?AP\b|nDCG|\b1 of the 1\b|\b1 \w+s that\b"
)
SHARED = ("irs-packets", "politax-one", "tabme", "openpss-long", "rvl-cdip", "tobacco3482", "page-search")


def scene_of(folder, **options):
    scores = scoring.score(folder, **options)
    return Scene(scores, NoPictures(), scores.first_partition)


def slides_of(folder, choices=None, terms=None, **options):
    return {s.key: s for s in build_deck(scene_of(folder, **options), choices or Choices(), terms).slides}


def prose(slide):
    """All but the labels in a picture, and the presenter's own words."""
    parts = [slide.title, slide.claim, slide.detail]
    if isinstance(slide.figure, Facts):
        parts += [f"{fact.figure} {fact.meaning}" for fact in slide.figure.facts]
    return " ".join([*parts, slide.figure.title if isinstance(slide.figure, Bars) else ""])


def check_deck(scene, choices=None):
    scores, slides = scene.scores, build_deck(scene, choices or Choices()).slides
    model, shown = recommend(scores).model or next(iter(scores.ranked()), None), []
    for slide in slides:
        said, figure = prose(slide), slide.figure
        assert len(re.findall(r"\S*\w\S*", said)) <= 42, said
        assert not JARGON.search(said) and not [m for m in scores.models if str(m) in said], said
        if model and slide.key not in ("task", "recommendation"):
            assert scores.label(model) in slide.claim
        if isinstance(figure, Pages):
            shown += product([figure.document], figure.pages)
            check_pages(slide)
        elif isinstance(figure, Tiles):
            shown += [figure.query] if figure.query else [tile.image for tile in figure.rows[0].tiles]
            check_tiles(scores, slide)
    assert len(set(map(str, shown))) == len(shown)
    return slides


def check_pages(slide):
    """What the claim says is read back from the bands."""
    truth, *others = (band.spans for band in slide.figure.bands)
    if "gets these pages right" in slide.claim:
        assert [span[:2] for span in sorted(others[-1])] == [span[:2] for span in sorted(truth)]
        assert not slide.figure.bands[-1].marks
        assert len(others) == 1 or sorted(others[0]) != sorted(others[1])
    if slide.key != "failure":
        return
    assert slide.figure.bands[1].marks
    pairs = [(t, s) for t, s in product(truth, others[0]) if t.first <= s.last and s.first <= t.last]
    if "joining" in slide.claim:
        assert any(s.first < t.first or s.last > t.last for t, s in pairs)
    elif "in pieces" in slide.claim:
        assert any(t.first < s.first or t.last > s.last for t, s in pairs)
    elif "type" in slide.claim:
        assert any(s.label != t.label for t, s in pairs)
    else:
        assert sorted(truth) != sorted(others[0])


def check_tiles(scores, slide):
    rows, catalogue = slide.figure.rows, scores.benchmark.catalogue
    if slide.key == "task":
        return
    if slide.figure.query:
        firsts = [bool(row.tiles and row.tiles[0].captions[0].right) for row in rows]
        assert firsts == [False] * (len(rows) - 1) + [slide.key == "success"]
        return
    for tile in rows[0].tiles:
        *theirs, own = tile.captions
        assert own.right == (own.text == catalogue.class_name(tile.image)) == (slide.key == "success")
        assert not any(caption.right for caption in theirs)
        if "taking" in slide.claim:
            assert f"“{catalogue.class_name(tile.image)}” for “{own.text}”" in slide.claim


def check_benchmark(folder):
    scores = scoring.score(folder)
    settings = [{}, {"baseline": str(scores.ranked()[-1])}]
    if scores.benchmark.kind == "splitting":
        settings.append({"iou": 0.5})
    elif scores.retrievers:
        settings.append({"metric": "map", "k": 3})
    for options in settings:
        scene = scene_of(folder, **options)
        keys = [slide.key for slide in check_deck(scene)]
        assert keys[:2] == ["task", "result"] and keys[-1] == "recommendation" and "failure" in keys
        check_deck(scene, Choices({key: found.candidates[-1] for key, found in examples(scene).items()}))
        alone = scene.with_models(scene.scores.ranked()[0])
        failure = next(slide for slide in check_deck(alone) if slide.key == "failure")
        overview = views_of(alone).typical_failure(alone.scores.models[0])
        assert failure.claim[:-1] in overview.unescape() and "AP 100" not in overview


@pytest.mark.parametrize("folder", [PACKETS, PAGES, SEARCH], ids=lambda folder: folder.name)
def test_the_slides_of_a_bundled_benchmark_are_short_plain_and_true_of_their_pictures(folder):
    check_benchmark(folder)


@pytest.mark.thorough
@pytest.mark.parametrize("name", SHARED)
def test_so_are_those_of_a_public_benchmark(real_data, name):
    check_benchmark(real_data / name)


@pytest.mark.parametrize(
    ("models", "key", "words"),
    [
        ({}, "result", "no results yet"),
        ({"m": TRUTH, "n": TRUTH}, "result", "With 8 documents, they cannot be told apart"),
        ({"m": TRUTH, "n": TRUTH | {"d": MERGED}}, "result", "could be chance"),
        ({"m": TRUTH, "n": dict.fromkeys(TRUTH, MERGED)}, "result", "unlikely to be chance"),
        ({"m": TRUTH, "n": TRUTH | {"d": MERGED}}, "success", "it finds 2 segments that the other misses"),
        ({"m": TRUTH | {"d": MERGED, "e": MERGED}}, "failure", "6 of the 8 documents entirely right"),
        ({"m": {"d": RIGHT}}, "failure", "1 of the 8 documents entirely right"),
        ({"m": {"d": RIGHT}}, "result", "Missing answers count as wrong"),
        ({"m": dict.fromkeys(TRUTH, MERGED)}, "recommendation", "No model can be recommended"),
    ],
)
def test_sentences_hold_in_odd_cases(tmp_path, models, key, words):
    assert words in prose(slides_of(split_folder(tmp_path, TRUTH, **models))[key])


def test_the_slides_follow_the_recommended_model_and_set_it_against_the_baseline(tmp_path):
    old = dict.fromkeys(TRUTH, MERGED) | {"d": RIGHT}
    folder = split_folder(tmp_path, TRUTH, best=TRUTH, cheap=TRUTH | {"k": MERGED}, old=old)
    prices = dict(zip(scoring.score(folder).ranked(), (900.0, 1.0, 50.0), strict=True))
    slides = slides_of(folder, terms=Terms(prices, review_cost=0.01), baseline="old")
    assert list(slides) == ["task", "result", "success", "failure", "cost", "recommendation"]
    assert slides["recommendation"].claim.startswith("Use cheap")
    assert slides["result"].claim == "cheap scores 90.3%. The one in use today scores 16.0%."
    assert "The top scorer costs more." in slides["result"].detail
    assert [band.name for band in slides["success"].figure.bands] == ["Right answer", "Today: old", "cheap"]
    assert [band.name for band in slides["failure"].figure.bands] == ["Right answer", "cheap"]
    decision = recommend(scoring.score(folder), Terms(prices, review_cost=0.01))
    totals = sorted(map(decision.total, prices))
    assert [sum(bar.values) for bar in slides["cost"].figure.bars] == pytest.approx(totals)


def test_the_presenter_hides_a_slide_and_has_the_last_word(tmp_path):
    folder = split_folder(tmp_path, TRUTH, m=TRUTH | {"d": MERGED})
    write(folder, {"benchmark_config.json": json.dumps({"conclusion": "Switch <b>now</b>."})})
    scene = scene_of(folder)
    assert "Switch &lt;b&gt;now" in deck_html(scene, build_deck(scene, Choices()))
    choices = Choices(hidden=["failure"], conclusion="Wait for m.")
    slides = slides_of(folder, choices)
    assert "failure" not in slides and slides["recommendation"].figure.conclusion == "Wait for m."
    named, nameless = (Report(scene.scores, "all", None, hide, choices).html() for hide in (False, True))
    assert b"Wait for m." in named and b"Where it still fails" not in named
    assert b"Wait for m." not in nameless and b"Switch" not in nameless


def test_a_typed_cost_decides_in_an_anonymised_report_too(tmp_path):
    scores = scoring.score(split_folder(tmp_path, TRUTH, m=TRUTH, n=TRUTH))
    costs = dict(zip(scores.standings(), (9.0, 1.0), strict=True))
    assert b"Use Model B" in Report(scores, scores.first_partition, None, True, terms=Terms(costs)).html()


def test_no_failure_or_success_is_shown_where_there_is_none(tmp_path):
    assert "failure" not in slides_of(split_folder(tmp_path / "1", TRUTH, m=TRUTH))
    assert "success" not in slides_of(split_folder(tmp_path / "2", TRUTH, m=dict.fromkeys(TRUTH, MERGED)))


def assert_reports(folder, metric, common):
    scores = scoring.score(folder, scoring.Settings(metric=metric, common=common))
    check_deck(Scene(scores, NoPictures(), scores.first_partition))
    for anonymise in (False, True):
        report = Report(scores, scores.first_partition, None, anonymise, everything=anonymise)
        assert b"The recommendation" in report.html()


ANSWERS = st.dictionaries(st.sampled_from("de"), st.sampled_from([RIGHT, MERGED, UNTYPED, [], RIGHT * 2]))
METRICS = st.sampled_from([None, "page_level_accuracy", "page_moves", "straight_through_rate"])


@settings(max_examples=40)
@given(
    st.sampled_from([RIGHT, UNTYPED]),
    st.dictionaries(st.sampled_from("mno"), ANSWERS),
    METRICS,
    st.booleans(),
)
def test_any_splitting_results_make_a_report(truth, models, metric, common):
    with tempfile.TemporaryDirectory() as scratch:
        assert_reports(split_folder(Path(scratch), dict.fromkeys("de", truth), **models), metric, common)


IDS = st.sampled_from("12349")
FILES = st.dictionaries(
    st.sampled_from([f"s/{m}/{p}" for m in "mn" for p in ("", "p/")]),
    st.tuples(
        st.none() | st.dictionaries(IDS, st.sampled_from("xyz")), st.none() | st.dictionaries(IDS, IDS)
    ),
)


@settings(max_examples=40)
@given(FILES, st.booleans(), st.sampled_from([None, "macro_f1", "ndcg"]), st.booleans())
def test_any_image_results_make_a_report(saved, partitioned, metric, common):
    files = {"labels.csv": table("id,label", zip("1234", "xyxy", strict=True))}
    for name, roles in (
        {"p": "train train test test", "q": "test train train val"}.items() if partitioned else ()
    ):
        files[f"partitions/{name}.csv"] = table("id,role", zip("1234", roles.split(), strict=True))
    for place, (labels, firsts) in saved.items():
        if labels is not None:
            files[f"results/{place}predictions.csv"] = table("id,label", labels.items())
        if firsts is not None:
            files[f"results/{place}rankings.csv"] = table(
                "query,id,rank", [(*pair, 1) for pair in firsts.items()]
            )
    with tempfile.TemporaryDirectory() as scratch:
        assert_reports(write(Path(scratch), files), metric, common)


def test_a_merge_has_the_strips_tag_on_a_slide_and_in_the_table_of_segments(tmp_path):
    folder = split_folder(tmp_path, TRUTH, m=dict.fromkeys(TRUTH, MERGED))
    truth, answer = slides_of(folder)["failure"].figure.bands
    assert not truth.marks and [mark[:3] for mark in answer.marks] == [(3, 3, "missed boundary")]
    assert segment_table(scene_of(folder), 0).html().count("merged (missed boundary)") == 2


def test_the_report_compares_the_model_that_it_recommends(tmp_path):
    models = {"dear": TRUTH, "cheap": TRUTH | {"d": MERGED}, "old": dict.fromkeys(TRUTH, MERGED)}
    scores = scoring.score(split_folder(tmp_path, TRUTH, **models), baseline="old")
    terms = Terms(dict(zip(scores.ranked(), (9000, 1, 9000), strict=True)), review_cost=0.01)
    assert recommend(scores, terms).model.name == "cheap"
    report = Report(scores, "all", None, terms=terms).html().decode()
    assert "Only cheap is right" in report and "Only dear is right" not in report
    assert "cheap is better than old" in report.partition("Comparison with the baseline")[2][:500]


def test_unlabelled_documents_do_not_hide_that_a_gap_could_be_chance(tmp_path):
    folder = split_folder(tmp_path, TRUTH, good=TRUTH, close=TRUTH | {"d": MERGED})
    write(folder, {f"inputs/new-{number}.json": {"page_count": 4} for number in range(20)})
    detail = slides_of(folder)["result"].detail
    assert "could be chance" in detail and "unlabelled" in detail


@pytest.mark.parametrize("merges", ["d", "de"])
def test_a_mistake_that_ties_with_another_is_not_called_the_commonest(tmp_path, merges):
    said = TRUTH | dict.fromkeys(merges, MERGED) | {"k": [("b", 1, 2), ("b", 3, 4)]}
    claim = slides_of(split_folder(tmp_path, TRUTH, m=said))["failure"].claim
    assert ("commonest" in claim) == (merges == "de")


def test_a_few_right_answers_do_not_promise_a_perfect_score(tmp_path):
    result = slides_of(split_folder(tmp_path, TRUTH, m=TRUTH))["result"]
    assert "probably" not in " ".join([result.detail, *result.notes])


def test_the_overviews_typical_mistake_names_its_partition():
    scene = scene_of(PAGES)
    assert f"in partition {scene.partition}" in views_of(scene).typical_failure(scene.scores.models[0])


def test_one_model_is_not_asked_to_agree(tmp_path):
    folder = split_folder(tmp_path, {}, m={"d": RIGHT})
    assert not slides_of(write(folder, {"inputs/d.json": {"page_count": 4}}))["result"].detail


def test_the_overviews_typical_mistake_leads_to_the_page_where_it_is(tmp_path):
    scene = scene_of(split_folder(tmp_path, {"d": [("a", 1, 9), ("a", 10, 10)]}, m={"d": [("a", 1, 10)]}))
    assert "d, page 10" in views_of(scene).typical_failure(scene.scores.models[0]).striptags()
