"""Running `openai:` models: each document window by window, in such a way that each is paid for once."""

import json
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from typing import Any, ClassVar

from pagelens.media.pool import RenderPool
from pagelens.runners.run import CallError
from pagelens.runners.service import Journal, Request, Service
from pagelens.runners.splitting.calls import Call, as_output, local_pdf
from pagelens.runners.splitting.chat import prompt
from pagelens.runners.splitting.chat.options import Options
from pagelens.runners.splitting.chat.prompt import Pages, text_of
from pagelens.runners.splitting.chat.replies import Reply, Usage, totals
from pagelens.runners.splitting.chat.server import Fault, Server
from pagelens.runners.splitting.chat.windows import Decision, stitched, windows
from pagelens.runners.splitting.family import Family, Splitter, Workplace
from pagelens.runners.work import Order
from pagelens.scoring.core.notes import InputError, quoted
from pagelens.scoring.core.run_record import Model
from pagelens.scoring.readers.shapes import validated
from pagelens.scoring.readers.splitting.vendors.response import dig
from pagelens.storage import digest

_SERVER = "server"


class Chat(Family):
    choices = "openai:<model>"
    prefix = "openai"
    parameters: ClassVar[Mapping[str, Any]] = {
        name: field.rebuild_annotation()
        for name, field in Options.model_fields.items()
        if name not in ("subdocuments", "chat_template_kwargs")
    }
    is_paid = True

    def plan(self, model: Model, order: Order) -> Model:
        if not _served_name(model.name):
            raise InputError("Name the server's model after the colon, as in openai:gpt-4.1-mini.")
        model = super().plan(model, order)
        Options.read(model.options | model.params, model.name)
        return model.model_copy(
            update={"options": model.options | {_SERVER: Server.from_environment().origin}}
        )

    def check(self, model: Model, workplace: Workplace) -> None:
        _server_of(model)

    @contextmanager
    def open(self, model: Model, workplace: Workplace) -> Iterator[Splitter]:
        stated = {key: value for key, value in model.options.items() if key != _SERVER}
        options, server = Options.read(stated | model.params, model.name), _server_of(model)
        server.check_key()
        with closing(RenderPool()) as renderer:
            yield lambda call: _Job(call, options, server, workplace).split(renderer)

    def recipient(self, model: Model) -> str:
        return str(model.options[_SERVER])


def _served_name(name: str) -> str:
    return name.partition(":")[2]


def _server_of(model: Model) -> Server:
    """The environment's server. A resumed run must not send its pages anywhere new."""
    server = Server.from_environment()
    if server.origin != model.options[_SERVER]:
        raise InputError(
            f"This run began with the server {quoted(model.options[_SERVER])}, and would now use "
            f"{server.origin}. Set OPENAI_BASE_URL as it was, or start a new run."
        )
    return server


class _Job:
    def __init__(self, call: Call, options: Options, server: Server, workplace: Workplace) -> None:
        self._call, self._options, self._server, self._workplace = call, options, server, workplace
        self._service, self._journal = Service(workplace.stop, workplace.timeout), Journal(call.result)

    def split(self, renderer: RenderPool) -> float:
        """Save the document's result. Returns the seconds of all its replies, earlier ones included."""
        document, options = self._call.document, self._options
        pages = Pages(
            local_pdf(self._workplace.benchmark.folder, document), document.page_count, options, renderer
        )
        parts = windows(document.page_count, options.window, options.shared_pages)
        try:
            answers = {window: self._decisions(window, pages) for window in parts}
        except Exception as error:
            if self._replies():  # their tokens were paid for, and count towards the model's cost
                self._save({"status": "failed", "error": str(error) or "The run was stopped."})
            raise
        self._save({"output": as_output(stitched(answers))})
        return sum(reply.seconds for reply in self._replies())

    def _decisions(self, window: range, pages: Pages) -> list[Decision]:
        body = prompt.request(_served_name(self._call.model.name), self._options, pages, window)
        request = Request(first_page=window.start, digest=digest(json.dumps(body)))
        if saved := self._paid_decisions(request.digest, window):
            return saved
        with self._journal.sending(request):
            completion, seconds = self._server.complete(self._service, body)
        choice, usage = dig(completion, "choices", 0), Usage.of(completion)
        text = text_of(dig(choice, "message", "content")) or text_of(dig(choice, "message", "refusal"))
        reply = Reply(
            **usage.model_dump(),
            seconds=round(seconds, 4),
            text=self._server.without_secrets(text),
            is_unfinished=True,
            prompt_was_cut=usage.is_too_low_for(body),
        )
        try:
            if reply.prompt_was_cut and not self._cut_prompts:
                self._warn_of_cut(window, reply)
            if fault := Fault.in_completion(completion):
                raise CallError(fault.reason(self._server))
            prompt.require_finished(choice)
            reply.is_unfinished = False
            reply.decisions = [
                decision._replace(reason=self._server.without_secrets(decision.reason))
                for decision in prompt.read_decisions(text, self._options.types, window)
            ]
        except CallError as error:
            raise CallError(
                f"Pages {window[0]}–{window[-1]}: {self._server.without_secrets(str(error))} "
                f"The reply is in {self._journal.path}."
            ) from None
        finally:
            request.reply = reply.model_dump()
            self._journal.save()
        return reply.decisions

    def _paid_decisions(self, request_digest: str, window: range) -> list[Decision] | None:
        """A reply that an earlier version could not use is read again before another is paid for."""
        for reply in reversed(self._replies(request_digest)):
            if not reply.is_unfinished:
                with suppress(CallError):
                    return reply.decisions or prompt.read_decisions(reply.text, self._options.types, window)
        return None

    @property
    def _cut_prompts(self) -> int:
        return sum(reply.prompt_was_cut for reply in self._replies())

    def _warn_of_cut(self, window: range, reply: Reply) -> None:
        self._workplace.tell(
            f"{self._call.label} may not have seen all of pages {window[0]}–{window[-1]} of "
            f"{self._call.document.name}: the server read {reply.input_tokens:,} tokens, far fewer than were "
            "sent. Start a new run with a smaller --param window, or with a longer context on the server "
            "(in Ollama, OLLAMA_CONTEXT_LENGTH)."
        )

    def _replies(self, request_digest: str | None = None) -> list[Reply]:
        """All replies, or those to one request."""
        chosen = [sent for sent in self._journal.requests if request_digest in (None, sent.digest)]
        return [validated(Reply, sent.reply, self._journal.path) for sent in chosen if sent.reply]

    def _save(self, outcome: dict[str, Any]) -> None:
        replies = self._replies()
        usage = {
            **totals(replies, self._workplace.benchmark.config.currency),
            "cut_prompts": self._cut_prompts,
            "requests": len(replies),
            "lost_answers": len(self._journal.requests) - len(replies),
        }
        self._call.save(**outcome, usage=usage)
