import shutil

import numpy as np
import pytest
from PIL import Image

from pagelens import scoring
from pagelens.runners import work
from pagelens.runners.images import classifiers, encoders, visual_words

from support.commands import pagelens
from support.folders import metrics, picture, table, write
from support.networks import runs, three_classes, vectors


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(visual_words, "_SAMPLED_DESCRIPTORS", 3000)
    monkeypatch.setattr(classifiers, "_TREES", 50)
    return three_classes(tmp_path)


def test_partitions_are_seeded_and_never_replaced(folder):
    before = (folder / "partitions/p1.csv").read_text()
    sizes = [
        (len(p.train), len(p.val), len(p.test)) for p in scoring.open_benchmark(folder).partitions.values()
    ]
    assert sizes == [(18, 6, 12)] * 2 and before != (folder / "partitions/p0.csv").read_text()
    assert "other partitions" in pagelens("partition", folder, "--train=18", "--val=6", "--seed=1").err
    shutil.rmtree(folder / "partitions")
    assert "leave none of the 36" in pagelens("partition", folder).err
    assert "pagelens partition" in pagelens("run", folder, "--model=bow-holistic").err
    pagelens("partition", folder, "--train=18", "--val=6")
    assert (folder / "partitions/p1.csv").read_text() == before


def test_bags_of_words_learn_and_a_linear_classifier_runs_on_them(folder):
    assert pagelens("run", folder, "--model=bow-pyramid").status == 0
    assert pagelens("run", folder, "--model=linear:bow-pyramid").status == 0
    assert {len(vector) for vector in vectors(runs(folder)[0] / "bow-pyramid/p0").values()} == {21 * 300}
    assert min(metrics(folder, name)["accuracy"] for name in ("bow-pyramid", "linear-bow-pyramid")) > 0.6
    assert pagelens("check", folder).status == 0


@pytest.mark.parametrize("name", ["bow-holistic", "cnn-ensemble"])
def test_nothing_fitted_sees_a_test_image_or_its_label(folder, request, monkeypatch, name):
    monkeypatch.setattr(visual_words, "PAPER_SIZE", (240, 312))
    flags = [f"--backbone={request.getfixturevalue('networks') / 'resnet'}"] if name.startswith("cnn") else []
    (folder / "partitions/p1.csv").unlink()
    pagelens("run", folder, "--model", name, *flags)
    benchmark = scoring.open_benchmark(folder)
    catalogue, test = benchmark.catalogue, benchmark.partitions["p0"].test.tolist()
    rows = [
        (catalogue.ids[image], catalogue.classes[(label + (image in test)) % 3], catalogue.paths[image])
        for image, label in enumerate(catalogue.labels)
    ]
    write(folder, {"labels.csv": table("id,label,path", rows), catalogue.paths[test[0]]: picture(colour=0)})
    pagelens("run", folder, "--model", name, *flags)

    first, second = (run / name / "p0" for run in runs(folder))
    changed = [
        key
        for key, vector in vectors(first).items()
        if not np.allclose(vector, vectors(second)[key], atol=1e-4)
    ]
    assert changed == [catalogue.ids[test[0]]]
    before, after = ((run / "predictions.csv").read_text().splitlines()[2:] for run in (first, second))
    assert before == after


def test_features_are_computed_once_even_across_an_interruption(folder, networks, monkeypatch):
    seen, encode = [], encoders.Encoder.vectors

    def counting(self, pictures, side):
        seen.extend([(len(pictures), side)] if len(pictures) > 1 else [])  # one picture is a trial
        if len(seen) == 4 and len(pictures) > 1:
            raise KeyboardInterrupt
        return encode(self, pictures, side)

    monkeypatch.setattr(encoders.Encoder, "vectors", counting)
    flags = ["--model=cnn-header", "--model=cnn-ensemble", f"--backbone={networks / 'resnet'}"]
    assert pagelens("run", folder, *flags).status == 130
    assert pagelens("run", folder, "--resume", runs(folder)[0].name).status == 0
    assert sum(count for count, _ in seen) == 5 * 36 + seen[3][0] and {side for _, side in seen} == {227}
    assert list(scoring.score(folder).leaderboard()["answered"]) == [24, 24]
    assert not (runs(folder)[0] / ".features").exists()


def test_an_encoder_from_a_folder_runs_and_a_broken_image_costs_only_itself(folder, networks):
    path = next((folder / "images").iterdir())
    good = path.read_bytes()
    path.write_bytes(good[:100])
    outcome = pagelens("run", folder, "--model", f"hf:{networks / 'vit'}")
    assert outcome.status == 1 and f"{path.stem} was left out" in outcome.err
    (model,) = runs(folder)[0].glob("hf-*")
    assert len(vectors(model)) == 35
    path.write_bytes(good)
    assert pagelens("run", folder, "--resume", runs(folder)[0].name).status == 0
    assert len(vectors(model)) == 36
    assert "cannot be loaded" in pagelens("run", folder, "--model", f"hf:{folder / 'images'}").err


def test_a_masked_autoencoder_sees_every_patch_and_gives_the_same_vectors_each_time(networks):
    pages = [Image.new("L", (64, 64), 255) for _ in range(17)]
    for patch, page in enumerate(pages[1:]):
        page.paste(Image.new("L", (16, 16), 0), (patch % 4 * 16, patch // 4 * 16))
    first, second = (encoders.Encoder(str(networks / "mae")) for _ in range(2))
    found = first.vectors(pages, None)
    assert np.array_equal(found, second.vectors(pages, None))
    assert np.allclose(found[::-1], first.vectors(pages[::-1], None), atol=1e-5)
    assert np.abs(found[1:] - found[0]).max(axis=1).min() > 1e-3


TINY = {"hidden_size": 24, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 8}


def saved(folder, kind, processor, **settings):
    transformers = pytest.importorskip("transformers")
    transformers.AutoModel.from_config(transformers.AutoConfig.for_model(kind, **settings)).save_pretrained(
        folder
    )
    stated = {"image_processor_type": f"{processor}ImageProcessor", "size": {"height": 32, "width": 32}}
    write(folder, {"preprocessor_config.json": stated})
    return str(folder)


@pytest.mark.parametrize(
    ("kind", "processor", "settings", "has_class_token"),
    [
        ("layoutlmv3", "LayoutLMv3", TINY | {"input_size": 32, "coordinate_size": 4, "shape_size": 4}, True),
        ("clip_vision_model", "ViT", TINY | {"image_size": 32, "patch_size": 16}, True),
        ("siglip", "Siglip", {"vision_config": TINY | {"image_size": 32}, "text_config": TINY}, False),
    ],
    ids=["layoutlmv3", "clip", "siglip"],
)
def test_the_first_token_stands_apart_only_if_it_is_a_class_token(
    tmp_path, kind, processor, settings, has_class_token
):
    encoder = encoders.Encoder(saved(tmp_path, kind, processor, **settings))
    pages = [Image.linear_gradient("L")]
    (tokens,) = encoder.model(pixel_values=encoder.pixels(pages, None)).last_hidden_state.detach().numpy()
    expected = [*tokens[0], *tokens[1:].mean(0)] if has_class_token else tokens.mean(0)
    assert encoder.vectors(pages, None)[0] == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("fault", ["reads-text", "other-weights"])
def test_a_model_that_cannot_be_run_is_refused_by_name(folder, networks, fault):
    model = saved(folder / fault, "bert", "ViT", **TINY)
    if fault == "other-weights":
        write(folder / fault, {"config.json": (networks / "resnet/config.json").read_text()})
    refused = pagelens("run", folder, f"--model=hf:{model}")
    assert refused.status == 2 and f"{fault}” cannot" in refused.err and not (folder / "results").exists()


def test_regions_are_the_papers():
    page = Image.new("L", (300, 390))
    sizes = {name: encoders.crop(page, name).size for name in ("header", "footer", "left", "right")}
    assert sizes == {"header": (600, 256), "footer": (600, 256), "left": (300, 400), "right": (300, 400)}


def test_a_missing_library_gets_the_install_command(folder, monkeypatch):
    monkeypatch.setattr(work, "find_spec", lambda name: name != "torch")
    outcome = pagelens("run", folder, "--model=cnn-holistic")
    assert (
        outcome.status == 2 and "needs torch" in outcome.err and "pip install -e '.[models]'" in outcome.err
    )
    assert not (folder / "results").exists()


def test_a_dry_run_fails_on_an_encoder_that_cannot_be_loaded(folder, networks):
    assert "cannot be loaded" in pagelens("run", folder, f"--model=hf:{folder}", "--dry-run").err
    assert pagelens("run", folder, f"--model=hf:{networks / 'vit'}", "--dry-run").status == 0
