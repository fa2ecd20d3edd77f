import csv
import json
import shutil

import pymupdf
import pytest

from pagelens import scoring
from pagelens.runners.search.encoder import TextEncoder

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
    assert rankings(folder) == {
        "q1": ["a2", "a3", "a1"],
        "q2": ["b1", "b2", "a3", "a2", "a1"],
        "q3": ["b2", "b1"],
    }
    assert not scoring.score(folder).notes


def test_a_dry_run_writes_nothing_and_a_slice_runs_its_queries(folder):
    planned = pagelens("run", folder, "--model=bm25", "--where=topic=x", "--dry-run")
    assert "bm25 on 1 query and 3 pages" in planned.out and not (folder / "results").exists()
    assert pagelens("run", folder, "--model=bm25", "--where=topic=y").status == 0
    assert list(rankings(folder)) == ["q2", "q3"]


def test_resuming_takes_in_a_repaired_pdf_and_then_has_nothing_to_do(folder):
    whole = (folder / "b.pdf").read_bytes()
    (folder / "b.pdf").write_bytes(b"")
    failed = pagelens("run", folder, "--model=bm25")
    assert failed.status == 1 and "2 pages failed" in failed.err and rankings(folder)["q2"][0] != "b1"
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
    assert rankings(tmp_path) == {"1": ["2", "1"]}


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


def test_an_encoders_own_prompts_are_used_and_leave_room(encoder, tmp_path):
    from sentence_transformers import SentenceTransformer

    prompts = {"query": "find ", "document": "find page "}
    SentenceTransformer(str(encoder), prompts=prompts).save(str(tmp_path / "model"), create_model_card=False)
    prompted = TextEncoder(str(tmp_path / "model"))
    assert prompted.chunks("fig " * 12 + "plum") == [" ".join(["fig"] * 12), "fig plum"]
    plain, matching = prompted.scores(["plum", "page plum"], ["plum"], tmp_path)
    assert plain[0] < 0.999 < matching[0]


def test_bm25_gives_the_figures_of_bm25s_on_real_questions(real_data, tmp_path):
    folder = shutil.copytree(real_data / "page-search", tmp_path / "copy", copy_function=shutil.copyfile)
    folder.chmod(0o755)
    (folder / "results").chmod(0o755)
    assert pagelens("run", folder, "--model=bm25").status == 0
    figures = scoring.score(folder, scoring.Settings(k=5)).leaderboard().set_index("model").loc["bm25"]
    # bm25s leaves the order of tied pages to an unstable sort, which moves the third decimal.
    assert (figures["recall@5"], figures["ndcg@5"]) == pytest.approx((0.587, 0.480), abs=0.001)
