"""What a reviewer's tab keeps when its server goes."""

from playwright.sync_api import expect

from pagelens.folders.corrections import append
from pagelens.scoring.base.corrections import Correction
from pagelens.scoring.readers.correction_log import read_corrections

from support.app import free_port, running, settle
from support.commands import PAGELENS
from support.folders import split_folder
from support.waiting import wait_until


def test_an_edit_made_while_the_server_is_killed_is_saved_once_it_is_back(tmp_path, visit):
    documents = {name: [("a", 1, 2), ("b", 3, 4)] for name in "def"}
    folder, port = split_folder(tmp_path, documents, m=documents), free_port()
    command = [*PAGELENS, "review", str(folder), "--as=Dana", "--no-browser", f"--port={port}"]
    with running(command, port) as (url, server):
        page = visit(f"{url}/review?part=log")
        append(folder, [Correction("d", excluded=True, by="a script")])
        revert = page.get_by_role("button", name="Revert")
        expect(revert).to_be_visible()
        server.kill()
        server.wait()
        revert.dispatch_event("click")
        expect(revert).to_be_disabled()
    with running(command, port):
        expect(revert).to_have_count(0)
        page.reload()
        settle(page)
        expect(page.get_by_role("cell", name="Dana")).to_have_count(1)
        page.get_by_role("textbox", name="Your name").fill("Ann")
        page.keyboard.press("Enter")
        append(folder, [Correction("e", excluded=True, by="a script")])
        revert.click()
        wait_until(lambda: len(read_corrections(folder)) == 4)
    assert [entry.by for entry in read_corrections(folder).entries] == ["a script", "Dana", "a script", "Ann"]
