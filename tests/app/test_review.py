"""The record's promises, kept through the app."""

import errno
import html
import io
import json
import os
import re
from unittest.mock import patch

import pytest

from pagelens import scoring
from pagelens.components.server.launch import Launch, launch
from pagelens.components.state import benchmarks
from pagelens.components.state.events import Event
from pagelens.components.state.uploads import workspace
from pagelens.folders.corrections import ConflictError, append
from pagelens.folders.uploads.dropped import Dropped
from pagelens.scoring.base.corrections import LOG_FILE, Correction
from pagelens.scoring.core.notes import InputError
from pagelens.scoring.core.segments import Segment
from pagelens.views.briefing.slides import Choices
from pagelens.views.report.page import Report

from support.folders import DEMO, PAGES, split_folder
from support.pages import Site

TWO, ONE = [("a", 1, 2), ("b", 3, 4)], [("a", 1, 4)]
MERGED = Correction("d", segments=(Segment.of("a", range(1, 5)),), note="One letter")
RETYPED = Correction("d", segments=(Segment.of("b", range(1, 5)),))


@pytest.fixture
def start(monkeypatch, cache_folder):
    """Gives a newly started server's site, which knows only what is on the disk."""

    def started(folder, **options):
        for name, value in Launch(**options).environment().items():
            monkeypatch.setenv(name, value)
        launch.cache_clear()
        return Site(folder)

    yield started
    launch.cache_clear()


@pytest.fixture
def folder(tmp_path):
    return split_folder(tmp_path, {"d": TWO, "e": TWO}, m={"d": ONE, "e": TWO}, n={"d": ONE, "e": ONE})


def editor_of(site):
    """What the Review page hands to the editor of splitting, if anything."""
    with patch("pagelens.components.review.splitting.draw") as draw:
        site.open("review")
    return draw.call_args.args[1] if draw.called else None


def browser(letter):
    return patch("pagelens.components.state.uploads.session_token", lambda: letter * 43)


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def revert_events(shown):
    return [
        json.loads(html.unescape(text))
        for text in re.findall("data-event='(.*?)'", shown.blocks["table log"])
    ]


def true_segments(site):
    return len(site.folders["served"].load().benchmark.documents[0].truth)


def test_a_correction_outlasts_a_reload_and_a_restart_and_changes_no_truth_file(start, folder):
    before, site = files(folder), start(folder, reviewer="Dana")
    leaderboard = site.open().text("table leaderboard")
    editor_of(site).save([MERGED])
    for visited in (site, start(folder, reviewer="Dana")):
        assert visited.open().text("table leaderboard") != leaderboard
        assert re.search("Dana.*One letter", visited.open("review?part=log").text("table log"))
    assert before.items() <= files(folder).items()


def test_the_overview_says_what_the_corrections_did_and_leads_to_the_same_figure(start, folder):
    site = start(folder, reviewer="Dana")
    assert "corrections" not in site.open().blocks
    editor_of(site).save([MERGED])
    overview = site.open()
    # Of 4 true and 3 predicted segments 2 matched, which is an F1 of 4 in 7. Now all match.
    assert overview.text("corrections").startswith("1 correction: +42.9 points for m.")
    assert "m 57.1% 100.0% +42.9 points" in site.open(overview.links("corrections")[0][1]).text(
        "table effect"
    )
    assert "Turn it off to edit" in site.open("review?original_truth=1").text()


def test_only_a_change_of_another_file_than_the_log_reads_the_folder_again(start, folder):
    site = start(folder, reviewer="Dana")
    editor = editor_of(site)
    with patch.object(benchmarks, "read_folder", wraps=benchmarks.read_folder) as reading:
        assert len(editor.save([MERGED]).documents[0].truth) == 1
        append(folder, [editor.benchmark.corrections.reverting("d", by="a script")])
        editor.folder._versions.clear()
        assert true_segments(site) == 2 and not reading.called

        split_folder(folder, {"f": ONE})
        editor.folder._versions.clear()
        assert len(editor.benchmark.documents) == 3 and len(editor.benchmark.corrections) == 2


def test_the_second_reviewer_of_an_item_is_told_who_was_first(start, folder):
    site = start(folder, reviewer="Dana")
    with browser("a"):
        first = editor_of(site)
    with browser("b"):
        second = editor_of(site)
    first.rename("Ann")
    assert second.name == "Dana"
    first.save([MERGED], based_on={"d": 0})
    with pytest.raises(ConflictError, match="Ann changed"):
        second.save([RETYPED], based_on={"d": 0})
    assert [entry.by for entry in second.benchmark.corrections.entries] == ["Ann"]


def test_a_full_disk_refuses_the_edit_and_the_page_shows_what_is_saved(start, folder):
    site = start(folder, reviewer="Dana")
    editor = editor_of(site)
    editor.save([MERGED])
    saved, shown = files(folder), site.open("document?doc=d").text()
    full = OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    with patch("os.fsync", side_effect=full), pytest.raises(InputError, match="Nothing was saved"):
        editor.save([RETYPED])
    assert files(folder) == saved and site.open("document?doc=d").text() == shown


def test_a_revert_is_stored_once_and_never_takes_back_what_its_reviewer_did_not_see(start, folder):
    site = start(folder, reviewer="Dana")
    editor = editor_of(site)
    editor.save([MERGED])
    stale = site.open("review?part=log")
    editor.save([RETYPED])
    with pytest.raises(ConflictError):
        stale.handlers["table log"](Event("tab-1", revert_events(stale)[0]))

    for number in (2, 3):
        shown = site.open("review?part=log")
        (event,) = revert_events(shown)
        shown.handlers["table log"](Event(f"tab-{number}", event))
        restarted = start(folder, reviewer="Dana").open("review?part=log")
        restarted.handlers["table log"](Event(f"tab-{number}", event))
    assert len(editor.benchmark.corrections) == 4 and true_segments(site) == 2
    assert not revert_events(site.open("review?part=log"))


@pytest.mark.parametrize(
    ("options", "advice"), [({}, "pagelens review"), ({"reviewer": "Dana", "read_only": True}, "--read-only")]
)
def test_with_editing_off_nothing_is_offered_or_written(start, folder, options, advice):
    append(folder, [RETYPED])
    before, site = files(folder), start(folder, **options)
    assert editor_of(site) is None and advice in site.open("review").text()
    log = site.open("review?part=log")
    assert not revert_events(log) and log.handlers["table log"] is None
    for address in ("", "document", "errors", "compare", "review?part=effect", "review?part=export"):
        assert "./review?benchmark=served&amp;doc" not in "".join(site.open(address).blocks.values())
    assert files(folder) == before


def test_a_bundled_benchmark_is_edited_on_one_browsers_own_copy(start):
    before, site = files(DEMO), start(DEMO, reviewer="Dana")
    with browser("a"):
        editor, original = editor_of(site), site.open().text("table leaderboard")
        editor.save([Correction(editor.benchmark.documents[0].name, excluded=True)])
        assert site.open().text("table leaderboard") != original
    assert "document" in json.loads((editor.folder.log_folder / LOG_FILE).read_text())
    with browser("b"):
        assert site.open().text("table leaderboard") == original
    with browser("a"):
        editor.discard()
        assert site.open().text("table leaderboard") == original
    assert files(DEMO) == before
    assert editor_of(start(DEMO, read_only=True)) is None


@pytest.mark.parametrize(
    ("bundled", "addresses", "item"),
    [
        (DEMO, ["document", "errors", "compare", "errors?part=suspects"], "doc"),
        (PAGES, ["classification", "retrieval", "errors", "errors?part=suspects"], "image"),
    ],
)
def test_errors_lead_to_their_review_but_not_in_a_report(start, bundled, addresses, item):
    site = start(bundled)
    for address in addresses:
        shown = site.open(address)
        links = [re.findall(r'href="([^"]*)"[^>]*>Correct this', block) for block in shown.blocks.values()]
        assert any(links), address
        assert all(re.match(rf"\./review\?.*{item}=", link) for found in links for link in found)
    scores = scoring.score(bundled)
    report = Report(scores, scores.first_partition, None, False, Choices(), False).html()
    assert "./review" not in (report if isinstance(report, str) else report.decode())


def test_an_upload_can_be_edited_and_keeps_its_corrections_when_a_part_is_added(start, folder):
    site = start(folder)
    table = b"document,type,start_page,end_page\nd,a,1,2\nd,b,3,4\n"
    with browser("a"), patch("pagelens.components.review.splitting.draw") as draw:
        upload = workspace()
        upload.add("truth", [Dropped("truth.csv", io.BytesIO(table))])
        site.open("review?benchmark=(upload)")
        editor = draw.call_args.args[1]
        editor.save([MERGED])
        upload.add("model", [Dropped("model.csv", io.BytesIO(table))])
        assert "One letter" in site.open("review?benchmark=(upload)&part=log").text()
    assert editor.benchmark.models() and len(editor.benchmark.documents[0].truth) == 1
    assert not (folder / LOG_FILE).exists()
