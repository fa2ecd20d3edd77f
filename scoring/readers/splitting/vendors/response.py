"""What every vendor's response offers, and the tools for declaring one."""

import functools
from collections.abc import Sequence
from typing import Annotated, Any, ClassVar

from pydantic import (
    AliasChoices,
    AliasGenerator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    FiniteFloat,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
)
from pydantic.alias_generators import to_camel, to_pascal

from pagelens.scoring.base.benchmark import Cost, Spend
from pagelens.scoring.core.notes import InputError, quoted
from pagelens.scoring.core.segments import Segment
from pagelens.scoring.core.spelling import composed
from pagelens.scoring.readers.formats.numbers import whole_number


@functools.cache
def spellings(name: str) -> tuple[str, ...]:
    """SDKs dump the same field in snake_case, camelCase or PascalCase."""
    return name, to_camel(name), to_pascal(name), f"{name}_"


def _or_none(value: Any, handler: ValidatorFunctionWrapHandler) -> Any:
    try:
        return handler(value)
    except ValidationError:
        return None


Lenient = WrapValidator(_or_none)
"""For fields that no score depends on: an invalid value is dropped, and the file is still read."""

Page = Annotated[int, BeforeValidator(lambda value: whole_number(value))]
Type = Annotated[str | None, BeforeValidator(lambda name: composed(name) if isinstance(name, str) else name)]
Number = Annotated[FiniteFloat | None, Lenient]
Amount = Annotated[Annotated[FiniteFloat, Field(ge=0)] | None, Lenient]
Text = Annotated[str | None, Lenient]


class Shape(BaseModel):
    model_config = ConfigDict(
        frozen=True,
        defer_build=True,
        coerce_numbers_to_str=True,
        alias_generator=AliasGenerator(validation_alias=lambda name: AliasChoices(*spellings(name))),
    )


class Usage(Shape):
    credits: Number = None


class Response(Shape):
    """One saved response. Only `title`, `has_items` and `segments` must be given."""

    title: ClassVar[str]
    comes_in_parts: ClassVar[bool] = False
    """Whether several files may make up the answer for one document."""
    gives_way_to: ClassVar[tuple[type["Response"], ...]] = ()
    """More detailed formats of the same job. If both were saved, the detailed one is read."""
    other_keys: ClassVar[tuple[str, ...]] = ()
    """Keys besides its fields that may hold the segments. JSON with none of either is not in this format."""

    @classmethod
    def has_items(cls, body: object) -> bool:
        """Whether the segments in some JSON have this format's keys."""
        raise NotImplementedError

    @classmethod
    def has_envelope(cls, body: object) -> bool:
        """Whether JSON without segments, as of a failed job, is in this format."""
        return False

    @classmethod
    def is_unmistakable(cls, body: object) -> bool:
        """Whether JSON that `has_items` is still sure to be a response when it lies inside other JSON."""
        return True

    @classmethod
    def other_product(cls, body: object) -> str | None:
        """The product's name, if this is the output of the vendor's extractor, parser or classifier."""
        return None

    def segments(self) -> list[Segment]:
        """With pages counted from 1. Raises `InputError` for a job that failed or is unfinished."""
        raise NotImplementedError

    def joined(self, parts: Sequence[Any]) -> list[Segment]:
        """The whole answer, from all of its files. This one is the first of them."""
        return self.segments()

    def file_name(self) -> str | None:
        return None

    def model_name(self) -> str | None:
        return None

    def is_shard(self) -> bool:
        """Whether the vendor put a shard's number at the end of this file's name."""
        return False

    def cost(self) -> Cost:
        return Cost()

    def spend(self) -> Spend:
        """For a format that states more than seconds and credits."""
        return Spend(*self.cost())

    def remarks(self, page_count: int) -> list[str]:
        """What the user should know about how this response was read."""
        return []


def dig(body: object, *path: str | int) -> Any:
    """The value at a path of keys and indexes, or None. Keys match in any letter case and style."""
    for step in path:
        if isinstance(step, int):
            body = body[step] if isinstance(body, list) and len(body) > step else None
        elif isinstance(body, dict):
            for key in spellings(step):
                if key in body:
                    body = body[key]
                    break
            else:
                return None
        else:
            return None
    return body


def has_keys(body: object, *keys: str) -> bool:
    if not isinstance(body, dict):
        return False
    for key in keys:  # noqa: SIM110 (a generator would take twice as long, for every file)
        if body.keys().isdisjoint(spellings(key)):
            return False
    return True


def unwrapped(body: Any, key: str) -> Any:
    """The fields of an optional wrapper, moved up beside the outer ones."""
    inner = dig(body, key)
    return body | inner if isinstance(inner, dict) else body


def has_failed(status: str) -> bool:
    return _state(status).startswith(("fail", "cancel", "error", "partial", "skip"))


def _state(status: str) -> str:
    return status.lower().rpartition(".")[2]  # an enum may be dumped with its class's name


def require_finished(status: str | None, finished: str, reason: object = None) -> None:
    """Raise unless a job ended well. A saved result may have no status, and still be complete."""
    state = _state(status or finished)
    if state == finished and not (reason and status is None):
        return
    if status is None or has_failed(status):
        detail = dig(reason, "message") or reason
        outcome = "was cancelled" if state.startswith("cancel") else "failed"
        facts = [f"status {quoted(status)}"] if status else []
        if detail:
            facts.append(quoted(detail))
        raise InputError(f"The job {outcome} ({', '.join(facts)}). Run it again.")
    raise InputError(f"The job is unfinished (status {quoted(status)}). Save its result when it has ended.")
