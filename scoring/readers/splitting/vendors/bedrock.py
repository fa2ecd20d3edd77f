"""Bedrock Data Automation and AWS IDP: a `result.json` for each segment. Pages count from 0."""

from collections.abc import Sequence
from typing import Annotated, Any, ClassVar, Self

from pydantic import model_validator

from pagelens.scoring.core.notes import InputError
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


class _Class(Shape):
    type: Type = None
    confidence: Number = None


class _Split(Shape):
    page_indices: list[Page]


class _Metadata(Shape):
    """Of the standard output. Every segment has one, but a custom output only if a blueprint matched."""

    start_page_index: Page
    end_page_index: Page
    s3_key: Text = None


class Bedrock(Response):
    title: ClassVar[str] = "Bedrock Data Automation"
    comes_in_parts: ClassVar[bool] = True

    document_class: _Class | None = None
    matched_blueprint: Annotated[_Class | None, Lenient] = None
    split_document: _Split | None = None
    metadata: _Metadata | None = None

    @model_validator(mode="before")
    @classmethod
    def _without_other_metadata(cls, body: Any) -> Any:
        return (
            body if _is_standard_output(body) else {k: v for k, v in body.items() if k.lower() != "metadata"}
        )

    @classmethod
    def has_items(cls, body: object) -> bool:
        return has_keys(body, "split_document") or _is_standard_output(body)

    @classmethod
    def has_envelope(cls, body: object) -> bool:
        return has_keys(body, "document_class", "inference_result")

    def joined(self, parts: Sequence[Self]) -> list[Segment]:
        segments = [segment for part in parts if not part.metadata for segment in part.segments()]
        matched = {page for segment in segments for page in segment.pages}
        standard = [segment for part in parts if part.metadata for segment in part.segments()]
        segments += [segment for segment in standard if not any(page in segment.pages for page in matched)]
        return sorted(segments, key=lambda segment: tuple(segment.pages[:1]))

    def segments(self) -> list[Segment]:
        if span := self.metadata:
            return [Segment.of(None, range(span.start_page_index + 1, span.end_page_index + 2))]
        if self.split_document is None:
            raise InputError("It has no split_document. Turn the project's document splitter on.")
        kind, blueprint = self.document_class or _Class(), self.matched_blueprint or _Class()
        confidence = blueprint.confidence if kind.confidence is None else kind.confidence
        return [Segment.of(kind.type, (index + 1 for index in self.split_document.page_indices), confidence)]

    def file_name(self) -> str | None:
        return self.metadata.s3_key if self.metadata else None


def _is_standard_output(body: object) -> bool:
    has_span = has_keys(dig(body, "metadata"), "start_page_index", "end_page_index")
    return has_span and not has_keys(body, "split_document")
