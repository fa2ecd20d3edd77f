"""Data in memory scores as the same data in files does."""

import io
import pickle
import tempfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from pagelens import scoring
from pagelens.notebook import show

from support.folders import pdf, write
from support.strategies import tilings

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

NAMES = st.lists(st.sampled_from(["007", "7", "NA", "a, b", 'c"', "é", "1e3"]), min_size=2, unique=True)
CLASSES = st.sampled_from(["memo", "form", "1"])
SEGMENT_COLUMNS = ["document", "type", "start_page", "end_page"]


def of_files(tmp_path_factory, files):
    """The JSON of a folder that pandas and NumPy saved."""
    saved = {
        n: data.to_csv(index=False) if isinstance(data, pd.DataFrame) else data for n, data in files.items()
    }
    return scoring.score(write(tmp_path_factory.mktemp("files") / "evaluation", saved)).to_json()


@st.composite
def splits(draw):
    lengths = {name: draw(st.integers(1, 8)) for name in draw(NAMES)}
    truth, predicted = ({name: draw(tilings(pages)) for name, pages in lengths.items()} for _ in range(2))
    return truth, dict(list(predicted.items())[draw(st.integers(0, 1)) :])


def segment_frame(split):
    return pd.DataFrame([(name, *s) for name, own in split.items() for s in own], columns=SEGMENT_COLUMNS)


@settings(max_examples=25)
@given(splits())
def test_splits_give_the_json_of_their_files(tmp_path_factory, case):
    truth, predicted = map(segment_frame, case)
    expected = of_files(tmp_path_factory, {"truth.csv": truth, "results/imported/m.csv": predicted})
    assert scoring.evaluate(truth, {"m": predicted}).to_json() == expected
    as_floats = predicted.astype({"start_page": float}).set_index("document")
    assert scoring.evaluate(truth.to_dict("records"), {"m": as_floats}).to_json() == expected
    assert scoring.evaluate(case[0], {"m": case[1]}).to_json()["models"] == expected["models"]


@settings(max_examples=25)
@given(NAMES, st.data())
def test_labels_and_vectors_give_the_json_of_their_files(tmp_path_factory, ids, data):
    true, said = (data.draw(st.lists(CLASSES, min_size=len(ids), max_size=len(ids))) for _ in range(2))
    vectors = np.random.default_rng(len(ids)).normal(size=(len(ids), 5))
    np.savez(archive := io.BytesIO(), ids=ids, vectors=vectors)
    labels, predictions = (pd.DataFrame({"id": ids, "label": own}) for own in (true, said))
    model = {
        "results/imported/m/predictions.csv": predictions,
        "results/imported/m/embeddings.npz": archive.getvalue(),
    }
    expected = of_files(tmp_path_factory, {"labels.csv": labels, **model})
    by_id = dict(zip(ids, true, strict=True))
    for truth, answers, embeddings in [
        (labels, predictions, pd.DataFrame({"id": ids, "vector": list(vectors)})),
        (by_id, np.array(said), vectors),
        (pd.Series(by_id), pd.Series(said, ids)[::-1], dict(zip(ids, vectors, strict=True))),
        (by_id, said, {"ids": ids, "vectors": vectors}),
    ]:
        result = {"predictions": answers, "embeddings": embeddings}
        assert scoring.evaluate(truth, {"m": result}).to_json() == expected


@settings(max_examples=25)
@given(st.dictionaries(st.sampled_from(["q1", "q2", "q3"]), st.tuples(NAMES, NAMES), min_size=1))
def test_searches_give_the_json_of_their_files(tmp_path_factory, queries):
    grades = {
        query: {name: 1 + i % 2 for i, name in enumerate(judged)} for query, (judged, _) in queries.items()
    }
    ranked = {query: found for query, (_, found) in queries.items()}
    scored = {query: {name: -rank for rank, name in enumerate(found)} for query, found in ranked.items()}
    qrels, run = (
        pd.DataFrame([(q, *pair) for q in own for pair in own[q].items()], columns=["query", "id", last])
        for own, last in ((grades, "relevance"), (scored, "score"))
    )
    expected = of_files(tmp_path_factory, {"qrels.csv": qrels, "results/imported/m/rankings.csv": run})
    for truth, result in [(qrels, run), (grades, ranked), (grades, scored)]:
        assert scoring.evaluate(truth, {"m": result}).to_json() == expected


def test_start_flags_confidences_and_attributes_are_read():
    attributes = pd.DataFrame({"document": ["a", "b"], "source": ["fax", "scan"]})
    results = {"flags": {"a": np.array([1, 0, 0]), "b": [True, False]}, "sure": {"a": [(None, 1, 3, 0.25)]}}
    scores = scoring.evaluate({"a": [1, 0, 1], "b": [1, 0]}, results, attributes=attributes)
    by_source = scores.by("source").query("model == 'flags'")
    assert dict(zip(by_source["value"], by_source["straight_through_rate"], strict=True)) == {
        "fax": 0,
        "scan": 1,
    }
    (segment,) = scores.benchmark.results[scores.benchmark.find_model("sure")].predictions["a"]
    assert segment.confidence == 0.25


def test_each_partition_has_its_own_answers():
    partitions = {"p": {"train": [0, 1], "test": [2, 3]}, "q": pd.DataFrame({"id": [0, 1], "role": "test"})}
    result = {"p": {2: 0, 3: 1.0}, "q": {0: {0: 0.9, 1: 0.1}, 1: {0: 0.8, 1: 0.2}}}
    scores = scoring.evaluate(np.array([0, 1, 0, 1]), {"m": result}, partitions=partitions)
    assert scores.per_partition()["accuracy"].tolist() == [1, 0.5]


def test_it_is_saved_as_a_folder_with_its_pdfs_and_never_over_one(tmp_path):
    write(tmp_path, {"pdfs/a.pdf": pdf(2)})
    scores = scoring.evaluate({"a": [("memo", 1, 2)]}, {"org/m": {"a": [("memo", 1, 1)]}}, root=tmp_path)
    assert "data:image/jpeg" in show(scores, "a").html
    folder = pickle.loads(pickle.dumps(scores)).save(tmp_path / "new" / "evaluation")
    assert scoring.score(folder).to_json() == scores.to_json() and (folder / "pdfs/a.pdf").is_file()
    with pytest.raises(scoring.InputError, match="there already"):
        scores.save(folder)
    with pytest.raises(scoring.InputError, match="read from a folder"):
        scoring.score(folder).save(tmp_path / "other")
    assert [path.name for path in folder.parent.iterdir()] == ["evaluation"]


@pytest.mark.parametrize(
    ("truth", "results", "words"),
    [
        (["a", "b"], {"m": ["a"]}, "The model “m”: Give one answer for each of the truth's 2 items"),
        (["a", "b"], {"m": np.eye(2)}, "could be vectors, or scores for classes"),
        (["a", "b"], ["a", "b"], "names of their models"),
        (["a", "b"], {"m": ["a", "b"], "M": ["a", "b"]}, "share a file"),
        (["a", "b"], {"../m": ["a", "b"]}, "name of a file"),
        ({1: "a", "1": "b"}, {}, "same as text"),
        ({"q": [1]}, {}, "start flags or relevant ids"),
        ({"d": [("a", 2, 1)]}, {}, "Its range 2–1 runs backwards"),
        ({"d": [("a", 1, 2)]}, {"m": {"d": [5]}}, "Document “d”: “5” is no segment"),
        ("absent.csv", {}, "there is no file “absent.csv”"),
        ({}, {}, "not empty"),
        (pd.DataFrame({"x": [1]}), {}, "^truth.csv: "),
    ],
)
def test_what_cannot_be_used_is_named(truth, results, words):
    with pytest.raises(scoring.InputError, match=words):
        scoring.evaluate(truth, results)


def test_a_problem_is_a_warning():
    with pytest.warns(UserWarning, match="No result for 1 document"):
        scoring.evaluate({"a": [(1, 2)], "b": [(1, 2)]}, {"m": {"a": [(1, 1)]}})


def assert_one_answer(tmp_path_factory, files, evaluated, listed):
    """A folder, `evaluate` and a `score_*` function give the same value for each of the latter's metrics."""
    saved = {name: table.to_csv(index=False) for name, table in files.items()}
    folder = write(tmp_path_factory.mktemp("files") / "benchmark", saved)
    for scores in (scoring.score(folder), evaluated, scoring.score(evaluated.save(folder.parent / "saved"))):
        assert {key: scores.value(scores.ranked()[0], scores.metric(key)) for key in listed} == listed


@seed(1)
@settings(max_examples=15)
@given(tilings(6), st.lists(st.tuples(st.just("memo"), st.integers(0, 8), st.integers(0, 8)), min_size=1))
def test_every_way_in_scores_an_untidy_split_alike(tmp_path_factory, true, said):
    files = {"truth.csv": segment_frame({"d": true}), "results/s/m.csv": segment_frame({"d": said})}
    evaluated = scoring.evaluate({"d": true}, {"m": {"d": said}})
    listed = {key: value for key, value in scoring.score_split(true, said).items() if value is not None}
    assert_one_answer(tmp_path_factory, files, evaluated, listed)


@seed(2)
@settings(max_examples=20)
@given(st.data())
def test_every_way_in_scores_labels_alike(tmp_path_factory, data):
    forms = st.sampled_from([[0, 1], [False, True], [0.0, 1.0], ["0", "1"], ["memo", "a, b", "NA"]])
    ids, classes, predicted = data.draw(NAMES), data.draw(forms), data.draw(forms)
    true = pd.Series({name: data.draw(st.sampled_from(classes)) for name in ids})
    answered = data.draw(st.permutations(ids))[data.draw(st.integers(0, 1)) :]
    said = pd.Series({name: data.draw(st.sampled_from(predicted)) for name in answered})
    labels, predictions = (
        own.convert_dtypes().rename_axis("id").reset_index(name="label") for own in (true, said)
    )
    files = {"labels.csv": labels, "results/s/m/predictions.csv": predictions}
    evaluated = scoring.evaluate(true, {"m": said})
    assert_one_answer(tmp_path_factory, files, evaluated, scoring.score_labels(true, said))


@seed(3)
@settings(max_examples=15)
@given(st.lists(st.tuples(NAMES, st.integers(0, 2), NAMES), min_size=1, max_size=3))
def test_every_way_in_scores_rankings_alike(tmp_path_factory, queries):
    relevant = {f"q{q}": names[:count] for q, (names, count, _) in enumerate(queries)}
    ranked = {f"q{q}": found for q, (*_, found) in enumerate(queries)}
    judged = [(q, name, 1) for q in relevant for name in relevant[q]] + [(q, "x", 0) for q in relevant]
    found = [(q, name, rank) for q in ranked for rank, name in enumerate(ranked[q])]
    files = {
        "qrels.csv": pd.DataFrame(judged, columns=["query", "id", "relevance"]),
        "results/s/m/rankings.csv": pd.DataFrame(found, columns=["query", "id", "rank"]),
    }
    evaluated = scoring.evaluate(relevant, {"m": ranked})
    assert_one_answer(tmp_path_factory, files, evaluated, scoring.score_rankings(relevant, ranked))


def evaluated_accuracy(true, said):
    return scoring.evaluate(true, {"m": said}).leaderboard()["accuracy"][0]


def listed_accuracy(true, said):
    return scoring.score_labels(true, said)["accuracy"]


@pytest.mark.parametrize("accuracy", [evaluated_accuracy, listed_accuracy])
def test_booleans_are_0_and_1_and_series_are_paired_by_name_or_else_by_position(accuracy):
    assert accuracy([0, 1, 1, 1], np.array([False, True, True, False])) == 0.75
    assert accuracy([False, True], [0, 1]) == accuracy([0, False, True], [False, 0, 1]) == 1
    named, default = pd.Series(["a", "b", "c"], ["x", "y", "z"]), pd.Series(["a", "b", "c"])
    sampled, shuffled = default.set_axis([7, 0, 5]), default.set_axis([2, 0, 1])
    assert accuracy(named, named[::-1]) == accuracy(sampled, sampled[::-1]) == 1
    for one, other in [(named, default), (sampled, default), (shuffled, ["a", "b", "c"])]:
        assert accuracy(one, other) == accuracy(other, one) == 1
    for one, other in [(default, shuffled), (shuffled, default)]:
        with pytest.raises(scoring.InputError, match="in another order"):
            accuracy(one, other)
    with pytest.raises(scoring.InputError, match="one answer for each"):
        accuracy(default, default[:2])


def test_a_query_with_no_relevant_page_counts():
    relevant, ranked = {"q": ["a"], "r": []}, {"q": ["a"], "r": ["a"]}
    assert scoring.evaluate(relevant, {"m": ranked}).leaderboard()["map@10"].tolist() == [0.5]
    assert scoring.score_rankings(relevant, ranked)["map@10"] == 0.5


def test_nothing_is_written_and_nothing_of_the_working_folder_is_read(tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path, {"evaluation/truth.csv": "document,start_page,end_page\na,1,2\n"}))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "absent"))
    assert evaluated_accuracy(["a", "b"], ["a", "a"]) == 0.5


@pytest.mark.parametrize(
    ("truth", "result", "key", "options", "expected"),
    [
        (
            ("gold.csv", "document,type,start_page,end_page\na,memo,1,4\n"),
            ("run.tsv", "document\ttype\tstart_page\tend_page\na\tmemo\t1\t3\n"),
            *("typed_iou_f1", {"iou": 0.5}, 1),
        ),
        (("g.json", '{"a": [1, 0, 1]}'), ("r.json", '{"a": [1, 0, 1]}'), "boundary_f1", {}, 1),
        (
            ("g.jsonl", '{"file_name": "a.pdf", "segments": [{"type": "x", "pages": [1, 2]}]}'),
            ("a.json", '{"output": [{"name": "x", "pages": [1]}]}'),
            *("page_level_accuracy", {}, 0.5),
        ),
        (("g.csv", "id,label\na,x\nb,y\n"), ("r.csv", "id,pred\nb,x\na,x\n"), "accuracy", {}, 0.5),
        (("g.301", "q 0 a 1\n"), ("r.txt", "q Q0 b 1 2 t\nq Q0 a 2 1 t\n"), "mrr@2", {"k": 2}, 0.5),
    ],
)
def test_loose_files_are_given_by_path_and_settings_as_keywords(
    tmp_path, truth, result, key, options, expected
):
    write(tmp_path, dict([truth, result]))
    scores = scoring.evaluate(str(tmp_path / truth[0]), {"mine": tmp_path / result[0]}, **options)
    saved = scoring.score(scores.save(tmp_path / "saved"), scores.settings)
    for board in (scores.leaderboard(), saved.leaderboard()):
        assert board[["model", key]].to_numpy().tolist() == [["mine", expected]]
