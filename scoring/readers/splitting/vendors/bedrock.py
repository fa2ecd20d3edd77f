"""Bedrock Data Automation and AWS IDP: a `result.json` for each segment. Pages count from 0."""

from collections.abc import Sequence
from typing import Annotated, ClassVar, Self

from pagelens.scoring.notes import InputError
from pagelens.scoring.readers.splitting.vendors.response import (
    Lenient,
    Number,
    Page,
    Response,
    Shape,
    Type,
    has_keys,
)
from pagelens.scoring.splitting.records import Segment


class _Class(Shape):
    type: Type = None
    confidence: Number = None


class _Split(Shape):
    page_indices: list[Page]


class Bedrock(Response):
    title: ClassVar[str] = "Bedrock Data Automation"
    comes_in_parts: ClassVar[bool] = True

    document_class: _Class | None = None
    matched_blueprint: Annotated[_Class | None, Lenient] = None
    split_document: _Split | None = None

    @classmethod
    def has_items(cls, body: object) -> bool:
        return has_keys(body, "split_document")

    @classmethod
    def has_envelope(cls, body: object) -> bool:
        return has_keys(body, "document_class", "inference_result")

    def joined(self, parts: Sequence[Self]) -> list[Segment]:
        segments = [segment for part in parts for segment in part.segments()]
        return sorted(segments, key=lambda segment: tuple(segment.pages[:1]))

    def segments(self) -> list[Segment]:
        if self.split_document is None:
            raise InputError("It has no split_document. Turn the project's document splitter on.")
        kind, blueprint = self.document_class or _Class(), self.matched_blueprint or _Class()
        confidence = blueprint.confidence if kind.confidence is None else kind.confidence
        return [Segment.of(kind.type, (index + 1 for index in self.split_document.page_indices), confidence)]
