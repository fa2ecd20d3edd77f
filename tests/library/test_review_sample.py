"""What may be said of a truth that a review is still making, and what becomes of it when it is exported."""

import re

import pytest

from pagelens import scoring
from pagelens.folders.corrections import save
from pagelens.scoring.analysis.comparison import against_leader
from pagelens.scoring.analysis.correction_history import effects
from pagelens.scoring.base.corrections import Correction
from pagelens.scoring.base.truth_progress import random_rank
from pagelens.scoring.images.findings.suspects import by_class, drafts, labelling
from pagelens.scoring.wording.verdicts import how_sure
from pagelens.views.comparison import difference_table

from support.commands import pagelens
from support.folders import picture, split_folder, table, write
from support.pages import Site

TRUE = ["a"] * 100 + ["b"] * 100 + ["c"] * 100
SAID = ["a"] * 100 + ["c"] * 120 + ["b"] * 20 + ["c"] * 60
"""Right for 60% of the images, and for all that it calls “a”."""


def images(folder, filed=(), **models):
    rows = [(image, "p.png", label if image in filed else "") for image, label in enumerate(TRUE)]
    results = {
        f"results/s/{name}/predictions.csv": table("id,label", enumerate(said))
        for name, said in (models or {"m": SAID}).items()
    }
    files = {"labels.csv": table("id,path,label", rows), "p.png": picture()}
    return scoring.score(write(folder, files | results))


def typed(scores, shown):
    lines = [labelling(scores.benchmark, draft, TRUE[draft.image], "", typed=True) for draft in shown]
    return scoring.score(save(scores.benchmark, lines))


def test_the_first_labels_in_the_offered_order_stand_for_the_rest(tmp_path):
    start = images(tmp_path)
    offered = drafts(start)
    scores = typed(start, offered[:20] + offered[21:41])  # one is skipped
    low, high = against_leader(scores)[scores.models[0]].interval
    assert low < 0.6 < high and "probably lies between" in how_sure(scores)
    assert scores.progress.caveat == ""
    assert [draft.image for draft in drafts(scores)] == [d.image for d in [offered[20], *offered[41:]]]


@pytest.mark.parametrize("models", [{"m": SAID}, {"m": SAID, "n": ["b"] * 300}])
def test_nothing_is_claimed_from_labels_that_were_picked_by_hand(tmp_path, models):
    start = images(tmp_path / "b", **models)
    folder = typed(start, by_class(drafts(start))[:20]).benchmark.folder
    pagelens("report", folder, "--anonymise", "--no-images", "--out", tmp_path / "r.html")
    site = Site(folder)
    for shown in (site.open().text(), site.open("decision").text(), (tmp_path / "r.html").read_text("utf-8")):
        assert "say nothing about the other 280" in shown
        assert "probably lie" not in shown and "unlikely to be chance" not in shown
    assert "95% interval" not in site.open().text("table leaderboard")
    assert "Automatic acceptance" not in pagelens("decide", folder).out
    assert pagelens("decide", folder, "--json").json["recommendation"]["model"] is None


def test_labels_picked_by_hand_give_no_interval_for_a_slice_or_a_difference(tmp_path):
    write(tmp_path, {"attributes.csv": table("id,half", [(image, "xy"[image % 2]) for image in range(300)])})
    start = images(tmp_path, m=SAID, n=["b"] * 300)
    scores = typed(start, by_class(drafts(start))[:40])
    assert scores.by("half")[["low", "high", "p"]].isna().all(axis=None)
    table_of_differences = difference_table(scoring.compare(scores, "m", "n"), [scores.ranking_metric])
    cells = table_of_differences.row(table_of_differences.items[0])
    assert not any(cell.ends for cell in cells)
    printed = (
        pagelens("compare", scores.benchmark.folder, "m", "n", *how).out for how in ([], ["--markdown"])
    )
    for said in (*printed, repr(scores.compare("m", "n"))):
        assert "not a random sample" in said and not re.search(r"\d to [-+−]", said)


def test_a_partial_truth_file_is_not_taken_for_a_random_sample(tmp_path):
    scores = images(tmp_path / "part", filed=range(90, 130))
    assert "not known to be a random sample" in scores.method() and not how_sure(scores)
    assert images(tmp_path / "nearly-all", filed=range(297)).progress.is_random


@pytest.mark.parametrize("order", [random_rank, str])
def test_documents_are_a_sample_only_in_the_random_order(tmp_path, order):
    names = [f"d{number:02}" for number in range(40)]
    folder = split_folder(tmp_path, {}, m={name: [("a", 1, 2)] for name in names})
    write(folder, {f"inputs/{name}.json": {"page_count": 2} for name in names})
    lines = [Correction(name, (scoring.Segment("a", range(1, 3)),)) for name in sorted(names, key=order)[:10]]
    scores = scoring.score(save(scoring.open_benchmark(folder), lines))
    assert scores.progress.is_hand_picked == (order is str)
    assert (scores.progress.warning, scores.to_json()["corrections"]) == ("", 0)


def test_typed_labels_flatter_no_model_however_good_it_is(tmp_path):
    start = images(tmp_path, m=TRUE)
    assert typed(start, drafts(start)[:30]).progress.warning == ""


def test_an_accepted_vote_flatters_even_if_no_model_gave_half_of_it(tmp_path):
    models = {
        f"m{model}": ["a" if (image + model) % 5 < 2 else f"other{model}" for image in range(300)]
        for model in range(5)
    }
    start = images(tmp_path, **models)
    lines = [labelling(start.benchmark, draft, draft.proposed, "") for draft in drafts(start)]
    progress = scoring.score(save(start.benchmark, lines)).progress
    assert "(300 of 300 images) is the models' draft, accepted unchanged" in progress.warning


def test_first_labels_are_no_corrections_and_no_part_of_their_effect(tmp_path):
    start = images(tmp_path, filed=range(10))
    scores = typed(start, drafts(start)[:30])
    assert "correction" not in scores.extent() and scores.to_json()["corrections"] == 0
    scores = scoring.score(save(scores.benchmark, [Correction("0", label="b")]))
    [effect] = effects(scores)
    assert scores.extent().endswith(", 1 correction")
    assert (effect.original, effect.corrected) == (1, pytest.approx(0.9))


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_an_exported_truth_reopens_with_its_partitions(tmp_path, suffix):
    roles = {"1": ["train", "test", "val", "test"], "second try": ["test", "train", "test"]}
    files = {
        f"partitions/{name}.csv": table("id,role", zip("wxyz", own, strict=False))
        for name, own in roles.items()
    }
    folder = write(
        tmp_path / "b", files | {"labels.csv": table("id,label", zip("wxyz", "aabb", strict=True))}
    )
    save(scoring.open_benchmark(folder), [Correction("y", excluded=True)])
    exported = tmp_path / "as-it-is" / f"labels{suffix}"
    pictures = write(tmp_path / "pictures", {f"{name}.png": picture() for name in "wxz"})
    assert pagelens("export", folder, "--truth", exported).status == 0
    assert pagelens("init", tmp_path / "made", "--truth", exported, "--images", pictures).status == 0
    for copy in map(scoring.open_benchmark, (exported.parent, tmp_path / "made")):
        assert {
            name: ["".join(copy.catalogue.ids[i] for i in role) for role in (own.train, own.val, own.test)]
            for name, own in copy.partitions.items()
        } == {"1": ["w", "", "xz"], "second try": ["x", "", "w"]}
        assert (copy.attributes, copy.notes) == ({}, ())


def test_a_misspelt_role_in_the_labels_is_named(tmp_path):
    write(tmp_path, {"labels.csv": "id,label,partition:p\nx,a,test\ny,a,tset\n"})
    said = " ".join(pagelens("score", tmp_path).err.split())
    assert all(part in said for part in ("partition:p", "Row 3", "tset"))


@pytest.mark.parametrize("order", [random_rank, str])
def test_one_batch_can_be_reviewed_while_another_waits(tmp_path, order):
    write(tmp_path, {"attributes.csv": table("id,batch", [(image, "xy"[image % 2]) for image in range(300)])})
    start = images(tmp_path)
    batch = [draft for draft in drafts(start) if draft.image % 2]
    progress = typed(start, sorted(batch, key=lambda draft: order(str(draft.image)))[:40]).progress
    assert (progress.is_random, progress.is_hand_picked) == (False, order is str)
