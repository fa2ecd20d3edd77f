"""Azure Document Intelligence's classification result, with or without its operation."""

from typing import Any, ClassVar

from pydantic import model_validator

from pagelens.scoring.core.notes import InputError
from pagelens.scoring.core.segments import Segment
from pagelens.scoring.readers.splitting.vendors.response import (
    Number,
    Page,
    Response,
    Shape,
    Type,
    dig,
    has_keys,
    require_finished,
    unwrapped,
)

_LONG_FILE_PAGES = 5


class _Region(Shape):
    page_number: Page


class _Document(Shape):
    doc_type: Type
    bounding_regions: list[_Region]
    confidence: Number = None


class Azure(Response):
    title: ClassVar[str] = "Azure Document Intelligence"
    other_keys: ClassVar[tuple[str, ...]] = ("analyze_result",)

    status: str | None = None
    error: Any = None
    documents: list[_Document] | None = None

    @model_validator(mode="before")
    @classmethod
    def _result(cls, body: Any) -> Any:
        return unwrapped(body, "analyze_result")

    @classmethod
    def has_items(cls, body: object) -> bool:
        return has_keys(dig(unwrapped(body, "analyze_result"), "documents", 0), "doc_type")

    @classmethod
    def has_envelope(cls, body: object) -> bool:
        keys = (["analyze_result"], ["status", "created_date_time"], ["api_version", "model_id"])
        return any(has_keys(body, *together) for together in keys) or dig(body, "documents") == []

    @classmethod
    def other_product(cls, body: object) -> str | None:
        result = unwrapped(body, "analyze_result")
        documents = dig(result, "documents")
        has_fields = isinstance(documents, list) and any(dig(found, "fields") for found in documents)
        is_prebuilt = str(dig(result, "model_id")).startswith("prebuilt-")  # none of these is a classifier
        return "an Azure extractor" if has_fields or is_prebuilt else None

    def segments(self) -> list[Segment]:
        require_finished(self.status, "succeeded", self.error)
        if self.documents is None:
            raise InputError("This Azure result has no documents, so it does not come from a classifier.")
        return [
            Segment.of(
                found.doc_type, (region.page_number for region in found.bounding_regions), found.confidence
            )
            for found in self.documents
        ]

    def remarks(self, page_count: int) -> list[str]:
        if len(self.documents or ()) != 1 or page_count < _LONG_FILE_PAGES:
            return []
        return [
            "The whole file is one segment. Azure's splitMode is none by default: set it to auto to split."
        ]
