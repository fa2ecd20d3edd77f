import io
import signal
import socket
import subprocess
import sys

import pytest

from pagelens import scoring
from pagelens.runners import service
from pagelens.runners.splitting import retab as retab_api

from support.commands import PAGELENS, pagelens
from support.folders import notes, truth, write
from support.retab import KEY, paid_folder
from support.waiting import PATIENCE, started, wait_until


@pytest.fixture(autouse=True)
def _short_backoff(monkeypatch):
    monkeypatch.setattr(service, "BACKOFF_SECONDS", 0.001)


def the_run(folder):
    (run,) = (folder / "results" / "live").iterdir()
    return run


def test_the_request_follows_the_config_and_the_response_is_saved_untouched(retab, tmp_path):
    assert pagelens("run", paid_folder(tmp_path, retab, "d")).status == 0
    ((body, _),) = retab.jobs.values()
    assert retab.pdf_of(body) == (tmp_path / "pdfs/d.pdf").read_bytes()
    assert body | {"document": None} == {
        **{
            "model": "retab-large",
            "n_consensus": 3,
            "instructions": "Cut.",
            "background": True,
            "document": None,
        },
        "subdocuments": [
            {"name": name, "description": "", "allow_multiple_instances": True} for name in "ab"
        ],
    }
    assert (the_run(tmp_path) / "org-big/d.json").read_bytes() == retab.answer("splt_0")
    (model,) = scoring.score(tmp_path).to_json()["models"]
    assert model["cost_per_document"]["credits"] == 2.5 and model["cost_per_document"]["seconds"] > 0
    assert not notes(tmp_path)


def test_a_url_is_passed_on_and_a_large_pdf_is_uploaded_without_the_key(retab, tmp_path, monkeypatch):
    monkeypatch.setattr(retab_api, "REQUEST_BYTES", 2000)
    paid_folder(tmp_path, retab, ["large"])
    write(tmp_path, {"inputs/remote.json": truth(retab.split, pdf_url="https://127.0.0.1:1/remote.pdf")})
    assert pagelens("run", tmp_path).status == 0
    bodies = {body["document"]["filename"]: body for body, _ in retab.jobs.values()}
    assert bodies["remote.pdf"]["document"]["url"] == "https://127.0.0.1:1/remote.pdf"
    assert retab.pdf_of(bodies["large.pdf"]) == (tmp_path / "pdfs/large.pdf").read_bytes()
    (upload,) = [request for request in retab.requests if request.command == "PUT"]
    assert (upload.headers["X-Signed"], upload.headers["Authorization"]) == ("1", None)
    assert "/v1/files/upload/file_1/complete" in [request.path for request in retab.requests]


def test_a_dry_run_needs_no_key_and_writes_nothing(retab, tmp_path, monkeypatch):
    monkeypatch.delenv("RETAB_API_KEY")
    outcome = pagelens(
        "run", paid_folder(tmp_path, retab, "def"), "--dry-run", "--document=d.pdf", "--document=f"
    )
    assert "2 paid calls to Retab, on 6 pages" in outcome.out
    assert "Set RETAB_API_KEY" in pagelens("run", tmp_path).err
    assert not retab.requests and not (tmp_path / "results").exists()


@pytest.mark.parametrize(("typed", "flags", "calls"), [("n\n", [], 0), ("y\n", [], 1), ("", ["--yes"], 1)])
def test_at_a_terminal_a_paid_run_asks_first(retab, tmp_path, monkeypatch, typed, flags, calls):
    monkeypatch.setattr(sys, "stdin", type("Terminal", (io.StringIO,), {"isatty": lambda _: True})(typed))
    pagelens("run", paid_folder(tmp_path, retab, "d"), *flags)
    assert retab.billed.total() == calls


def test_a_job_that_may_have_been_taken_is_billed_once_and_warned_about(retab, tmp_path):
    steps = [*(f"take, then {status}" for status in (408, 500, 502, 503, 504)), "hang up", "not json"]
    retab.scripts = {f"{name}.pdf": [step] * 9 for name, step in zip("defghij", steps, strict=True)}
    outcome = pagelens("run", paid_folder(tmp_path, retab, "defghij"))
    assert (outcome.status, retab.billed) == (1, dict.fromkeys(retab.scripts, 1))
    assert outcome.err.count("may have been billed, so it was not sent again") == 7

    resume = ["run", tmp_path, "--resume", the_run(tmp_path).name]
    retab.scripts = {"d.pdf": [422]}
    assert pagelens(*resume).err.count("may be billed twice") == 7
    assert pagelens(*resume, "--dry-run").err.count("may be billed twice") == 1


def test_what_was_surely_not_billed_is_tried_again_or_fails_without_a_warning(retab, tmp_path):
    retab.scripts = {"limited.pdf": [429, 429], "bad.pdf": [422], "full.pdf": [429] * 20}
    retab.failing_polls = 2
    outcome = pagelens("run", paid_folder(tmp_path, retab, ["limited", "bad", "full"]))
    assert (outcome.status, retab.billed) == (1, {"limited.pdf": 1})
    assert "failed on bad: status 422. Not now (request r7)" in outcome.err
    assert "2 calls failed" in outcome.err
    again = pagelens("run", tmp_path, "--resume", the_run(tmp_path).name, "--dry-run")
    assert "2 paid calls" in again.out and "billed" not in outcome.err + again.err


@pytest.mark.parametrize(("job", "billed"), [("splt_0", 1), (None, 2)])
def test_a_job_record_of_the_release_is_read(retab, tmp_path, job, billed):
    pagelens("run", paid_folder(tmp_path, retab, "d"), "--name=r")
    model = the_run(tmp_path) / "org-big"
    (model / "d.json").unlink()
    write(model, {".jobs/d.json": {"id": job}})
    resumed = pagelens("run", tmp_path, "--resume=r")
    assert (resumed.status, retab.billed["d.pdf"], "billed twice" in resumed.err) == (0, billed, not job)
    assert not (model / ".jobs/d.json").exists()


def test_retry_after_is_obeyed(retab, tmp_path, monkeypatch):
    waits = []
    monkeypatch.setattr(service.Service, "wait", lambda _, seconds: waits.append(seconds))
    retab.scripts = {"busy.pdf": [429]}
    assert pagelens("run", paid_folder(tmp_path, retab, ["busy"])).status == 0 and 1 in waits


def test_a_server_that_cannot_be_reached_has_billed_nothing(retab, tmp_path, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("RETAB_API_BASE_URL", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        outcome = pagelens("run", paid_folder(tmp_path, retab, "d"))
    again = pagelens("run", tmp_path, "--resume", the_run(tmp_path).name, "--dry-run")
    assert outcome.status == 1 and "billed" not in outcome.err + again.err


def test_no_credits_stops_the_run_and_the_base_url_may_end_in_v1(retab, tmp_path, monkeypatch):
    monkeypatch.setenv("RETAB_API_BASE_URL", f"{retab.url}/v1/")
    retab.scripts = {"d.pdf": [402]}
    outcome = pagelens("run", paid_folder(tmp_path, retab, "def"), "--jobs=1")
    assert outcome.status == 2 and "has no credits" in outcome.err and "RETAB_API_KEY" not in outcome.err
    assert [request.path for request in retab.requests] == ["/v1/splits"]


@pytest.mark.parametrize("key", ["sk-wrong-77", "sk-wrong-77\nx"])
def test_a_refused_key_stops_at_once_and_is_never_shown(retab, tmp_path, monkeypatch, key):
    monkeypatch.setenv("RETAB_API_KEY", key)
    outcome = pagelens("run", paid_folder(tmp_path, retab, "defghijk"), "--jobs=2")
    assert outcome.status == 2 and len(retab.requests) <= 2
    assert "RETAB_API_KEY" in outcome.err and "sk-wrong" not in outcome.out + outcome.err


@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_stop_keeps_accepted_jobs_and_a_run_has_one_process_and_one_plan(retab, tmp_path, stop):
    retab.held = {"d.pdf"}
    with started([*PAGELENS, "run", paid_folder(tmp_path, retab, "d")], stderr=subprocess.PIPE) as process:
        wait_until(lambda: retab.polled)
        resume = ["run", tmp_path, "--resume", the_run(tmp_path).name]
        assert "Another process" in pagelens(*resume).err
        process.send_signal(signal.Signals[stop])
        said = process.communicate(timeout=PATIENCE)[1].decode()
    assert process.returncode == 130 and "--resume" in said and "Traceback" not in said
    assert pagelens(*resume, "--model", "retab-small").status == 2
    retab.held.clear()
    assert (pagelens(*resume).status, retab.billed) == (0, {"d.pdf": 1})
    assert not any(KEY.encode() in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
