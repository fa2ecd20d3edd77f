import random
import re
import shutil
import zipfile

from playwright.sync_api import expect

from support.app import choose, serving, settle, unfold, wait_for_pictures
from support.folders import PAGES, metrics, write
from support.manual import commands, run
from support.trial import trial_files
from support.waiting import wait_until

LEAD = re.compile("reducto (is|looks) better than azure", re.IGNORECASE)


def test_the_walk_in_the_docs_ends_on_the_compare_page(browser, visit, tmp_path, monkeypatch):
    monkeypatch.chdir(trial_files(tmp_path))
    *steps, view = commands("guide/1-open.md")
    for step in steps:
        run(step)
    with serving(*view.split()[2:]) as url:
        page = visit(url)
        page.get_by_role("link", name="Compare", exact=False).first.click()
        expect(page.locator(".pl-lead")).to_contain_text(LEAD)
        wait_for_pictures(page, ".pl-excerpt img", 6)
        expect(page.locator(".pl-band[title^=W-2][title$='0.50']").first).to_be_visible()


def drop(page, role, *files):
    """It waits until the files have moved into the upload, and a new box stands in the place of this one."""
    box = page.locator(f"[class*=st-key-drop-{role}-]")
    key = re.search(r"st-key-drop-\S+", box.get_attribute("class"))[0]
    box.locator("input").set_input_files(files)
    expect(page.locator(f".{key}")).to_have_count(0)
    settle(page)


def part(page, name):
    return page.locator("[class*=st-key-part-]", has=page.get_by_text(name, exact=True))


def rename(page, name, new):
    part(page, name).get_by_role("button", name="Rename").click()
    page.get_by_role("textbox", name="New name").fill(new)
    page.get_by_role("button", name="Save the name").click()
    expect(part(page, new)).to_be_visible()
    settle(page)


def remove(page, name):
    part(page, name).get_by_role("button", name="Remove").click()
    expect(part(page, name)).to_have_count(0)
    settle(page)


def expect_parts(page, names):
    wait_until(lambda: sorted(page.locator(".pl-part b").all_inner_texts()) == sorted(names))


KEEP_SOCKETS = """window.sockets = [];
window.WebSocket = class extends WebSocket {
  constructor(...given) { super(...given); sockets.push(this); }
};"""


def test_an_upload_survives_any_changes_and_is_one_browsers_own(browser, visit, tmp_path, cache_folder):
    files, pick = trial_files(tmp_path / "files"), random.Random(3)
    shutil.make_archive(files / "reducto", "zip", files, "reducto")
    write(files, {"spare.csv": "document,type,start_page,end_page\na,W-2,1,6\n"})
    # Each part has its own steps, and the parts take turns at random. A step gives the part's new name.
    steps = {
        "truth": [lambda: drop(page, "truth", files / "ranges.xlsx") or "ranges.xlsx"] * 2,
        "pdfs": [lambda: drop(page, "pages", *(files / "scans").iterdir()) or "2 files"],
        "azure": [
            lambda: drop(page, "model", *(files / "azure").iterdir()) or "Azure",
            lambda: rename(page, "Azure", "first") or "first",
        ],
        "reducto": [lambda: drop(page, "model", files / "reducto.zip") or "reducto"],
        "spare": [
            lambda: drop(page, "model", files / "spare.csv") or "spare",
            lambda: rename(page, "spare", "extra") or "extra",
            lambda: remove(page, "extra"),
        ],
        "connection": [lambda: cut_the_connection(page)],
    }
    turns = [key for key, own in steps.items() for _ in own]
    pick.shuffle(turns)
    with serving("--base-path=/tools") as url:
        page, held = visit(f"{url}/tools/open"), {}
        page.add_init_script(KEEP_SOCKETS)
        page.reload()
        for key in turns:
            held[key] = steps[key].pop(0)()
            expect_parts(page, list(filter(None, held.values())))

        page.get_by_role("link", name="Overview").click()
        expect(page.get_by_role("group", name="Leaderboard")).to_contain_text("2 types not in the truth")
        unfold(page, "draft a label map")
        page.get_by_role("button", name="Use it on this upload").click()
        expect(page.get_by_text("A label map is in use")).to_be_visible()
        page.get_by_role("link", name="Open").click()
        rename(page, "first", "azure")
        cut_the_connection(page)
        page.reload()
        expect_parts(page, ["ranges.xlsx", "2 files", "azure", "reducto", "Edited here"])
        page.get_by_role("link", name="Compare the models").click()
        expect(page.locator(".pl-lead")).to_contain_text(LEAD)
        wait_for_pictures(page, ".pl-excerpt img", 6)
        assert not (cache_folder / "pictures").exists()

        (cookie,) = [cookie for cookie in page.context.cookies() if cookie["name"] == "pagelens_upload"]
        assert (cookie["httpOnly"], cookie["sameSite"], cookie["path"]) == (True, "Lax", "/tools")
        assert cookie["value"] not in page.url
        expect((stranger := visit(page.url)).get_by_text("is not open here")).to_be_visible()
        picture = page.locator(".pl-excerpt img").first.evaluate("image => image.src")
        assert [one.request.get(picture).status for one in (page, stranger)] == [200, 404]

        page.get_by_role("link", name="Open").click()
        with page.expect_download() as download:
            page.get_by_role("button", name="Download as a benchmark folder").click()
        zipfile.ZipFile(download.value.path()).extractall(tmp_path / "kept")
        assert metrics(tmp_path / "kept" / "ranges")["typed_iou_f1"] == 1

        assert list(cache_folder.glob("uploads/*/upload"))
        page.get_by_role("button", name="Delete the upload").click()
        page.get_by_role("button", name="Delete everything").click()
        expect_parts(page, [])
        assert not list(cache_folder.glob("uploads/*/*"))


def cut_the_connection(page):
    count = page.evaluate("() => { sockets.at(-1).close(); return sockets.length; }")
    page.wait_for_function("(count) => sockets.length > count && sockets.at(-1).readyState === 1", arg=count)
    settle(page)


def test_a_refusal_stands_beside_its_part_and_asks_what_is_unclear(bundled, visit, tmp_path):
    write(tmp_path, {"t.csv": "document,category,class,start_page,end_page\nd,x,a,1,2\nd,x,b,3,3\n"})
    page = visit(f"{bundled}/open")
    drop(page, "truth", tmp_path / "t.csv")
    expect(part(page, "t.csv").locator(".pl-warning")).to_contain_text("“category”, “class”")
    choose(page, "Which column holds the type?", "class")
    expect(page.locator(".pl-lead")).to_have_text("Found 1 document, 3 pages, 2 types.")
    part(page, "t.csv").get_by_role("button", name="Choose again").click()
    expect(page.locator(".pl-lead")).to_have_text("The truth cannot be read yet.")

    drop(page, "truth", tmp_path / shutil.make_archive(tmp_path / "pages", "zip", PAGES))
    page.get_by_role("link", name="Browse").click()
    wait_for_pictures(page, ".pl-query img", 10)
