"""One document through a language model, window by window, in such a way that each is paid for once."""

import json
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pagelens.media.pool import RenderPool
from pagelens.runners.output import write_json
from pagelens.runners.run import CallError
from pagelens.runners.service import RefusedError, StoppedError
from pagelens.runners.splitting.calls import Call
from pagelens.runners.splitting.chat import prompt
from pagelens.runners.splitting.chat.faults import Fault
from pagelens.runners.splitting.chat.journal import Journal, Reply, Request, journal_path
from pagelens.runners.splitting.chat.options import Options
from pagelens.runners.splitting.chat.pages import Pages, text_of
from pagelens.runners.splitting.chat.usage import Usage, totals
from pagelens.runners.splitting.chat.windows import Decision, stitched, windows
from pagelens.runners.splitting.family import Workplace
from pagelens.scoring.core.notes import InputError
from pagelens.scoring.readers.splitting.vendors.response import dig
from pagelens.storage import digest

if TYPE_CHECKING:
    from pagelens.runners.splitting.chat.api import ChatApi


class Job:
    def __init__(self, call: Call, model: str, options: Options, workplace: Workplace) -> None:
        self._call, self._model, self._options, self._workplace = call, model, options, workplace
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
        if saved := self._paid_decisions(request.digest, window):
            return saved
        completion, seconds = self._send(request, body, api)
        choice, usage = dig(completion, "choices", 0), Usage.of(completion)
        text = text_of(dig(choice, "message", "content")) or text_of(dig(choice, "message", "refusal"))
        request.reply = reply = Reply(
            **usage.model_dump(),
            seconds=round(seconds, 4),
            text=api.server.without_secrets(text),
            is_unfinished=True,
            prompt_was_cut=usage.is_too_low_for(body),
        )
        try:
            if reply.prompt_was_cut and self._cut_prompts == 1:
                self._warn_of_cut(window, reply)
            if fault := Fault.in_completion(completion):
                raise CallError(fault.reason(api.server))
            prompt.require_finished(choice)
            reply.is_unfinished = False
            reply.decisions = prompt.read_decisions(text, self._options.types, window)
        except CallError as error:
            raise CallError(
                f"Pages {window[0]}–{window[-1]}: {api.server.without_secrets(str(error))} "
                f"The reply is in {journal_path(self._call)}."
            ) from None
        finally:
            self.journal.save(self._call)
        return reply.decisions

    def _paid_decisions(self, request_digest: str, window: range) -> list[Decision] | None:
        """A reply that an earlier version could not use is read again before another is paid for."""
        for reply in reversed(self.journal.finished_replies(request_digest)):
            with suppress(CallError):
                return reply.decisions or prompt.read_decisions(reply.text, self._options.types, window)
        return None

    @property
    def _cut_prompts(self) -> int:
        return sum(reply.prompt_was_cut for reply in self.journal.replies)

    def _warn_of_cut(self, window: range, reply: Reply) -> None:
        self._workplace.tell(
            f"{self._call.label} may not have seen all of pages {window[0]}–{window[-1]} of "
            f"{self._call.document.name}: the server read {reply.input_tokens:,} tokens, far fewer than were "
            "sent. Start a new run with a smaller --param window, or with a longer context on the server "
            "(in Ollama, OLLAMA_CONTEXT_LENGTH)."
        )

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
            **totals(replies, self._workplace.benchmark.config.currency),
            "cut_prompts": self._cut_prompts,
            "requests": len(replies),
            "lost_answers": len(self.journal.requests) - len(replies),
        }
        file = {"filename": self._call.document.file_name, "mime_type": "application/pdf"}
        write_json(
            self._call.result, {"file": file, "model": self._call.model.name, **outcome, "usage": usage}
        )
