"""Models made from saved answers: vote, cascade, recut and best."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from importlib.util import find_spec

import numpy as np
import pytest

from pagelens import scoring, workflow
from pagelens.scoring.analysis.costs import model_costs
from pagelens.scoring.analysis.derived.rules import derive
from pagelens.scoring.images.records import ImageResults, Predictions
from pagelens.scoring.splitting.findings.drafts import draft
from pagelens.scoring.statistics.folds import out_of_fold

from support.cascades import cheap_and_dear
from support.commands import pagelens
from support.folders import PACKETS, notes, split_folder, truth, write

PRICES = {"benchmark_config.json": {"prices": {"small": {"page": 0.001}, "large": {"page": 0.01}}}}


def made(folder, model, name="made", **options):
    """The scores of every model after a run, and the run's model as it is read from its files."""
    workflow.run(folder, model, name=name, **options)
    scores = scoring.score(folder, where=options.get("where", ()))
    return scores, scores.benchmark.models(f"live/{name}")[0]


def value(scores, model, key):
    return scores.value(scores.benchmark.find_model(model), scores.metric(key))


def csv(header, rows):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)])


def classifiers(folder, labels, **models):
    files = {f"results/s/{name}/predictions.csv": text for name, text in models.items()}
    return write(folder, files | {"labels.csv": labels})


def test_no_choice_sees_the_label_of_its_item_or_of_its_group():
    groups, labelled = np.arange(60) // 3, np.arange(60) < 51
    seen, final = out_of_fold(lambda known: frozenset(np.flatnonzero(known)), labelled, groups)
    assert final == set(range(51))
    assert seen[51:] == [final] * 9
    assert len(set(seen[:51])) == 5
    assert all(groups[item] not in groups[list(seen[item])] for item in range(51))
    assert seen == out_of_fold(lambda known: frozenset(np.flatnonzero(known)), labelled, groups)[0]


def test_best_of_twenty_equal_models_scores_what_they_are_worth():
    chance, true, fair, flattered = np.random.default_rng(0), 0.7, [], []
    images, labels = np.arange(200), np.arange(200) % 2
    given = {f"i{image}": "ab"[label] for image, label in zip(images, labels, strict=True)}
    benchmark = scoring.evaluate(given, {"m": given}).benchmark

    def guesser():
        answers = np.where(chance.random(200) < true, labels, 1 - labels)
        return ImageResults(source="", predictions={"": Predictions(images, answers, np.ones(200), "ab")})

    for _ in range(100):
        results = {scoring.ModelId("s", f"m{number}"): guesser() for number in range(20)}
        scores = scoring.score(replace(benchmark, results=results, saved=None))
        best = derive(scores, "best", scores.models, {}, "best")
        fair.append(value(best.scores, "best", "accuracy"))
        flattered.append(value(scores, best.choice, "accuracy"))
    assert np.mean(fair) == pytest.approx(true, abs=0.01)
    assert np.mean(flattered) > true + 0.05


def test_a_group_shares_a_fold_and_unlabelled_items_get_the_choice_on_all_labels(tmp_path, capsys):
    """Each model is right on one whole group, so a choice made without that group is always wrong on it."""
    rows = [*((f"i{n}", "a", "xy"[n >= 30]) for n in range(50)), ("waiting", "", "x")]
    x, y = (csv("id,label", [(i, "a" if group == own else "b") for i, _, group in rows]) for own in "xy")
    classifiers(tmp_path, csv("id,label,packet", rows), x=x, y=y)
    assert value(*made(tmp_path, "best:y+x", "ungrouped"), "accuracy") == 0.6
    write(tmp_path, {"benchmark_config.json": {"group_by": "packet"}})
    scores, model = made(tmp_path, "best:y+x")
    assert value(scores, model, "accuracy") == 0
    assert "waiting,a" in (tmp_path / "results" / str(model) / "predictions.csv").read_text()
    assert "All labels together choose x." in capsys.readouterr().out


def test_a_vote_of_classifiers_takes_the_mean_of_scores_or_else_weighs_by_confidence(tmp_path):
    classifiers(
        tmp_path,
        "id,label\ni,a\nj,b\nk,c",
        p="id,a,b,c\ni,0.5,0.4,0.1",
        q="id,a,b,c\ni,0.0,0.4,0.6",
        r="id,label,confidence\ni,a,0.2\nj,b,0.9",
    )

    def answers(name):
        scores, model = made(tmp_path, f"vote:{name}", name.replace("+", ""))
        found = scores.benchmark.results[model].predictions[""]
        return [found.classes[code] for code in found.labels], found.confidence.tolist(), found.class_scores

    labels, confidences, class_scores = answers("p+q")
    assert (labels, confidences) == (["b"], [0.4])
    assert class_scores[0] == pytest.approx([0.25, 0.4, 0.35])
    assert answers("p+q+r") == (["a", "b"], pytest.approx([0.7 / 3, 0.9], abs=1e-6), None)


def test_a_vote_of_splitters_is_the_reviews_draft(tmp_path):
    shutil.copytree(PACKETS, tmp_path / "b", ignore=shutil.ignore_patterns("pdfs"))
    sources = scoring.score(tmp_path / "b")
    scores, model = made(tmp_path / "b", f"vote:{'+'.join(map(str, sources.models))}")
    voted = scores.benchmark.results[model]
    assert not [note for note in voted.notes if note.problem and "truth lacks" not in note.message]
    for position, name in enumerate(sources.benchmark.item_names):
        assert [s[:2] for s in voted.predictions[name]] == [s[:2] for s in draft(sources, position).segments]


@pytest.mark.parametrize(("third", "helps"), [([(1, 1), (2, 2), (3, 4)], True), ([(1, 2), (3, 4)], False)])
def test_the_run_says_so_exactly_when_a_vote_does_not_help(tmp_path, third, helps):
    splits = {"a": [(1, 4)], "b": [(1, 2), (3, 3), (4, 4)], "c": third}
    models = {name: {"d": [("t", *ends) for ends in own]} for name, own in splits.items()}
    split_folder(tmp_path, {"d": [("t", 1, 2), ("t", 3, 4)]}, **models)
    said = pagelens("run", tmp_path, "--model", "vote:a+b+c").out
    scores = scoring.score(tmp_path)
    assert value(scores, "vote:a+b+c", "typed_iou_f1") == 1
    assert (max(value(scores, name, "typed_iou_f1") for name in splits) < 1) == helps
    assert ("does not help" in said) != helps


FUSE = """import json, sys, ranx
runs = [ranx.Run(run) for run in json.load(sys.stdin)]
print(json.dumps(ranx.fuse(runs, norm=None, method="rrf").to_dict()))"""


def fused_by_ranx(runs):
    """Compiling takes a minute, and can be turned off only in a process that has not imported Numba."""
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    command = [sys.executable, "-c", FUSE]
    return json.loads(subprocess.check_output(command, input=json.dumps(runs), env=environment, text=True))


@pytest.mark.skipif(not find_spec("ranx"), reason="ranx is not installed")
def test_a_vote_of_rankings_agrees_with_ranx(tmp_path):
    chance = np.random.default_rng(0)
    runs = {
        name: {
            f"q{query}": {f"p{page}": float(chance.random()) for page in chance.permutation(30)[:12]}
            for query in range(20)
        }
        for name in "abc"
    }
    files = {f"results/s/{name}/run.json": run for name, run in runs.items()}
    write(tmp_path, files | {"qrels.txt": "\n".join(f"q{n} 0 p{n} 1" for n in range(20))})
    scores, model = made(tmp_path, "vote:a+b+c")
    fused = fused_by_ranx(list(runs.values()))
    saved = scores.benchmark.results[model].retrievals[""]
    ids = [*scores.benchmark.catalogue.ids, *saved.unknown_ids]
    assert len(saved.queries) == len(fused)
    for query, first, end in zip(saved.queries, saved.first_result, saved.first_result[1:], strict=False):
        ours = {ids[page]: saved.measures[at] for at, page in enumerate(saved.results[first:end], first)}
        assert ours == pytest.approx(dict(fused[ids[query]]), abs=1e-8)
        assert list(ours.values()) == sorted(ours.values(), reverse=True)


def test_a_cascade_keeps_whole_answers_and_adds_up_the_calls_that_it_makes(tmp_path):
    def answer(confidence, cost, seconds, reason):
        parts = [{"name": "t", "pages": [1], "confidence": "very high"}]
        parts.append({"name": "t", "pages": [2], "confidence": confidence, "reason": {2: reason}})
        return {"output": parts, "cost": cost, "seconds": seconds}

    files = {f"inputs/{name}.json": truth([("t", 1, 2)]) for name in ("sure", "unsure", "failed")}
    files |= {
        f"results/s/dear/{name}.json": answer("medium", 10, 20, "dear")
        for name in ("sure", "unsure", "failed")
    }
    files["results/s/cheap/sure.json"] = answer("high", 1, 2, "cheap")
    files["results/s/cheap/unsure.json"] = answer("low", 1, 2, "cheap")
    scores, model = made(write(tmp_path, files), "cascade:cheap+dear", params="threshold=high")
    found = scores.benchmark.results[model]
    assert {name: (own[1].confidence, own[1].reason) for name, own in found.predictions.items()} == {
        "sure": ("high", {2: "cheap"}),
        "unsure": ("medium", {2: "dear"}),
        "failed": ("medium", {2: "dear"}),
    }
    spent = {name: (own.cost, own.seconds) for name, own in found.spends.items()}
    assert spent == {"sure": (1, 2), "unsure": (11, 22), "failed": (None, None)}


def test_a_cascades_price_follows_those_of_its_sources(tmp_path):
    write(cheap_and_dear(tmp_path, 400), PRICES)
    scores, model = made(tmp_path, "cascade:small+large", params="threshold=0.3")
    small, large = map(scores.benchmark.find_model, ("small", "large"))
    sent = np.mean(scores.benchmark.results[small].predictions[""].confidence < 0.3)
    assert model_costs(scores)[model].per_1000_pages == pytest.approx(1 + 10 * sent)
    assert model_costs(scores, {large: 50})[model].per_1000_pages == pytest.approx(1 + 50 * sent)
    prices = {"small": {"page": 0.002}, "large": {"page": 0.01}}
    write(tmp_path, {"benchmark_config.json": {"prices": prices, "example_prices": True}})
    cost = model_costs(scoring.score(tmp_path, models=[model]))[model]
    assert (cost.per_1000_pages, cost.is_example) == (pytest.approx(2 + 10 * sent), True)


def test_recut_finds_the_threshold_and_keeps_the_types(tmp_path):
    names, starts = [f"d{number}" for number in range(10)], (1.0, 0.6, 0.9, 0.1)
    rows = [(name, page, "aabb"[page - 1], starts[page - 1]) for name in names for page in (1, 2, 3, 4)]
    split_folder(tmp_path, {name: [("a", 1, 2), ("b", 3, 4)] for name in names})
    write(tmp_path, {"results/s/m.csv": csv("document,page,type,start_probability", rows)})
    scores, model = made(tmp_path, "recut:m")
    assert value(scores, "m", "typed_iou_f1") < value(scores, model, "typed_iou_f1") == 1
    assert "the threshold 0.65." in scores.benchmark.runs["live/made"].models["recut-m"].choice
    scores, model = made(tmp_path, "recut:m", "low", params="threshold=0.1")
    assert len(scores.benchmark.results[model].predictions["d0"]) == 4


def test_types_are_renamed_once_or_the_run_is_refused(tmp_path):
    split_folder(tmp_path, {"d": [("b", 1, 1)]}, p={"d": [("a", 1, 1)]}, q={"d": [("a", 1, 1)]})
    write(tmp_path, {"label_map.csv": "from,to\na,b"})
    assert value(*made(tmp_path, "vote:p+q"), "typed_iou_f1") == 1
    write(tmp_path, {"label_map.csv": "from,to\na,b\nb,c"})
    with pytest.raises(scoring.InputError, match="a second time"):
        made(tmp_path, "vote:p+q", "again")


def test_a_run_says_when_a_source_has_changed_and_resuming_makes_it_anew(tmp_path):
    folder = cheap_and_dear(tmp_path / "first", 50)
    made(folder, "vote:small+large")
    folder = shutil.copytree(folder, tmp_path / "copy", copy_function=shutil.copy)
    assert "changed" not in str(notes(folder))
    shutil.copy(folder / "results/saved/large/predictions.csv", folder / "results/saved/small")
    (note,) = scoring.score(folder, results="live/made").notes
    assert "saved/small" in note.message
    assert "saved/large" not in note.message
    assert note not in scoring.score(folder, models=["small", "large"]).notes
    workflow.run(folder, resume="made")
    scores = scoring.score(folder)
    assert not scores.notes
    assert value(scores, "made", "accuracy") == value(scores, "large", "accuracy")


def test_a_record_cannot_name_a_source_outside_the_results(tmp_path):
    made(cheap_and_dear(tmp_path, 20), "vote:small+large")
    record = tmp_path / "results/live/made/.run.json"
    record.write_text(record.read_text().replace("results/saved/small", "results/../labels.csv"))
    assert "left unused" in str(notes(tmp_path))


def test_the_library_gives_what_a_run_saves_on_a_slice_too(tmp_path):
    where = ["source=fax"]
    scores = scoring.score(cheap_and_dear(tmp_path, 300), where=where).derive("cascade:small+large")
    saved, model = made(tmp_path, "cascade:small+large", where=where)
    ours, theirs = scores.predictions(scores.models[-1]), saved.predictions(model)
    assert ours.drop(columns=["results", "model"]).equals(theirs.drop(columns=["results", "model"]))
    assert saved.coverage(model) == (200, 200)


@pytest.mark.filterwarnings("ignore:.*no class of the labels")
def test_a_model_derived_in_memory_is_saved_with_the_others_and_can_be_a_source(tmp_path):
    answers = {
        name: dict(zip("ijk", own, strict=True))
        for name, own in zip("pqr", ("aab", "aba", "baa"), strict=True)
    }
    scoring.evaluate(dict.fromkeys("ijk", "a"), answers).derive("vote:p+q+r").save(tmp_path / "b")
    assert value(*made(tmp_path / "b", "best:p+vote-p+q+r"), "accuracy") > 0.6
    record = json.loads((tmp_path / "b/results/live/made/.run.json").read_text())
    (model,) = record["models"].values()
    assert [source["model"] for source in model["sources"]] == ["imported/p", "new/vote-p+q+r"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("vote:small", "vote:A+B+C"),
        ("vote:small+small", "each model once"),
        ("vote:small+huge", "no model “huge”"),
        ("vote:small+large --param threshold=1", "no parameter “threshold”"),
        ("vote:small+large --model pixels", "a run of its own"),
        ("recut:small", "start probabilities"),
        ("cascade:bare+large", "bare saved none"),
        ("cascade:small+large --param threshold=high", "is a number"),
        ("cascade:small+large --param max_loss=-1", "max_loss=-1"),
        ("cascade:small+large --param max_loss=0 --param threshold=0.5", "only one"),
        ("best:small+large --param metric=map", "no score"),
    ],
)
def test_what_cannot_be_made_is_refused_and_leaves_no_run(tmp_path, arguments, cause):
    write(cheap_and_dear(tmp_path, 20), {"results/saved/bare/predictions.csv": "id,label\ni0,c0"})
    outcome = pagelens("run", tmp_path, "--model", *arguments.split())
    assert (outcome.status, cause in outcome.err) == (2, True), outcome.err
    assert not (tmp_path / "results" / "live").exists()


def test_the_cascade_on_tobacco3482(real_data, tmp_path, capsys):
    folder = shutil.copytree(
        real_data / "tobacco3482-reviewed", tmp_path / "b", copy_function=shutil.copyfile
    )
    (folder / "results").chmod(0o755)
    assert (
        value(*made(folder, "cascade:vgg16+dit", "fixed", params="threshold=0.9"), "accuracy") == 2941 / 3482
    )
    assert "sends 2,513 of 3,482" in capsys.readouterr().out
    scores, model = made(folder, "cascade:vgg16+dit")
    assert value(scores, model, "accuracy") == pytest.approx(0.83, abs=0.005)
    shares = [source.share for source in scores.benchmark.runs["live/made"].models[model.name].sources]
    assert shares == pytest.approx([1, 0.52], abs=0.01)


def test_recut_on_tobacco800(real_data):
    scores = scoring.score(real_data / "tobacco800", where="part=test")

    def right(threshold):
        both = scores.derive("recut:tabme", threshold=threshold)
        return round(259 * value(both, both.models[-1], "start_page_accuracy"))

    counts = [right(threshold) for threshold in (0.01, 0.05, 0.1, 0.3, 0.5, 0.7, 0.9, 0.95, 0.99)]
    assert (min(counts), right(0.5), max(counts)) == (231, 253, 253)


def test_a_cascade_has_no_cost_or_time_while_its_dear_model_has_none(tmp_path):
    folder = classifiers(
        tmp_path,
        csv("id,label", [(image, "a") for image in range(4)]),
        small=csv("id,label,confidence,seconds", [(image, "a", 0.2 + image / 5, 1) for image in range(4)]),
        large=csv("id,label", [(image, "a") for image in range(4)]),
    )
    write(folder, {"benchmark_config.json": {"prices": {"small": {"page": 0.001}}}})
    scores, model = made(folder, "cascade:small+large", params="threshold=0.5")
    cost = model_costs(scores)[model]
    assert (cost.per_1000_pages, cost.p50) == (None, None)
    write(folder, PRICES)
    assert model_costs(scoring.score(folder))[model].per_1000_pages == pytest.approx(1 + 10 / 2)
