import numpy as np
import pytest
import pytrec_eval
from hypothesis import given
from hypothesis import strategies as st
from sklearn.decomposition import PCA
from sklearn.metrics import accuracy_score, f1_score
from sklearn.preprocessing import normalize

from pagelens import scoring
from pagelens.scoring.images.embeddings.neighbours import nearest

from support import literal
from support.folders import metrics, notes, npz, table, write

IDS = st.sampled_from(["007", "7", "a#1", "b", "c", "d10", "d9", "NA"])


@pytest.mark.parametrize(("ap", "expected"), [("hits", 0.7222), ("min", 0.2167), ("all", 0.1083)])
def test_the_three_denominators(ap, expected):
    ranking = [0, -1, 1, -2, -3, 2, -4, -5, -6, -7]
    assert scoring.score_rankings([range(20)], [ranking], ap=ap)["map@10"] == pytest.approx(
        expected, abs=5e-5
    )


@given(
    st.lists(st.tuples(st.sets(IDS), st.lists(IDS, max_size=9)), min_size=1, max_size=4),
    st.integers(1, 10),
    st.sampled_from(["hits", "min", "all"]),
)
def test_average_precision_is_the_literal_scorers(queries, k, ap):
    expected = np.mean([literal.average_precision(*query, k, ap) for query in queries])
    assert scoring.score_rankings(*zip(*queries, strict=True), k=k, ap=ap)[f"map@{k}"] == pytest.approx(
        expected
    )


@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("abcd")), min_size=1))
def test_classification_is_scikit_learns(pairs):
    true, predicted = zip(*pairs, strict=True)
    expected = {
        "accuracy": accuracy_score(true, predicted),
        "macro_f1": f1_score(true, predicted, average="macro"),
    }
    assert scoring.score_labels(true, predicted) == pytest.approx(expected)


@given(
    st.dictionaries(IDS, st.dictionaries(IDS, st.integers(0, 3), min_size=1), min_size=1),
    st.dictionaries(IDS, st.dictionaries(IDS, st.sampled_from([0.5, 1.0, 2.0]), min_size=1), min_size=1),
)
def test_trec_files_score_as_trec_eval_with_ties_and_unanswered_queries(tmp_path_factory, qrels, run):
    files = {
        "qrels.txt": "\ufeff"
        + "".join(f"{q} 0 {d} {grade}\n" for q in qrels for d, grade in qrels[q].items()),
        "results/s/m/run.txt": "".join(
            f"{q} Q0 {d} 1 {score} x\n" for q in run for d, score in run[q].items()
        ),
    }
    found = metrics(write(tmp_path_factory.mktemp("trec"), files), ap="all", k=5)
    names = {"map@5": "map_cut_5", "precision@5": "P_5", "recall@5": "recall_5", "ndcg@5": "ndcg_cut_5"}
    reference = pytrec_eval.RelevanceEvaluator(qrels, {*names.values(), "recip_rank"}).evaluate(run).values()
    for ours, theirs in names.items():
        assert found[ours] == pytest.approx(sum(query[theirs] for query in reference) / len(qrels))
    within_k = [query["recip_rank"] for query in reference if query["recip_rank"] >= 1 / 5]
    assert found["mrr@5"] == pytest.approx(sum(within_k) / len(qrels))


@pytest.mark.parametrize(
    ("length", "pca", "unit"), [(40, 8, False), (90, 8, False), (6, 8, False), (6, 0, True)]
)
def test_embeddings_rank_as_scikit_learns_pca_and_a_full_sort(tmp_path, length, pca, unit):
    rng = np.random.default_rng(0)
    labels = rng.integers(0, 4, 100)
    vectors = rng.normal(size=(4, length))[labels] + 2 * rng.normal(size=(100, length))
    roles = ["train"] * 60 + ["val"] * 10 + ["test"] * 30
    files = {
        "labels.csv": table("id,label", enumerate(labels)),
        "partitions/p.csv": table("id,role", enumerate(roles)),
        "results/s/m/embeddings.npz": npz([str(i) for i in range(99, -1, -1)], vectors[::-1]),
    }
    if length > pca > 0:
        vectors = normalize(
            PCA(pca, svd_solver="full").fit(normalize(vectors[:60])).transform(normalize(vectors))
        )
    elif unit:
        vectors = normalize(vectors)
    precisions = []
    for query in range(70, 100):
        ranking = np.argsort(np.linalg.norm(vectors[:60] - vectors[query], axis=1)).tolist()
        relevant = set(np.flatnonzero(labels[:60] == labels[query]))
        precisions.append(literal.average_precision(relevant, ranking, 10, "min"))
    found = metrics(write(tmp_path, files), pca=pca, normalise=unit, ap="min")
    assert (found["map@10"], found["accuracy"]) == (pytest.approx(np.mean(precisions)), None)


@pytest.mark.parametrize("shape", [(300, 3), (3000, 12)], ids=["numpy", "faiss"])
@pytest.mark.parametrize("offset", [0, 1e7])
def test_tied_neighbours_keep_the_order_of_the_labels(offset, shape):
    gallery = np.random.default_rng(1).integers(0, 2, shape) + offset
    rows, _ = nearest(gallery.astype(float), gallery[:40].astype(float), 50)
    distances = ((gallery[:40, None] - gallery) ** 2).sum(axis=2)
    assert (rows == np.argsort(distances, axis=1, kind="stable")[:, :50]).all()


LABELS = table("id,label", [(1, "a"), (2, "a"), (3, "b"), (4, "b")])


def test_an_image_never_retrieves_itself(tmp_path):
    rankings = table("query,rank,id", [(1, 0, 1), (1, 5, 2), (1, 9, 3)])
    write(tmp_path, {"labels.csv": LABELS, "results/s/m/rankings.csv": rankings})
    assert metrics(tmp_path, k=1)["map@1"] == 1


def test_odd_results_keep_their_place_and_are_noted(tmp_path):
    files = {
        "labels.csv": LABELS + "5,a\n",
        "partitions/p.csv": table(
            "id,role", [(1, "test"), (2, "train"), (3, "test"), (4, "train"), (5, "val")]
        ),
        "results/s/m/rankings.csv": table("query,rank,id", [(1, 1, "x"), (1, 2, 5), (1, 3, 2), (1, 4, 2)]),
    }
    assert metrics(write(tmp_path, files))["map@10"] == pytest.approx(1 / 3 / 2)
    for note in ("Unanswered queries", "repeated result", "match no label", "outside the gallery"):
        assert note in notes(tmp_path)


def test_partitions_give_the_median_and_views_open_on_the_lower_middle_one(tmp_path):
    files = {"labels.csv": LABELS}
    for name, right in {"p0": 4, "p1": 0, "p2": 3, "p3": 4}.items():
        files[f"partitions/{name}.csv"] = table("id,role", [(image, "test") for image in range(1, 5)])
        files[f"results/s/m/{name}/predictions.csv"] = table(
            "id,label", list(zip("1234", "aabb", strict=True))[:right]
        )
    scores = scoring.score(write(tmp_path, files))
    assert scores.leaderboard()["accuracy"][0] == 0.875
    assert scores.per_partition()["accuracy"].tolist() == [1, 0, 0.75, 1]
    assert scores.per_class().set_index("class")["accuracy"].to_dict() == {"a": 1, "b": 0.75}
    assert scores.median_partition() == "p2"
