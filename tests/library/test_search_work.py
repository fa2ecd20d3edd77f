"""A search is not repeated or started without need, and what is kept of it is bounded."""

from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pytest

from pagelens import scoring
from pagelens.pages import errors
from pagelens.scoring.analysis.sensitivity import against_pca
from pagelens.scoring.core.memo import Bounded
from pagelens.scoring.images.embeddings import neighbours, search
from pagelens.scoring.images.embeddings.pca import Pca

from support.folders import PAGES
from support.pages import Site


@pytest.fixture
def searches(cache_folder):
    with patch.object(search, "nearest", wraps=search.nearest) as counted:
        yield counted


def first_map(benchmark, k):
    scores = scoring.score(benchmark, scoring.Settings(k=k))
    return scores.value_in(scores.models[0], scores.metric("map"), "p0")


def test_a_smaller_k_never_searches_and_gives_what_its_own_search_would(searches):
    benchmark = scoring.open_benchmark(PAGES)
    shallow = first_map(benchmark, 7)
    first_map(benchmark, 990)
    assert searches.call_count == 2
    assert [first_map(where, k) for where in (benchmark, PAGES) for k in (1000, 60, 7)][2::3] == [shallow] * 2
    assert searches.call_count == 2


def test_the_retrieval_page_searches_only_the_partition_that_it_shows(searches):
    assert "pl-ranks" in Site(PAGES).open("retrieval?partition=p3").blocks["listing queries"]
    assert searches.call_count == 3


def test_a_sweep_fits_once_for_each_model_and_scores_as_each_size_does(cache_folder, tmp_path, monkeypatch):
    scores = scoring.score(PAGES, models=["tiny-pixels"])
    with patch.object(Pca, "fit", wraps=Pca.fit) as fit:
        (curve,) = against_pca(scores, "p0").curves.values()
    assert fit.call_count == 1 and list(curve) == sorted(curve)
    monkeypatch.setenv("PAGELENS_CACHE_DIR", str(tmp_path))
    alone = scoring.score(PAGES, replace(scores.settings, pca=16), models=["tiny-pixels"])
    assert curve[16] == pytest.approx(alone.value_in(alone.models[0], alone.metric("map"), "p0"))


def test_a_long_sweep_waits_to_be_asked_for(searches, monkeypatch):
    monkeypatch.setattr(errors, "_SECONDS_UNASKED", 0)
    site = Site(PAGES)
    assert "section pca" not in site.open("errors?part=sensitivity").blocks and searches.call_count == 3
    assert "section pca" in site.open("errors?part=sensitivity&sizes=1").blocks


def test_identical_vectors_keep_the_gallerys_order_and_need_no_deeper_search():
    vectors = np.random.default_rng(0).normal(size=(600, 8))
    vectors[::3] = 0
    with patch.object(
        neighbours._Index, "search", autospec=True, side_effect=neighbours._Index.search
    ) as passes:
        rows, _ = neighbours.nearest(vectors, vectors[:90], 10)
    distances = ((vectors[:90, None] - vectors) ** 2).sum(axis=2)
    assert (rows == np.argsort(distances, kind="stable")[:, :10]).all() and passes.call_count == 1


def test_large_results_are_dropped_oldest_first_and_with_their_owner():
    class Owner:
        pass

    kept, owner, made = Bounded("test", 10, len), Owner(), []

    def get(of, text):
        return kept.get(of, text, lambda: made.append(text) or text)

    for text in ("aaaa", "bbbb", "aaaa", "cccc", "aaaa", "bbbb"):
        get(owner, text)
    assert made == ["aaaa", "bbbb", "cccc", "bbbb"]
    get(Owner(), "dd")
    for text in ("ee", "aaaa", "bbbb"):
        get(owner, text)
    assert made[4:] == ["dd", "ee"]
