"""What a user can choose about a language model, with `--param` or in the config."""

from collections.abc import Mapping
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, ValidationError, model_validator

from pagelens.scoring.core.config import Subdocument
from pagelens.scoring.core.notes import InputError, quoted


class Sampling(BaseModel):
    """The options that go into a request unchanged.

    Only those listed are passed on, because some gateways take another server's address from a request.
    """

    model_config = ConfigDict(extra="forbid", frozen=True)

    temperature: FiniteFloat | None = None
    top_p: FiniteFloat | None = None
    top_k: int | None = None
    seed: int | None = None
    max_tokens: int | None = Field(None, ge=1)
    max_completion_tokens: int | None = Field(None, ge=1)
    reasoning_effort: str | None = None
    service_tier: str | None = None
    chat_template_kwargs: dict[str, bool | int | str] | None = None


class Options(Sampling):
    subdocuments: list[Subdocument] = []
    instructions: str = ""
    input: Literal["auto", "text", "images", "both"] = "auto"
    """With `auto`, a page is sent as text if it has some, and otherwise as an image."""
    window: int = Field(20, ge=2, le=500)
    """The most pages in one request."""
    overlap: int | None = Field(None, ge=1)
    """The pages that two neighbouring windows share."""
    reasons: bool = False
    """Whether the model is asked for a reason for each page, which costs output tokens."""
    image_width: int = Field(1024, ge=64, le=4096)

    @model_validator(mode="after")
    def _windows_advance(self) -> Self:
        if self.shared_pages >= self.window:
            raise ValueError("The overlap must be smaller than the window")
        return self

    @classmethod
    def read(cls, stated: Mapping[str, Any], label: str) -> Self:
        """The error never repeats a value, since an unknown option may hold a key."""
        try:
            return cls.model_validate(stated)
        except ValidationError as error:
            fault = error.errors()[0]
        if fault["type"] == "extra_forbidden":
            raise InputError(
                f"The model {quoted(label)} has no option {quoted(fault['loc'][0])}. "
                f"It has {', '.join(sorted(cls.model_fields))}. "
                "The server and the key come only from OPENAI_BASE_URL and OPENAI_API_KEY."
            )
        wrong = f"option {quoted(fault['loc'][0])}" if fault["loc"] else "setup"
        problem = fault["msg"].removeprefix("Value error, ")
        raise InputError(f"The model {quoted(label)} has an invalid {wrong}: {problem}.")

    @property
    def shared_pages(self) -> int:
        return self.overlap or max(1, self.window // 5)

    @property
    def types(self) -> list[str]:
        return list(dict.fromkeys(kind.name for kind in self.subdocuments))

    @property
    def sampling(self) -> dict[str, Any]:
        return self.model_dump(include=set(Sampling.model_fields), exclude_none=True)
