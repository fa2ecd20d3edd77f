from statistics import median

import pytest
from pytest import approx
from sklearn.metrics import accuracy_score, f1_score

from pagelens import scoring
from pagelens.scoring.splitting.findings.cases import scored_errors
from pagelens.scoring.splitting.findings.errors import outcomes
from pagelens.scoring.statistics.votes import SHORTLIST, shortlist_length
from pagelens.scoring.wording.suspects import about_suspects

from support.folders import PACKETS, PAGES, split_folder, table, write

TRUTH = [("a", 1, 2), ("b", 3, 4), ("c", 5, 8), ("d", 9, 9), ("e", 10, 10), ("f", 11, 12)]
SAID = [("a", 1, 4), ("c", 5, 6), ("c", 7, 8), ("x", 9, 9), ("f", 11, 12), ("f", 11, 12)]
REPAIRED = {
    "merged": [*TRUTH[:2], *SAID[1:]],
    "cut in pieces": [SAID[0], TRUTH[2], *SAID[3:]],
    "wrong type": [*SAID[:3], TRUTH[3], *SAID[4:]],
    "missed": [*SAID, TRUTH[4]],
    "spurious": SAID[:-1],
}


def headline(scores):
    return scores.value(scores.models[0], scores.ranking_metric)


def gains_of(scores, model=None):
    return dict(scores.gains(model)[["kind", "gain"]].to_numpy())


@pytest.mark.parametrize("metric", ["typed_iou_f1", "boundary_f1", "page_level_accuracy", "oversegmentation"])
def test_a_gain_is_that_of_the_answer_repaired_by_hand(tmp_path, metric):
    def scored(name, said):
        return scoring.score(split_folder(tmp_path / name, {"d": TRUTH}, m={"d": said}), metric=metric)

    scores = scored("before", SAID)
    expected = {kind: headline(scored(kind, said)) - headline(scores) for kind, said in REPAIRED.items()}
    assert gains_of(scores) == approx(expected)
    improvements = [round(scores.ranking_metric.sign * gain, 9) for gain in scores.gains()["gain"]]
    assert improvements == sorted(improvements, reverse=True)


@pytest.mark.parametrize("iou", [0.5, 0.8, 1])
def test_the_bundled_gains_are_those_of_repairing_and_scoring_again(tmp_path, iou):
    def written(segments):
        return [(segment.type, segment.pages[0], segment.pages[-1]) for segment in segments]

    scores = scoring.score(PACKETS, iou=iou)
    model, names = scores.ranked()[0], scores.benchmark.item_names
    matches, expected = scores.matches(model), {}
    alignment, found = matches.alignment, outcomes(matches)
    truth = dict(zip(names, map(written, matches.truth), strict=True))
    for kind, errors in scored_errors(scores, model).items():
        said = dict(zip(names, map(written, matches.predicted), strict=True))
        for error in errors:
            true = written(alignment.truth.segments[i] for i in error.true if found.true[i] in (0, kind))
            gone = written(
                alignment.predicted.segments[i] for i in error.predicted if found.predicted[i] in (0, kind)
            )
            said[names[error.document]] = [s for s in said[names[error.document]] if s not in gone] + true
        repaired = scoring.score(split_folder(tmp_path / kind.name, truth, m=said), iou=iou)
        expected[str(kind)] = headline(repaired) - scores.value(model, scores.ranking_metric)
    assert gains_of(scores, model) == approx(expected)
    counts = dict(scores.gains(model)[["kind", "errors"]].to_numpy())
    assert counts == scores.errors(model)["error"].value_counts().to_dict()


def test_a_perfect_model_has_nothing_to_gain_and_one_without_types_gains_on_boundaries(tmp_path):
    untyped = [(None, 1, 4), *((None, *pages) for _, *pages in TRUTH[2:])]
    scores = scoring.score(split_folder(tmp_path, {"d": TRUTH}, good={"d": TRUTH}, bare={"d": untyped}))
    assert scores.gains("good").empty and list(scores.gains("good")) == ["kind", "errors", "gain"]
    assert gains_of(scores, "bare") == approx({"merged": 1 - 8 / 9})


@pytest.mark.parametrize("metric", ["accuracy", "macro_f1"])
def test_a_confused_pair_gains_what_scikit_learn_says(metric):
    def rescored(pair):
        fixed = (pages["true_class"] + " taken for " + pages["predicted_class"]) == pair
        repaired = pages.assign(said=pages["predicted_class"].mask(fixed, pages["true_class"]))
        return median(
            accuracy_score(*sides) if metric == "accuracy" else f1_score(*sides, average="macro")
            for _, part in repaired.groupby("partition")
            for sides in [(part["true_class"].tolist(), part["said"].tolist())]
        )

    scores = scoring.score(PAGES, models=["ink-profiles"], metric=metric)
    pages = scores.per_page().astype(str)
    assert scores.gains()["errors"].sum() == (pages["true_class"] != pages["predicted_class"]).sum()
    for kind, gain in list(gains_of(scores).items())[:3]:
        assert gain == approx(rescored(kind) - headline(scores))


@pytest.mark.parametrize("metric", ["ndcg", "map", "mrr"])
def test_a_search_gains_what_the_repaired_run_scores(tmp_path, metric):
    def scored(name, run):
        rows = [(query, rank, page) for query, pages in run.items() for rank, page in enumerate(pages, 1)]
        folder = write(tmp_path / name, files | {"results/s/m/rankings.csv": table("query,rank,id", rows)})
        return scoring.score(folder, k=3, metric=metric)

    judged = [(query, page, grade) for query in "qrst" for page, grade in (("a", 2), ("b", 1))]
    files = {"qrels.csv": table("query,id,relevance", judged)}
    run = {"q": "abc", "r": "cdb", "s": "cde"}
    repairs = {"ranked too low": {"r": "bcd"}, "partly found": {"r": "adb"}, "nothing found": {"s": "abe"}}
    repairs["no results"] = {"t": "abc"}
    scores = scored("before", run)
    expected = {kind: headline(scored(kind, run | fix)) - headline(scores) for kind, fix in repairs.items()}
    assert gains_of(scores) == approx(expected)
    assert scores.gains()["errors"].tolist() == [1] * 4


@pytest.mark.parametrize("name", [PACKETS, PAGES, "irs-packets", "tobacco800", "tabme", "rvl-cdip"])
def test_the_suspects_that_are_shown_are_few_and_called_ranked_only_if_they_are(request, name):
    scores = scoring.score(request.getfixturevalue("real_data") / name if isinstance(name, str) else name)
    for models in (scores.models, scores.models[:1]):
        doubts = scores.of_models(models).suspects()["doubt"].tolist()
        length, said = shortlist_length(doubts), about_suspects(doubts)
        shown, rest = doubts[:length], doubts[length:]
        assert 0 < length <= SHORTLIST
        assert ("cannot be ranked" in said) == (length > 1 and shown[0] == approx(shown[-1], abs=1e-6))
        assert "cannot be ranked" in said or all(doubt < shown[-1] for doubt in rest)
