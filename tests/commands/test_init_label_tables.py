"""`init` with Label Studio's exports, and with tables of labels whose headers are unknown."""

import json
import re
from pathlib import Path

import pytest

from pagelens import scoring
from pagelens.media.sources import image_source

from support.commands import pagelens
from support.folders import metrics, write

CLASSES = ["invoice", "letter", "form"]
FILES = {f"scans/{n}.png": bytes([n]) for n in range(3)}
FILES["m.csv"] = "file,prediction\n0.png,invoice\n1.png,letter\n2.png,form\n"
UPLOAD = "/data/upload/3/{0}a1b2c3d-{0}.png"


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def init(name, content, *options):
    write(Path(), FILES | {name: content})
    return pagelens("init", "out", "--truth", name, "--images=scans", "--results=m=m.csv", *options)


def labels():
    catalogue = scoring.open_benchmark("out").catalogue
    return [catalogue.classes[code] if code >= 0 else None for code in catalogue.labels]


def assert_each_image_has_its_own_label_and_picture():
    benchmark = scoring.open_benchmark("out")
    pictures = [image_source(benchmark, n, confined=True)[0].path.read_bytes() for n in range(3)]
    assert (labels(), pictures, metrics(Path("out"))["accuracy"]) == (CLASSES, [b"\0", b"\1", b"\2"], 1)


def annotation(*choices, **flags):
    return {"result": [{"type": "choices", "from_name": "kind", "value": {"choices": choices}}], **flags}


def as_json(address, annotations=None):
    made = annotations or [[annotation(name)] for name in CLASSES]
    tasks = [
        {"id": n + 1, "data": {"image": address.format(n)}, "annotations": a} for n, a in enumerate(made)
    ]
    return "e.json", json.dumps(tasks)


def records(address, **more):
    return [
        {"annotation_id": 9, "annotator": 1, "id": n + 1, "image": address.format(n), "kind": name, **more}
        for n, name in enumerate(CLASSES)
    ]


def as_min(address, **more):
    return "e.json", json.dumps(records(address, **more))


def as_csv(address, **more):
    rows = records(address, **more)
    return "e.csv", "\n".join(",".join(map(str, row)) for row in [rows[0], *map(dict.values, rows)])


@pytest.mark.parametrize("export", [as_json, as_min, as_csv])
@pytest.mark.parametrize(
    "address",
    [UPLOAD, "/data/local-files/?d=my%20scans/{}.png", "s3://bucket/{}.png", "https://x.test/{}.png?s=1"],
)
def test_every_export_names_its_images_by_file_and_not_by_task(export, address):
    assert init(*export(address)).status == 0
    assert_each_image_has_its_own_label_and_picture()


def test_a_task_is_labelled_only_if_its_annotations_give_one_class():
    made = [
        [annotation("form"), annotation("form"), annotation("memo", was_cancelled=True)],
        [annotation("form"), annotation("memo", ground_truth=True)],
        [annotation("form"), annotation("memo")],
        [annotation("form", "memo")],
        [],
    ]
    assert "2 images with several answers" in init(*as_json(UPLOAD, made)).out
    assert labels() == ["form", "memo", None, None, None]


def test_several_choices_in_a_flat_export_are_no_class():
    rows = records(UPLOAD)
    rows[2]["kind"] = {"choices": ["form", "memo"]}
    init("e.json", json.dumps(rows))
    assert labels() == ["invoice", "letter", None]


def test_two_uploads_of_one_name_stay_two_images():
    init(*as_json("/data/upload/3/{}a1b2c3d-scan.png"))
    assert labels() == CLASSES


@pytest.mark.parametrize("export", [as_json, as_min])
def test_an_export_that_is_cut_short_is_refused_as_such(export):
    name, text = export(UPLOAD)
    assert "cut short" in init(name, text[:-2]).err


def test_an_export_opens_with_its_headers_in_capitals():
    name, text = as_csv(UPLOAD, lead_time=2)
    header, rows = text.split("\n", 1)
    assert init(name, f"{header.upper()}\n{rows}").status == 0 and labels() == CLASSES


def test_an_export_with_no_choices_is_refused():
    boxes = {"result": [{"from_name": "box", "value": {"x": 1, "rectanglelabels": ["stamp"]}}]}
    assert "No task has a choice" in init(*as_json(UPLOAD, [[boxes]])).err


@pytest.mark.parametrize("export", [as_min, as_csv])
def test_among_several_fields_the_class_is_asked_for(export):
    assert "--column label=kind" in init(*export(UPLOAD, quality="good", file="x")).err
    assert init(*export(UPLOAD, quality="good", file="x"), "--column=label=kind").status == 0
    assert_each_image_has_its_own_label_and_picture()


@pytest.mark.parametrize("header", ["image", "scan"])
def test_a_row_number_is_no_file_name_beside_a_column_of_file_names(header):
    rows = f"id,{header},label\n1,0.png,invoice\n2,1.png,letter\n3,2.png,form\n"
    assert init("t.csv", rows).status == 0
    assert_each_image_has_its_own_label_and_picture()
    in_place = write(Path("own"), {"labels.csv": rows, "results/s/m/predictions.csv": FILES["m.csv"]})
    assert metrics(in_place)["accuracy"] == 1


@pytest.mark.parametrize(
    ("rows", "answers"),
    [
        ("paths,labels\nimg/a.jpg,0.0\nimg/b.jpg,1.0\n", ["id=paths", "label=labels"]),
        ("Klasse,Bild\nmemo,a\nform,b\n", ["id=Bild", "label=Klasse"]),
        ("scans,label\n1.tif,3\n2.tif,4\n", ["id=scans"]),
    ],
)
def test_following_the_advice_opens_a_table_with_unknown_headers(rows, answers):
    write(Path(), {"t.csv": rows})
    command = ["init", "out", "--truth", "t.csv"]
    for answer in answers:
        assert answer in re.findall(r"--column (\S+)", pagelens(*command).err)
        command += ["--column", answer]
    assert pagelens(*command).status == 0 and len(labels()) == 2


def test_a_rewritten_table_of_predictions_keeps_its_ranks_and_probabilities():
    files = {"t.csv": "id,label\na,0\nb,1\n", "r.csv": "Bild,pred,rank\na,1,2\na,0,1\nb,1,1\n"}
    write(Path(), files | {"p.csv": "Bild,pred,probability\na,0,0.25\nb,1,0.75\n"})
    flags = [flag for m in "rp" for flag in (f"--results={m}={m}.csv", f"--column={m}:id=Bild")]
    assert pagelens("init", "out", "--truth=t.csv", *flags).status == 0
    results = {model.name: own for model, own in scoring.open_benchmark("out").results.items()}
    assert metrics(Path("out"), "r")["accuracy"] == 1
    assert [own.confidence.tolist() for own in results["p"].predictions.values()] == [[0.75, 0.75]]
