"""One document through a language model, window by window, in such a way that each is paid for once."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pagelens.media.pool import RenderPool
from pagelens.runners.output import write_json
from pagelens.runners.run import CallError
from pagelens.runners.service import RefusedError, StoppedError
from pagelens.runners.splitting.calls import Call
from pagelens.runners.splitting.chat import prompt
from pagelens.runners.splitting.chat.journal import Journal, Reply, Request, journal_path
from pagelens.runners.splitting.chat.options import Options
from pagelens.runners.splitting.chat.pages import Pages
from pagelens.runners.splitting.chat.windows import Decision, stitched, windows
from pagelens.scoring.notes import InputError
from pagelens.scoring.readers.splitting.vendors.response import dig
from pagelens.storage import digest

if TYPE_CHECKING:
    from pagelens.runners.splitting.chat.api import ChatApi


class Job:
    def __init__(self, call: Call, model: str, options: Options) -> None:
        self._call, self._model, self._options = call, model, options
        self._windows = windows(call.document.page_count, options.window, options.shared_pages)
        self.journal = Journal.read(call)

    def split(self, pdf: Path, api: "ChatApi", renderer: RenderPool) -> float:
        """Save the document's result. Returns the seconds of all its replies, earlier ones included."""
        pages = Pages(pdf, self._call.document.page_count, self._options, renderer)
        try:
            answers = {window: self._decisions(window, pages, api) for window in self._windows}
        except Exception as error:
            if self.journal.replies:  # their tokens were paid for, and count towards the model's cost
                self._save({"status": "failed", "error": str(error) or "The run was stopped."})
            raise
        output = [{"name": segment.type, "pages": list(segment.pages)} for segment in stitched(answers)]
        self._save({"output": output})
        return sum(reply.seconds for reply in self.journal.replies)

    def _decisions(self, window: range, pages: Pages, api: "ChatApi") -> list[Decision]:
        body = prompt.request(self._model, self._options, pages, window)
        request = Request(first_page=window.start, digest=digest(json.dumps(body)))
        if saved := self.journal.decisions(request.digest):
            return saved
        completion, seconds = self._send(request, body, api)
        message = dig(completion, "choices", 0, "message")
        request.reply = reply = Reply(
            seconds=round(seconds, 4),
            input_tokens=_tokens(completion, "prompt_tokens"),
            output_tokens=_tokens(completion, "completion_tokens"),
            text=api.server.without_secrets(_written(message)),
        )
        try:
            reply.decisions = prompt.read_decisions(completion, self._options.types, window)
        except CallError as error:
            raise CallError(
                f"Pages {window[0]}–{window[-1]}: {api.server.without_secrets(str(error))} "
                f"The reply is in {journal_path(self._call)}."
            ) from None
        finally:
            self.journal.save(self._call)
        return reply.decisions

    def _send(self, request: Request, body: dict[str, Any], api: "ChatApi") -> tuple[Any, float]:
        """The request is written down first, so that even after a crash a lost answer is known."""
        self.journal.requests.append(request)
        self.journal.save(self._call)
        try:
            return api.complete(body)
        except (RefusedError, StoppedError, InputError):
            self.journal.requests.pop()
            self.journal.save(self._call)
            raise

    def _save(self, outcome: dict[str, Any]) -> None:
        replies = self.journal.replies
        usage = {
            "input_tokens": _total([reply.input_tokens for reply in replies]),
            "output_tokens": _total([reply.output_tokens for reply in replies]),
            "requests": len(replies),
            "lost_answers": len(self.journal.requests) - len(replies),
        }
        file = {"filename": self._call.document.file_name, "mime_type": "application/pdf"}
        write_json(
            self._call.result, {"file": file, "model": self._call.model.name, **outcome, "usage": usage}
        )


def _written(message: object) -> str:
    """A lone surrogate is valid in JSON, but cannot be saved as UTF-8."""
    return str(dig(message, "content") or dig(message, "refusal") or "").encode(errors="replace").decode()


def _tokens(completion: object, name: str) -> int | None:
    count = dig(completion, "usage", name)
    return count if isinstance(count, int) and count >= 0 else None


def _total(counts: Sequence[int | None]) -> int | None:
    """Unknown if any count is, since a partial sum would make the model look cheap."""
    return None if None in counts else sum(filter(None, counts))
