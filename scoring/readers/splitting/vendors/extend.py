"""Extend's split run, or just its output."""

from typing import Annotated, Any, ClassVar

from pydantic import model_validator

from pagelens.scoring.base.benchmark import Cost
from pagelens.scoring.core.notes import InputError
from pagelens.scoring.core.segments import Segment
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


class _Split(Shape):
    type: Type
    start_page: Page
    end_page: Page
    observation: Any = None


class _Output(Shape):
    splits: list[_Split]


class _File(Shape):
    name: Text = None


class _Usage(Usage):
    total_credits: Number = None
    """With the parse that the split needed."""


class Extend(Response):
    title: ClassVar[str] = "Extend"
    other_keys: ClassVar[tuple[str, ...]] = ("split_run", "processor_run")

    status: str | None = None
    failure_reason: Text = None
    failure_message: Text = None
    reviewed: bool | None = None
    edited: bool | None = None
    output: _Output | None = None
    initial_output: _Output | None = None
    splits: list[_Split] | None = None
    file: Annotated[_File | None, Lenient] = None
    usage: Annotated[_Usage | None, Lenient] = None

    @model_validator(mode="before")
    @classmethod
    def _run(cls, body: Any) -> Any:
        return _unwrapped_run(body)

    @classmethod
    def has_items(cls, body: object) -> bool:
        run = _unwrapped_run(body)
        places = (run, dig(run, "output"), dig(run, "initial_output"))
        return any(has_keys(dig(place, "splits", 0), "start_page") for place in places)

    @classmethod
    def has_envelope(cls, body: object) -> bool:
        run = _unwrapped_run(body)
        return (
            dig(run, "object") == "split_run"
            or has_keys(run, "failure_reason")
            or dig(run, "output", "splits") == []
            or run == {"splits": []}
        )

    @classmethod
    def other_product(cls, body: object) -> str | None:
        kind = dig(_unwrapped_run(body), "object")
        is_other = kind in ("parse_run", "extract_run", "classify_run", "edit_run")
        return f"Extend's {kind}" if is_other else None

    def segments(self) -> list[Segment]:
        require_finished(self.status, "processed", self.failure_message or self.failure_reason)
        if self.reviewed and not self.initial_output and self.edited is not False:
            raise InputError(
                "A person reviewed this run, and the file lacks initialOutput, the model's own answer. "
                "Save the whole run."
            )
        output = (self.initial_output if self.reviewed else None) or self.output
        splits = output.splits if output else self.splits
        if splits is None:
            raise InputError("The run has no output. A listing leaves it out: save each run itself.")
        return [
            Segment.of(
                split.type,
                range(split.start_page, split.end_page + 1),
                reason=stated_reason(split.observation),
            )
            for split in splits
        ]

    def file_name(self) -> str | None:
        return self.file.name if self.file else None

    def cost(self) -> Cost:
        usage = self.usage or _Usage()
        return Cost(credits=usage.credits if usage.total_credits is None else usage.total_credits)

    def remarks(self, page_count: int) -> list[str]:
        return ["A person reviewed the run, so the model's initialOutput is scored."] if self.reviewed else []


def _unwrapped_run(body: Any) -> Any:
    return unwrapped(unwrapped(body, "split_run"), "processor_run")
