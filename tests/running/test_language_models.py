import json
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pagelens import scoring
from pagelens.runners import service
from pagelens.runners.splitting.chat.windows import Decision, stitched, windows

from support.chat import KEY, ChatServer
from support.commands import pagelens
from support.folders import metrics, pdf, split_folder, write
from support.web import web_server

pytest.importorskip("openai")

SPLIT = [("a", 1, 3), ("a", 4, 4), ("a", 5, 8)]
FLAGS = ("--model=openai:small", "--name=r", "--param=window=4", "--param=overlap=2", "--jobs=1")
WINDOWS = ["page_1", "page_3", "page_5"]


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(service, "BACKOFF_SECONDS", 0)
    stand_in = ChatServer({1, 4, 5})
    with web_server(stand_in) as stand_in.url:
        monkeypatch.setenv("OPENAI_BASE_URL", f"{stand_in.url}/v1")
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        yield stand_in


@pytest.fixture
def folder(tmp_path):
    config = {"instructions": "Mind the appendix.", "subdocuments": [{"name": "a", "description": "A form"}]}
    return write(
        split_folder(tmp_path, {"d": SPLIT}), {"pdfs/d.pdf": pdf(8), "benchmark_config.json": config}
    )


def holds_key(folder, *outcomes):
    texts = [path.read_bytes() for path in folder.rglob("*") if path.is_file()]
    return any(KEY.encode() in text for text in texts) or KEY in repr(outcomes)


@pytest.mark.parametrize("mode", ["text", "images"])
def test_windows_are_joined_and_tokens_and_seconds_are_recorded(server, folder, mode):
    outcome = pagelens("run", folder, *FLAGS, f"--param=input={mode}", "--param=temperature=0")
    assert outcome.status == 0 and f"to {server.url}, on 8 pages" in outcome.err
    assert metrics(folder)["straight_through_rate"] == 1 and server.billed == WINDOWS
    (system, user), body = server.bodies[0]["messages"], server.bodies[0]
    assert "Mind the appendix." in system["content"] and "A form" in system["content"]
    assert json.dumps(user).count("data:image/jpeg") == (4 if mode == "images" else 0)
    assert (body["model"], body["temperature"], body["response_format"]["json_schema"]["strict"]) == (
        "small",
        0,
        True,
    )
    (results,) = scoring.open_benchmark(folder).results.values()
    spend = results.spends["d"]
    assert (spend.input_tokens, spend.output_tokens) == (300, 30) and spend.seconds > 0
    assert not results.notes or all(not note.problem for note in results.notes)
    assert not holds_key(folder, outcome)


@given(st.integers(1, 40), st.integers(2, 9), st.data())
def test_right_answers_are_joined_rightly_whatever_is_said_of_a_windows_first_page(page_count, size, data):
    starts = data.draw(st.sets(st.integers(1, page_count))) | {1}
    parts = windows(page_count, size, data.draw(st.integers(1, size - 1)))
    answers = {part: [Decision(page in starts or page == part[0], "a") for page in part] for part in parts}
    segments = stitched(answers)
    assert {segment.pages[0] for segment in segments} == starts and segments[-1].pages[-1] == page_count


@pytest.mark.parametrize(
    ("step", "words", "billed"),
    [
        (lambda answer: "Sure!", "not JSON", True),
        (lambda answer: json.dumps(dict(list(answer.items())[1:])), "leaves out page_3", True),
        (lambda answer: json.dumps(answer).replace('"a"', '"z"'), "unknown type", True),
        (lambda answer: json.dumps(answer).replace("true", '"yes"'), "does not say whether", True),
        ("hang up", "may have been billed", True),
        (500, "may have been billed", False),
        (400, "status 400", False),
    ],
)
def test_a_fault_fails_the_document_and_resuming_pays_only_for_what_is_left(
    server, folder, step, words, billed
):
    server.script = [None, step]
    failed = pagelens("run", folder, *FLAGS)
    assert failed.status == 1 and "failed on d" in failed.err and words in failed.err
    assert len(server.bodies) == 2 and scoring.score(folder).leaderboard()["answered"].tolist() == [0]
    resumed = pagelens("run", folder, "--resume=r")
    assert resumed.status == 0 and ("billed twice" in resumed.err) == ("billed" in words)
    assert server.billed == ["page_1", *(["page_3"] if billed else []), "page_3", "page_5"]
    assert metrics(folder)["straight_through_rate"] == 1 and not holds_key(folder, failed, resumed)


def test_a_rate_limit_is_waited_for(server, folder):
    server.script = [429, 429]
    assert pagelens("run", folder, *FLAGS).status == 0 and server.billed == WINDOWS


def test_a_refused_key_ends_the_run_and_is_not_shown(server, folder, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-wrong")
    outcome = pagelens("run", folder, *FLAGS)
    assert outcome.status == 2 and "refused the key" in outcome.err and "sk-wrong" not in outcome.err
    assert len(server.bodies) == 1


def test_nothing_is_sent_in_a_dry_run_without_consent_or_to_another_server(server, folder, monkeypatch):
    assert f"to {server.url}" in pagelens("run", folder, *FLAGS, "--dry-run").out
    with monkeypatch.context() as patched:
        patched.setattr(sys.stdin, "isatty", lambda: True, raising=False)
        patched.setattr("typer.confirm", lambda question, err: False)
        assert pagelens("run", folder, *FLAGS).status == 1
    assert not server.bodies and not (folder / "results").exists()

    server.script = [400]
    pagelens("run", folder, *FLAGS)
    with web_server(other := ChatServer({1})) as url:
        monkeypatch.setenv("OPENAI_BASE_URL", url)
        assert "began with the server" in pagelens("run", folder, "--resume=r").err and not other.bodies


def test_a_config_cannot_choose_the_server(server, folder):
    config = {"models": {"m": {"model": "openai:small", "base_url": server.url}}}
    assert "has no option “base_url”" in pagelens("run", write(folder, {"benchmark_config.json": config})).err
