import json
import re

import pytest

from pagelens import scoring
from pagelens.scoring.analysis.anonymous import anonymised
from pagelens.scoring.base.model_names import ModelId, called, short_names
from pagelens.scoring.wording import sentences, verdicts

from support.commands import pagelens
from support.folders import result, split_folder, write

RIGHT, MERGED = [("a", 1, 2), ("b", 3, 4)], [("a", 1, 4)]
TRUTH = {f"d{number}": RIGHT for number in range(10)}
WRONG_DOCUMENTS = {"imported/azure": 8, "live/v2/mine": 2, "live/v3/mine": 1}
OURS = ModelId("live/v3", "mine")


def folder_with(folder, wrong=WRONG_DOCUMENTS, **config):
    answers = {
        f"results/{model}/{name}.json": result(MERGED if place < count else RIGHT)
        for model, count in wrong.items()
        for place, name in enumerate(TRUTH)
    }
    write(split_folder(folder, TRUTH), answers | {"benchmark_config.json": json.dumps(config)})
    return folder


@pytest.mark.parametrize(
    ("expected", "given"),
    [
        ({"saved/azure": "azure", "live/v1/mine": "mine"}, {}),
        ({"live/v1/mine": "v1", "live/v2/mine": "v2"}, {}),
        ({"saved/mine": "mine (saved)", "live/v2/mine": "v2"}, {}),
        ({"live/v1/mine": "mine (v1)", "live/v1/other": "other", "live/v2/mine": "v2"}, {}),
        ({"live/v1/mine": "mine (v1)", "live/v2/mine": "v2", "saved/v1": "v1"}, {}),
        ({"live/v1/mine": "v1", "live/v2/mine": "Ours"}, {"v2": "Ours"}),
        ({"live/v1/mine": "Ours (v1)", "live/v2/mine": "Ours (v2)"}, {"mine": "Ours"}),
        ({"live/v1/mine": "Ours", "live/v2/mine": "New"}, {"mine": "Ours", "live/v2/mine": "New"}),
        ({"saved/a": "b", "saved/b": "b (saved)"}, {"a": "b"}),
        ({"saved/llm-big": "Big"}, {"llm:big": "Big"}),
        ({"v1/mine": "v1/mine", "live/v1/mine": "live/v1/mine"}, {}),
    ],
)
def test_each_model_has_a_short_name_that_leads_back_to_it(expected, given):
    models = [ModelId(*name.rsplit("/", 1)) for name in expected]
    names = short_names(models, given)
    assert {str(model): name for model, name in names.items()} == expected
    assert all(called(name, models, names) == [model] for model, name in names.items())


def test_every_form_of_a_name_is_accepted_and_an_unclear_one_is_refused(tmp_path):
    benchmark = scoring.open_benchmark(folder_with(tmp_path, names={"v3": "Our splitter"}))
    for name in ("Our splitter", "v3", "live/v3", "mine (v3)", "v3/mine", "live/v3/mine", OURS):
        assert benchmark.find_model(name) == OURS
    with pytest.raises(scoring.InputError, match=r"v2.*v3"):
        scoring.score(folder_with(tmp_path), models="mine")


def test_the_commands_show_the_short_name_and_json_keeps_the_saved_one(tmp_path):
    folder = folder_with(tmp_path / "b", names={"v3": "Our splitter"})
    pagelens("report", folder, "--out", tmp_path / "report.html", "--no-images")
    gate = ("compare", folder, "Our splitter", "azure", "--max-drop", "0")
    said = [pagelens(*command).out for command in (("score", folder), ("decide", folder), gate)]
    for text in (*said, pagelens(*gate).err, repr(scoring.score(folder, results="live/v3"))):
        assert "Our splitter" in text and str(OURS) not in text
    assert "Our splitter" in (tmp_path / "report.html").read_text()
    first = pagelens("score", folder, "--json").json["models"][0]
    assert (first["results"], first["model"]) == OURS
    assert str(OURS) in pagelens(*gate, "--json").json["gate"]["failures"][0]


def test_the_leader_is_compared_with_the_baseline_and_then_with_the_runner_up(tmp_path):
    scores = scoring.score(folder_with(tmp_path, baseline="azure"))
    shown = {scores.label(m): f"{scores.value(m, scores.ranking_metric):.1%}" for m in scores.models}
    lead, sureness = sentences.lead(scores), verdicts.how_sure(scores)
    assert lead.index(shown["v3"]) < lead.index("azure") < lead.index(shown["azure"]) and "v2" not in lead
    assert scores.compare("azure", "v3").verdict.significant
    assert not scores.compare("v2", "v3").verdict.significant
    order = ["azure", "unlikely to be chance", "v2", shown["v2"], "could be chance"]
    assert sorted(order, key=sureness.index) == order


def test_a_tie_between_ones_own_runs_still_names_the_baseline(tmp_path):
    scores = scoring.score(folder_with(tmp_path, WRONG_DOCUMENTS | {"live/v2/mine": 1}, baseline="azure"))
    assert "azure" in sentences.lead(scores) and "azure" in verdicts.how_sure(scores)


def test_the_option_overrules_the_config_and_brings_its_model_along(tmp_path):
    folder, out = folder_with(tmp_path / "b", baseline="v2"), tmp_path / "report.html"
    scores = scoring.score(folder, results="live/v3", baseline="azure")
    assert [scores.label(model) for model in scores.ranked()] == ["v3", "azure"]
    pagelens("report", folder, "--out", out, "--no-images", "--baseline", "azure")
    assert "azure in use today" in " ".join(re.sub("<[^>]*>", " ", out.read_text()).split())
    assert scoring.score(folder, baseline="").baseline is None
    assert "nobody" in pagelens("decide", folder, "--baseline", "nobody").err


def test_names_in_the_config_that_fit_no_single_model_get_a_note(tmp_path):
    scores = scoring.score(folder_with(tmp_path, baseline="mine", names={"v9": "Next"}))
    unknown, unclear = (note.message for note in scores.notes)
    assert "v9" in unknown and str(OURS) in unclear and scores.baseline is None


def test_anonymising_keeps_the_baseline_and_drops_the_teams_words(tmp_path):
    folder = folder_with(tmp_path, names={"v3": "Secret"}, conclusion="Secret", max_error=0.1)
    hidden = anonymised(scoring.score(folder, baseline="azure"))
    assert hidden.label(hidden.baseline) == "Model C" and hidden.benchmark.config.max_error == 0.1
    assert "Secret" not in hidden.benchmark.config.model_dump_json() + repr(hidden)


def test_a_price_goes_by_any_name_and_the_narrowest_wins(tmp_path):
    prices = {"mine": {"page": 1}, "Ours": {"page": 2}}
    benchmark = scoring.open_benchmark(folder_with(tmp_path, names={"v3": "Ours"}, prices=prices))
    assert [benchmark.price(benchmark.find_model(name)).page for name in ("v2", "v3")] == [1, 2]


def test_a_long_name_gives_way_only_to_a_runs_name_that_the_user_chose():
    long = "text-intfloat-e5-small-v2-best-query_prefix"
    for results, name, label in [
        ("live/e5", long, "e5"),
        ("live/e5", "bm25", "bm25"),
        ("live/20261229-171730", long, long),
        ("saved", long, long),
    ]:
        assert list(short_names([ModelId(results, name)], {}).values()) == [label]
