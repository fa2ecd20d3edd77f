"""Data in memory scores as the same data in files does."""

import io
import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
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
        ({"d": [("a", 1, 2)]}, {"m": {"d": [("a", 2, 1)]}}, "Document “d”: A segment ends before"),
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
