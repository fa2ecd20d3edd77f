"""The app, the commands and the library start from one list of models, and say what a choice leaves out."""

import pytest

from pagelens import scoring
from pagelens.cli.view import _opening_models
from pagelens.components.server.launch import Launch
from pagelens.scoring.analysis.anonymous import anonymised
from pagelens.scoring.wording.sentences import left_out_models
from pagelens.views.elements.colours import model_colour

from support.commands import pagelens
from support.folders import result, split_folder, write
from support.pages import Site

RIGHT, MERGED = [("a", 1, 2), ("b", 3, 4)], [("a", 1, 4)]


def runs(count):
    return [f"live/v{number:02}/mine" for number in range(count)]


def folder_of(folder, models, **config):
    """The last model is the best."""
    files = {f"results/{model}/d.json": result(RIGHT if model == models[-1] else MERGED) for model in models}
    return write(split_folder(folder, {"d": RIGHT}), files | {"benchmark_config.json": config})


def picked(page):
    return sorted(map(str, page.app.multiselect[0].value))


def listed(body):
    return sorted(f"{model['results']}/{model['model']}" for model in body["models"])


@pytest.mark.parametrize(
    ("models", "config", "expected"),
    [
        (["s/header", *runs(11)], {}, ["s/header", *runs(11)]),
        (["s/header", *runs(12)], {}, ["s/header", *runs(12)[-5:]]),
        (["s/header", *runs(12)], {"baseline": "v01"}, ["s/header", runs(12)[1], *runs(12)[-5:]]),
        (["article_snapshot/kit", "s/header", *runs(1)], {}, ["article_snapshot/kit"]),
    ],
)
def test_the_app_opens_on_the_models_of_the_commands_or_offers_the_rest(tmp_path, models, config, expected):
    folder, is_whole = folder_of(tmp_path, models, **config), len(models) == len(expected)
    site = Site(folder)
    page = site.open()
    assert picked(page) == sorted(expected)
    assert sorted(map(str, scoring.default_models(scoring.open_benchmark(folder)))) == sorted(expected)
    text = page.text("verdict")
    assert ("leaves out" in text) != is_whole and "no other model to rank" not in text

    offers = [address for text, address in page.links("verdict") if text.startswith("Add")]
    assert [picked(site.open(address)) for address in offers] == ([] if is_whole else [sorted(models)])
    for command in ("score", "decide"):
        assert listed(pagelens(command, folder, "--json").json) == sorted(models)


def test_a_run_joins_the_kits_snapshot(tmp_path):
    folder = folder_of(tmp_path, ["article_snapshot/kit", "s/other"])
    write(folder, {"results/live/v1/.run.json": {"models": {"mine": {"name": "mine:split"}}}})
    write(folder, {"results/live/v1/mine/d.json": result(RIGHT)})
    assert picked(Site(folder).open()) == ["article_snapshot/kit", "live/v1/mine"]


@pytest.mark.parametrize(
    ("flags", "link", "expected", "missing"),
    [
        (["--results", "s", "--results", "u"], "sets=s&sets=u", ["s/a", "s/b", "u/d"], "c"),
        (
            ["--model", "a", "--model", "t/c"],
            "sets=s&sets=t&models=s/a&models=t/c",
            ["s/a", "t/c"],
            "b and d",
        ),
    ],
)
def test_repeated_flags_choose_as_a_link_does(tmp_path, monkeypatch, flags, link, expected, missing):
    folder = folder_of(tmp_path / "benchmark", ["s/a", "s/b", "t/c", "u/d"])
    page, sentence = Site(folder).open(f"?{link}"), f"The ranking leaves out {missing}."
    assert picked(page) == expected and sentence in page.text("verdict")
    for command in ("score", "decide"):
        assert listed(pagelens(command, folder, *flags, "--json").json) == expected
        assert sentence in pagelens(command, folder, *flags)[1]
    assert sentence in Site(folder).open(f"decision?{link}").text()
    assert sentence in pagelens("report", folder, *flags, "--no-images", "--out", tmp_path / "r.html")[1]
    assert sentence in (tmp_path / "r.html").read_text("utf-8")

    chosen = (flags[1::2], None) if "--results" in flags else (None, flags[1::2])
    launch = Launch(models=_opening_models([folder], *chosen, None))
    monkeypatch.setattr("pagelens.components.frame.model_picker.launch", lambda: launch)
    assert picked(Site(folder).open()) == expected


def test_view_refuses_a_model_that_no_benchmark_has(tmp_path):
    status, _, error = pagelens("view", folder_of(tmp_path, ["s/a"]), "--model", "x")
    assert status == 2 and "no model “x”" in error


def test_an_unread_set_whose_files_name_its_models_can_be_picked(tmp_path):
    site = Site(write(folder_of(tmp_path, ["s/a"]), {"results/t/d.json": result(MERGED, model="x")}))
    page = site.open("?sets=s")
    assert "leaves out the results in t" in page.text("verdict")
    assert page.app.multiselect[0].options == ["a · s", "Other models (t)"]
    assert picked(site.open("?models=s/a&models=t/")) == ["s/a", "t/x"]


def test_an_anonymous_report_names_no_model_that_is_left_out(tmp_path):
    scores = scoring.score(folder_of(tmp_path, ["s/a", "secret/secret"]), results="s")
    assert "secret" in left_out_models(scores)
    assert "leaves out" in (said := left_out_models(anonymised(scores))) and "secret" not in said


def test_any_eight_models_have_eight_colours_and_the_default_ones_keep_theirs(tmp_path):
    benchmark = scoring.open_benchmark(folder_of(tmp_path, ["s/a", "s/b", "s/c", *runs(21)]))

    def colours(models):
        scores = scoring.score(benchmark, models=models)
        return {model: model_colour(scores, model) for model in scores.models}

    usual = colours(scoring.default_models(benchmark))
    assert len(set(usual.values())) == len(set(colours(benchmark.models()[::3]).values())) == 8
    assert all(colours([model]).items() <= usual.items() for model in usual)
