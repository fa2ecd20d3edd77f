"""The URL and the event bridge, with a slow server at the end of a slow connection."""

import re
import sys
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from support.app import choose, free_port, running, settle, unfold
from support.waiting import wait_until

# Requests leave late, so that the file watcher's requests cross the answers to the reader's.
SLOW_SOCKET = """() => {
  const send = WebSocket.prototype.send;
  WebSocket.prototype.send = function (data) {
    window.socket = this;
    const copy = data.slice();
    if (!window.dropping) setTimeout(() => this.readyState === WebSocket.OPEN && send.call(this, copy), 400);
  };
}"""
PAST_THE_WATCHER = 2600


@pytest.fixture(scope="module")
def slow(browser, tmp_path_factory):
    port, script = free_port(), Path(__file__).parents[1] / "support" / "slow_app.py"
    flags = [f"--server.port={port}", "--server.address=127.0.0.1", "--server.headless=true"]
    command = [sys.executable, "-P", "-m", "streamlit", "run", script, *flags]
    command += ["--browser.gatherUsageStats=false", "--server.fileWatcherType=none"]
    with running(command, port, cwd=tmp_path_factory.mktemp("elsewhere")) as (url, _):
        yield url


@pytest.fixture
def open_slowly(slow, visit):
    def opened(path):
        page = visit(slow + path)
        page.evaluate(SLOW_SOCKET)
        return page

    return opened


def query(page):
    return parse_qs(urlsplit(page.evaluate("location.href")).query)


def entries(page):
    return page.evaluate("history.length")


def wait_for_parameter(page, name):
    page.wait_for_function("(name) => new URLSearchParams(location.search).has(name)", arg=name)


def sidebar(page):
    return page.get_by_test_id("stSidebar")


def controls(page):
    sidebar(page).get_by_role("combobox", name="Models").wait_for()
    expect(page.get_by_test_id("stSkeleton")).to_have_count(0)  # a widget's code loads after the script ends
    values = sidebar(page).locator("input").evaluate_all("(all) => all.map((i) => [i.value, i.checked])")
    return values, sidebar(page).get_by_test_id("stMultiSelect").all_inner_texts()


def enter(page, label, value):
    page.get_by_role("spinbutton", name=label).fill(value)
    page.keyboard.press("Enter")


def remove_model(page, name):
    sidebar(page).get_by_role("button", name=f"Remove {name}").click()
    page.locator(".pl h1").click(force=True)  # closes the list, which would take the next click


SPLITTING = {
    "models": lambda page: remove_model(page, "Learned splitter"),
    "iou": lambda page: page.get_by_role("slider").press("Home"),
    "tolerance": lambda page: enter(page, "Boundary tolerance", "3"),
    "common": lambda page: page.get_by_text("Only what all answered").click(),
    "metric": lambda page: choose(page, "Rank by", "Boundary F1"),
}
IMAGES = {
    "benchmark": lambda page: choose(page, "Benchmark", "Scanned pages"),
    "k": lambda page: enter(page, "Results per query", "5"),
    "ap": lambda page: choose(page, "Divide average precision by", "All relevant images"),
    "pca": lambda page: enter(page, "PCA dimensions", "32"),
    "normalise": lambda page: page.get_by_text("L2-normalise embeddings").click(),
}


@pytest.mark.parametrize("actions", [SPLITTING, IMAGES], ids=["splitting", "images"])
def test_each_control_makes_one_history_entry_that_survives_a_reload_and_back(open_slowly, actions):
    page = open_slowly("/errors")
    start, states = entries(page), []
    for name, act in actions.items():
        states.append((query(page), controls(page)))
        unfold(page, "Scoring")
        act(page)
        wait_for_parameter(page, name)
        settle(page)
    last = query(page)
    page.wait_for_timeout(PAST_THE_WATCHER)
    assert (query(page), entries(page)) == (last, start + len(actions))
    assert set(last) >= set(actions)

    shown = controls(page)
    page.reload()
    settle(page)
    assert (query(page), controls(page)) == (last, shown)

    page.evaluate(SLOW_SOCKET)
    page.evaluate("history.go(-2)")
    page.wait_for_timeout(PAST_THE_WATCHER)
    wait_until(lambda: (query(page), controls(page)) == states[-2])
    assert entries(page) == start + len(actions)


def test_changes_and_a_link_in_quick_succession_all_count(open_slowly):
    page = open_slowly("/?iou=0.6")
    start = entries(page)
    remove_model(page, "Learned splitter")
    unfold(page, "Scoring")
    page.get_by_text("Only what all answered").click()
    page.get_by_role("link", name="Document", exact=True).click()
    expect(page.locator(".pl-strip .pl-model")).to_have_count(4)
    page.wait_for_timeout(PAST_THE_WATCHER)
    found = query(page)
    assert (found["iou"], found["common"], len(found["models"])) == (["0.6"], ["1"], 4)
    assert entries(page) == start + 3


def test_a_link_lands_on_its_section_and_again_after_a_reload(open_slowly):
    page = open_slowly("/compare")
    page.set_viewport_size({"width": 1440, "height": 250})
    section = page.locator("[data-section=disagreement]")
    expect(section).not_to_be_in_viewport()
    page.locator(".pl a[href$='#disagreement']").first.click()
    wait_for_parameter(page, "group")
    for _ in range(2):
        section.wait_for()
        settle(page)
        expect(section).to_be_in_viewport()
        assert page.url.endswith("#disagreement")
        page.reload()


def test_a_default_stays_when_the_ranking_changes(open_slowly):
    page = open_slowly("/document")
    wait_for_parameter(page, "doc")
    box, start, before = page.get_by_role("combobox", name="Document"), entries(page), query(page)
    chosen = box.input_value()
    for count, model in enumerate(["Learned splitter", "Cascade"], 1):
        remove_model(page, model)
        page.wait_for_function(f"history.length === {start + count}")
    page.reload()
    settle(page)
    expect(box).to_have_value(chosen)
    assert query(page)["doc"] == before["doc"]


def test_keys_work_after_a_choice_in_a_box(bundled, visit):
    page = visit(f"{bundled}/document?doc=loan-file-09")
    page.get_by_role("combobox", name="Document").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type("loan-file-05")
    page.keyboard.press("Enter")
    expect(page.get_by_role("region", name="Pages of loan-file-05")).to_be_visible()
    page.keyboard.press("n")
    expect(page.locator(".pl-status")).to_contain_text("Error 1 of")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("loan-file-05, page")

    page = visit(f"{bundled}/briefing?step=4")
    unfold(page, "Edit the slides")
    choose(page, "Where it still fails", "loan-file-02")
    expect(page.locator(".pl-step:visible")).to_contain_text("Chosen by the presenter")
    page.keyboard.press("ArrowLeft")
    expect(page.locator(".pl-deck [role=status]")).to_contain_text("3 of")


def test_a_box_gives_up_the_keys_however_late_its_list_closes(bundled, visit):
    page = visit(f"{bundled}/document")
    markup = '<div data-testid="stSelectbox"><input id="late" aria-expanded="true"></div>'
    page.evaluate("(markup) => document.body.insertAdjacentHTML('beforeend', markup)", markup)
    box = page.locator("#late")
    box.press("Enter")
    page.evaluate("new Promise((resolve) => setTimeout(resolve, 50))")
    expect(box).to_be_focused()
    box.evaluate("(box) => box.setAttribute('aria-expanded', false)")
    expect(box).not_to_be_focused()


def test_events_count_once_each_though_requests_merge_and_the_socket_drops(open_slowly):
    page = open_slowly("/document")
    wait_for_parameter(page, "doc")
    start = entries(page)
    page.keyboard.type("bbbbwb", delay=30)
    expect(page.get_by_text(re.compile("^Document 5 of"))).to_be_visible()
    page.evaluate("window.dropping = true")
    page.keyboard.type("bbb")
    page.evaluate("setTimeout(() => { window.socket.close(); window.dropping = false; }, 100)")
    expect(page.get_by_text(re.compile("^Document 8 of"))).to_be_visible()
    page.wait_for_timeout(3500)  # past the time to send again
    expect(page.get_by_text(re.compile("^Document 8 of"))).to_be_visible()
    assert entries(page) == start + 9
