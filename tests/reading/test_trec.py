import pytrec_eval
from pytest import approx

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
