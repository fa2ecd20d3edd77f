"""The record of every request for one document, which lets a resumed run pay only for what is left."""

from pathlib import Path
from typing import Self

from pydantic import BaseModel

from pagelens.runners.splitting.calls import Call
from pagelens.runners.splitting.chat.usage import Usage
from pagelens.runners.splitting.chat.windows import Decision
from pagelens.scoring.readers.formats.files import read_json
from pagelens.scoring.readers.shapes import validated
from pagelens.storage import write_atomic


class Reply(Usage):
    seconds: float
    text: str
    """What the model wrote."""
    decisions: list[Decision] | None = None
    """None if the reply could not be used."""
    is_unfinished: bool = False
    """Whether it was cut off, refused or ended by an error. Its text is then never read as an answer."""
    prompt_was_cut: bool = False


class Request(BaseModel):
    first_page: int
    digest: str
    """Of the whole request, so that a reply is never used for a PDF that has changed."""
    reply: Reply | None = None
    """None from just before the request is sent. If it stays so, the answer was lost."""


class Journal(BaseModel):
    requests: list[Request] = []

    @classmethod
    def read(cls, call: Call) -> Self:
        path = journal_path(call)
        return validated(cls, read_json(path), path) if path.exists() else cls()

    def save(self, call: Call) -> None:
        write_atomic(journal_path(call), self.model_dump_json(indent=1))

    @property
    def replies(self) -> list[Reply]:
        return [request.reply for request in self.requests if request.reply]

    @property
    def last_answer_was_lost(self) -> bool:
        return bool(self.requests) and self.requests[-1].reply is None

    def finished_replies(self, digest: str) -> list[Reply]:
        replies = (request.reply for request in self.requests if request.digest == digest)
        return [reply for reply in replies if reply and not reply.is_unfinished]


def journal_path(call: Call) -> Path:
    return call.result.parent / ".requests" / call.result.name
