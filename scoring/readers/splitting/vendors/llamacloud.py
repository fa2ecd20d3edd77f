"""LlamaCloud's split job."""

from typing import Any, ClassVar

from pydantic import model_validator

from pagelens.scoring.core.notes import InputError, quoted
from pagelens.scoring.core.segments import Segment
from pagelens.scoring.readers.splitting.vendors.response import (
    Page,
    Response,
    Shape,
    Text,
    Type,
    dig,
    has_keys,
    require_finished,
    unwrapped,
)


class _Segment(Shape):
    category: Type
    pages: list[Page]
    confidence_category: Text = None


class _Result(Shape):
    segments: list[_Segment]


class LlamaCloud(Response):
    title: ClassVar[str] = "LlamaCloud"
    other_keys: ClassVar[tuple[str, ...]] = ("segments",)

    status: str | None = None
    error_message: Text = None
    result: _Result | None = None

    @model_validator(mode="before")
    @classmethod
    def _job(cls, body: Any) -> Any:
        return {"result": body} if has_keys(body, "segments") else body

    @classmethod
    def has_items(cls, body: object) -> bool:
        return has_keys(dig(unwrapped(body, "result"), "segments", 0), "category")

    @classmethod
    def has_envelope(cls, body: object) -> bool:
        is_job = has_keys(body, "error_message") or has_keys(body, "status", "categories")
        return is_job or dig(body, "result", "segments") == []

    def segments(self) -> list[Segment]:
        require_finished(self.status, "completed", self.error_message)
        if self.result is None:
            raise InputError(f"The job has no result ({quoted(self.error_message or 'no reason given')}).")
        return [
            Segment.of(part.category, part.pages, part.confidence_category) for part in self.result.segments
        ]
