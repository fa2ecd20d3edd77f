"""Planning and running `openai:` models."""

from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from typing import Any, ClassVar

from pagelens.media.pool import RenderPool
from pagelens.runners.splitting.calls import Call
from pagelens.runners.splitting.chat.job import Job
from pagelens.runners.splitting.chat.journal import Journal
from pagelens.runners.splitting.chat.options import Options
from pagelens.runners.splitting.chat.server import Server
from pagelens.runners.splitting.family import Family, Splitter, Workplace
from pagelens.runners.splitting.local import local_pdf
from pagelens.runners.work import Order
from pagelens.scoring.core.notes import InputError, quoted
from pagelens.scoring.core.run_record import Model

_SERVER = "server"


class Chat(Family):
    choices = "openai:<model>"
    prefix = "openai"
    libraries = ("openai",)
    extra = "openai"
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
        from pagelens.runners.splitting.chat.api import ChatApi  # which needs the extra

        stated = {key: value for key, value in model.options.items() if key != _SERVER}
        options = Options.read(stated | model.params, model.name)
        with (
            closing(ChatApi(_server_of(model), workplace.stop, workplace.timeout)) as api,
            closing(RenderPool()) as renderer,
        ):

            def split(call: Call) -> float:
                pdf = local_pdf(workplace.benchmark.folder, call.document)
                return Job(call, _served_name(model.name), options, workplace).split(pdf, api, renderer)

            yield split

    def recipient(self, model: Model) -> str:
        return str(model.options[_SERVER])

    def warning(self, call: Call) -> str:
        if not Journal.read(call).last_answer_was_lost:
            return ""
        return (
            f"An answer for {call.label} on {call.document.name} was lost. "
            "When that request is sent again, it may be billed twice."
        )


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
