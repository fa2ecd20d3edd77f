from playwright.sync_api import expect

from support.app import downloaded_rows, serving
from support.commands import PAGELENS, pagelens
from support.retab import paid_folder
from support.waiting import started, wait_until


def test_a_troubled_run_finishes_on_resume_paid_once_and_shows_in_the_open_app(retab, visit, tmp_path):
    paid_folder(tmp_path, retab, "abcdef")
    retab.scripts, retab.held = {"a.pdf": [429], "b.pdf": [422]}, {"c.pdf", "d.pdf"}
    with serving(tmp_path) as url:
        page = visit(url)
        expect(page.locator(".pl-lead")).to_contain_text("no results yet")
        with started([*PAGELENS, "run", tmp_path, "--jobs=2"]) as process:
            wait_until(lambda: retab.polled >= retab.held)
            process.kill()
        assert set(retab.billed) == {"a.pdf", "c.pdf", "d.pdf"}
        retab.held.clear()
        (run,) = (tmp_path / "results" / "live").iterdir()
        assert pagelens("run", tmp_path, "--resume", run.name).status == 0
        assert retab.billed == {f"{name}.pdf": 1 for name in "abcdef"}
        board = page.get_by_role("group", name="Leaderboard")
        expect(board).to_contain_text("org-big")
        expect(board).not_to_contain_text("of 6")  # said only while some answers are missing
        assert [row["coverage"] for row in downloaded_rows(page, "leaderboard")] == ["6 of 6"]
        page.get_by_text("More metrics").click()
        for text in ("Seconds", "2.50"):
            expect(board).to_contain_text(text)
