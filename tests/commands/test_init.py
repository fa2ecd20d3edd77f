import pytest

from support.commands import pagelens
from support.folders import metrics, pdf, result, split_folder, table, write
from support.tables import xlsx


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def sources(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {"starts.csv": "File,Type,From\nD.pdf,a,1\nD.pdf,b,3\n", "scans/deep/d.PDF": pdf(5)}
    return write(tmp_path, files | {"one/d.json": result([("a", 1, 2), ("b", 3, 5)])})


INIT = ("init", "out", "--truth", "starts.csv", "--pdfs", "scans", "--results", "org/one=one")


def test_page_counts_come_from_the_pdfs_and_no_source_changes(sources):
    before = contents(sources)
    assert pagelens(*INIT).status == 0
    assert metrics(sources / "out", "org-one")["straight_through_rate"] == 1
    assert pagelens("check", "out").status == 0
    assert contents(sources).items() >= before.items()


def test_a_second_run_adds_a_model_and_never_overwrites(sources):
    pagelens(*INIT)
    write(sources, {"flags.json": {"D": [1, 0, 1, 0, 0]}})
    assert pagelens(*INIT, "two=flags.json").status == 0
    assert metrics(sources / "out", "two")["boundary_f1"] == 1

    before = contents(sources / "out")
    write(sources, {"one/d.json": result([("a", 1, 5)])})
    outcome = pagelens(*INIT, "--results", "three=one")
    assert (outcome.status, "there already" in outcome.err, contents(sources / "out")) == (2, True, before)


def test_sheet_and_columns_settle_the_truth_and_a_result_table(sources):
    header = ["Akte", "Art", "Von", "Bis"]
    write(sources, {"t.xlsx": xlsx(Old=[header, ["d", "x", 1, 5]], New=[header, ["d", "a", 1, 5]])})
    write(sources, {"m.csv": table(",".join(header), [("d", "a", 1, 5)])})
    columns = [
        f"--column={name}={given}"
        for name, given in zip(["document", "type", "start_page", "end_page"], header, strict=True)
    ]
    command = ["init", "out", "--truth", "t.xlsx", "--results", "m=m.csv", *columns]
    assert "--sheet New" in pagelens(*command).err
    assert pagelens(*command, "--sheet", "New").status == 0
    assert metrics(sources / "out")["typed_iou_f1"] == 1


@pytest.mark.parametrize(
    ("truth", "more", "words"),
    [
        ("file,from\nlost,1\n", [], "no PDF tells where it ends"),
        ("file,pages\nd,3-Jan\n", [], "Row 2"),
        ("file,pages\n.hidden,1\n", [], "cannot be a file's name"),
        ("file,pages\nd,1\nD,1\n", [], "share one file"),
        ("file,pages\nd,1-9\n", [], "no usable truth"),
        ("file,pages\nd,1\n", ["--results", "one"], "NAME=PATH"),
        ("file,pages\nd,1\n", ["--results", "..=one"], "cannot be a file's name"),
        ("file,pages\nd,1\n", ["--results", "m=nowhere"], "No such file"),
        ("file,pages\nd,1\n", ["--column", "colour=file"], "no column “colour”"),
    ],
)
def test_unusable_input_writes_nothing(sources, truth, more, words):
    write(sources, {"t.csv": truth})
    outcome = pagelens("init", "out", "--truth", "t.csv", "--pdfs", "scans", *more)
    assert (outcome.status, (sources / "out").exists()) == (2, False)
    assert words in outcome.err


def test_check_lists_every_problem_on_a_line_of_its_own(tmp_path):
    truth = {f"d{number}": [("a", 1, 2)] for number in range(30)}
    split_folder(tmp_path, truth, good=truth)
    write(tmp_path, {f"results/s/broken/{name}.json": "{" for name in truth})
    write(tmp_path, {f"pdfs/{name}.pdf": pdf(2) for name in list(truth)[3:]})
    write(tmp_path, {"pdfs/d0.pdf": pdf(3), "pdfs/d1.pdf": "<html>"})
    outcome = pagelens("check", tmp_path)
    problems = [line for line in outcome.out.splitlines() if line.startswith("Problem: ")]
    assert (outcome.status, len(problems)) == (1, 33)
    for words in (
        "pdfs/d0.pdf: The PDF has 3 pages, and the truth of “d0” has 2",
        "pdfs/d1.pdf",
        "pdfs/d2.pdf",
    ):
        assert any(words in line for line in problems)
    found = pagelens("check", tmp_path, "--json").json
    assert [model["coverage"]["answered"] for model in found["models"]] == [0, 30]


def test_check_names_missing_images(tmp_path):
    write(tmp_path, {"labels.csv": "id,label,path\n1,x,i/1.png\n2,x,i/2.png\n", "i/1.png": b"x"})
    assert "1 image file cannot be found: “i/2.png”" in pagelens("check", tmp_path).out
