import csv
import io
import random

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter

from support.commands import pagelens
from support.folders import PAGES, picture, table, write


def shrunk(path, share=0.5, quality=40):
    with Image.open(path) as image:
        small, content = image.convert("L").resize([int(side * share) for side in image.size]), io.BytesIO()
    small.save(content, "JPEG", quality=quality)
    return content.getvalue()


def form(name):
    page, content = Image.new("L", (850, 1100), 255), io.BytesIO()
    draw = ImageDraw.Draw(page)
    for row in range(12):
        draw.rectangle((60, 80 + 75 * row, 790, 140 + 75 * row), outline=0, width=2)
        draw.text((70, 95 + 75 * row), f"Question {row * 37}", font_size=20)
    draw.text((400, 95), name, font_size=20)
    page.save(content, "PNG")
    return content.getvalue()


@pytest.fixture
def leaky(tmp_path):
    a, b, c = sorted((PAGES / "images").iterdir())[:3]
    pictures = {
        "a": a.read_bytes(),
        "b": b.read_bytes(),
        "a2": shrunk(a),
        "b2": b.read_bytes(),
        "c": c.read_bytes(),
    }
    pictures |= {
        "f1": form("Lorem Ipsum"),
        "f2": form("Dolor Amet"),
        "e1": picture(),
        "e2": picture(),
        "x": b"no",
    }
    labels = [(name, "y" if name == "b2" else "x", f"{name}.img") for name in pictures]
    roles = [(name, "train" if name == "a" else "test") for name in pictures]
    files = {f"{name}.img": content for name, content in pictures.items()} | {
        "labels.csv": table("id,label,path", labels),
        "partitions/p.csv": table("id,role", roles),
        "results/s/m/predictions.csv": table("id,label", [(name, "x") for name in pictures]),
        "attributes.csv": "id,source\nc,=fax\n",
    }
    return write(tmp_path, files)


def test_copies_are_found_and_forms_and_blank_pages_are_not(leaky):
    found = pagelens("duplicates", leaky, "--json").json
    assert found["groups"] == [
        {"ids": ["b", "b2"], "labels": ["x", "y"], "leaks": []},
        {"ids": ["a", "a2"], "labels": ["x"], "leaks": ["p"]},
    ]
    assert (found["compared"], found["blank"], found["unreadable"]) == (7, 2, 1)
    assert found["without_copies"][0]["accuracy"] == 1


def test_the_saved_attribute_leaves_the_copies_out_and_keeps_the_others(leaky):
    for _ in range(2):
        assert "0.8889" in pagelens("duplicates", leaky, "--save").out
    model = pagelens("score", leaky, "--where", "duplicate=no", "--json").json["models"][0]
    assert (model["metrics"]["accuracy"], model["coverage"]["total"]) == (1, 6)
    assert (
        pagelens("score", leaky, "--where", "source==fax", "--json").json["models"][0]["coverage"]["total"]
        == 1
    )


def numbered_page(number):
    page = Image.new("L", (850, 1100), 255)
    draw = ImageDraw.Draw(page)
    draw.text((200, 520), "This page intentionally left blank", font_size=28)
    draw.text((700, 1050), f"{number:07}", font_size=14)
    return page


def test_pages_that_differ_in_one_digit_are_no_copies_and_their_copies_are_found(tmp_path):
    pages = {f"{number}.png": numbered_page(4_200_000 + number) for number in range(40)}
    soft = np.asarray(pages["31.png"].filter(ImageFilter.GaussianBlur(0.6)))
    grainy = 20 + 0.85 * soft + np.random.default_rng(0).normal(0, 3, soft.shape)
    pages |= {
        "same.png": pages["3.png"],
        "saved.jpg": pages["3.png"],
        "rescan.jpg": Image.fromarray(grainy.clip(0, 255).astype(np.uint8)),
    }
    halved = range(10, 30, 2)
    pages |= {f"half-{number}.jpg": pages[f"{number}.png"].resize((425, 550)) for number in halved}
    for name, page in pages.items():
        page.save(tmp_path / name, quality=60, compress_level=1)
    write(tmp_path, {"labels.csv": table("id,label,path", [(name, "blank", name) for name in pages])})
    groups = sorted(group["ids"] for group in pagelens("duplicates", tmp_path, "--json").json["groups"])
    halves = [[f"{number}.png", f"half-{number}.jpg"] for number in halved]
    assert groups == [*halves, ["3.png", "same.png", "saved.jpg"], ["31.png", "rescan.jpg"]]


def test_check_names_identical_files(leaky):
    assert "“b”, “b2”" in pagelens("check", leaky).out


def test_real_and_planted_copies_in_rvl_cdip(real_data, tmp_path):
    source = real_data / "rvl-cdip"
    rows = list(csv.DictReader((source / "labels.csv").read_text().splitlines()))
    planted = random.Random(14).sample(rows, 20)
    labels = [(row["id"], row["label"], source / row["path"]) for row in rows]
    labels += [(f"copy-{row['id']}", row["label"], f"{row['id']}.jpg") for row in planted]
    write(tmp_path, {f"{row['id']}.jpg": shrunk(source / row["path"]) for row in planted})
    write(tmp_path, {"labels.csv": table("id,label,path", labels)})
    groups = {frozenset(group["ids"]) for group in pagelens("duplicates", tmp_path, "--json").json["groups"]}
    real = frozenset({"2075342752_2757", "2076169948_9995"})
    wanted = {frozenset({row["id"], f"copy-{row['id']}"}) for row in planted}
    assert real in groups and len(groups & wanted) >= 19
    assert sum(map(len, groups - wanted - {real})) <= 12
