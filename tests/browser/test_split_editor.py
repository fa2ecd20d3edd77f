"""The splitting editor of the Review page."""

import csv
import re
import shutil

import pytest
from playwright.sync_api import expect

from pagelens.scoring import open_benchmark
from pagelens.scoring.base.truth_progress import random_rank

from support.folders import pdf, result, split_folder, write
from support.review import press, reviewing, shows, starts, without_truth
from support.waiting import wait_until

TRUE = [("letter", 1, 2), ("invoice", 3, 6)]
SAID = [("letter", 1, 2), ("invoice", 3, 4), ("memo", 5, 6)]


def truth_of(folder, name):
    benchmark = open_benchmark(folder)
    return [(s.type, s.pages[0], s.pages[-1]) for s in benchmark.documents[benchmark.positions[name]].truth]


@pytest.fixture(scope="module")
def served(browser, tmp_path_factory):
    labelled = dict.fromkeys(["keys", "shared", "offline", "unread"], TRUE)
    labelled |= {"gap": [("a", 1, 2), ("a", 4, 6)]}
    folder = split_folder(tmp_path_factory.mktemp("edited"), labelled, m=dict.fromkeys(labelled, SAID))
    write(folder, {f"pdfs/{name}.pdf": pdf(6) for name in labelled})
    with reviewing(folder) as url:
        yield folder, f"{url}/review"


def test_keys_edit_the_truth_and_undo(served, visit):
    folder, url = served
    page = visit(f"{url}?doc=keys")
    shows(page, document="keys", page=5)  # where the model disagrees
    press(page, "Space", "l", *"rec", "Enter", "ArrowRight", "Space", "l", *"LET", "Enter")
    press(page, "m", *"why", "Enter")
    assert starts(page) == [1, 3, 5, 6]
    shows(page, saving="saved")
    assert truth_of(folder, "keys") == [("letter", 1, 2), ("invoice", 3, 4), ("rec", 5, 5), ("letter", 6, 6)]
    expect(page.locator(".pl-edit-facts")).to_contain_text("Note, Danawhy")
    press(page, "1")
    shows(page, saving="saved")
    assert truth_of(folder, "keys") == SAID
    press(page, *"uuuuu")
    shows(page, saving="saved")
    assert truth_of(folder, "keys") == TRUE
    assert open_benchmark(folder).corrections.standing("keys") is None

    press(page, "Enter", "End", "Space")  # the last two keys are for the next document
    shows(page, page=6, saving="saved")
    following = page.locator(".pl-editor").get_attribute("data-document")
    assert following != "keys"
    assert (truth_of(folder, "keys"), truth_of(folder, following)[-1][1:]) == (TRUE, (6, 6))
    assert open_benchmark(folder).corrections.standing("keys").confirmed
    press(page, "u", "u")
    shows(page, document="keys", saving="saved")
    assert not open_benchmark(folder).corrections.decisions.keys() & {"keys", following}


def test_the_bands_are_named_and_the_other_keys_are_listed_and_can_be_chosen(served, visit):
    page = visit(f"{served[1]}?doc=gap&page=1")
    shows(page, document="gap", page=1)
    expect(page.locator(".pl-edit-lane > b:not(:empty)")).to_have_text(["Your version", "m"])
    press(page, "?")
    expect(page.get_by_role("option", name="Accept all from m")).to_contain_text("Shift+1")
    press(page, *"go", "Enter", "4", "Enter")
    shows(page, page=4)


def test_a_gap_outlasts_an_edit_elsewhere(served, visit):
    folder, url = served
    page = visit(f"{url}?doc=gap&page=6")
    shows(page, document="gap", page=6)
    expect(page.locator(".pl-edit-banners")).to_contain_text("In no segment: page 3.")
    press(page, "Space")
    shows(page, saving="saved")
    assert truth_of(folder, "gap") == [("a", 1, 2), ("a", 4, 5), ("a", 6, 6)]


def lose_edits(page):
    """Edits from now on never reach the server."""
    page.evaluate("() => { WebSocket.prototype.send = () => {}; }")


def test_an_edit_that_never_arrived_survives_a_reload(served, visit):
    folder, url = served
    page = visit(f"{url}?doc=offline&page=2")
    shows(page, document="offline")
    lose_edits(page)
    press(page, "Space")
    shows(page, saving="saving")
    assert truth_of(folder, "offline") == TRUE
    page.reload()
    shows(page, document="offline", page=2, saving="saved")
    assert starts(page) == [1, 2, 3] == [first for _, first, _ in truth_of(folder, "offline")]


def test_two_reviewers_lose_no_edit_and_choose_only_where_they_differ(served, visit):
    folder, url = served
    first, second = (visit(f"{url}?doc=shared") for _ in range(2))

    def edit_at_once(early, early_keys, late, late_keys):
        for page in (early, late):
            shows(page, document="shared", saving="saved")
        lose_edits(late)
        press(late, *late_keys)
        press(early, *early_keys)
        shows(early, saving="saved")
        late.reload()

    for early, late, numbers, both in (
        (first, second, "46", [1, 3, 4, 6]),
        (second, first, "52", [1, 2, 3, 4, 5, 6]),
    ):
        edit_at_once(early, ["g", numbers[0], "Enter", "Space"], late, ["g", numbers[1], "Enter", "Space"])
        wait_until(lambda both=both: starts(first) == starts(second) == both)
        shows(late, saving="saved")
        assert [start for _, start, _ in truth_of(folder, "shared")] == both

    edit_at_once(
        first, ["Home", "l", "x", "Enter"], second, ["Home", "l", "y", "Enter", "End", "l", "q", "Enter"]
    )
    expect(second.locator(".pl-edit-banners")).to_contain_text(re.compile("changed by Dana.*for page 1\\."))
    shows(second, saving="refused")
    second.get_by_role("button", name="Take theirs").click()
    shows(second, saving="saved")
    assert [kind for kind, _, _ in truth_of(folder, "shared")] == ["x", "letter", *["invoice"] * 3, "q"]


def test_confirming_asks_about_unseen_doubts_takes_one_document_and_gets_its_reason(served, visit):
    folder, url = served
    page = visit(f"{url}?doc=unread&page=2")
    shows(page, document="unread", page=2)
    before = len(open_benchmark(folder).corrections)
    page.keyboard.down("Enter")
    page.keyboard.down("Enter")  # held
    page.keyboard.up("Enter")
    expect(page.locator(".pl-prompt")).to_contain_text("doubtful boundary that you have not seen")
    press(page, "Enter")
    shows(page, document="unread", page=5, saving="saved")
    assert len(open_benchmark(folder).corrections) == before

    page.locator("[data-do=confirm]").dblclick(delay=100)
    expect(page.locator(".pl-editor")).not_to_have_attribute("data-document", re.compile("^(unread)?$"))
    press(page, "m", *"why", "Enter")
    shows(page, saving="saved")
    added = open_benchmark(folder).corrections.entries[before:]
    assert [(e.item, e.confirmed, e.note) for e in added] == [("unread", True, ""), ("unread", False, "why")]


def test_a_draft_is_saved_and_is_scored_only_once_confirmed(browser, visit, tmp_path):
    write(tmp_path, {"pdfs/a.pdf": pdf(6), "m/a.json": result(SAID)})
    folder = without_truth(tmp_path, tmp_path / "m")
    with reviewing(folder) as url:
        page = visit(f"{url}/review?doc=a&page=2")
        shows(page, document="a")
        press(page, "Space")
        shows(page, saving="saved")
        page = visit(f"{url}/review?doc=a")
        shows(page, document="a")
        assert (starts(page), truth_of(folder, "a")) == ([1, 2, 3, 5], [])
        press(page, "Enter")
        shows(page, saving="saved")
        assert truth_of(folder, "a") == [("letter", 1, 1), ("letter", 2, 2), *SAID[1:]]
        assert open_benchmark(folder).corrections.truth_of("a").draft_source.endswith("/m")
        press(page, "u")
        shows(page, saving="saved")
        assert (starts(page), truth_of(folder, "a")) == ([1, 2, 3, 5], [])


# The pages whose pictures have loaded and lie wholly in the window.
ON_SCREEN = """async () => {
  const pictures = [...document.querySelectorAll(".pl-editor img")].filter((image) => image.offsetParent);
  await Promise.all(pictures.map((image) => image.decode()));
  const inWindow = ({ top, bottom, width }) => top >= 0 && bottom <= innerHeight && width >= 80;
  const shown = pictures.filter((image) => inWindow(image.getBoundingClientRect()));
  return shown.map((image) => Number(image.alt.slice(5)));
}"""


class Reviewer:
    """Visits every doubt, then the contact sheet, and judges a boundary only after seeing both its pages."""

    def __init__(self, page, true_starts):
        self.page, self.true_starts, self.keys = page, true_starts, 0

    def press(self, *keys):
        self.keys += len(keys)
        press(self.page, *keys)

    def state(self, name):
        return self.page.locator(".pl-editor").get_attribute(f"data-{name}")

    def mend_what_is_shown(self, seen):
        shown = set(self.page.evaluate(ON_SCREEN))
        seen |= shown
        for number in sorted(number for number in shown if number - 1 in seen):
            cell = self.page.locator(f"[data-cell='{number}']")
            is_true = (self.state("document"), number) in self.true_starts
            if (cell.get_attribute("data-starts") == "true") != is_true:
                steps = number - int(self.state("page"))
                arrows = ["ArrowRight" if steps > 0 else "ArrowLeft"] * abs(steps)
                self.press(*min(arrows, ["g", *str(number), "Enter"], key=len), "Space")

    def review_document(self):
        seen = set()
        self.mend_what_is_shown(seen)
        while self.page.locator("[data-doubts-left]").get_attribute("data-doubts-left") != "0":
            self.press("n")
            self.mend_what_is_shown(seen)
        last = int(re.search(r"of (\d+)", self.page.locator("[data-part=current]").inner_text())[1])
        self.press("c")
        self.mend_what_is_shown(seen)
        while unseen := set(range(1, last + 1)) - seen:
            assert self.keys < 200
            self.press("PageUp" if min(unseen) < int(self.state("page")) else "PageDown")
            self.mend_what_is_shown(seen)
        self.press("c", "Enter")


def test_tobacco800_is_labelled_by_keyboard_in_under_60_keys(real_data, browser, visit, tmp_path):
    source = real_data / "tobacco800"

    def rows(name):
        return list(csv.DictReader((source / name).read_text().splitlines()))

    names = [row["document"] for row in rows("attributes.csv") if row["part"] == "test"]
    true = {
        (row["document"], int(row["start_page"])) for row in rows("truth.csv") if row["document"] in names
    }
    # The saved results have a column with the truth, which must not come along.
    columns = ["document", "page", "predicted_start", "start_probability"]
    lines = [columns, *([row[column] for column in columns] for row in rows("results/published/tabme.csv"))]
    results = "\n".join(map(",".join, lines))
    write(tmp_path, {"tabme.csv": results})
    (tmp_path / "pdfs").mkdir()
    for name in names:
        shutil.copy(source / "pdfs" / f"{name}.pdf", tmp_path / "pdfs")
    folder = without_truth(tmp_path, tmp_path / "tabme.csv")

    with reviewing(folder) as url:
        reviewer = Reviewer(visit(f"{url}/review"), true)
        for name in sorted(names, key=random_rank):
            shows(reviewer.page, document=name)
            reviewer.review_document()
        shows(reviewer.page, saving="saved")
    documents = open_benchmark(folder).documents
    assert {(document.name, s.pages[0]) for document in documents for s in document.truth} == true
    print(f"{reviewer.keys} keys for {sum(d.page_count for d in documents)} pages, {len(true)} segments")
    assert reviewer.keys < 60
