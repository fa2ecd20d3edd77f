"""A slice scores as a folder of only its items does, and says what it is."""

import random

import numpy as np
import pytest

from pagelens import scoring
from pagelens.scoring import InputError, Settings
from pagelens.scoring.analysis.anonymous import anonymised
from pagelens.scoring.analysis.comparison import against_leader
from pagelens.scoring.analysis.slices import slices_of


def save(folder, files):
    for name, lines in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("\n".join(lines) + "\n", encoding="utf-8")
    return folder


def sources(seed, names):
    chance = random.Random(seed)
    return {name: chance.choice(["fax", "fax", "post", ""]) for name in names}


def packets(folder, seed, only=None):
    source = sources(seed, [f"d{number:02}" for number in range(30)])
    kept = [name for name in source if only in (None, source[name])]

    def rows(who):
        for name in kept:
            chance, size = random.Random(f"{seed}{who}{name}"), 3 + int(name[1:])
            starts = sorted({1, *chance.sample(range(1, size + 1), 2)})
            if who == "truth" or chance.random() < 0.85:
                for start, stop in zip(starts, [*starts[1:], size + 1], strict=True):
                    yield f"{name},{chance.choice('xyz')},{start},{stop - 1}"

    header = "document,type,start_page,end_page"
    files = {f"results/s/{model}.csv": [header, *rows(model)] for model in "ab"}
    files["attributes.csv"] = ["document,source", *(f"{name}.pdf,{source[name]}" for name in kept)]
    return save(folder, files | {"truth.csv": [header, *rows("truth")]})


def images(folder, seed, only=None):
    chance, names = random.Random(seed), [f"i{number:02}" for number in range(60)]
    source = sources(seed, names)
    files = {"labels.csv": ["id,label,source", *(f"{n},{chance.choice('xyz')},{source[n]}" for n in names)]}
    for partition in "12":
        roles = {name: chance.choice(["train", "test"]) for name in names}
        kept = [name for name in names if roles[name] == "train" or only in (None, source[name])]
        files[f"partitions/{partition}.csv"] = ["id,role", *(f"{name},{roles[name]}" for name in kept)]
    for model in "ab":
        answers = [f"{name},{chance.choice('xyz')}" for name in names if chance.random() < 0.9]
        files[f"results/s/{model}/predictions.csv"] = ["id,prediction", *answers]
    save(folder, files)
    for offset, model in enumerate("ab"):
        vectors = np.random.default_rng(seed + offset).normal(size=(60, 4))
        np.savez(folder / f"results/s/{model}/embeddings.npz", ids=names, vectors=vectors)
    return folder


def queries(folder, seed, only=None):
    source = sources(seed, [f"q{number:02}" for number in range(30)])
    kept = [name for name in source if only in (None, source[name])]

    def pages(who, name):
        return enumerate(random.Random(f"{seed}{who}{name}").sample(range(9), 3), start=1)

    files = {
        f"results/s/{model}/run.txt": [f"{q} Q0 p{p} {r} {9 - r} t" for q in kept for r, p in pages(model, q)]
        for model in "ab"
    }
    files["qrels.txt"] = [f"{name} 0 p{page} {grade}" for name in kept for grade, page in pages("", name)]
    return save(folder, files | {"queries.csv": ["id,text,source", *(f"{q},why,{source[q]}" for q in kept)]})


@pytest.mark.parametrize("build", [packets, images, queries])
@pytest.mark.parametrize(("seed", "value", "common"), [(1, "fax", False), (2, "", False), (3, "fax", True)])
def test_a_slice_scores_as_a_folder_of_only_its_items(tmp_path, build, seed, value, common):
    whole = scoring.open_benchmark(build(tmp_path / "whole", seed))
    alone = scoring.score(build(tmp_path / "alone", seed, value), Settings(common=common))
    narrowed = scoring.score(whole, Settings(common=common, where=[f"source={value}"]))
    everything = scoring.score(whole, Settings(common=common))

    assert narrowed.summary_rows() == alone.summary_rows() != everything.summary_rows()
    assert narrowed.breakdown_rows() == alone.breakdown_rows()
    assert narrowed.error_rows() == alone.error_rows()
    assert against_leader(narrowed) == against_leader(alone)
    [one] = [one for one in slices_of(everything, "source") if one.value == (value or "(none)")]
    assert one.scores.summary_rows() == alone.summary_rows()
    assert one.intervals == {model: found.interval for model, found in against_leader(alone).items()}


def test_the_gallery_stays_whole_without_partitions(tmp_path):
    labels = ["id,label,source", "a,x,fax", "b,x,post", "c,y,post"]
    save(tmp_path, {"labels.csv": labels, "results/s/m/rankings.csv": ["query,rank,id", "a,1,b", "b,1,c"]})
    scores = scoring.score(tmp_path, Settings(where="source=fax"))
    assert scores.leaderboard().loc[0, ["map@10", "total"]].tolist() == [1, 1]


def test_notes_and_the_exported_truth_are_those_of_the_slice(tmp_path):
    narrowed = scoring.score(packets(tmp_path / "whole", 1), Settings(where="source=fax"))
    alone = scoring.score(packets(tmp_path / "alone", 1, "fax"))
    assert narrowed.notes == alone.notes != []
    assert narrowed.truth_rows() == alone.truth_rows()
    assert narrowed.extent() == f"{alone.extent()} (only where source is fax)"


def test_numbers_fall_in_bands_that_can_be_asked_for(tmp_path):
    benchmark = scoring.open_benchmark(packets(tmp_path, 1))
    table = scoring.score(benchmark, models="a").by("length")
    assert table["value"].tolist() == ["3–10", "11–17", "18–24", "25–32"]
    assert table["count"].tolist() == [8, 7, 7, 8]
    either = scoring.score(benchmark, Settings(where=["Length=3-10", "length=32"]))
    assert len(either.benchmark.documents) == 9


@pytest.mark.parametrize(
    ("where", "message"),
    [("source", "NAME=VALUE"), ("sorce=fax", "has “source”, “length”"), ("source=fx", "values are “fax”")],
)
def test_a_wrong_condition_names_the_choices(tmp_path, where, message):
    with pytest.raises(InputError, match=message):
        scoring.score(packets(tmp_path, 1), Settings(where=where))


@pytest.mark.parametrize(("other_slices", "wins"), [(1, True), (5, False)])
def test_a_win_is_corrected_for_the_number_of_slices(tmp_path, other_slices, wins):
    """B alone is right on the 7 faxes, so p is 2 / 2**7 before the correction."""
    groups = ["fax"] * 7 + [f"post {number % other_slices}" for number in range(30)]
    files = {"labels.csv": ["id,label,source", *(f"i{n},x,{group}" for n, group in enumerate(groups))]}
    for model, answers in (("a", "y" * 7 + "x" * 30), ("b", "x" * 7 + "y" * 30)):
        rows = (f"i{number},{answer}" for number, answer in enumerate(answers))
        files[f"results/s/{model}/predictions.csv"] = ["id,prediction", *rows]
    row = scoring.score(save(tmp_path, files)).by("source").set_index(["value", "model"]).loc["fax", "b"]
    assert (row["p"], row["beats_leader"]) == ((1 + other_slices) / 64, wins)


@pytest.mark.parametrize("build", [packets, images, queries])
def test_anonymised_scores_hold_no_attribute(tmp_path, build):
    scores = scoring.score(build(tmp_path, 1), Settings(where="source=fax"))
    hidden = anonymised(scores)
    assert set(hidden.benchmark.attributes) <= {"length"}
    assert "fax" not in f"{hidden.extent()} {hidden.to_json()}"
    assert "withheld condition" in hidden.extent()
    assert against_leader(hidden)[hidden.ranked()[0]] == against_leader(scores)[scores.ranked()[0]]


@pytest.mark.parametrize(
    ("name", "where", "expected"),
    [
        ("tobacco800", "part=test", {"typed_iou_f1": 0.9412, "boundary_f1": 0.9795}),
        ("page-search-all", "domain=Financial report", {"recall@5": 0.7250, "total": 344}),
    ],
)
def test_published_slices(real_data, name, where, expected):
    [row] = scoring.score(real_data / name, Settings(k=5, where=where)).summary_rows()
    assert {key: row[key] for key in expected} == pytest.approx(expected, abs=5e-5)
