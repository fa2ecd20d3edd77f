"""The map, the lasso and the neighbours of one image."""

import numpy as np
import pytest

from pagelens import scoring
from pagelens.scoring.images.embeddings import similar

from support.folders import npz, table, write
from support.pages import Site


@pytest.fixture
def clusters(tmp_path):
    vectors = np.repeat(np.eye(3), 8, axis=0) + np.random.default_rng(0).normal(0, 0.01, (24, 3))
    files = {
        "labels.csv": table("id,label", [(f"i{image}", "abc"[image // 8]) for image in range(24)]),
        "partitions/p.csv": table(
            "id,role", [(f"i{image}", ("train", "test")[image % 2]) for image in range(24)]
        ),
        "results/s/m/embeddings.npz": npz([f"i{image}" for image in range(24)], vectors),
        "results/s/r/rankings.csv": "query,rank,id\ni1,1,i8\n",
    }
    return write(tmp_path, files)


def map_of(folder):
    scores = scoring.score(folder)
    return similar.mapped(scores, similar.embeddings_of(scores, scores.models[0], "p"))


def test_the_map_is_seeded_and_cached_and_keeps_classes_together(clusters, cache_folder, monkeypatch):
    places = map_of(clusters).places
    distances = np.linalg.norm(places[:, None] - places, axis=2) + np.eye(24)
    assert (distances.argmin(axis=1) // 8 == np.arange(24) // 8).all()
    monkeypatch.setenv("PAGELENS_CACHE_DIR", str(cache_folder / "other"))
    assert (map_of(clusters).places == places).all()
    monkeypatch.delattr(similar, "_laid_out")
    assert (map_of(clusters).places == places).all()


def test_a_lasso_selects_what_it_encloses_and_a_sample_says_so(clusters, monkeypatch):
    left = int((map_of(clusters).places[:, 0] < 0.5).sum())
    assert (
        f"{left} images in the lasso"
        in Site(clusters).open("similarity?lasso=-1,-1,0.5,-1,0.5,2,-1,2").text()
    )
    assert "in the lasso" not in Site(clusters).open("similarity?lasso=1,x&colour=result").text()
    monkeypatch.setattr(similar, "MOST_MAPPED", 10)
    assert "random sample of 10 of the 24 images" in Site(clusters).open("similarity").text()


def test_a_training_image_has_neighbours_and_a_ranking_stands_in_for_vectors(clusters):
    scores = scoring.score(clusters, scoring.Settings(k=7))
    with_vectors, with_ranking = scores.models
    assert {found.image for found in similar.neighbours(scores, with_vectors, "p", 0)} == set(range(1, 8))
    assert similar.neighbours(scores, with_ranking, "p", 1) == [(8, None)]
    site = Site(clusters)
    assert "neither a vector nor a ranking" in site.open("similarity?part=neighbours&image=i0").text()
    assert "./similarity?" in site.open("retrieval").blocks["listing queries"]
