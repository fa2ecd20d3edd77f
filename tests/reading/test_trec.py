import gzip
import json
from itertools import cycle

import numpy as np
import pandas as pd
import pytest
import pytrec_eval
from pytest import approx

from pagelens import scoring
from pagelens.scoring.images.findings.lookup import look_up
from pagelens.scoring.readers.images.recognise import result_files, truth_files

from support.folders import metrics, notes, write

QRELS = {"007": {"a#1": 1, "10": 2, "9": 0}, "7": {"b": 1}, "unanswered": {"b": 1}}
RUN = {"007": {"9": 1.0, "10": 1.0, "a#1": 0.5, "c": 1.0}, "7": {"a#1": 2.0, "b": -1e-3}}
NAMES = {"map@10": "map_cut_10", "ndcg@10": "ndcg_cut_10", "precision@10": "P_10", "mrr@10": "recip_rank"}


def trec_folder(folder, more_qrels="", more_run=""):
    qrels = "".join(
        f"{query}\t0 {name}  {grade}\r\n" for query in QRELS for name, grade in QRELS[query].items()
    )
    run = "".join(f"{query} Q0 {name} 1 {score} tag\n" for query in RUN for name, score in RUN[query].items())
    files = {"qrels.txt": qrels + more_qrels, "results/s/m/run.txt": run + more_run}
    return write(folder, {name: text.encode("utf-8-sig") for name, text in files.items()})


def test_ties_odd_ids_and_an_unanswered_query_score_as_in_trec_eval(tmp_path):
    by_query = pytrec_eval.RelevanceEvaluator(QRELS, set(NAMES.values())).evaluate(RUN)
    found = metrics(trec_folder(tmp_path), ap="all")
    for ours, theirs in NAMES.items():
        assert found[ours] == approx(sum(row[theirs] for row in by_query.values()) / len(QRELS))
    assert "“unanswered”" in notes(tmp_path)


def test_a_repeated_result_or_judgement_counts_once_and_is_noted(tmp_path):
    plain = metrics(trec_folder(tmp_path / "plain"), ap="all")
    repeated = trec_folder(tmp_path / "repeated", "7 0 b 1\n", "7 Q0 b 3 -5 tag\n")
    assert metrics(repeated, ap="all") == plain
    assert "judged twice" in notes(repeated) and "repeat" in notes(repeated).lower()


def rows(nested):
    return [(query, name, value) for query in nested for name, value in nested[query].items()]


def lines(form, nested, header=""):
    return header + "".join(form.format(*row) + "\n" for row in rows(nested))


def parquet(nested):
    return pd.DataFrame(rows(nested), columns=["q_id", "doc_id", "score"]).to_parquet()


BEIR = lines("{}\t{}\t{}", QRELS, "query-id\tcorpus-id\tscore\n")
QRELS_FORMS = {
    "qrels/test.tsv": BEIR,
    "qrels/dev.tsv": "Judged in May\r" + BEIR.replace("\n", "\r"),
    "qrels.tsv": lines("{}\t0\t{}\t{}", QRELS),
    "qrels.txt": BEIR,
    "qrels.json": json.dumps(QRELS),
    "qrels.txt.gz": gzip.compress(lines("{} 0 {} {}", QRELS).encode()),
    "qrels.parquet": parquet(QRELS),
}
RUN_FORMS = {
    "run.json": json.dumps(RUN),
    "run.json.gz": gzip.compress(json.dumps({"mteb_model_meta": {}, "default": {"test": RUN}}).encode()),
    "run.trec": lines("{} Q0 {} 1 {} tag", RUN),
    "run.txt.gz": gzip.compress(lines("{} Q0 {} 1 {} tag", RUN).encode()),
    "run.parquet": parquet(RUN),
    "rankings.csv.gz": gzip.compress(lines("{},{},{}", RUN, "query,id,score\n").encode()),
}


@pytest.mark.parametrize(("qrels", "run"), list(zip(QRELS_FORMS, cycle(RUN_FORMS), strict=False)))
def test_every_form_of_qrels_and_run_scores_alike_and_is_recognised(tmp_path, qrels, run):
    expected = metrics(trec_folder(tmp_path / "trec"))
    folder = write(tmp_path / "other", {qrels: QRELS_FORMS[qrels], f"results/s/m/{run}": RUN_FORMS[run]})
    assert metrics(folder) == expected

    sources = [(truth_files, folder / qrels, ""), (result_files, folder / "results/s/m" / run, "results/s/m")]
    for recognise, source, place in sources:
        renamed = source.rename(source.with_name(f"saved{''.join(source.suffixes)}"))
        write(
            tmp_path / "made" / place, {name: path.read_bytes() for name, path in recognise(renamed).items()}
        )
    assert metrics(tmp_path / "made") == expected


def test_beir_is_scored_on_its_test_split_and_other_splits_are_never_guessed(tmp_path):
    other = "query-id\tcorpus-id\tscore\nz\tz\t1\n"
    folder = write(tmp_path, {"qrels/dev.tsv": other, "qrels/test.tsv": BEIR, "qrels/train.tsv": other})
    assert len(scoring.open_benchmark(folder).judgements.queries) == len(QRELS)
    (folder / "qrels/test.tsv").unlink()
    with pytest.raises(scoring.InputError, match="Rename the one to score against"):
        scoring.open_benchmark(folder)


@pytest.mark.parametrize("run", ['{"7": ["b"]}', '{"7": {"b": null}}', '{"7": {"b": true}}', "[1]"])
def test_a_json_run_of_another_shape_is_refused(tmp_path, run):
    folder = write(tmp_path, {"qrels.txt": "7 0 b 1", "results/s/m/run.json": run})
    assert metrics(folder)["map@10"] == 0
    assert "form" in notes(folder) or "not a number" in notes(folder)


@pytest.mark.parametrize("name", ["other/page7", "page7.png"])
def test_ids_match_exactly_unless_the_labels_list_the_pages(tmp_path, name):
    folder = write(tmp_path, {"qrels.txt": "q 0 page7 1", "results/s/m/run.txt": f"q Q0 {name} 1 2 m"})
    assert metrics(folder)["map@10"] == 0
    assert f"“{name}” is not “page7”" in notes(folder)
    assert metrics(write(folder, {"labels.csv": "id,label\npage7,memo\n"}))["map@10"] == 1


@pytest.mark.parametrize(
    ("name", "queries", "path"),
    [
        ("0", {}, ""),
        ("0", {"queries.csv": "id\n0\n"}, "0.png"),
        ("a", {}, "0.png"),
        ("a", {"queries.jsonl": '{"_id": "a", "text": "Who signed?"}'}, ""),
    ],
)
def test_a_query_is_a_page_only_where_it_is_meant_to_be(tmp_path, name, queries, path):
    files = {
        "labels.csv": f"id,label,path\n{name},memo,0.png\n1,memo,1.png\n",
        "qrels.txt": f"{name} 0 1 1",
        "results/s/m/run.txt": f"{name} Q0 1 1 2 m",
    }
    benchmark = scoring.open_benchmark(write(tmp_path, files | queries))
    (query,) = benchmark.judgements.queries
    assert benchmark.catalogue.paths[query] == path
    assert look_up(benchmark.catalogue, name, as_query=True).named == [query]
    assert metrics(tmp_path)["map@10"] == 1


def embedded(folder, qrels, vectors):
    write(folder, {"qrels.txt": qrels, "results/s/m/ids.txt": "\n".join(vectors)})
    np.save(folder / "results/s/m/embeddings.npy", np.array(list(vectors.values()), float)[:, None])
    return folder


def test_listing_the_queries_keeps_unjudged_ones_out_of_the_gallery(tmp_path):
    folder = embedded(tmp_path, "q1 0 d1 1", {"q1": 0, "q2": 1, "d1": 2, "d2": 3})
    assert metrics(folder)["mrr@10"] == 0.5
    assert "queries.csv" in notes(folder)
    assert metrics(write(folder, {"queries.csv": "id,text\nq1,one\nq2,two\n"}))["mrr@10"] == 1
    assert "queries.csv" not in notes(folder)


def test_one_vector_serves_a_query_and_the_judged_page_of_its_id(tmp_path):
    folder = embedded(tmp_path, "a 0 b 1\nb 0 a 1", {"a": 0, "b": 1, "c": 5})
    assert metrics(folder)["mrr@10"] == 0.5
    assert "share an id" in notes(folder)


def test_a_query_that_finds_its_own_id_scores_as_in_trec_eval_with_a_remark(tmp_path):
    folder = write(tmp_path, {"qrels.txt": "a 0 b 1", "results/s/m/run.txt": "a Q0 a 1 9 t\na Q0 b 2 8 t"})
    assert metrics(folder)["ndcg@10"] == approx(0.6309, abs=1e-4)
    assert "BEIR would drop it" in notes(folder)
    assert "BEIR" not in notes(trec_folder(tmp_path / "plain"))


def test_an_id_in_braces_and_an_accent_written_apart(tmp_path):
    files = {"qrels.txt": "{q} 0 re\u00e7u 1", "results/s/m/run.txt": "{q} Q0 rec\u0327u 1 2 m"}
    assert metrics(write(tmp_path, files))["map@10"] == 1
