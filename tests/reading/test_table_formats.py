import gzip
import io
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from pagelens.scoring.core import limits
from pagelens.scoring.core.notes import Choice, InputError, LimitError
from pagelens.scoring.readers.formats.files import read_json, read_text, stem_of, suffix_of
from pagelens.scoring.readers.formats.numbers import real_number
from pagelens.scoring.readers.formats.table import Schema, TableChoices, predicted_columns, read_table
from pagelens.scoring.readers.images.class_scores import numbers

SCHEMA = Schema(
    {
        "id": "",
        "type": "label class category",
        "start_page": "start",
        "end_page": "end",
        "confidence": "conf",
    },
    required=[["id"], ["type", "start_page"]],
    keeps_others=True,
    answers=["type", "start_page", "end_page"],
)


def saved(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    return tmp_path / name


def table_of(tmp_path, header):
    return saved(tmp_path, "t.csv", f"id,{header}\n1{',x' * len(header.split(','))}\n".encode())


def headers(path, role, choices=None):
    table = read_table(path, SCHEMA, choices or TableChoices(), role)
    return ",".join(header for name, header in table.headers.items() if name != "id")


def parquet(**columns):
    pq.write_table(pa.table(columns), content := io.BytesIO())
    return content.getvalue()


@pytest.mark.parametrize(
    ("header", "truth", "result"),
    [
        ("label", "label", "label"),
        ("label,pred_class", "label", "pred_class"),
        ("y_true,y_pred", "y_true", "y_pred"),
        ("type,Predicted Class", "type", "Predicted Class"),
        ("GOLD,CATEGORY", "GOLD", "CATEGORY"),
        ("groundTruth,predictedLabel", "groundTruth", "predictedLabel"),
        ("ground_truth_label,model_label", "ground_truth_label", "model_label"),
        ("label,model_output", "label", "model_output"),
        ("actual,prediction,prediction_time,pred_correct", "actual", "prediction"),
        ("label,prediction,start,end", "label,start,end", "prediction,start,end"),
        ("label,start,end,pred_start,pred_end", "label,start,end", "pred_start,pred_end"),
        ("start,end,pred_start", "start,end", "pred_start"),
        ("label,pred_id,pred_id_name,pred", "label", "pred"),
        ("gold_label_v2,label", "gold_label_v2", "label"),
        ("label,pred,pred_prob", "label", "pred,pred_prob"),
        ("label,pred,conf,ocr_conf", "label,conf", "pred,conf"),
    ],
)
def test_each_side_is_read_from_its_own_columns(tmp_path, header, truth, result):
    path = table_of(tmp_path, header)
    assert (headers(path, "truth"), headers(path, "result")) == (truth, result)


@pytest.mark.parametrize(
    ("header", "rivals"),
    [
        ("label,pred_a,pred_b", ("pred_a", "pred_b")),
        ("label,class", ("label", "class")),
        ("label,pred_idx", ("label", "pred_idx")),
    ],
)
def test_an_unclear_result_is_refused_with_what_can_be_chosen(tmp_path, header, rivals):
    with pytest.raises(InputError, match="could each be the predicted type") as refusal:
        headers(table_of(tmp_path, header), "result")
    assert refusal.value.choice == Choice("type", rivals, "result")
    assert "--" not in refusal.value.note.message


@pytest.mark.parametrize(("header", "role"), [("gold", "result"), ("y_pred", "truth")])
def test_one_side_never_stands_in_for_the_other_even_if_chosen(tmp_path, header, role):
    with pytest.raises(InputError, match="stands only as"):
        headers(table_of(tmp_path, header), role, TableChoices(columns={"type": header}))


def test_each_predicted_column_is_a_model_with_its_own_confidence(tmp_path):
    path = table_of(tmp_path, "label,pred_bert,bert_conf,gpt_4_prediction,DiT Predicted Label")
    found = {
        name: headers(path, "result", choices) for name, choices in predicted_columns(path, SCHEMA).items()
    }
    assert found == {"bert": "pred_bert,bert_conf", "gpt_4": "gpt_4_prediction", "dit": "DiT Predicted Label"}


def test_parquet_cells_become_the_text_that_a_csv_would_hold(tmp_path):
    content = parquet(
        id=["007", "NA"],
        type=pa.array([b"memo", b"\xff\xd8"]),
        start=[3.0, float("nan")],
        conf=pa.array([0.9, None], pa.float32()),
        pages=[[1, 2], []],
        first=[True, False],
        image=[{"bytes": b"\xff", "path": "a.png"}, None],
    )
    table = read_table(saved(tmp_path, "t.parquet", content), SCHEMA)
    assert table.columns == {
        "id": ["007", "NA"],
        "type": ["memo", ""],
        "start_page": ["3", ""],
        "confidence": ["0.9", ""],
    }
    assert table.others == {"pages": ["1, 2", ""], "first": ["true", "false"], "image": ["a.png", ""]}


def test_a_code_fence_is_no_row_and_full_width_digits_are_a_number(tmp_path):
    table = read_table(saved(tmp_path, "t.csv", "```csv\nid,type,conf\na,b,０．５\n```\n".encode()), SCHEMA)
    assert (table["id"], table.place(0), real_number(table["confidence"][0])) == (["a"], "Row 3", 0.5)


def test_gzip_is_seen_through(tmp_path):
    table = saved(tmp_path, "Run.v2.TSV.gz", gzip.compress(b"id\tlabel\na\tmemo\n"))
    assert (stem_of(table), suffix_of(table), suffix_of(Path("a.json"))) == ("Run.v2", ".tsv", ".json")
    assert read_table(table, SCHEMA)["type"] == ["memo"]
    assert read_json(saved(tmp_path, "a.json.gz", gzip.compress(b"[1]"))) == [1]


def test_the_limit_holds_for_the_unpacked_size(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "TABLE_BYTES", limits.MB)
    with pytest.raises(LimitError, match="Unpacked"):
        read_text(saved(tmp_path, "t.csv.gz", gzip.compress(b"a" * 2 * limits.MB)), limits.MB)
    with pytest.raises(LimitError, match="Unpacked"):
        read_table(saved(tmp_path, "t.parquet", parquet(id=["a" * 1000] * 2000, type=["a"] * 2000)), SCHEMA)


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("t.csv", parquet(id=["a"]), "It is a Parquet file"),
        ("t.csv", gzip.compress(b"id"), "Add .gz"),
        ("t.csv", b"%PDF-1.7\n\xff", "It is a PDF"),
        ("t.csv.gz", gzip.compress(b"id,type\n" * 99)[:-9], "cannot be unpacked"),
        ("t.parquet", b"id,type\na,b\n", "cannot be read as Parquet"),
    ],
    ids=["parquet", "gzip", "pdf", "cut short", "text"],
)
def test_a_binary_file_is_named_for_what_it_is(tmp_path, name, content, words):
    with pytest.raises(InputError, match=words):
        read_table(saved(tmp_path, name, content), SCHEMA)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "row",
    [
        *(
            "b,x,1e-3",
            " b , x , 2 ",
            'b,"x, y","0,5"',
            'b,"x ""y""",nan',
            'b, "x",5%',
            'b,x"y,',
            "007,NA,-inf",
        ),
        *('b,"x\ny",1', "", ",,", "id,type,c", "b,x", "b,x,1,2", 'b,"x"y,1', "b,é,0x10"),
    ],
)
def test_a_very_wide_table_reads_as_a_narrow_one_does(tmp_path, monkeypatch, row, end):
    path = saved(tmp_path, "t.csv", end.join(["A title", "", "id,type,c", "a,x,0.1", row, "z,y,3"]).encode())

    def read():
        try:
            table = read_table(path, SCHEMA)
        except InputError as error:
            return str(error)
        return table.columns, table.others, list(table.row_numbers), str(numbers(table.others["c"]).tolist())

    narrow = read()
    monkeypatch.setattr("pagelens.scoring.readers.formats.table.PACKED_FROM_COLUMNS", 3)
    assert read() == narrow
