"""Hugging Face's imagefolder, and ViDoRe's and MTEB's layouts: where they lie, and through `init`."""

import io
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from PIL import Image

from pagelens.folders.init import init_folder
from pagelens.media.render import read_page
from pagelens.media.sources import PictureError, image_source
from pagelens.scoring import evaluate
from pagelens.scoring.core import limits
from pagelens.scoring.core.notes import InputError
from pagelens.scoring.readers.folder import open_truth
from pagelens.scoring.readers.formats.table import TableChoices
from pagelens.scoring.readers.versions import truth_version


def png(grey=0):
    Image.new("L", (8, 8), grey).save(encoded := io.BytesIO(), "PNG")
    return encoded.getvalue()


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def write(folder, files):
    for name, content in files.items():
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, dict):
            pq.write_table(pa.table(content), path, row_group_size=2)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


@pytest.fixture(params=["in place", "init"])
def opened(request, tmp_path):
    def open_files(files):
        source = write(tmp_path / "source", files)
        if request.param == "in place":
            return open_truth(source)
        init_folder(tmp_path / "made", source, None, [], None)
        return open_truth(tmp_path / "made")

    return open_files


def labels(benchmark):
    return {name: benchmark.catalogue.class_name(at) for at, name in enumerate(benchmark.catalogue.ids)}


def scored(benchmark):
    (partition,) = benchmark.partitions.values()
    return [benchmark.catalogue.ids[image] for image in partition.test]


def grades(benchmark):
    ids, judged = benchmark.catalogue.ids, benchmark.judgements
    rows = zip(judged.query, judged.result, judged.grade, strict=True)
    return {(ids[query], ids[page]): grade for query, page, grade in rows}


def grey_of(benchmark, name):
    source, page = image_source(benchmark, benchmark.catalogue.positions[name])
    return read_page(source.path, page, 8).getpixel((0, 0))


@pytest.mark.parametrize(("root", "test"), [("", "test"), ("data/", "my_eval"), ("", "validation")])
def test_splits_are_a_partition_and_no_classes(opened, root, test):
    truth = {f"{root}{split}/{kind}/1.png": kind for split in ("train", test) for kind in ("form", "memo")}
    benchmark = opened({name: png(grey) for grey, name in enumerate(truth)})
    assert labels(benchmark) == truth
    assert scored(benchmark) == list(truth)[2:]
    assert [grey_of(benchmark, name) for name in truth] == [0, 1, 2, 3]


@pytest.mark.parametrize(
    ("suffix", "metadata"),
    [
        ("jsonl", lambda kind: lines({"file_name": "./a/1.png", "label": kind, "scanner": kind})),
        ("csv", lambda kind: f"file_name;category;scanner\na\\1.png;{kind};{kind}\n"),
        ("parquet", lambda kind: {"image_file_name": ["a/1.png"], "label": [kind], "scanner": [kind]}),
    ],
)
def test_metadata_wins_over_folders_and_gives_attributes(opened, suffix, metadata):
    files = {f"train/metadata.{suffix}": metadata("form"), f"test/metadata.{suffix}": metadata("memo")}
    benchmark = opened(files | {"train/a/1.png": png(), "test/a/1.png": png()})
    assert labels(benchmark) == {"train/a/1.png": "form", "test/a/1.png": "memo"}
    assert scored(benchmark) == ["test/a/1.png"]
    assert sorted(benchmark.attributes["scanner"]) == ["form", "memo"]


def test_the_splits_may_spell_a_header_differently(opened):
    files = {
        "train/metadata.csv": "file_name,label\n1.png,a",
        "test/metadata.csv": "File_Name,LABEL\n1.png,b",
    }
    benchmark = opened(files | {"train/1.png": png(), "test/1.png": png()})
    assert labels(benchmark) == {"train/1.png": "a", "test/1.png": "b"}


def test_validation_is_scored_where_the_test_split_has_no_labels(opened):
    benchmark = opened(dict.fromkeys(["train/form/1.png", "val/memo/2.png", "test/3.png"], png()))
    assert scored(benchmark) == ["val/memo/2.png"]
    assert labels(benchmark)["test/3.png"] == ""


def test_a_class_may_be_named_like_a_split(opened):
    benchmark = opened({"test_report/1.png": png(), "invoice/2.png": png()})
    assert benchmark.catalogue.classes == ["invoice", "test_report"]


def test_the_key_of_the_label_can_be_chosen(tmp_path):
    files = {"1.png": png(), "metadata.jsonl": lines({"file_name": "1.png", "genre": "memo"})}
    source = write(tmp_path / "source", files)
    with pytest.raises(InputError, match="genre"):
        init_folder(tmp_path / "made", source, None, [], None)
    init_folder(tmp_path / "made", source, None, [], None, TableChoices(None, {"label": "genre"}))
    assert labels(open_truth(tmp_path / "made")) == {"1.png": "memo"}


def test_a_change_within_a_split_is_noticed(tmp_path):
    before = truth_version(write(tmp_path, {"train/metadata.csv": "file_name,label\n", "train/1.png": png()}))
    assert truth_version(write(tmp_path, {"train/metadata.csv": "file_name,label\n1.png,a\n"})) != before


def corpus(ids):
    pictures = [{"bytes": png(number), "path": None} for number in ids]
    return {"corpus_id": ids, "image": pictures, "markdown": [f"page {number}" for number in ids]}


VIDORE = {
    "corpus/test-00000-of-00002.parquet": corpus([0, 1, 2, 3]),
    "corpus/test-00001-of-00002.parquet": corpus([4]),
    "queries/test-00000-of-00001.parquet": {"query_id": [0, 1], "query": ["a", "b"], "language": ["x", "y"]},
    "qrels/test-00000-of-00002.parquet": {"query_id": [0], "corpus_id": [1], "score": [2.0]},
    "qrels/test-00001-of-00002.parquet": {"query_id": [1], "corpus_id": [4], "score": [1.0]},
    "qrels/train-00000-of-00001.parquet": {"query_id": [7], "corpus_id": [0], "score": [1.0]},
}


def test_vidore_is_read_from_every_shard_with_its_pictures(opened):
    benchmark = opened(VIDORE)
    assert grades(benchmark) == {("0", "1"): 2, ("1", "4"): 1}
    assert list(benchmark.catalogue.query_titles.values()) == ["a", "b"]
    assert list(benchmark.catalogue.texts.values()) == [f"page {number}" for number in range(5)]
    assert [grey_of(benchmark, name) for name in "01234"] == [0, 1, 2, 3, 4]
    assert benchmark.attributes["language"][-2:] == ["x", "y"]


def test_pictures_do_not_count_towards_the_limit_on_tables(opened, monkeypatch):
    large = corpus([4]) | {"image": [{"bytes": png(4) + bytes(50_000), "path": None}]}
    monkeypatch.setattr(limits, "TABLE_BYTES", 10_000)
    assert grey_of(opened(VIDORE | {"corpus/test-00001-of-00002.parquet": large}), "4") == 4


def test_a_row_that_is_not_there_has_no_picture(tmp_path):
    with pytest.raises(PictureError, match="Row 2"):
        read_page(write(tmp_path, {"a.parquet": corpus([0])}) / "a.parquet", 2, 8)


JUDGED = {"query-id": "q", "corpus-id": "d", "score": "1"}
PAGE, QUERY = {"_id": "d", "title": "Title", "text": "Body"}, {"_id": "q", "text": "Why?"}


@pytest.mark.parametrize(
    "files",
    [
        {"qrels/test.jsonl": lines(JUDGED), "corpus.jsonl": lines(PAGE), "queries.jsonl": lines(QUERY)},
        {
            f"{place}-00000-of-00001.parquet": {key: [value] for key, value in record.items()}
            for place, record in {
                "data/test": JUDGED,
                "corpus/corpus": PAGE,
                "queries/queries": QUERY,
            }.items()
        },
    ],
)
def test_mteb(opened, files):
    benchmark = opened(files)
    assert grades(benchmark) == {("q", "d"): 1}
    assert list(benchmark.catalogue.texts.values()) == ["Title\nBody"]
    assert list(benchmark.catalogue.query_titles.values()) == ["Why?"]


def test_a_bad_judgement_is_named_by_its_line(opened):
    with pytest.raises(InputError, match="Line 2") as refusal:
        opened({"qrels/test.jsonl": lines(JUDGED, JUDGED | {"score": "high"})})
    assert refusal.value.note.file.endswith("test.jsonl")


def test_the_library_takes_a_format_too(tmp_path):
    truth = write(tmp_path, {"test.jsonl": lines(JUDGED)}) / "test.jsonl"
    assert grades(evaluate(truth, {"model": {"q": {"d": 0.9}}}).benchmark) == {("q", "d"): 1}
