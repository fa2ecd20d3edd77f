"""A Google Document AI splitter's document, whole or in shards. Pages count from 0, and a 0 is left out."""

from collections.abc import Sequence
from typing import Any, ClassVar, Self

from pydantic import model_validator

from pagelens.scoring.core.notes import InputError, examples
from pagelens.scoring.core.segments import Segment
from pagelens.scoring.readers.splitting.vendors.response import (
    Number,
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


class _PageRef(Shape):
    page: Page = 0
    bounding_poly: Any = None


class _Anchor(Shape):
    page_refs: tuple[_PageRef, ...] = ()


class _Entity(Shape):
    type: Type = None
    confidence: Number = None
    mention_text: Text = None
    page_anchor: _Anchor | None = None

    @property
    def references(self) -> tuple[_PageRef, ...]:
        return self.page_anchor.page_refs if self.page_anchor else ()


class _Page(Shape):
    page_number: Page = 0


class _Shard(Shape):
    shard_index: Page = 0
    shard_count: Page = 0
    page_offset: Page = 0


class Google(Response):
    title: ClassVar[str] = "Google Document AI"
    comes_in_parts: ClassVar[bool] = True
    other_keys: ClassVar[tuple[str, ...]] = ("document",)

    entities: tuple[_Entity, ...] = ()
    pages: tuple[_Page, ...] = ()
    shard_info: _Shard | None = None
    uri: Text = None
    error: Any = None

    @model_validator(mode="before")
    @classmethod
    def _document(cls, body: Any) -> Any:
        return unwrapped(body, "document")

    @classmethod
    def has_items(cls, body: object) -> bool:
        first = dig(unwrapped(body, "document"), "entities", 0)
        return has_keys(first, "type") or has_keys(first, "page_anchor")

    @classmethod
    def has_envelope(cls, body: object) -> bool:
        document = unwrapped(body, "document")
        return has_keys(document, "shard_info") or dig(document, "entities") == []

    @classmethod
    def is_unmistakable(cls, body: object) -> bool:
        return has_keys(dig(unwrapped(body, "document"), "entities", 0), "page_anchor")

    def joined(self, parts: Sequence[Self]) -> list[Segment]:
        shards = sorted(parts, key=lambda part: part.shard.shard_index)
        count = max(1, *(part.shard.shard_count for part in shards))
        indexes = [part.shard.shard_index for part in shards]
        if len(set(indexes)) < len(indexes):
            raise InputError(
                "There are several results for the document, and they are no shards of one. Keep one."
            )
        if indexes != list(range(len(shards))) or len(shards) < count:
            raise InputError(f"Of its {count} shards, only {examples(indexes, 10)} are here. Save them all.")
        segments, pages_before = [], 0
        for part in shards:
            segments += part.segments(pages_before)
            pages_before = part.number(len(part.pages) - 1, pages_before) if part.pages else -1
        return segments

    def segments(self, pages_before: int = 0) -> list[Segment]:
        """`pages_before` is -1 where the earlier shards do not tell."""
        require_finished(None, "done", dig(self.error, "message"))
        if self.entities and not any(entity.references for entity in self.entities):
            raise InputError(
                "Its entities have no pageAnchor, so it comes from a Document AI classifier, not a splitter."
            )
        if any(e.mention_text and any(ref.bounding_poly for ref in e.references) for e in self.entities):
            raise InputError(
                "Its entities are fields, so it comes from a Document AI extractor, not a splitter."
            )
        return [
            Segment.of(e.type, [self.number(ref.page, pages_before) for ref in e.references], e.confidence)
            for e in self.entities
        ]

    def number(self, index: int, pages_before: int) -> int:
        """The PDF's page at an index into this shard's pages."""
        stated = self.pages[index].page_number if 0 <= index < len(self.pages) else 0
        is_first = not self.shard.shard_index
        if stated and (is_first or self.pages[0].page_number > 1):
            return stated
        if pages_before < 0 and not self.shard.page_offset:
            raise InputError(
                "Its shards do not list their pages, so they cannot be joined. Keep `pages` in them."
            )
        return (self.shard.page_offset or pages_before) + index + 1

    @property
    def shard(self) -> _Shard:
        return self.shard_info or _Shard()

    def file_name(self) -> str | None:
        return self.uri

    def is_shard(self) -> bool:
        return self.shard.shard_count > 1
