import json

from playwright.sync_api import expect

from support.app import PAGELENS, free_port, running, settle
from support.folders import picture, table, write

TRUE = ["memo", "letter", "form"] * 10
GIVEN = {1: "memo", 2: "memo", 3: "form", 4: "form"}


def test_labels_are_reviewed_by_key_and_outlast_a_reload(visit, tmp_path):
    rows = [(image, GIVEN.get(image, label), "page.png") for image, label in enumerate(TRUE)]
    files = {"labels.csv": table("id,label,path", rows), "page.png": picture()}
    write(tmp_path, files | {"results/s/a/predictions.csv": table("id,label", enumerate(TRUE))})
    port = free_port()
    command = [*PAGELENS, "review", str(tmp_path), "--as=Dana", "--no-browser", f"--port={port}"]
    with running(command, port) as (url, _):
        page = visit(f"{url}/review")
        outcomes = page.locator(".pl-label-outcome")
        expect(outcomes).to_have_count(4)
        for key in ["a", "x", "z", "k", "l", *"lett", "Enter", "z", "s", "x"]:
            page.keyboard.press(key)
        excluded = ["✗ Excluded, by Dana"] * 2
        expect(outcomes).to_have_text(["✓ Changed to letter, by Dana", "✓ Kept memo, by Dana", *excluded])
        lines = [json.loads(line) for line in (tmp_path / "corrections.jsonl").read_text().splitlines()]
        assert [line.get("label") for line in lines if line["id"] == "3"] == ["letter", None, None]

        page.goto(f"{url}/review?image=1")
        settle(page)
        expect(outcomes).to_have_text(["✓ Changed to letter, by Dana"])
