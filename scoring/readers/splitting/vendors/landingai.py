"""LandingAI's ADE Split response. Pages count from 0."""

from typing import Annotated, ClassVar

from pagelens.scoring.base.benchmark import Cost
from pagelens.scoring.core.segments import Segment
from pagelens.scoring.readers.splitting.vendors.response import (
    Lenient,
    Number,
    Page,
    Response,
    Shape,
    Text,
    Type,
    dig,
    has_keys,
)


class _Split(Shape):
    classification: Type
    pages: list[Page]


class _Metadata(Shape):
    filename: Text = None
    credit_usage: Number = None
    duration_ms: Number = None


class LandingAi(Response):
    title: ClassVar[str] = "LandingAI ADE Split"

    splits: list[_Split]
    metadata: Annotated[_Metadata | None, Lenient] = None

    @classmethod
    def other_product(cls, body: object) -> str | None:
        return "LandingAI's Parse" if _is_parse_output(body) else None

    @classmethod
    def has_items(cls, body: object) -> bool:
        return has_keys(dig(body, "splits", 0), "classification", "pages") or _is_parse_output(body)

    @classmethod
    def has_envelope(cls, body: object) -> bool:
        return dig(body, "splits") == [] and has_keys(dig(body, "metadata"), "filename")

    def segments(self) -> list[Segment]:
        return [Segment.of(split.classification, (page + 1 for page in split.pages)) for split in self.splits]

    def file_name(self) -> str | None:
        """Split takes the Markdown that Parse made of the PDF."""
        name = self.metadata.filename if self.metadata else None
        return name and name.removesuffix(".md")

    def cost(self) -> Cost:
        spent = self.metadata or _Metadata()
        return Cost(None if spent.duration_ms is None else spent.duration_ms / 1000, spent.credit_usage)


def _is_parse_output(body: object) -> bool:
    return has_keys(dig(body, "splits", 0), "class", "chunks") or has_keys(
        body, "splits", "chunks", "markdown"
    )
