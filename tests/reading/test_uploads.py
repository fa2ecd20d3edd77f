import io
import zipfile

import pytest

from pagelens import scoring
from pagelens.folders.archive import pack, unpack
from pagelens.folders.uploads import Drop, Dropped, assemble
from pagelens.media.sources import PictureError, pdf_source
from pagelens.scoring import limits

from support import vendors
from support.folders import as_bytes, metrics, pdf, split_folder, truth, write, zipped
from support.tables import clean

SPLIT = [("a", 1, 2), ("b", 3, 3)]


def dropped(files):
    return [Dropped(name, io.BytesIO(as_bytes(content))) for name, content in files.items()]


def test_one_box_of_mixed_results_makes_a_model_of_each(tmp_path):
    files = {"d.pdf.json": vendors.azure(SPLIT), "x.json": vendors.mindee(SPLIT), "mine.csv": clean(SPLIT)}
    files["aws.zip"] = zipped(vendors.bedrock(SPLIT))
    named = dropped({"d.json": vendors.azure(SPLIT)})
    drop = Drop(*dropped({"t.csv": clean(SPLIT)}), results=[("", dropped(files)), ("Azure", named)])
    folder, _ = assemble(drop, tmp_path, lambda source: 3)
    board = scoring.score(folder).leaderboard()
    assert dict(zip(board["model"], board["typed_iou_f1"], strict=True)) == dict.fromkeys(
        ["mine", "aws", "Azure", "Mindee", "Azure 5"], 1
    )


def test_a_packed_folder_unpacks_to_the_same_scores(tmp_path):
    folder = split_folder(tmp_path / "in", {"é": SPLIT}, m={"é": SPLIT[:1]})
    assert metrics(unpack(io.BytesIO(pack(folder, "b")), "b.zip", tmp_path / "out")) == metrics(folder)


@pytest.mark.parametrize("entry", ["../out.txt", "a/../../out.txt", "..\\out.txt", "/out.txt", "C:out.txt"])
def test_no_entry_leaves_its_folder(tmp_path, entry):
    with pytest.raises(scoring.InputError, match="would leave the folder"):
        unpack(io.BytesIO(zipped({"first.txt": "x", entry: "x"})), "b.zip", tmp_path / "in")
    assert not list(tmp_path.iterdir())


def test_a_link_in_a_zip_becomes_a_plain_file(tmp_path):
    content, link = io.BytesIO(), zipfile.ZipInfo("truth.csv")
    link.external_attr = 0o120777 << 16
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr(link, str(tmp_path / "elsewhere.csv"))
    assert not (unpack(content, "b.zip", tmp_path / "in") / "truth.csv").is_symlink()


def test_a_zip_past_a_limit_or_damaged_is_refused(tmp_path, monkeypatch):
    content = zipped({"a": b"0" * 2000, "b": "x"})
    with pytest.raises(scoring.InputError, match="past the limit"):
        unpack(io.BytesIO(content), "b.zip", tmp_path, room=2000)
    with pytest.raises(scoring.InputError, match="cannot be unpacked"):
        unpack(io.BytesIO(content[:-30]), "b.zip", tmp_path)
    monkeypatch.setattr(limits, "ZIP_ENTRIES", 1)
    with pytest.raises(scoring.InputError, match="2 files, past the limit"):
        unpack(io.BytesIO(content), "b.zip", tmp_path)


@pytest.mark.parametrize("key", ["pdf_path", "file_name", "pdf_url"])
def test_an_upload_leads_to_nothing_outside_itself(tmp_path, key):
    write(tmp_path, {"private.pdf": pdf(3)})
    where = {
        "pdf_path": str(tmp_path / "private.pdf"),
        "file_name": "../../private.pdf",
        "pdf_url": "http://127.0.0.1:1/",
    }
    folder = write(tmp_path / "upload", {"inputs/d.json": truth(SPLIT, **{key: where[key]}), "pdfs/x": ""})
    (document,) = scoring.open_benchmark(folder).documents
    assert pdf_source(folder, document)
    with pytest.raises(PictureError):
        pdf_source(folder, document, confined=True)
