import re

import pymupdf
import pytest
from PIL import Image, ImageStat
from playwright.sync_api import expect

from pagelens.scoring.wording.numbers import percent

from support.app import downloaded_rows, serving, settle, wait_for_pictures
from support.commands import pagelens
from support.folders import PACKETS, PAGES, pdf, picture, split_folder, table, write

TAG, FORMULA = "</script><b>x</b>", "=1+1"
SLIDE_WIDTH = 1920


def report_of(folder, tmp_path, *flags):
    assert pagelens("report", folder, "--out", tmp_path / "report.html", *flags).status == 0
    return tmp_path / "report.html"


@pytest.mark.parametrize("name", ["packets", "pages", "irs-packets", "rvl-cdip"])
def test_a_report_opens_offline_with_pictures_and_the_commands_figures(visit, tmp_path, request, name):
    folder = {"packets": PACKETS, "pages": PAGES}.get(name) or request.getfixturevalue("real_data") / name
    report = report_of(folder, tmp_path)
    page = visit(report.as_uri(), offline=True)
    expect(page.locator(".pl-claim:visible").first).to_be_in_viewport()
    wait_for_pictures(page, ".pl-slide img", 8)
    rows = page.get_by_role("group", name="Leaderboard").locator("tbody tr")
    for row, model in zip(rows.all(), pagelens("score", folder, "--json").json["models"], strict=True):
        for key in {"typed_iou_f1", "page_level_accuracy", "boundary_f1", "accuracy", "map@10"} & {
            *model["metrics"]
        }:
            expect(row).to_contain_text(percent(model["metrics"][key]))
    with pymupdf.open(stream=page.pdf()) as printed:
        page.emulate_media(media="print")
        on_paper = set(page.locator("img:visible").evaluate_all("all => all.map(image => image.src)"))
        assert sum(len(sheet.get_images()) for sheet in printed) >= len(on_paper) > 30
        assert "Fingerprint" in printed[-1].get_text()
    assert report.stat().st_size < 20_000_000


def test_a_report_of_the_whole_benchmark_is_searched_offline_for_the_chosen_models(visit, tmp_path):
    right, merged = [("memo", 1, 2), ("form", 3, 4)], [("memo", 1, 4)]
    truth = {f"file-{number}": right for number in range(60)}
    folder = split_folder(tmp_path / "f", truth, careful=truth, hasty=truth | {"file-57": merged})
    write(folder, {"pdfs/file-57.pdf": pdf(4)})
    listed = visit(report_of(folder, tmp_path, "--all").as_uri(), offline=True).locator(".pl-listings")
    expect(listed).to_contain_text("1 to 20 of 60 documents")
    expect(listed.locator("summary").first).to_contain_text("file-57")
    expect(listed.locator(".pl-status")).to_contain_text("Click a page")
    listed.get_by_label("hasty").uncheck()
    listed.get_by_role("searchbox").fill("57 memo")
    expect(listed.locator("summary")).to_have_text(["file-57100.0%"])
    expect(listed.locator(".pl-status")).to_contain_text("make no errors")
    listed.locator(".pl-strip").scroll_into_view_if_needed()
    wait_for_pictures(listed.page, ".pl-listings img", 4)


@pytest.mark.parametrize(
    ("route", "pictures"), [("document", ".pl-page img"), ("retrieval", ".pl-query img")]
)
def test_a_strip_or_a_rank_grid_saves_as_a_png_with_its_pictures(bundled, visit, route, pictures):
    page = visit(f"{bundled}/{route}", color_scheme="dark")
    wait_for_pictures(page, pictures, 8)
    with page.expect_download() as download:
        page.get_by_role("button", name="Save PNG").first.click()
    with Image.open(download.value.path()) as saved:
        paper = saved.convert("L").point(lambda grey: grey > 235)
        assert saved.width >= SLIDE_WIDTH and 0.1 < ImageStat.Stat(paper).mean[0] < 0.8


def odd_names(root):
    truth = {"<b>x<b>": [(TAG, 1, 2), (FORMULA, 3, 4)]}
    wrong = {"<b>x<b>": [(FORMULA, 1, 2), (TAG, 3, 3), ("<b>x</b>", 4, 4)]}
    packets = split_folder(root / "packets", truth, **{"<b>x": truth, FORMULA: wrong})
    published = [{"name": TAG, "source": TAG, "metrics": {"typed_iou_f1": 0.5}}]
    config = {"name": TAG, "description": TAG, "published": published}
    write(packets, {"pdfs/<b>x<b>.pdf": pdf(4), "benchmark_config.json": config})
    labels = [(f"{TAG}{number}", (TAG, FORMULA)[number % 2]) for number in range(4)]
    files = {"labels.csv": table("id,label,path", [(*row, "p.png") for row in labels]), "p.png": picture()}
    for model, said in (("<b>x", TAG), (FORMULA, FORMULA)):
        files[f"results/s/{model}/predictions.csv"] = table("id,label", [(name, said) for name, _ in labels])
        files[f"results/s/{model}/rankings.csv"] = table("query,rank,id", [(labels[0][0], 1, labels[2][0])])
    return packets, write(root / "pages", files)


def assert_stays_text(page):
    assert TAG in page.locator("body").text_content()  # the briefing shows one slide at a time
    expect(page.locator("b", has_text=re.compile("^x"))).to_have_count(0)
    expect(page.locator("svg tspan[style*=bold]")).to_have_count(0)


def test_names_stay_text_on_every_page_and_in_every_export(browser, visit, tmp_path):
    folders = odd_names(tmp_path)
    routes = [
        "",
        "document?page=1&enlarged=1",
        "compare",
        "errors?model=s/%3D1%2B1",
        "errors?part=types",
        "briefing",
    ]
    routes += ["errors?part=sensitivity", "retrieval", "classification"]
    routes += [f"{route}?benchmark=pages" for route in ("", "compare", "errors", "briefing")]
    with serving(*folders) as url:
        page = visit(f"{url}/?detail=published")
        expect(page.locator(".legendtext")).to_have_text(["<b>x", FORMULA, f"Published: {TAG}"])
        assert_stays_text(page)
        page.get_by_role("radio", name="F1 by type").click()
        assert {row["Type"] for row in downloaded_rows(page, "types")} == {TAG, f"'{FORMULA}"}
        for route in routes:
            page.goto(f"{url}/{route}")
            settle(page)
            if "sensitivity" in route:
                expect(page.locator(".legendtext").first).to_have_text("<b>x")
            else:
                page.get_by_text(TAG).first.wait_for(state="attached")
                assert_stays_text(page)
    for folder in folders:
        page = visit(report_of(folder, tmp_path).as_uri())
        wait_for_pictures(page, ".pl-slide img", 2)
        assert_stays_text(page)
