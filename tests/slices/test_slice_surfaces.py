"""Attributes as `init` keeps them, and slices in the commands and the app."""

import csv
import json
from urllib.parse import urlencode

import pymupdf
import pytest
from PIL import Image

from pagelens import scoring
from pagelens.runners.images.pages import Pages

from support.commands import pagelens
from support.folders import pdf, write
from support.pages import Site

TRUTH = "document,type,start_page,end_page,client,remark\na,x,1,1,Acme,one\na,y,2,2,,two\nb,x,1,2,Zenith,\n"
ANSWER = "document,type,start_page,end_page\na,x,1,2\nb,x,1,2\n"


def packets(folder):
    write(folder, {"truth.csv": TRUTH, "results/s/m.csv": ANSWER, "results/s/n.csv": TRUTH})
    return folder


def test_init_keeps_further_columns_and_tells_scans_apart(tmp_path):
    write(tmp_path, {"truth.csv": TRUTH, "out/attributes.csv": "document,year\na.pdf,2020\n"})
    (tmp_path / "pdfs").mkdir()
    Image.new("L", (60, 80)).save(
        tmp_path / "pdfs/a.pdf", save_all=True, append_images=[Image.new("L", (6, 8))]
    )
    with pymupdf.open() as pdf:
        for _ in range(2):
            pdf.new_page().insert_text((50, 50), "Typed")
        pdf.save(tmp_path / "pdfs/b.pdf")
    for _ in range(2):
        pagelens("init", tmp_path / "out", "--truth", tmp_path / "truth.csv", "--pdfs", tmp_path / "pdfs")
        assert scoring.open_benchmark(tmp_path / "out").attributes == {
            "year": ["2020", ""],
            "client": ["Acme", "Zenith"],
            "pdf": ["scanned", "digital"],
            "length": ["2", "2"],
        }


def test_init_keeps_further_columns_of_labels_that_it_rewrites(tmp_path):
    write(tmp_path, {"mine.csv": "id,kind of page,site\na,x,north\nb,y,south\n"})
    pagelens("init", tmp_path / "out", "--truth", tmp_path / "mine.csv", "--column", "label=kind of page")
    assert scoring.open_benchmark(tmp_path / "out").attributes == {"site": ["north", "south"]}


def test_metadata_gives_attributes_and_a_faulty_table_gives_a_note(tmp_path):
    metadata, faulty = "file_name,year\na.pdf,2020\n", "document,site\na,north\na,south\n"
    write(packets(tmp_path), {"huggingface/metadata.csv": metadata, "attributes.csv": faulty})
    benchmark = scoring.open_benchmark(tmp_path)
    assert benchmark.attributes["year"] == ["2020", ""]
    assert "Row 3: “a” has two values for “site”" in benchmark.notes[0].message


def test_score_by_gives_each_models_slices(tmp_path):
    models = pagelens("score", packets(tmp_path), "--by", "client", "--json").json["models"]
    found = [(one["value"], one["count"], one["metrics"]["typed_iou_f1"]) for one in models[1]["slices"]]
    assert found == [("Acme", 1, 0), ("Zenith", 1, 1)]


def test_score_writes_the_slices_that_it_prints(tmp_path):
    printed = pagelens("score", packets(tmp_path / "b"), "--by=client", "--json", "--out", tmp_path).json
    assert json.loads((tmp_path / "b_metrics.json").read_text()) == printed
    rows = csv.DictReader((tmp_path / "b_metrics_per_slice.csv").read_text("utf-8-sig").splitlines())
    found = [(row["value"], float(row["typed_iou_f1"])) for row in rows if row["model"] == "m"]
    assert found == [("Acme", 0), ("Zenith", 1)]


def test_run_takes_only_the_slice(tmp_path):
    options = ["--model", "page-numbers", "--where", "client=Zenith", "--dry-run"]
    assert "That is 1 call," in pagelens("run", packets(tmp_path), *options).out


def test_an_image_run_reads_the_slice_and_the_training_images(tmp_path):
    files = {
        "labels.csv": "id,path,label,batch\na,a.png,x,old\nb,b.png,x,old\nc,c.png,x,new\n",
        "partitions/1.csv": "id,role\na,train\nb,test\nc,test\n",
    }
    write(tmp_path, files)
    for name in "abc":
        Image.new("L", (60, 80)).save(tmp_path / f"{name}.png")
    pages = Pages(scoring.score(tmp_path, scoring.Settings(where="batch=new")).benchmark)
    pages.work = tmp_path / "work"
    [batch] = pages.batches("nothing", lambda pictures: {})
    assert batch["images"].tolist() == [0, 2]


def test_the_app_is_narrowed_and_says_so(tmp_path):
    site = Site(packets(tmp_path))
    assert "Only where client is Acme: 1 of 2 documents." in site.open("errors?where=client%3DAcme").text()


@pytest.mark.parametrize(
    "where",
    [
        "client%3DNobody",
        "Nobody",
        "site:+north",
        "client%3DAcme&where=length%3D9",
        "%3DAcme",
        "pdf%3Dscanned",
    ],
)
def test_a_filter_that_matches_nothing_shows_no_figures(tmp_path, where):
    shown = Site(packets(tmp_path)).open(f"?where={where}")
    assert shown.text("heading").startswith("Nothing matches this filter")
    assert "%" not in shown.text() and not shown.app.main.get("plotly_chart")
    assert [button.label for button in shown.app.main.button] == ["Show all"]


def test_any_value_can_be_chosen_or_typed(tmp_path):
    rows = "".join(f"d{n},x,1,1,{1001 + n % 12},Client {n}\n" for n in range(250))
    truth = f"document,type,start_page,end_page,customer,client\n{rows}"
    write(tmp_path, {"truth.csv": truth, "results/s/m.csv": truth})
    site = Site(tmp_path)
    (box,) = (box for box in site.open().app.multiselect if box.label == "Only where")
    assert {"customer: 1001–1003", "customer: 1005", "client: Client 249"} <= set(box.options)
    for typed, count in {"Customer: 1001-1002": 42, "1012": 20, "client 7": 1, "client=Client 8": 1}.items():
        assert f": {count} of 250 documents." in site.open(f"?{urlencode({'where': typed})}").text("narrowed")


def test_the_error_says_how_a_folder_made_by_hand_gets_the_kind_of_its_pdfs(tmp_path):
    write(packets(tmp_path), {"pdfs/b.pdf": pdf(2)})
    Image.new("L", (60, 80)).save(tmp_path / "pdfs/a.pdf")
    assert "run `pagelens init FOLDER`" in pagelens("score", tmp_path, "--where=pdf=scanned").err
    for _ in range(2):
        pagelens("init", tmp_path)
        assert scoring.open_benchmark(tmp_path).attributes["pdf"] == ["scanned", "digital"]


def test_an_anonymised_report_of_a_slice_names_no_attribute(tmp_path):
    folder, out = packets(tmp_path / "in"), tmp_path / "report.html"
    pagelens("report", folder, "--out", out, "--all", "--where", "client=Zenith")
    assert "only where client is Zenith" in out.read_text(encoding="utf-8")
    pagelens("report", folder, "--out", out, "--all", "--where", "client=Zenith", "--anonymise")
    assert "Zenith" not in out.read_text(encoding="utf-8")
    assert "only where a withheld condition holds" in out.read_text(encoding="utf-8")


def test_a_comparison_says_that_it_is_narrowed(tmp_path):
    assert (
        "where client is Acme" in pagelens("compare", packets(tmp_path), "m", "n", "--where=client=Acme").out
    )
