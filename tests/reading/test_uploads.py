import io
import os
import random
import time
import zipfile

import pytest

from pagelens import scoring
from pagelens.folders.archive import pack, unpack
from pagelens.folders.uploads import workspace
from pagelens.folders.uploads.assembly import Assembly
from pagelens.folders.uploads.dropped import Dropped
from pagelens.folders.uploads.workspace import Workspace
from pagelens.media.sources import PictureError, item_source, pdf_source
from pagelens.scoring.core import limits

from support import vendors
from support.folders import PAGES, as_bytes, metrics, pdf, picture, split_folder, truth, write, zipped
from support.tables import clean, xlsx
from support.trial import trial_files

SPLIT = [("a", 1, 2), ("b", 3, 3)]
OTHER_NAMES = [("x", 1, 2), ("b", 3, 3)]


class Upload(Workspace):
    def drop(self, role, files):
        self.add(role, [Dropped(name, io.BytesIO(as_bytes(content))) for name, content in files.items()])

    def reply(self, answer):
        (doubt,) = self.contents().doubts
        self.answer(doubt.id, answer)

    def part(self, name):
        return next(part for part in self.contents().parts if part.name == name)

    def board(self, metric="typed_iou_f1"):
        board = scoring.score(self.folder).leaderboard()
        return dict(zip(board["model"], board[metric], strict=True))

    def files(self):
        return {p.relative_to(self.folder): p.read_bytes() for p in self.folder.rglob("*") if p.is_file()}


@pytest.fixture
def upload(cache_folder):
    return Upload(workspace.home_of("token"), lambda source: 3)


@pytest.fixture
def full(upload):
    upload.drop("truth", {"t.csv": clean(SPLIT)})
    upload.drop("pages", {"d.pdf": pdf(3)})
    upload.drop("model", {"d.json": vendors.azure(OTHER_NAMES)})
    return upload


def test_one_drop_of_mixed_results_makes_a_model_of_each(full):
    files = {"d.pdf.json": vendors.azure(SPLIT), "x.json": vendors.mindee(SPLIT), "mine.csv": clean(SPLIT)}
    full.drop("model", files | {"aws.zip": zipped(vendors.bedrock(SPLIT))})
    full.reply("both")
    assert full.board() == {"Azure": 0.5} | dict.fromkeys(["mine", "aws", "Azure 2", "Mindee"], 1)


def test_a_zipped_results_folder_keeps_its_list_of_files(upload):
    upload.drop("truth", {"t.csv": "document,type,start_page,end_page\nd,a,1,3\ne,b,1,3\n"})
    files = {f"{job}.json": vendors.reducto([(kind, 1, 3)]) for job, kind in [("7f", "b"), ("9c", "a")]}
    files["files.csv"] = "file,document\n7f.json,e\n9c.json,d\n"
    upload.drop("model", {"r.zip": zipped({f"out/reducto/{name}": body for name, body in files.items()})})
    assert upload.board() == {"r": 1}


@pytest.mark.parametrize("seed", range(6))
def test_no_order_of_changes_loses_a_part(upload, seed):
    pick, models, has_truth, has_pdf = random.Random(seed), {}, False, False
    write(upload.folder, {"corrections.jsonl": "{}\n"})
    for step in range(30):
        action = pick.choice(["truth", "pdf", "add", "add", "rename", "remove", "map", "refused"])
        name = pick.choice(sorted(models)) if models else None
        if action == "truth" and has_truth and pick.random() < 0.4:
            upload.remove(upload.part("t.csv").id)
            has_truth = False
        elif action == "truth":
            upload.drop("truth", {"t.csv": clean(SPLIT)})
            has_truth = True
        elif action == "pdf" and has_pdf:
            upload.remove(upload.contents().in_use("pages").id)
            has_pdf = False
        elif action == "pdf":
            upload.drop("pages", {"d.pdf": pdf(3)})
            has_pdf = True
        elif action == "add":
            upload.drop("model", {f"m{step}.csv": clean(OTHER_NAMES)})
            models[f"m{step}"] = 0.5
        elif action == "refused":
            upload.drop(pick.choice(["truth", "label_map"]), {"bad.csv": "no,table\n1,2\n"})
        elif name and action == "rename":
            upload.rename(upload.part(name).id, f"v{step}.1")
            models[f"v{step}.1"] = models.pop(name)
        elif name and action == "remove":
            upload.remove(upload.part(name).id)
            del models[name]
        elif name:
            models[name] = 1
            rows = [f"{model},x,a\n" for model, score in models.items() if score == 1]
            upload.use_label_map("".join(["model,from,to\n", *rows]).encode())

        upload = Upload(upload.home, upload.count_pages)
        assert {part.name for part in upload.contents().of("model")} == models.keys()
        assert (upload.folder / "corrections.jsonl").read_text() == "{}\n"
        assert (upload.folder / "inputs").exists() == (has_truth or has_pdf)
        assert (upload.folder / "pdfs" / "d.pdf").exists() == has_pdf
        if has_truth and models:
            assert upload.board() == models


def test_an_undone_map_gives_way_to_the_earlier_one_under_the_new_name(full):
    full.drop("label_map", {"Map.XLSX": xlsx(Map=[["model", "from", "to"], ["Azure", "x", "a"]])})
    full.use_label_map(b"model,from,to\nAzure,b,a\n")
    full.rename(full.part("Azure").id, "=new")
    assert full.board() == {"=new": 0}
    full.remove(full.contents().in_use("label_map").id)
    assert full.board() == {"=new": 1}


@pytest.mark.parametrize(
    ("role", "name", "content"),
    [
        ("truth", "bad.csv", "document,type,start_page,end_page\nd,a,3,1\n"),
        ("model", "bad.csv", "no,table\n1,2\n"),
        ("model", "notes.docx", "x"),
        ("label_map", "bad.csv", "from,to\nx,a\nx,b\n"),
    ],
    ids=range(4),
)
def test_a_refused_part_is_listed_with_its_reason_and_changes_nothing(full, role, name, content):
    before = full.files()
    full.drop(role, {name: content})
    (refused,) = [part for part in full.contents().parts if part.refusal]
    assert refused == full.contents().of(role)[-1]
    assert str(full.home) not in refused.refusal
    assert "--" not in refused.refusal
    assert full.files() == before


@pytest.mark.parametrize("name", ["", "mine", "MINE", "truth", ".hidden", "x" * 101])
def test_a_name_that_cannot_be_used_is_refused(full, name):
    full.drop("model", {"mine.csv": clean(SPLIT)})
    with pytest.raises(scoring.InputError):
        full.rename(full.part("Azure").id, name)
    assert full.board() == {"Azure": 0.5, "mine": 1}


@pytest.mark.parametrize(
    ("box", "name", "content", "right"),
    [
        ("truth", "scans.zip", zipped({"e.pdf": pdf(3), "f.pdf": pdf(1)}), "pages"),
        ("truth", "d.json", vendors.reducto(SPLIT), "model"),
        ("truth", "map.csv", "from,to\nx,a\n", "label_map"),
        ("pages", "m.csv", clean(SPLIT), "model"),
        ("pages", "r.zip", zipped({"d.json": vendors.reducto(SPLIT)}), "model"),
        ("model", "e.pdf", pdf(1), "pages"),
        ("model", "map.csv", "model,from,to\nAzure,x,a\n", "label_map"),
        ("label_map", "new.csv", clean(OTHER_NAMES), "truth"),
    ],
    ids=range(8),
)
def test_a_file_in_the_wrong_box_changes_nothing_until_it_is_moved(full, box, name, content, right):
    before = full.files()
    full.drop(box, {name: content})
    (doubt,) = full.contents().doubts
    assert right in doubt.boxes
    assert full.files() == before
    full.reply(right)
    assert full.files() != before
    assert not full.contents().doubts
    assert not [part for part in full.contents().parts if part.refusal]


TWO = "document,type,start_page,end_page\nd,a,1,3\ne,b,1,3\n"


def test_files_join_a_model_and_leave_it_one_at_a_time(upload):
    upload.drop("truth", {"t.csv": TWO})
    upload.drop("model", {"d.json": vendors.azure([("a", 1, 3)])})
    model = upload.part("Azure")
    upload.drop("model", {"7f.json": vendors.azure([("b", 1, 3)])})
    upload.reply(model.id)
    assert upload.board()["Azure"] < 1
    upload.drop("model", {"files.csv": "file,document\n7f.json,e\n"})
    upload.reply(model.id)
    assert upload.board() == {"Azure": 1}
    assert upload.file_names(model) == ["7f.json", "d.json", "files.csv"]
    upload.remove_file(model.id, "d.json")
    assert upload.board()["Azure"] < 1
    upload.add_to(model.id, [Dropped("d.json", io.BytesIO(as_bytes(vendors.azure([("a", 1, 3)]))))])
    assert upload.board() == {"Azure": 1}


@pytest.mark.parametrize("box", ["truth", "pages", "model"])
def test_a_working_folder_is_sorted_into_its_parts_and_asks_before_it_replaces(upload, tmp_path, box):
    files = {"Q3 trial v1.2.zip": pack(trial_files(tmp_path / "in"), "work")}
    upload.count_pages = lambda source: 6
    upload.drop(box, files)
    board = upload.board()
    assert board.keys() == {"azure", "reducto"}
    assert scoring.open_benchmark(upload.folder).name == upload.contents().title == "Q3 trial v1.2"
    assert upload.file_names(upload.contents().in_use("pages")) == ["a.pdf", "b.pdf"]
    upload.drop(box, files)
    upload.reply("replace")
    assert upload.board() == board
    assert len(upload.contents().stored) == 4


def test_a_zip_of_two_vendors_gives_two_models(full):
    both = {"out/one/d.json": vendors.azure(OTHER_NAMES), "out/two/d.json": vendors.reducto(SPLIT)}
    full.drop("model", {"both.zip": zipped(both)})
    assert full.board() == {"Azure": 0.5, "one": 0.5, "two": 1}


def test_a_good_pdf_gives_way_to_no_web_page_and_to_another_pdf_only_when_asked(full):
    before = full.files()
    full.drop("pages", {"d.pdf": "<!DOCTYPE html><html>Sign in</html>"})
    assert "web page" in full.contents().doubts[0].text
    full.drop("pages", {"d.pdf": (other := pdf(4))})
    assert full.files() == before
    full.reply("replace")
    assert (full.folder / "pdfs" / "d.pdf").read_bytes() == other


def test_a_pdf_that_is_too_short_for_the_truth_is_refused_for_that(upload):
    upload.drop("truth", {"t.csv": clean([("a", 1, 9)])})
    upload.drop("pages", {"d.pdf": pdf(3)})
    assert "9" in upload.contents().of("pages")[0].refusal


def test_the_name_of_an_upload_outlasts_its_truth_and_comes_back_from_a_download(full):
    full.rename(full.part("t.csv").id, "Q3 trial v1.2")
    full.drop("truth", {"new.csv": clean(SPLIT)})
    content = pack(full.folder, "any")
    full.delete()
    full.drop("truth", {"any.zip": content})
    assert scoring.open_benchmark(full.folder).name == "Q3 trial v1.2"


def test_unclear_columns_are_asked_for(full):
    full.drop("model", {"m.csv": "document,category,class,start_page,end_page\nd,x,a,1,2\nd,x,b,3,3\n"})
    part = full.part("m")
    assert (part.question.column, part.question.candidates) == ("type", ("category", "class"))
    full.choose(part.id, None, {"type": "class"})
    assert full.board()["m"] == 1


def test_a_reopened_benchmark_takes_changes_and_keeps_its_other_files(upload, tmp_path):
    folder = split_folder(tmp_path / "in", {"d": SPLIT}, m={"d": OTHER_NAMES}, gone={"d": SPLIT})
    write(folder, {"label_map.csv": "model,from,to\nm,x,a\n", "corrections.jsonl": "", "pdfs/d.pdf": pdf(3)})
    upload.drop("truth", {"b.zip": pack(folder, "b")})
    write(folder, {"benchmark_config.json": '{\n "name": "b"\n}'})
    assert upload.files() == {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}
    (upload.folder / "corrections.jsonl").unlink()
    write(upload.folder, {"corrections.jsonl": "{}\n"})
    upload.drop("model", {"new.csv": clean(SPLIT)})
    upload.rename(upload.part("m").id, "old")
    upload.remove(upload.part("gone").id)
    assert upload.board() == {"old": 1, "new": 1}
    assert len(scoring.open_benchmark(upload.folder).result_sets) == 1
    upload.drop("truth", {"t.csv": clean(SPLIT)})
    assert upload.board() == {"old": 1, "new": 1}
    assert (upload.folder / "corrections.jsonl").read_text() == "{}\n"


def test_a_reopened_image_benchmark_scores_the_same(upload):
    upload.drop("truth", {"b.zip": pack(PAGES, "b")})
    assert scoring.score(upload.folder).leaderboard().equals(scoring.score(PAGES).leaderboard())


def test_the_models_of_a_truth_table_can_be_renamed_and_removed(upload):
    upload.drop("truth", {"t.csv": "image,label,pred_one,pred_two\n1.png,a,a,b\n2.png,b,a,a\n"})
    one, two = upload.contents().of("model")
    upload.rename(one.id, "mine")
    upload.remove(two.id)
    assert upload.board("accuracy") == {"mine": 0.5}


def test_images_with_labels_and_predictions_make_a_benchmark(upload):
    upload.drop("pages", {"scans.zip": zipped({"scans/1.png": "x", "scans/2.png": "y"})})
    upload.drop("model", {"m.csv": "image,prediction\n1.png,a\n2.png,a\n"})
    upload.drop("truth", {"t.csv": "image,label\n1.png,a\n2.png,b\n"})
    assert upload.board("accuracy") == {"m": 0.5}
    paths = scoring.open_benchmark(upload.folder).catalogue.paths
    assert [(upload.folder / path).read_text() for path in paths] == ["x", "y"]


def test_qrels_and_runs_make_a_benchmark(upload):
    upload.drop("truth", {"judged.txt": "q 0 d1 1\nq 0 d2 0\n"})
    upload.drop("model", {"bm25.run": "q Q0 d2 1 2 r\nq Q0 d1 2 1 r\n", "dense.json": {"q": {"d1": 2.0}}})
    (metric,) = [metric.key for metric in scoring.score(upload.folder).metrics if "mrr" in metric.key]
    assert upload.board(metric) == {"bm25": 0.5, "dense": 1}


def test_an_interrupted_change_is_finished_at_the_next_visit(full, monkeypatch):
    def killed(self):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Assembly, "build", killed)
        full.drop("model", {"mine.csv": clean(SPLIT)})
    assert full.board() == {"Azure": 0.5}
    full.contents()
    assert full.board() == {"Azure": 0.5, "mine": 1}


@pytest.mark.parametrize("limit", ["UNPACKED_BYTES", "ALL_UPLOADS_BYTES"])
def test_files_past_a_limit_are_refused_and_the_rest_stays(full, monkeypatch, limit):
    before = full.contents()
    monkeypatch.setattr(limits, limit, before.size + 100)
    with pytest.raises(scoring.InputError, match="no room"):
        full.drop("pages", {"e.pdf": "x" * 60, "f.pdf": "x" * 60})
    assert full.contents() == before


def test_only_an_idle_upload_is_deleted(full):
    idle = Upload(workspace.home_of("other"), full.count_pages)
    idle.drop("pages", {"d.pdf": pdf(3)})
    long_ago = time.time() - limits.UPLOAD_IDLE_DAYS * 24 * 3600 - 60
    for upload in (full, idle):
        os.utime(upload.home / "contents.json", (long_ago, long_ago))
    full.touch()
    workspace.delete_idle(full.count_pages)
    assert not idle.home.exists()
    assert full.board() == {"Azure": 0.5}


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


@pytest.mark.parametrize(
    "layout",
    [
        {"train/memo/a.png": "", "test/memo/b.png": "", "test/form/c.png": ""},
        {"data/train/memo/a.png": "", "data/test/memo/b.png": "", "data/test/form/c.png": ""},
        {"b.png": "", "c.png": "", "metadata.csv": "file_name,label\nb.png,memo\nc.png,form\n"},
        {"images/memo/b.png": "", "images/form/c.png": ""},
    ],
)
@pytest.mark.parametrize(
    "results", [{}, {"results/s/old/predictions.csv": "id,label\nb.png,memo\nc.png,form\n"}]
)
def test_a_zip_whose_truth_is_in_its_pictures_folders_opens_as_the_folder_does(upload, layout, results):
    files = {name: content or picture() for name, content in layout.items()}
    upload.drop("truth", {"scans.zip": zipped(files | results | {"README.md": "Scans"})})
    upload.drop("model", {"new.csv": "id,label\nb.png,memo\nc.png,memo\n"})
    assert upload.board("accuracy") == {"new": 0.5} | ({"old": 1} if results else {})
    benchmark = scoring.open_benchmark(upload.folder)
    for image in range(len(benchmark.item_names)):
        assert item_source(benchmark, image, confined=True)[0].path.is_file()
