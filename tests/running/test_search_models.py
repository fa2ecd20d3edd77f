import csv
import json
import shutil

import bm25s
import numpy as np
import pymupdf
import pytest

from pagelens import scoring
from pagelens.runners.search.bm25 import bm25_scores
from pagelens.runners.search.encoder import TextEncoder
from pagelens.scoring.core.progress import listening

from support.commands import pagelens
from support.folders import write

WORDS = ["apple", "pear", "plum", "fig", "find", "page"]


def pdf(*texts):
    with pymupdf.open() as document:
        for text in texts:
            document.new_page().insert_textbox((50, 50, 550, 800), text)
        return document.tobytes()


@pytest.fixture
def folder(tmp_path):
    pages = "".join(f"{name}{n},{name}.pdf,{n}\n" for name, n in ["a1", "a2", "a3", "b1", "b2"])
    write(
        tmp_path,
        {
            "a.pdf": pdf("apple", "fig " * 40 + "pear " * 30, ""),
            "b.pdf": pdf("plum", "pear"),
            "pages.csv": "id,path,page\n" + pages,
            "queries.csv": "id,text,document,topic\nq1,pear,a,x\nq2,plum,,y\nq3,the,b.pdf,y\n",
            "qrels.txt": "q1 0 a2 1\nq2 0 b1 1\nq3 0 b2 1\n",
        },
    )
    return tmp_path


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    """A network with random weights that reads 16 tokens at a time."""
    pytest.importorskip("sentence_transformers")
    import torch
    import transformers

    folder = tmp_path_factory.mktemp("encoder")
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS]
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 8}
    config = transformers.BertConfig(vocab_size=len(tokens), max_position_embeddings=16, **sizes)
    transformers.BertModel(config).save_pretrained(folder)
    transformers.BertTokenizer({token: at for at, token in enumerate(tokens)}).save_pretrained(folder)
    return folder


def rankings(folder):
    (path,) = folder.glob("results/live/*/*/rankings.csv")
    found = {}
    for row in csv.DictReader(path.read_text().splitlines()):
        found.setdefault(row["query"], []).append(row["id"])
    return found


def test_a_query_searches_its_document_or_else_every_page(folder):
    done = pagelens("run", folder, "--model=bm25")
    assert done.status == 0 and "Pages without text: 1 of 5." in done.out
    assert rankings(folder) == {"q1": ["a2"], "q2": ["b1"]}
    assert "1 of 3 queries matched no word" in done.out and "“q3”" in done.out


def test_queries_that_match_no_word_score_nothing(folder):
    write(folder, {"queries.csv": "id,text\nq1,to be or not to be\nq2,zebra\nq3,W-2\n"})
    assert "no query matched a word" in pagelens("run", folder, "--model=bm25").out
    assert scoring.score(folder).leaderboard()["ndcg@10"].tolist() == [0]


FINDS = {
    "financial office": "ﬁnancial ofﬁce",
    "re\u0301sume\u0301": "Résumé",
    "insurance": "insur\u00adance",
    "W-2": "Form W\u20112",
    "w4": "Form W-4",
    "1099": "Form 1099-B",
    "किराया": "मकान का किराया",
    "कीमत": "कार की कीमत",
    "付款期限": "本发票的付款期限为三十天",
    "税": "消費税込み",
    "パスポート": "ﾊﾟｽﾎﾟｰﾄを見せてください",
    "pdf": "このPDFは",
    "계약": "계약서를",
    "สัญญา": "หนังสือสัญญาเช่า",
}


def test_bm25_finds_just_the_page_with_the_word_in_any_script(tmp_path):
    found = np.isfinite(list(bm25_scores(list(FINDS), list(FINDS.values()), tmp_path)))
    assert (found == np.eye(len(FINDS))).all()
    assert not np.isfinite(list(bm25_scores(["pear"], ["", "the"], tmp_path))).any()


def test_bm25_scores_plain_english_as_bm25s_does_and_tells_its_progress(tmp_path):
    pages = [
        "The lease ends in June.",
        "A year-end lease, a LEASE's end",
        " ".join(bm25s.stopwords.STOPWORDS_EN),
    ]
    pages *= 700
    peer, told = bm25s.BM25(), []
    peer.index(bm25s.tokenize(pages, show_progress=False), show_progress=False)
    with listening(lambda *step: told.append(step)):
        (scores,) = bm25_scores(["the end of the lease"], pages, tmp_path)
    assert np.maximum(scores, 0) == pytest.approx(peer.get_scores(["end", "lease"]))
    assert told == [("Indexing the pages", 2000, 2100), ("Indexing the pages", 2100, 2100)]


def test_a_dry_run_writes_nothing_and_a_slice_runs_its_queries(folder):
    planned = pagelens("run", folder, "--model=bm25", "--where=topic=x", "--dry-run")
    assert "bm25 on 1 query and 3 pages" in planned.out and not (folder / "results").exists()
    assert pagelens("run", folder, "--model=bm25", "--where=topic=y").status == 0
    assert list(rankings(folder)) == ["q2"]


def test_resuming_takes_in_a_repaired_pdf_and_then_has_nothing_to_do(folder):
    whole = (folder / "b.pdf").read_bytes()
    (folder / "b.pdf").write_bytes(b"")
    failed = pagelens("run", folder, "--model=bm25")
    assert failed.status == 1 and "2 pages failed" in failed.err and "q2" not in rankings(folder)
    (folder / "b.pdf").write_bytes(whole)
    (run,) = (folder / "results/live").iterdir()
    assert pagelens("run", folder, "--resume", run.name).status == 0 and rankings(folder)["q2"][0] == "b1"
    written = (run / "bm25/rankings.csv").stat().st_mtime_ns
    assert pagelens("run", folder, "--resume", run.name).status == 0
    assert (run / "bm25/rankings.csv").stat().st_mtime_ns == written


def test_a_beir_corpus_is_searched_by_title_and_text(tmp_path):
    corpus = [{"_id": "1", "title": "", "text": "apple"}, {"_id": "2", "title": "Pear", "text": "fig"}]
    files = {
        "corpus.jsonl": "\n".join(map(json.dumps, corpus)),
        "queries.jsonl": '{"_id": "1", "text": "pear"}',
    }
    write(tmp_path, files | {"qrels/test.tsv": "query-id\tcorpus-id\tscore\n1\t2\t1\n"})
    assert pagelens("run", tmp_path, "--model=bm25").status == 0
    assert rankings(tmp_path) == {"1": ["2"]}


@pytest.mark.parametrize(
    ("files", "model", "message"),
    [
        ({}, "bm26", "bm25 and text:<name or folder>"),
        ({"queries.csv": "id,text,document\nq1,pear,c\n"}, "bm25", "documents that have no pages"),
        ({"queries.csv": "id\nq1\n"}, "bm25", "No judged query has a text"),
        ({"a.pdf": pdf("", "", ""), "b.pdf": pdf("", "")}, "bm25", "Scans need OCR"),
    ],
    ids=["model", "document", "queries", "scans"],
)
def test_what_cannot_be_searched_is_refused_before_a_run_starts(folder, files, model, message):
    write(folder, files)
    refused = pagelens("run", folder, "--model", model)
    assert refused.status == 2 and message in refused.err and not (folder / "results").exists()


def test_an_encoder_finds_words_past_its_length_and_leaves_out_blank_pages(folder, encoder):
    write(folder, {"queries.csv": f"id,text,document\nq1,{'pear ' * 14},a\nq2,plum,\n"})
    done = pagelens("run", folder, f"--model=text:{encoder}")
    assert done.status == 0 and "Queries without text" in done.out
    assert rankings(folder)["q1"] == ["a2", "a1"] and rankings(folder)["q2"][0] == "b1"
    (path,) = folder.glob("results/live/*/*/rankings.csv")
    assert "q1,1,a2,1.0000" in path.read_text()


@pytest.mark.parametrize("key", ["document", "passage"])
def test_an_encoders_own_prompts_are_used_and_leave_room(encoder, tmp_path, key):
    from sentence_transformers import SentenceTransformer

    prompts = {"query": "find ", key: "find page "}
    SentenceTransformer(str(encoder), prompts=prompts).save(str(tmp_path / "model"), create_model_card=False)
    prompted = TextEncoder(str(tmp_path / "model"))
    assert prompted.chunks("fig " * 12 + "plum") == [" ".join(["fig"] * 12), "fig plum"]
    plain, matching = prompted.scores(["plum", "page plum"], ["plum"], tmp_path)
    assert plain[0] < 0.999 < matching[0]


def test_prefixes_are_parameters_and_e5_without_them_is_warned_of(folder, encoder):
    model = f"--model=text:{shutil.copytree(encoder, folder / 'e5-small-v2')}"
    write(folder, {"queries.csv": "id,text\nq2,page plum\n"})
    assert "query_prefix=query: " in pagelens("run", folder, model, "--dry-run").err
    done = pagelens("run", folder, model, "--param=query_prefix=find ", "--param=passage_prefix=find page ")
    (path,) = folder.glob("results/live/*/*/rankings.csv")
    assert "prefix" not in done.err and "q2,1,b1,1.0000" in path.read_text()


def test_an_image_model_is_refused_as_a_text_encoder(folder, networks):
    refused = pagelens("run", folder, f"--model=text:{networks / 'vit'}")
    assert refused.status == 2 and "vit” cannot be run" in refused.err and not (folder / "results").exists()


def test_bm25_on_real_questions(real_data, tmp_path):
    folder = shutil.copytree(real_data / "page-search", tmp_path / "copy", copy_function=shutil.copyfile)
    folder.chmod(0o755)
    (folder / "results").chmod(0o755)
    assert pagelens("run", folder, "--model=bm25").status == 0
    figures = scoring.score(folder, scoring.Settings(k=5)).leaderboard().set_index("model").loc["bm25"]
    # bm25s also returns pages that score zero, and gets 0.587 and 0.480 with their help.
    assert (figures["recall@5"], figures["ndcg@5"]) == pytest.approx((0.559, 0.461), abs=0.001)
