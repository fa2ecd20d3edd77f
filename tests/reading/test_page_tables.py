"""Tables with a row for each page, and the untidy rows of any splitting table."""

import pytest

from pagelens import scoring
from pagelens.scoring.core.notes import InputError
from pagelens.scoring.readers.splitting.segment_table import read_segment_table

from support.commands import pagelens
from support.folders import metrics, notes, split_folder, write

TYPED = [("memo", [1, 2]), ("form", [3, 4])]
UNTYPED = [(None, [1, 2]), (None, [3, 4])]


@pytest.fixture
def read(tmp_path):
    """The segments of a table's first document, and its notes. Rows are parted by spaces."""

    def read_rows(rows, role="result"):
        path = write(tmp_path, {"t.csv": rows.replace(" ", "\n")}) / "t.csv"
        drafts, found = read_segment_table(path, role=role)
        if drafts[0].fault:
            raise drafts[0].fault
        return [(s.type, list(s.pages)) for s in drafts[0].segments], " ".join(n.message for n in found)

    return read_rows


@pytest.mark.parametrize(
    ("rows", "expected", "remark"),
    [
        ("doc,page,is_start x,4,0 x,3,1 x,1,1 x,2,0 x,2,0", UNTYPED, ""),
        ("doc,page,start x,1,x x,2, x,3,x x,4,", UNTYPED, ""),
        ("doc,page,boundary x,2,FALSE x,3,TRUE x,4,FALSE", UNTYPED, ""),
        ("doc,page,label x,1,1 x,2,0 x,3,1.0 x,4,0", UNTYPED, ""),
        ("doc,page,label x,1,B-memo x,2,I-memo x,3,B-form x,4,I-form", TYPED, ""),
        ("doc,pages,type,start_page x,1,memo,yes x,2,,no x,3,form,yes x,4,,no", TYPED, ""),
        ("doc,page,start_page x,1,1 x,2,1 x,3,3 x,4,3", UNTYPED, ""),
        ("doc,page,segment_id x,1,7 x,2,8 x,3,7 x,4,", [(None, [1, 3]), (None, [2])], ""),
        ("doc,page_index,bio x,0,B x,1,I x,2,B x,3,I", UNTYPED, "count from 0"),
        ("doc,page,type x,1,memo x,2,memo x,3,form x,4,form", TYPED, "each run of one type"),
        ("doc,page,type,cut x,1,a,1 x,2,a,1 x,3,a,0", [("a", [1, 2, 3])], "If “cut” marks the start"),
        ("doc,page,type,is_start x,1,a,1 x,2,b,0 x,3,b,0", [("b", [1, 2, 3])], "different types in “x”"),
        ("doc,page,probability x,1,0.1 x,2,0.49 x,3,0.5 x,4,0", UNTYPED, ""),
        ("doc,page,start_prob x,1,NaN x,2,0.1 x,3,0.9 x,4,0", UNTYPED, ""),
        ("doc,page,is_start,pred x,1,1,1 x,2,1,0 x,3,0,1 x,4,0,0", UNTYPED, ""),
        ("doc,page,true_start,start_prob x,1,1,1 x,2,1,0.1 x,3,0,0.9 x,4,0,0", UNTYPED, ""),
        ("doc,type,page x,memo,1-2 x,form,3-4", TYPED, ""),
        ('doc,type,start,end,pages x,a,1,2,2 x,b,,,"3,5"', [("a", [1, 2]), ("b", [3, 5])], ""),
        ("doc,type,start,end x,memo,1,2 x,form,3,4 Total,,,4", TYPED, "Row 4 is a total"),
        ("doc,type,start,end Total,,4,6 x,memo,1,2 x,form,3,4 ,TOTAL:,,4", TYPED, "Row 5 is a total"),
        ("doc,type,start,end Total,memo,1,2 Total,form,3,4", TYPED, ""),
        ("doc,page,is_start x,1,1 x,2,0 x,3,1 x,4,0 Total,,2", UNTYPED, "Row 6 is a total"),
    ],
)
def test_a_table_gives_its_segments(read, rows, expected, remark):
    segments, said = read(rows)
    assert segments == expected
    assert remark in said if remark else not said


@pytest.mark.parametrize(
    ("rows", "role", "cause"),
    [
        ("doc,page,is_start x,0,1 x,1,0 y,1,1", "result", "whether pages count from 0 or from 1"),
        ("doc,page,is_start x,1,1 x,2,0 x,4,0", "truth", "no row for page 3"),
        ("doc,page,type x,1,a x,5,b", "truth", "rename the column “page” to start_page"),
        ("doc,page,is_start x,1,1 x,2,0 x,2,1", "result", "Row 4: page 2 stands in row 3 too"),
        ("doc,page,is_start x,1,1 x,2,0 x,3,maybe", "result", "Row 4: the start flag is “maybe”"),
        ("doc,page,is_start x,1,1 x,2,0 x,3,", "result", "Row 4: the start flag is blank"),
        ("doc,page,start_prob x,1,1 x,2,3.7", "result", "not a number from 0 to 1"),
        ("doc,page,label x,1,0 x,2,1", "truth", "could hold start flags or types"),
        ("doc,page,label,prob x,1,1,1 x,2,1,0.1 x,3,0,0.9 x,4,0,0.2", "result", "may be the truth's"),
        ("doc,page,is_start,start x,1,1,1 x,2,0,1 x,3,1,0", "result", "could each be the start flag"),
        ("doc,page,true_start x,1,1 x,2,0", "result", "where the predicted segments start"),
        ("doc,page,start_prob x,1,1 x,2,0", "truth", "where the true segments start"),
        ("doc,page,is_start x,999999999999,1", "truth", "past the limit"),
    ],
)
def test_an_unclear_table_is_refused_with_the_cause(read, rows, role, cause):
    with pytest.raises(InputError, match=cause):
        read(rows, role)


def test_a_segment_is_as_confident_as_its_least_certain_page_decision(tmp_path):
    rows = "doc,page,start_probability\nx,0,0.2\nx,1,0.1\nx,2,0.7\nx,3,0.4\nx,4,0.95\n"
    folder = write(split_folder(tmp_path, {"x": [("a", 1, 5)]}), {"results/s/m.csv": rows})
    benchmark = scoring.open_benchmark(folder)
    ((model, results),) = benchmark.results.items()
    assert [segment.confidence for segment in results.predictions["x"]] == pytest.approx([0.7, 0.6, 0.95])
    expected = {"x": {1: 0.2, 2: 0.1, 3: 0.7, 4: 0.4, 5: 0.95}}
    assert results.start_probabilities == benchmark.saved.results[model].start_probabilities == expected


def test_a_total_row_is_no_document_of_the_truth(tmp_path):
    folder = write(tmp_path, {"truth.csv": "doc,type,start,end\nx,a,1,2\nTotal,,1,2\n"})
    assert [document.name for document in scoring.open_benchmark(folder).documents] == ["x"]
    assert "Row 3 is a total" in notes(folder)


def test_one_table_of_pages_makes_a_benchmark(tmp_path):
    rows = "doc,page,label,pred_right,pred_wrong\nx,1,1,1,0\nx,2,0,0,1\nx,3,1,1,0\nx,4,0,0,0\n"
    table = write(tmp_path, {"t.csv": rows}) / "t.csv"
    assert pagelens("init", tmp_path / "b", "--truth", table).status == 0
    assert [metrics(tmp_path / "b", model)["typed_iou_f1"] for model in ("right", "wrong")] == [1, 0]


def test_tobacco800_gives_the_published_models_figures(real_data):
    found = metrics(real_data / "tobacco800", common=True)
    assert (found["typed_iou_f1"], found["boundary_f1"]) == pytest.approx((0.9412, 0.9795), abs=5e-5)
