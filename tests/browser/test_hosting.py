import random
import re
import shutil

import pymupdf
import pytest
import requests
from playwright.sync_api import expect

from support.app import free_port, running, serving, wait_for_pictures
from support.commands import pagelens
from support.folders import PACKETS, write
from support.manual import examples
from support.waiting import PATIENCE

LOGIN = {"username": "team", "password": "secret"}


@pytest.fixture
def proxied(request, browser, tmp_path, cache_folder):
    """The app behind the nginx block of the docs."""
    if not (nginx := shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")):
        pytest.skip("There is no nginx.")
    (block,) = examples("reference/hosting.md", "nginx")
    options = getattr(request, "param", ["--read-only", "--no-cache"])
    with serving(PACKETS, *options, "--base-path", "/pagelens") as app:
        port = free_port()
        block = block.replace("http://127.0.0.1:8501", app).replace("/etc/nginx", str(tmp_path))
        temporary = [
            f"{kind}_temp_path {tmp_path};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        ]
        server = f"access_log off; {' '.join(temporary)} server {{ listen 127.0.0.1:{port}; {block} }}"
        config = f"daemon off; master_process off; pid {tmp_path}/pid; events {{}} http {{ {server} }}"
        write(tmp_path, {"nginx.conf": config, "pagelens.htpasswd": "team:{PLAIN}secret\n"})
        with running([nginx, "-e", "stderr", "-c", tmp_path / "nginx.conf"], port) as (url, _):
            yield f"{url}/pagelens"


def test_under_a_sub_path_behind_a_login(proxied, visit, cache_folder):
    page = visit(proxied, http_credentials=LOGIN)
    expect(page.get_by_role("link", name="Open")).to_have_count(0)
    for _ in range(2):  # the second time from the home page as the navigation names it
        page.locator(".pl-heat td a").first.click()
        wait_for_pictures(page, ".pl-page img", 6)
        assert page.url.startswith(f"{proxied}/document?")
        picture = page.locator(".pl-page img").first.evaluate("image => image.src")
        page.get_by_role("link", name="Overview").click()
    page.locator(".st-key-downloads-leaderboard").get_by_role("button").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="LaTeX").click()
    assert "page-numbers &" in download.value.path().read_text()
    wait_for_pictures(visit(f"{proxied}/briefing", http_credentials=LOGIN), ".pl-slide img", 5)

    assert requests.get(picture, timeout=PATIENCE).status_code == 401
    assert requests.get(picture, auth=tuple(LOGIN.values()), timeout=PATIENCE).content.startswith(b"\xff\xd8")
    assert not (cache_folder / "pictures").exists()


@pytest.mark.parametrize("proxied", [[]], indirect=True, ids=["uploads"])
def test_a_large_upload_passes_the_proxy_and_lasts_through_a_reload(proxied, visit, tmp_path):
    with pymupdf.open() as scan:  # nginx refuses more than 1 MB unless it is told
        scan.new_page()
        scan.embfile_add("noise", random.Random(0).randbytes(3 * 2**20))
        scan.save(tmp_path / "scan.pdf")
    page = visit(f"{proxied}/open", http_credentials=LOGIN)
    page.locator("[class*=st-key-drop-pages-] input").set_input_files(tmp_path / "scan.pdf")
    expect(page.locator(".pl-lead")).to_contain_text("Found 1 document, 1 page")
    page.reload()
    expect(page.locator(".pl-part")).to_contain_text("3 MB")


def test_the_cache_is_listed_and_cleared(cache_folder, tmp_path):
    pagelens("report", PACKETS, "--out", tmp_path / "r.html")
    assert re.search("pictures +[1-9]", pagelens("cache").out)
    assert re.search("pictures +0 ", pagelens("cache", "--clear").out)
    assert not list(cache_folder.rglob("*"))
