import pytest

from pagelens.scoring.readers.images.recognise import result_files, truth_files

from support.folders import write


@pytest.mark.parametrize(
    ("name", "content", "place"),
    [
        ("a.csv", "id,label\na,memo\n", "labels.csv"),
        ("a.tsv", "Filename\tGold Label\tpred\na\tmemo\tform\n", "labels.tsv"),
        ("a.csv", "id,label,path,page\na,memo,x.pdf,1\nb,memo,x.pdf,2\n", "labels.csv"),
        ("judged.301-450", "q 0 a 1\n", "qrels.txt"),
        ("a.csv", "filename,type,start_page,end_page\nx.pdf,memo,1,2\n", None),
        ("a.csv", "filename,type,StartPage,EndPage\nx.pdf,memo,1,2\n", None),
        ("a.csv", "filename,label,pages\nx.pdf,memo,1-2\n", None),
        ("a.csv", "doc_id,page_num,label\nx,1,memo\nx,2,memo\n", None),
        ("a.json", '{"x": {"page_count": 2, "sub_documents": []}}', None),
        ("a.json", '{"x": [1, 0, 1]}', None),
        ("a.txt", "Some words about it\n", None),
    ],
)
def test_image_truth_is_told_from_splitting_truth(tmp_path, name, content, place):
    assert next(iter(truth_files(write(tmp_path, {name: content}) / name)), None) == place


def test_folders_of_truth(tmp_path):
    classes = write(tmp_path / "a", {"memo/1.png": "x", "form/2.jp2": "x"})
    assert sorted(truth_files(classes)) == ["images/form/2.jp2", "images/memo/1.png"]
    beir = write(tmp_path / "b", {"qrels/test.tsv": "x", "queries.jsonl": "x", "corpus.jsonl": "x"})
    assert list(truth_files(beir)) == ["qrels/test.tsv", "queries.jsonl", "corpus.jsonl"]
    assert not truth_files(write(tmp_path / "c", {"x.json": "{}"}))


def test_results(tmp_path):
    files = {
        "a.csv": "id,y_pred\na,memo\n",
        "b.tsv": "query\trank\tid\na\t1\tb\n",
        "c.npy": "x",
        "ids.txt": "a",
    }
    folder = write(tmp_path, files | {"split.json": '{"output": [{"name": "memo", "pages": [1]}]}'})
    assert [list(result_files(folder / name)) for name in ("a.csv", "b.tsv", "c.npy", "split.json")] == [
        ["predictions.csv"],
        ["rankings.tsv"],
        ["embeddings.npy", "ids.txt"],
        [],
    ]
