import os
import re
import shlex
import shutil
import zipfile

from playwright.sync_api import expect

from support.app import serving, wait_for_pictures, wait_until
from support.commands import pagelens
from support.folders import PAGES, ROOT, metrics, zipped
from support.trial import trial_files

LEAD = re.compile("reducto leads by 42.9 points", re.IGNORECASE)


def test_the_walk_in_the_docs_ends_on_the_compare_page(browser, visit, tmp_path, monkeypatch):
    monkeypatch.chdir(trial_files(tmp_path))
    blocks = re.findall("```sh\n(.*?)```", (ROOT / "docs" / "first-comparison.md").read_text(), re.DOTALL)
    *steps, view = [shlex.split(line) for block in blocks for line in block.splitlines()]
    outcomes = []
    for program, *arguments in steps:
        if program == "cp":
            shutil.copy(*arguments)
        else:
            outcomes.append(pagelens(*arguments))
    assert [outcome.status for outcome in outcomes] == [0, 1, 0, 0]
    assert LEAD.search(outcomes[-1].out)
    with serving(*view[2:]) as url:
        page = visit(url)
        page.get_by_role("link", name="Compare", exact=False).first.click()
        expect(page.locator(".pl-lead")).to_contain_text(LEAD)
        wait_for_pictures(page, ".pl-excerpt img", 6)
        expect(page.locator(".pl-band", has_text="W-2 · 0.50").first).to_be_visible()


def drop(page, label, *files):
    box = page.locator("[data-testid=stFileUploader]", has_text=label)
    box.locator("input").first.set_input_files(files)
    expect(box).to_contain_text(files[0].suffix)


def test_dropped_files_are_one_visitors_own_and_go_when_they_leave(browser, visit, tmp_path, cache_folder):
    files, scratch = trial_files(tmp_path / "files"), tmp_path / "scratch"
    scratch.mkdir()
    with serving(env=os.environ | {"TMPDIR": str(scratch)}) as url:
        page = visit(f"{url}/open")
        drop(page, "The truth", files / "ranges.xlsx")
        expect(page.locator(".pl-lead")).to_have_text("Found 2 documents, 12 pages, 2 types.")
        drop(page, "The PDFs", *(files / "scans").iterdir())
        drop(page, "Results of model 1", *(files / "azure").iterdir())
        expect(page.get_by_role("group", name="Models found")).to_contain_text("2 of 2")
        drop(page, "Results of model 2", *(files / "reducto").iterdir())
        expect(page.get_by_role("row", name="Reducto")).to_contain_text("2 of 2")
        page.get_by_role("link", name="Explore it").click()
        expect(page.get_by_role("group", name="Leaderboard")).to_contain_text("2 types not in the truth")
        page.get_by_text("draft a label map").click()
        with page.expect_download() as download:
            page.get_by_role("button", name="Download the map").click()
        assert "Azure,w2_form,W-2" in download.value.path().read_text()
        page.get_by_role("button", name="Use it on this upload").click()
        page.get_by_role("link", name="Compare the top two").click()
        expect(page.locator(".pl-lead")).to_contain_text(LEAD)
        wait_for_pictures(page, ".pl-excerpt img", 6)
        assert not (cache_folder / "pictures").exists()
        expect(visit(page.url).get_by_text("is not open here")).to_be_visible()

        page.get_by_role("link", name="Open").click()
        with page.expect_download() as download:
            page.get_by_role("button", name="Download as a benchmark folder").click()
        zipfile.ZipFile(download.value.path()).extractall(tmp_path / "kept")
        assert metrics(tmp_path / "kept" / "ranges")["typed_iou_f1"] == 1

        assert list(scratch.glob("pagelens-upload-*"))
        page.close()
        wait_until(lambda: not list(scratch.glob("pagelens-upload-*")))


def test_a_zip_opens_or_is_refused_with_its_reason(bundled, visit, tmp_path):
    (tmp_path / "empty.zip").write_bytes(zipped({"notes.txt": "x"}))
    page = visit(f"{bundled}/open")
    drop(page, "The truth", tmp_path / "empty.zip")
    expect(page.locator(".pl-warning")).to_have_text(re.compile("^empty: There is no truth"))

    page = visit(f"{bundled}/open")
    drop(page, "The truth", tmp_path / shutil.make_archive(tmp_path / "pages", "zip", PAGES))
    page.get_by_role("link", name="Explore it").click()
    page.get_by_role("link", name="Retrieval").click()
    wait_for_pictures(page, ".pl-query img", 10)
    page.get_by_role("link", name="Open").click()
    page.get_by_role("button", name="Delete the upload").click()
    expect(page.locator(".pl-verdict")).to_have_count(0)
