"""Events are handled in order and once each, and only one module reads Streamlit's copy of the URL."""

import re
from pathlib import Path

import pagelens.components
from pagelens.components.state.events import Inbox
from pagelens.scoring.core.notes import InputError


def outbox(*numbers):
    return {"tab": "t", "events": [{"number": n, "block": "b", "data": n * 10} for n in numbers]}


def test_repeated_and_merged_requests_handle_each_event_once():
    inbox, seen = Inbox(), []
    for numbers in [(1,), (1, 2, 3), (1, 2), (3, 4), (3, 4)]:
        inbox.receive(outbox(*numbers), {"b": lambda event: seen.append(event) or event.data}, final=False)
    assert [(event.id, event.data) for event in seen] == [("t-1", 10), ("t-2", 20), ("t-3", 30), ("t-4", 40)]
    assert inbox.replies == {3: {"value": 30}, 4: {"value": 40}}


def test_a_refused_or_failed_event_gets_its_reason_and_does_not_hold_up_the_next():
    def handle(event):
        if event.data == 10:
            raise InputError("There is no page 10.")
        return 1 / (event.data - 20)

    inbox = Inbox()
    inbox.receive(outbox(1, 2, 3), {"b": handle}, final=False)
    assert inbox.replies[1] == {"error": "There is no page 10."}
    assert "failed" in inbox.replies[2]["error"]
    assert inbox.replies[3] == {"value": 0.1}


def test_an_event_waits_for_its_handler_until_the_page_is_drawn():
    inbox = Inbox()
    assert not inbox.receive(outbox(1), {}, final=False)
    assert inbox.receive(outbox(1), {}, final=True)
    assert "no longer open" in inbox.replies[1]["error"]


def test_the_url_has_one_reader_and_one_writer():
    root = Path(pagelens.components.__file__).parents[1]

    def files_with(text, *patterns):
        return {
            path.name
            for pattern in patterns
            for path in root.glob(pattern)
            if re.search(rf"\b{re.escape(text)}", path.read_text("utf-8"))
        }

    assert files_with("st.query_params.", "components/**/*.py", "pages/*.py") == {"address.py"}
    assert files_with("history.replaceState", "views/assets/**/*.js") == {"address.js", "streamlit.js"}
    assert files_with("data-testid", "views/assets/**/*.js") == {"streamlit.js"}
