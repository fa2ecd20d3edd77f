"""Requirements gate the commands, and show the same figures wherever they are drawn."""

import json
from html import unescape
from urllib.parse import parse_qs, urlsplit

import pytest

from pagelens import scoring
from pagelens.scoring.analysis.anonymous import anonymised
from pagelens.scoring.analysis.requirements import checked, failed, outcome, requirement
from pagelens.scoring.wording import requirements as wording
from pagelens.views.briefing.deck import build_deck
from pagelens.views.briefing.drawing import deck_html
from pagelens.views.briefing.slides import Choices
from pagelens.views.overview.leaderboard import overall_verdict
from pagelens.views.requirements import evidence, panel, table
from pagelens.views.scene import NoPictures, Scene

from support import folders
from support.commands import pagelens

TRUTH = {
    "a": [("W-2", 1, 2), ("misc", 3, 4), ("W-2", 5, 5)],
    "b": [("misc", 1, 1), ("misc", 2, 3), ("W-2", 4, 4)],
    "c": [("misc", 1, 2), ("note", 3, 3)],
}
# The leader files one W-2 page as misc. The other finds every W-2 page, and is wrong about much else.
LEADER = TRUTH | {"a": [("W-2", 1, 2), ("misc", 3, 4), ("misc", 5, 5)]}
CAREFUL = {"a": [("W-2", 1, 5)], "b": [("misc", 1, 3), ("W-2", 4, 4)], "c": [("misc", 1, 3)]}
EVERY_W2 = "page_recall[W-2]>=1"


def loans(folder, *requirements, files=None, **models):
    folders.split_folder(folder, TRUTH, **(models or {"leader": LEADER, "careful": CAREFUL}))
    folders.write(folder, {"benchmark_config.json": {"requirements": requirements}} | (files or {}))
    return folder


def outcomes(scores, model, *checks):
    return [(one.value, one.passed) for one in checked(scores, scores.benchmark.find_model(model), checks)]


@pytest.mark.parametrize(
    ("key", "of_leader", "of_careful"),
    [
        ("page_recall[W-2]", 3 / 4, 1),
        ("page_precision[W-2]", 1, 4 / 6),
        ("typed_iou_recall[W-2]", 2 / 3, 1 / 3),
        ("typed_iou_precision[W-2]", 1, 1 / 2),
        ("typed_iou_f1[W-2]", 4 / 5, 2 / 5),
        ("page_level_accuracy", 11 / 12, 9 / 12),
    ],
)
def test_figures_and_limits(tmp_path, key, of_leader, of_careful):
    scores = scoring.score(loans(tmp_path))
    for model, value in (("leader", of_leader), ("careful", of_careful)):
        found = outcomes(scores, model, f"{key}>={value}", f" {key} <= {value} ", f"{key}<={value - 0.01}")
        assert found == [(pytest.approx(value), passed) for passed in (True, True, False)]


@pytest.mark.parametrize(
    ("check", "said"),
    [
        ("page_recall[W2]>=1", "Did you mean “W-2”"),
        ("page_recal[W-2]>=1", "There are page_recall"),
        ("page_recall>=1", "page_recall[TYPE]"),
        ("typed_f1>=0.5", "typed_iou_f1"),
        ("page_recall[W-2]", "quotation marks"),
        ("page_recall[ ]>=1", "no type"),
        ("typed_iou_f1>0.5", "KEY>=VALUE"),
        ("typed_iou_f1>=90", "90% as 0.9"),
        ("typed_iou_f1>=nan", "a number"),
    ],
)
def test_a_typing_error_cannot_pass(tmp_path, check, said):
    folder = loans(tmp_path)
    for command in (["score", folder], ["compare", folder, "careful", "leader"]):
        result = pagelens(*command, "--require", check)
        assert (result.status, result.out) == (2, "")
        assert said in result.err
    scores = scoring.score(loans(tmp_path, check))
    assert said in unescape(panel(Scene(scores, NoPictures())))


def test_score_checks_every_model_and_compare_the_candidate(tmp_path):
    folder = loans(tmp_path / "loans")
    result = pagelens("score", folder, "--require", EVERY_W2, "--json", "--out", tmp_path / "out")
    assert result.status == 1
    assert [model["requirements"] for model in result.json["models"]] == [
        [{"check": EVERY_W2, "value": 0.75, "passed": False}],
        [{"check": EVERY_W2, "value": 1, "passed": True}],
    ]
    assert json.loads((tmp_path / "out/loans_metrics.json").read_text()) == result.json
    assert "3 of 4 pages" in result.err
    assert pagelens("score", folder, "--require", "page_recall[W-2]>=0.75").status == 0
    assert pagelens("compare", folder, "leader", "careful", "--require", EVERY_W2).status == 0
    result = pagelens("compare", folder, "careful", "leader", "--require", EVERY_W2, "--json")
    assert (result.status, result.json["gate"]["passed"]) == (1, False)


def test_the_configs_requirements_show_and_decide_but_do_not_gate(tmp_path):
    folder = loans(tmp_path, EVERY_W2)
    scores, printed = scoring.score(folder), pagelens("score", folder, "--json")
    assert (printed.status, printed.json) == (0, json.loads(json.dumps(scores.to_json())))
    assert scores.requirements()[["model", "value", "passed"]].to_numpy().tolist() == [
        ["leader", 0.75, False],
        ["careful", 1, True],
    ]
    assert scores.decide().model.name == "careful"
    comment = pagelens("compare", folder, "careful", "leader", "--markdown")
    scene = Scene(scores, NoPictures())
    assert comment.status == 0
    for drawn in (comment.out, panel(scene)):
        assert "✗ 75.0%" in drawn
        assert "3 of 4 pages" in drawn
    slides = deck_html(scene, build_deck(scene, Choices()))
    for said in ("careful meets the requirement.", "The top scorer fails a requirement.", "3 of 4 pages"):
        assert said in slides


def test_not_answering_never_passes(tmp_path):
    scores = scoring.score(loans(tmp_path, m={"c": [("misc", 1, 1), ("misc", 2, 2), ("misc", 3, 3)]}))
    checks = EVERY_W2, "page_precision[W-2]>=0.5", "oversegmentation<=0.2"
    assert outcomes(scores, "m", *checks) == [(0, False), (None, False), (pytest.approx(1 / 6), False)]


def test_a_model_without_types_fails(tmp_path):
    files = {"results/s/bare.csv": folders.table("document,start_page,end_page", [("a", 1, 5)])}
    assert outcomes(scoring.score(loans(tmp_path, EVERY_W2, files=files)), "bare") == [(None, False)]


def test_a_slice_without_the_type_neither_fails_a_model_nor_passes_a_gate(tmp_path):
    files = {"attributes.csv": "document,client\na,x\nb,y\nc,z\n"}
    folder = loans(tmp_path, EVERY_W2, files=files)
    for client, expected in (("x", (2 / 3, False)), ("y", (1, True)), ("z", (None, None))):
        scores = scoring.score(folder, where=[f"client={client}"])
        hidden = anonymised(scores)
        assert outcomes(scores, "leader") == [expected]
        assert [outcomes(hidden, model) for model in hidden.models] == [
            outcomes(scores, m) for m in scores.models
        ]
        assert "careful" not in panel(Scene(hidden, NoPictures()))
    assert not failed(scores, scores.models[0])
    assert pagelens("score", folder, "--where", "client=z", "--require", EVERY_W2).status == 2


def test_corrections_and_the_label_map_count(tmp_path):
    segments = [{"type": kind, "start_page": first, "end_page": last} for kind, first, last in LEADER["a"]]
    log = json.dumps({"document": "a", "sub_documents": segments}) + "\n"
    folder = loans(tmp_path / "corrected", EVERY_W2, files={"corrections.jsonl": log})
    assert outcomes(scoring.score(folder), "leader") == [(1, True)]
    assert outcomes(scoring.score(folder, original_truth=True), "leader") == [(0.75, False)]
    files = {"label_map.csv": "model,from,to\ntruth,W-2,tax\n,W-2,tax\n"}
    scores = scoring.score(loans(tmp_path / "mapped", files=files))
    assert outcomes(scores, "leader", "page_recall[tax]>=1") == [(0.75, False)]
    with pytest.raises(scoring.InputError, match="no type “W-2”"):
        scores.requirements(EVERY_W2)


def test_an_own_metric_keeps_its_unit_and_a_near_miss_does_not_read_as_the_limit(tmp_path):
    def tally(matches):
        return scoring.Tally.averaged(matches.documents, [2.001] * len(matches.documents))

    loss = scoring.Metric(
        key="loss", title="Loss", tally=tally, bounds=(0, 9), unit="USD", higher_is_better=False
    )
    scores = scoring.score(loans(tmp_path, "loss<=2"), metrics=[loss])
    (found,) = failed(scores, scores.models[0])
    assert "at most 2 USD" in (said := wording.sentence(scores, found))
    assert "2.001 USD" in said


@pytest.mark.parametrize(
    "check", [EVERY_W2, "page_precision[misc]>=1", "typed_iou_f1[W-2]>=1", "typed_iou_f1>=1"]
)
def test_a_failure_leads_to_its_pages(tmp_path, check):
    scene = Scene(scores := scoring.score(loans(tmp_path, check)), NoPictures(), selection={})
    leader, requirements = scores.ranked()[0], table(scene, scores.ranked())
    link = parse_qs(urlsplit(requirements.row(requirements.items[0])[1].link).query)
    assert link == {"part": ["requirements"], "model": [str(leader)], "check": [check]}
    behind = evidence(scene, *failed(scores, leader))
    assert [getattr(item, "document", item) for item in behind.items] == [0]
    assert behind.draw(behind.items)


def test_a_class_has_the_median_of_its_partitions():
    scores = scoring.score("snapshots/pages")
    model, name = scores.classifiers[0], scores.benchmark.catalogue.classes[0]
    pages = scores.per_page(model)
    for key, column in (("recall", "true_class"), ("precision", "predicted_class")):
        by_partition = pages[pages[column] == name].groupby("partition")["right"]
        wanted, first = requirement(scores, f"{key}[{name}]>=1"), scores.partitions[0]
        found = outcome(scores, model, wanted)
        assert found.value == pytest.approx(by_partition.mean().median())
        assert outcome(scores, model, wanted, first).value == pytest.approx(by_partition.mean()[first])
        wrong = by_partition.size()[first] - by_partition.sum()[first]
        assert len(evidence(Scene(scores, NoPictures(), first), found).items) == wrong


def test_check_finds_a_mistyped_requirement(tmp_path):
    folder = folders.split_folder(tmp_path, TRUTH, leader=LEADER)
    folders.write(folder, {"benchmark_config.json": {"requirements": ["page_recall[W2x]>=1"]}})
    said = pagelens("check", folder)
    assert said.status == 1 and "W2x" in said.out


def test_the_verdict_names_a_requirement_only_where_the_leader_fails_it(tmp_path):
    def verdict(check):
        scores = scoring.score(loans(tmp_path, check))
        return unescape(str(overall_verdict(Scene(scores, NoPictures(), selection={}))))

    assert "leader has 75.0% (3 of 4 pages)" in (said := verdict(EVERY_W2)) and "part=requirements" in said
    assert "W-2" not in verdict("page_recall[W-2]>=0.7")
