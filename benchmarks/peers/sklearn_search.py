"""Each model's median mAP@10, from scikit-learn's PCA and neighbours. It takes a benchmark folder."""

import csv
import json
import sys
from pathlib import Path

import numpy as np
from sklearn.decomposition import PCA
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import normalize


def rows(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(path.read_text().splitlines()))


def mean_average_precision(vectors: np.ndarray, labels: np.ndarray, roles: np.ndarray) -> float:
    train, test = roles == "train", roles == "test"
    pca = PCA(128, svd_solver="full").fit(vectors[train])
    gallery, queries = (normalize(pca.transform(vectors[side])) for side in (train, test))
    found = NearestNeighbors(n_neighbors=10).fit(gallery).kneighbors(queries, return_distance=False)
    relevant = labels[train][found] == labels[test][:, None]
    precisions = (relevant.cumsum(axis=1) / np.arange(1, 11) * relevant).sum(axis=1)
    return float(np.mean(precisions / np.maximum(relevant.sum(axis=1), 1)))


folder, scores = Path(sys.argv[1]), {}
label_of = {row["id"]: row["label"] for row in rows(folder / "labels.csv")}
partitions = [{row["id"]: row["role"] for row in rows(path)} for path in (folder / "partitions").iterdir()]
for path in folder.glob("results/*/*/embeddings.npz"):
    with np.load(path) as saved:
        ids, vectors = saved["ids"].tolist(), normalize(saved["vectors"].astype(float))
    labels = np.array([label_of[name] for name in ids])
    roles = [np.array([partition[name] for name in ids]) for partition in partitions]
    scores[path.parent.name] = np.median([mean_average_precision(vectors, labels, own) for own in roles])
print(json.dumps(scores))
