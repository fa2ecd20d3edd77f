import json
import sys

import pymupdf
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pagelens import scoring
from pagelens.runners import service
from pagelens.runners.splitting.chat.windows import Decision, stitched, windows
from pagelens.scoring.analysis.costs import model_costs

from support.chat import KEY, ChatServer
from support.commands import pagelens
from support.folders import metrics, pdf, split_folder, write
from support.web import web_server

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


def error(status, message, **fields):
    return status, {"error": {"message": message, **fields}}


def draft(answer):
    return json.dumps(answer).replace("false", "true")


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
        (lambda answer: f"<think>{json.dumps(answer)}", "holds no answer", True),
        (lambda answer: f"<think>{json.dumps(answer)}</think>No idea.", "not JSON", True),
        (lambda answer: f"{json.dumps(answer)} or {draft(answer)}", "answers that differ", True),
        (
            error(200, f"Provider down, {KEY}", code=502),
            "Provider down, [hidden]. It may have been billed",
            False,
        ),
        (
            (200, {"choices": [{"error": {"code": 502, "message": "Gone"}}], "usage": {"cost": 1}}),
            "502. Gone",
            False,
        ),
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


def test_an_empty_quota_is_not_waited_for(server, folder):
    server.script = [error(429, "Pay first", code="insufficient_quota")] * 9
    assert "no quota left" in pagelens("run", folder, *FLAGS).err and len(server.bodies) == 1


def test_a_redirect_is_not_followed(server, folder):
    server.script = [(307, {}, {"Location": f"{server.url}/elsewhere"})]
    assert "redirects" in pagelens("run", folder, *FLAGS).err and len(server.bodies) == 1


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


@pytest.mark.parametrize(
    "content",
    [
        lambda answer: f"Here is {{the answer}}:\n```json\n{json.dumps(answer, indent=1)}\n```\nAsk again!",
        lambda answer: f"<think>Perhaps {draft(answer)}</think>\n{json.dumps(answer)}",
        lambda answer: f"{json.dumps(answer)}<think>Or {draft(answer)}</think>",
        lambda answer: f"Perhaps {draft(answer)}</think>{json.dumps(answer)}",
        lambda answer: [
            {"type": "thinking", "thinking": [{"type": "text", "text": draft(answer)}]},
            {"type": "text", "text": json.dumps(answer)[:20]},
            {"type": "text", "text": json.dumps(answer)[20:]},
        ],
    ],
)
def test_an_answer_is_read_whatever_stands_around_it(server, folder, content):
    server.script = [content] * 3
    assert pagelens("run", folder, *FLAGS).status == 0
    assert metrics(folder)["straight_through_rate"] == 1


def test_a_valid_answer_that_an_earlier_version_rejected_is_not_paid_for_again(server, folder):
    server.script = [lambda answer: f"Sure! {json.dumps(answer)}", 400]
    pagelens("run", folder, *FLAGS)
    (path,) = folder.rglob(".requests/d.json")
    (request,) = json.loads(path.read_text())["requests"]
    request["reply"] = {
        key: request["reply"][key] for key in ("seconds", "input_tokens", "output_tokens", "text")
    }
    path.write_text(json.dumps({"requests": [request]}))
    assert pagelens("run", folder, "--resume=r").status == 0 and server.billed == WINDOWS
    assert metrics(folder)["straight_through_rate"] == 1


def test_a_reply_that_was_cut_off_is_not_taken_for_an_answer_on_resuming(server, folder):
    guess = {f"page_{page}": {"starts_document": True, "type": "a"} for page in range(1, 5)}
    server.script = [
        (200, {"choices": [{"message": {"content": json.dumps(guess)}, "finish_reason": "length"}]})
    ]
    assert "cut off" in pagelens("run", folder, *FLAGS).err
    assert pagelens("run", folder, "--resume=r").status == 0 and server.billed == WINDOWS


@pytest.mark.parametrize(
    ("step", "words", "stops"),
    [
        (
            error(403, "Not allowed", metadata={"reasons": ["violence"], "flagged_input": "x"}),
            "Not allowed",
            False,
        ),
        (error(400, "Lower max_tokens: the maximum context length is 4096"), "context length", False),
        (error(400, "Filtered", code="content_filter", param="prompt"), "Filtered", False),
        (error(404, "No endpoints found that support image input"), "image input", False),
        (error(403, "Your region is not supported"), "refused access", True),
        (error(400, "Too large", param="max_tokens"), "Too large", True),
        (
            error(400, "Provider returned error", metadata={"raw": "No response_format"}),
            "No response_format",
            True,
        ),
        (error(400, "small is not a valid model ID"), "valid model", True),
        ((400, [{"error": {"code": 400, "message": "API key not valid."}}]), "400. API key not valid.", True),
        (error(200, "Add credits", code=402), "no quota left", True),
    ],
)
def test_only_a_fault_that_every_request_would_get_stops_the_run(server, tmp_path, step, words, stops):
    folder = write(
        split_folder(tmp_path, {"d": SPLIT, "e": SPLIT}), {"pdfs/d.pdf": pdf(8), "pdfs/e.pdf": pdf(8)}
    )
    server.script = [step]
    outcome = pagelens("run", folder, *FLAGS, "--param=max_tokens=900")
    assert words in outcome.err
    assert (outcome.status, server.billed) == ((2, []) if stops else (1, WINDOWS))


TOKEN_PRICE = {"million_input_tokens": 10, "million_output_tokens": 100}
CACHED = {"prompt_tokens_details": {"cached_tokens": 800}}


@pytest.mark.parametrize(
    ("usage", "price", "currency", "for_one_request"),
    [
        ({"total_tokens": 3100}, {}, "$", 0.01 + 0.21),
        ({"total_tokens": 1100, "completion_tokens_details": {"reasoning_tokens": 60}}, {}, "$", 0.02),
        (CACHED, {}, "$", 0.02),
        (CACHED, {"million_cached_input_tokens": 1}, "$", 0.002 + 0.0008 + 0.01),
        ({"cost": 0.5}, {}, "$", 0.5),
        ({"cost": 0.1, "is_byok": True, "cost_details": {"upstream_inference_cost": 2}}, {}, "", 2.1),
        ({"cost": 0.5}, {}, "€", 0.02),
        ({"cost": 0.5}, {"credit": 0.9, **dict.fromkeys(TOKEN_PRICE, 0)}, "€", 0.45),
    ],
)
def test_the_cost_is_what_the_server_bills(server, folder, usage, price, currency, for_one_request):
    server.usage = {"prompt_tokens": 1000, "completion_tokens": 100} | usage
    config = {"prices": {"openai:small": TOKEN_PRICE | price}, "currency": currency}
    assert pagelens("run", write(folder, {"benchmark_config.json": config}), *FLAGS).status == 0
    (cost,) = model_costs(scoring.score(folder)).values()
    assert cost.per_1000_pages == pytest.approx(3 * for_one_request / 8 * 1000)


@pytest.mark.parametrize("ending", ["", "/", "/chat/completions"])
def test_an_azure_address_keeps_its_version(server, folder, monkeypatch, ending):
    path, query = "/openai/deployments/small", "?api-version=2024-10-21"
    monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}{path}{ending}{query}")
    assert pagelens("run", folder, *FLAGS).status == 0
    assert {(sent.path, sent.headers["api-key"]) for sent in server.requests} == {
        (f"{path}/chat/completions{query}", KEY)
    }


@pytest.mark.parametrize(("tokens_read", "warnings"), [(2050, 1), (4200, 0), (0, 0)])
def test_a_prompt_that_the_server_cut_is_warned_of_and_stays_known(server, folder, tokens_read, warnings):
    with pymupdf.open() as document:
        for _ in range(8):  # 3,200 words in each window
            document.new_page().insert_text((20, 20), ("the sum is due " * 4 + "\n") * 50, fontsize=8)
        write(folder, {"pdfs/d.pdf": document.tobytes()})
    server.usage["prompt_tokens"] = tokens_read
    outcome = pagelens("run", folder, *FLAGS)
    assert outcome.status == 0 and outcome.err.count("may not have seen all of pages") == warnings
    assert pagelens("check", folder).out.count("may have missed pages") == warnings


def test_reasons_are_asked_for_only_on_request_and_are_saved_by_page(server, folder):
    def explained(answer):
        return json.dumps({page: said | {"reason": f"{page} {KEY}"} for page, said in answer.items()})

    server.script = [explained] * 3
    assert pagelens("run", folder, *FLAGS, "--param=reasons=true").status == 0
    schema = server.bodies[0]["response_format"]["json_schema"]["schema"]
    assert schema["$defs"]["decision"]["required"][0] == "reason" and not holds_key(folder)
    (results,) = scoring.open_benchmark(folder).results.values()
    said = {page: text.split()[0] for s in results.predictions["d"] for page, text in s.reason.items()}
    assert said == {page: f"page_{page}" for page in range(1, 9)}
    assert pagelens("run", folder, "--model=openai:small", "--name=plain").status == 0
    assert "reason" not in json.dumps(server.bodies[-1])
