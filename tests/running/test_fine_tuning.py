import csv
import json

import numpy as np
import pytest

from pagelens import scoring
from pagelens.runners.images import models
from pagelens.runners.images.recipe import Epoch, Recipe

from support.commands import pagelens
from support.folders import picture, table, write
from support.networks import runs, three_classes, vectors

TUNED = "cnn-holistic-fine-tuned"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(models, "_CNN_SIDE", 48)
    return three_classes(tmp_path)


@pytest.fixture
def tune(folder, networks):
    def run(*flags, model="cnn-holistic", backbone="resnet"):
        chosen = [f"--model={model}", f"--backbone={networks / backbone}", "--partition=p0"]
        return pagelens("run", folder, "--fine-tune", *chosen, "--param=batch_size=6", *flags)

    return run


@pytest.fixture
def trainer(networks):
    from pagelens.runners.images.training import Trainer

    return Trainer


def log(run, model=TUNED):
    return json.loads((run / model / "p0" / "training.json").read_text())


def same_vectors(first, second):
    first, second = (vectors(run / TUNED / "p0") for run in (first, second))
    return [name for name in first if np.array_equal(first[name], second[name])]


@pytest.mark.parametrize(("backbone", "layers"), [("resnet", "last"), ("resnet", "all"), ("vit", "all")])
def test_a_network_learns_and_its_results_are_told_from_the_frozen_ones(
    folder, networks, tune, monkeypatch, backbone, layers
):
    monkeypatch.setattr(models, "_CNN_SIDE", 64)
    outcome = tune(f"--param=layers={layers}", "--param=patience=6", backbone=backbone)
    assert outcome.status == 0 and "1 network" in outcome.out
    pagelens("run", folder, "--model=cnn-holistic", f"--backbone={networks / backbone}")
    tuned, frozen = runs(folder)
    assert {model.name for model in scoring.open_benchmark(folder).results} == {TUNED, "cnn-holistic"}
    assert [path.name for path in (tuned / TUNED).iterdir()] == ["p0"] and not (tuned / ".features").exists()

    epochs = log(tuned)["holistic"]["epochs"]
    assert epochs[-1]["train_loss"] < epochs[0]["train_loss"]
    before, after = vectors(frozen / "cnn-holistic"), vectors(tuned / TUNED / "p0")
    assert len(after) == 36 and not any(np.allclose(before[name], after[name], atol=0.02) for name in after)
    rows = list(csv.DictReader((tuned / TUNED / "p0/predictions.csv").read_text().splitlines()))
    assert len(rows) == 12 and all(1 / 3 <= float(row["confidence"]) <= 1 for row in rows)
    record = json.loads((tuned / ".run.json").read_text())
    assert record["partitions"] == ["p0"]
    assert record["models"][TUNED]["options"]["fine_tune"]["layers"] == layers


def test_test_images_and_their_labels_play_no_part(folder, tune):
    tune("--param=epochs=2")
    benchmark = scoring.open_benchmark(folder)
    catalogue, test = benchmark.catalogue, benchmark.partitions["p0"].test.tolist()
    rows = [
        (catalogue.ids[image], "other" if image in test else catalogue.classes[label], catalogue.paths[image])
        for image, label in enumerate(catalogue.labels)
    ]
    write(folder, {"labels.csv": table("id,label,path", rows), catalogue.paths[test[0]]: picture(colour=0)})
    tune("--param=epochs=2")
    assert set(catalogue.ids) - set(same_vectors(*runs(folder))) == {catalogue.ids[test[0]]}
    assert log(runs(folder)[0]) == log(runs(folder)[1])


def test_an_interruption_costs_one_epoch_and_changes_no_result(folder, tune, trainer, monkeypatch):
    tune("--param=epochs=3")
    begun, validate = [], trainer._validate

    def interrupted(self):
        begun.append(len(self.history) + 1)
        if begun == [1, 2]:
            raise KeyboardInterrupt
        return validate(self)

    monkeypatch.setattr(trainer, "_validate", interrupted)
    assert tune("--param=epochs=3").status == 130
    unbroken, resumed = runs(folder)
    assert pagelens("run", folder, "--resume", resumed.name, "--partition=p1").status == 2
    assert pagelens("run", folder, "--resume", resumed.name).status == 0
    assert begun == [1, 2, 2, 3] and log(resumed) == log(unbroken)
    assert len(same_vectors(unbroken, resumed)) == 36 and not (resumed / TUNED / "p1").exists()


def test_training_stops_early_and_keeps_the_best_epoch(folder, tune, trainer, monkeypatch):
    accuracies = iter([0.2, 0.6, 0.5, 0.4, *[0.2, 0.6, 0.5], *[0.2, 0.6, 0.7, 0.1]])
    monkeypatch.setattr(trainer, "_validate", lambda self: (1.0, next(accuracies)))
    for patience in (2, 1, 1):
        tune("--param=epochs=9", f"--param=patience={patience}")
    patient, hasty, later = runs(folder)
    logs = [log(run)["holistic"] for run in runs(folder)]
    assert [(own["kept_epoch"], len(own["epochs"])) for own in logs] == [(2, 4), (2, 3), (3, 4)]
    assert len(same_vectors(patient, hasty)) == 36 and not same_vectors(hasty, later)


def test_a_tie_in_validation_accuracy_goes_to_the_lower_loss():
    recipe = Recipe(patience=1)
    assert not recipe.is_finished([Epoch(1, 0, 2.0, 0.5), Epoch(2, 0, 1.0, 0.5)])
    assert recipe.is_finished([Epoch(1, 0, 1.0, 0.5), Epoch(2, 0, 2.0, 0.5)])


def test_the_ensemble_shares_its_networks_with_the_regions(folder, tune, trainer, monkeypatch):
    tasks, fit = [], trainer.fit
    monkeypatch.setattr(trainer, "fit", lambda self, path, task: tasks.append(task) or fit(self, path, task))
    flags = ("--param=epochs=1", "--model=cnn-header")
    planned = tune(*flags, "--dry-run", model="cnn-ensemble")
    assert "5 networks" in planned.out and "90 training images" in planned.out
    assert not tasks and not (folder / "results").exists()
    assert tune(*flags, model="cnn-ensemble").status == 0
    assert len(tasks) == len(set(tasks)) == 5
    ensemble, header = (log(runs(folder)[0], f"cnn-{name}-fine-tuned") for name in ("ensemble", "header"))
    assert ensemble["header"] == header["header"] != ensemble["footer"]


def test_a_broken_training_image_costs_only_itself_and_is_learned_once_repaired(folder, tune):
    tune("--param=epochs=1")
    benchmark = scoring.open_benchmark(folder)
    path = folder / benchmark.catalogue.paths[benchmark.partitions["p0"].train[0]]
    good = path.read_bytes()
    path.write_bytes(good[:100])
    assert tune("--param=epochs=1").status == 1
    whole, repaired = runs(folder)
    assert len(vectors(repaired / TUNED / "p0")) == 35
    path.write_bytes(good)
    assert pagelens("run", folder, "--resume", repaired.name).status == 0
    assert len(same_vectors(whole, repaired)) == 36


@pytest.mark.parametrize("dry", [[], ["--dry-run"]])
def test_what_cannot_be_trained_is_refused_before_a_run_starts(folder, tune, dry):
    assert "layers=all" in tune(*dry, backbone="vit").err
    assert "cannot encode" in tune(*dry, "--param=layers=all", backbone="vit").err
    assert "cnn-holistic" in tune(*dry, model="bow-holistic").err
    assert "epochs=0" in tune(*dry, "--param=epochs=0").err
    assert "learning_rate" in tune(*dry, "--param=rate=1").err
    assert "learning_rate=inf" in tune(*dry, "--param=learning_rate=inf").err
    assert "“p0”, “p1”" in tune(*dry, "--partition=p7").err
    roles = folder / "partitions/p0.csv"
    roles.write_text(roles.read_text().replace(",val", ",train"))
    assert "no validation images" in tune(*dry).err
    assert not (folder / "results").exists()


def test_divergence_is_an_error_and_not_a_result(folder, tune):
    outcome = tune("--param=learning_rate=1e30")
    assert outcome.status == 2 and "diverged" in outcome.err
    assert not (runs(folder)[0] / TUNED).exists()


def test_a_resumed_run_refuses_other_networks_than_its_own(folder, networks):
    own = f"--backbone={networks / 'resnet'}"
    assert pagelens("run", folder, "--model=cnn-holistic", own, "--name=frozen").status == 0
    for other in ("--fine-tune", f"--backbone={networks / 'vit'}"):
        assert "keeps its own networks" in pagelens("run", folder, "--resume=frozen", other).err
    assert pagelens("run", folder, "--resume=frozen", own).status == 0
