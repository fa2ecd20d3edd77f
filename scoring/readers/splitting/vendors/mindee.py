"""Mindee's v2 split inference. Pages count from 0."""

from typing import Annotated, Any, ClassVar

from pydantic import model_validator

from pagelens.scoring.core.notes import InputError
from pagelens.scoring.core.segments import Segment
from pagelens.scoring.readers.splitting.vendors.response import (
    Lenient,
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


class _Split(Shape):
    document_type: Type
    page_range: tuple[Page, Page]


class _Result(Shape):
    splits: list[_Split]


class _File(Shape):
    name: Text = None


class _Job(Shape):
    status: Text = None
    filename: Text = None
    error: Any = None


class Mindee(Response):
    title: ClassVar[str] = "Mindee"
    other_keys: ClassVar[tuple[str, ...]] = ("inference",)

    result: _Result | None = None
    file: Annotated[_File | None, Lenient] = None
    job: Annotated[_Job | None, Lenient] = None

    @model_validator(mode="before")
    @classmethod
    def _inference(cls, body: Any) -> Any:
        return unwrapped(body, "inference")

    @classmethod
    def has_items(cls, body: object) -> bool:
        return has_keys(dig(unwrapped(body, "inference"), "result", "splits", 0), "page_range")

    @classmethod
    def has_envelope(cls, body: object) -> bool:
        return has_keys(dig(body, "inference"), "result") or has_keys(dig(body, "job"), "status")

    @classmethod
    def other_product(cls, body: object) -> str | None:
        return "a Mindee extractor" if has_keys(dig(body, "inference", "result"), "fields") else None

    def segments(self) -> list[Segment]:
        if self.result is None:
            job = self.job or _Job()
            require_finished(job.status, "processed", dig(job.error, "detail") or job.error)
            raise InputError("This is the job, not its result. Save the inference at its result_url.")
        ranges = [(split.document_type, *split.page_range) for split in self.result.splits]
        return [Segment.of(kind, range(first + 1, last + 2)) for kind, first, last in ranges]

    def file_name(self) -> str | None:
        return self.file.name if self.file else self.job.filename if self.job else None
