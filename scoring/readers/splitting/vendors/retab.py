"""Retab's Split resource, which is also the simplest form for a result of one's own."""

from typing import Annotated, Any, ClassVar

from pydantic import AliasChoices, BeforeValidator, Field, PlainValidator

from pagelens.scoring.base.benchmark import Spend
from pagelens.scoring.core.notes import InputError
from pagelens.scoring.core.segments import Confidence, Reason, Segment
from pagelens.scoring.readers.splitting.cells import stated_confidence, stated_reason
from pagelens.scoring.readers.splitting.vendors.reducto import is_bare_result
from pagelens.scoring.readers.splitting.vendors.response import (
    Amount,
    Lenient,
    Number,
    Page,
    Response,
    Shape,
    Text,
    Type,
    Usage,
    dig,
    has_keys,
    require_finished,
    spellings,
)


class _Partition(Shape):
    pages: list[Page] | None
    likelihood: Number = None


class _Entry(_Partition):
    name: Type = None
    partitions: list[_Partition] | None = None
    """The instances of the type, as SDK 0.0.90 to 0.0.120 gave them."""
    confidence: Annotated[Confidence, BeforeValidator(stated_confidence)] = None
    """Retab has no such key. It is for results of one's own, and may be a word."""
    reason: Annotated[Reason, PlainValidator(stated_reason)] = None
    """For results of one's own, too."""

    def segments(self, agreement: float | None) -> list[Segment]:
        stated = (agreement, self.likelihood, self.confidence)
        confidence = next((value for value in stated if value is not None), None)
        if not self.partitions:
            return [Segment.of(self.name, self.pages or (), confidence, self.reason)]
        segments = [
            Segment.of(
                self.name, part.pages or (), confidence if part.likelihood is None else part.likelihood
            )
            for part in self.partitions
        ]
        rest = set(self.pages or ()).difference(*(segment.pages for segment in segments))
        return [*segments, Segment.of(self.name, rest, confidence)] if rest else segments


class _Likelihood(Shape):
    name: Number = None
    pages: list[Number] | None = None


class _Consensus(Shape):
    likelihoods: tuple[_Likelihood | None, ...] = ()


class _File(Shape):
    filename: Text = None


class _Usage(Usage):
    """Retab states credits. The rest is for results of one's own."""

    cost: Amount = None
    input_tokens: Amount = Field(
        None, validation_alias=AliasChoices(*spellings("input_tokens"), *spellings("prompt_tokens"))
    )
    output_tokens: Amount = Field(
        None, validation_alias=AliasChoices(*spellings("output_tokens"), *spellings("completion_tokens"))
    )
    cached_input_tokens: Amount = None
    cut_prompts: Amount = None
    """How many requests a language model's server seems to have read only in part."""


class Retab(Response):
    title: ClassVar[str] = "Retab"

    output: list[_Entry] | None = None
    splits: list[_Entry] | None = None
    """What `output` was called before April 2026."""
    status: str | None = None
    error: Any = None
    detail: Any = None
    model: Text = None
    file: Annotated[_File | None, Lenient] = None
    consensus: Annotated[_Consensus | None, Lenient] = None
    usage: Annotated[_Usage | None, Lenient] = None
    seconds: Amount = None
    money: Amount = Field(None, validation_alias="cost")

    @classmethod
    def has_items(cls, body: object) -> bool:
        is_older = has_keys(dig(body, "splits", 0), "name", "pages") and not is_bare_result(body)
        return is_older or isinstance(dig(body, "output"), list)

    @classmethod
    def has_envelope(cls, body: object) -> bool:
        is_error_body = isinstance(body, dict) and list(body) == ["detail"]
        return is_error_body or has_keys(body, "subdocuments") or has_keys(dig(body, "file"), "filename")

    @classmethod
    def is_unmistakable(cls, body: object) -> bool:
        entries = dig(body, "output")
        return not isinstance(entries, list) or has_keys(dig(entries, 0), "pages")

    def segments(self) -> list[Segment]:
        entries = self.splits if self.output is None else self.output
        require_finished(self.status, "completed", None if entries else self.error or self.detail)
        if entries is None:
            raise InputError("The response has no output.")
        return [
            segment
            for index, entry in enumerate(entries)
            for segment in entry.segments(self._confidence(index))
        ]

    def file_name(self) -> str | None:
        return self.file.filename if self.file else None

    def model_name(self) -> str | None:
        return self.model

    def spend(self) -> Spend:
        usage = self.usage or _Usage.model_validate({})
        cost = usage.cost if self.money is None else self.money
        tokens = usage.input_tokens, usage.output_tokens, usage.cached_input_tokens
        return Spend(self.seconds, usage.credits, cost, *tokens)

    def remarks(self, page_count: int) -> list[str]:
        if self.usage and self.usage.cut_prompts:
            return ["The server read far fewer tokens than were sent, so the model may have missed pages."]
        return []

    def _confidence(self, index: int) -> float | None:
        """The lowest agreement on the type or on any page, since a segment is right only if all are."""
        likelihoods = self.consensus.likelihoods if self.consensus else ()
        if index >= len(likelihoods) or (agreement := likelihoods[index]) is None:
            return None
        return min(
            (value for value in [agreement.name, *(agreement.pages or [])] if value is not None), default=None
        )
