"""Reducto's split response. An entry is a category, which may hold several instances."""

from typing import Annotated, Any, ClassVar

from pydantic import BeforeValidator, model_validator

from pagelens.scoring.base.benchmark import Cost
from pagelens.scoring.core.notes import InputError
from pagelens.scoring.core.segments import Segment, runs
from pagelens.scoring.readers.splitting.cells import stated_reason
from pagelens.scoring.readers.splitting.vendors.response import (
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
    unwrapped,
)

_CitedPage = Annotated[
    Page, BeforeValidator(lambda page: dig(page, "page_number") if isinstance(page, dict) else page)
]


class _Partition(Shape):
    pages: list[_CitedPage]
    conf: Text = None
    evidence: Any = None

    @model_validator(mode="before")
    @classmethod
    def _deep_split(cls, body: Any) -> Any:
        """A deep split states a confidence and evidence for each page, and none for the whole."""
        pages = dig(body, "pages")
        if not isinstance(dig(pages, 0), dict):
            return body
        stated = [dig(page, "confidence") for page in pages]
        lowest = next((word for word in ("low", "medium", "high") if word in stated), None)
        evidence = {str(dig(page, "page_number")): dig(page, "evidence") for page in pages}
        return body | {"conf": dig(body, "conf") or lowest, "evidence": evidence}


class _Category(_Partition):
    name: Type
    partitions: list[_Partition] | None = None


class _Result(Shape):
    splits: list[_Category] | None = None
    url: Text = None


class Reducto(Response):
    title: ClassVar[str] = "Reducto"
    other_keys: ClassVar[tuple[str, ...]] = ("splits",)

    status: str | None = None
    reason: Any = None
    error: Any = None
    result: _Result | None = None
    usage: Annotated[Usage | None, Lenient] = None
    duration: Number = None

    @model_validator(mode="before")
    @classmethod
    def _response(cls, body: Any) -> Any:
        return _as_response(body)

    @classmethod
    def has_items(cls, body: object) -> bool:
        return has_keys(dig(_as_response(body), "result", "splits", 0), "name", "pages")

    @classmethod
    def has_envelope(cls, body: object) -> bool:
        result = dig(_as_response(body), "result")
        is_job = has_keys(body, "status", "reason") or has_keys(body, "response_type", "usage")
        return is_job or has_keys(result, "url") or dig(result, "splits") == []

    @classmethod
    def other_product(cls, body: object) -> str | None:
        kind = dig(body, "response_type")
        return f"Reducto's {kind}" if kind in ("parse", "extract", "v3_extract", "classify", "edit") else None

    def segments(self) -> list[Segment]:
        require_finished(self.status, "completed", self.error or self.reason)
        if self.result is None:
            raise InputError("The response has no result.")
        if self.result.splits is None and not self.result.url:
            raise InputError("Its result has no splits. Save the response of a split.")
        if self.result.splits is None:
            raise InputError(
                "Its result is only a URL, which pagelens does not fetch. Download that, and save it here."
            )
        segments = []
        for category in self.result.splits:
            instances = category.partitions or []
            segments += [
                Segment.of(
                    category.name,
                    part.pages,
                    part.conf or category.conf,
                    stated_reason(part.evidence or category.evidence),
                )
                for part in instances
            ]
            rest = sorted(set(category.pages).difference(*(part.pages for part in instances)))
            evidence = stated_reason(category.evidence)
            segments += [Segment.of(category.name, run, category.conf, evidence) for run in runs(rest)]
        return segments

    def cost(self) -> Cost:
        return Cost(self.duration, self.usage.credits if self.usage else None)

    def remarks(self, page_count: int) -> list[str]:
        categories = self.result.splits or [] if self.result else []
        if not any(category.pages and not category.partitions for category in categories):
            return []
        return [
            "Reducto lists categories, not instances. Those without partitions were split at gaps, so "
            "neighbours of one type are one segment. A partition_key in the request tells them apart."
        ]


def is_bare_result(body: object) -> bool:
    """Whether this is `result` alone, as its URL gives it. Retab's older responses look much the same."""
    entries = dig(body, "splits")
    return has_keys(body, "section_mapping") or (
        isinstance(entries, list)
        and any(has_keys(entry, "conf") or isinstance(dig(entry, "pages", 0), dict) for entry in entries)
    )


def _as_response(body: Any) -> Any:
    if has_keys(dig(body, "result"), "result"):  # a job that holds the response
        return unwrapped(body, "result")
    return {"result": body} if is_bare_result(body) else body
