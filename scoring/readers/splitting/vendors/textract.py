"""Amazon Textract's lending analysis: its summary, and its results page by page."""

from collections.abc import Sequence
from itertools import groupby
from typing import Annotated, ClassVar, Self

from pagelens.scoring.core.notes import InputError, counted
from pagelens.scoring.core.segments import Segment, runs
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
    require_finished,
)


class _Job(Shape):
    job_status: str | None = None
    status_message: Text = None

    def require_output(self) -> None:
        if self.job_status != "PARTIAL_SUCCESS":
            require_finished(self.job_status, "succeeded", self.status_message)

    def remarks(self, page_count: int) -> list[str]:
        return ["The job succeeded on some pages only."] if self.job_status == "PARTIAL_SUCCESS" else []


class _SplitDocument(Shape):
    pages: list[Page]


class _Group(Shape):
    type: Type
    split_documents: list[_SplitDocument]


class _Summary(Shape):
    document_groups: list[_Group]


class TextractSummary(_Job, Response):
    title: ClassVar[str] = "Textract Lending summary"

    summary: _Summary | None = None

    @classmethod
    def has_items(cls, body: object) -> bool:
        return has_keys(dig(body, "summary"), "document_groups")

    @classmethod
    def has_envelope(cls, body: object) -> bool:
        return isinstance(body, dict) and (
            "JobStatus" in body or has_keys(body, "job_status", "status_message")
        )

    def segments(self) -> list[Segment]:
        self.require_output()
        if self.summary is None:
            raise InputError(
                "This Textract response has neither the Summary nor the Results of a lending job."
            )
        groups = self.summary.document_groups
        segments = [
            Segment.of(group.type, split.pages) for group in groups for split in group.split_documents
        ]
        return sorted(segments, key=lambda segment: tuple(segment.pages[:1]))


class _Guess(Shape):
    value: Type
    confidence: Number = None


class _Classification(Shape):
    page_type: list[_Guess]


class _PageResult(Shape):
    page: Page
    page_classification: _Classification | None = None


class _Metadata(Shape):
    pages: Number = None


class TextractPages(_Job, Response):
    title: ClassVar[str] = "Textract Lending pages"
    comes_in_parts: ClassVar[bool] = True
    gives_way_to: ClassVar[tuple[type[Response], ...]] = (TextractSummary,)

    results: list[_PageResult]
    next_token: Text = None
    document_metadata: Annotated[_Metadata | None, Lenient] = None

    @classmethod
    def has_items(cls, body: object) -> bool:
        return has_keys(dig(body, "results", 0), "page_classification")

    @classmethod
    def _all_results(cls, parts: Sequence[Self]) -> list[_PageResult]:
        """In page order. Raises `InputError` unless the parts make up one whole job."""
        for part in parts:
            part.require_output()
        if all(part.next_token for part in parts):
            raise InputError("It has a NextToken, so more results follow. Save every page of the response.")
        results = sorted(
            (result for part in parts for result in part.results), key=lambda result: result.page
        )
        if len({result.page for result in results}) < len(results):
            raise InputError("Its files answer for the same page twice. Keep those of one job.")
        stated = int(max((part.document_metadata or _Metadata()).pages or 0 for part in parts))
        if len(results) < stated and all(part.job_status != "PARTIAL_SUCCESS" for part in parts):
            raise InputError(
                f"DocumentMetadata.Pages is {stated:,}, but the saved results cover "
                f"{counted(len(results), 'page')}, so a file is missing. Save every page of the response."
            )
        return results

    def joined(self, parts: Sequence[Self]) -> list[Segment]:
        best = {
            result.page: max(result.page_classification.page_type, key=lambda guess: guess.confidence or 0)
            for result in self._all_results(parts)
            if result.page_classification and result.page_classification.page_type
        }
        segments = []
        for label, pages in groupby(best, key=lambda page: best[page].value):
            for run in runs(list(pages)):
                known = [value / 100 for page in run if (value := best[page].confidence) is not None]
                segments.append(Segment.of(label, run, min(known, default=None)))
        return segments

    def remarks(self, page_count: int) -> list[str]:
        return [
            *super().remarks(page_count),
            "Textract's per-page results have no boundaries, so each run of one label is a segment. "
            "The job's summary has them.",
        ]
