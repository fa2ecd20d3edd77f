"""A model's reply as the journal keeps it, with what it took in the same terms for every server."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import Any, Self

from pydantic import BaseModel

from pagelens.runners.splitting.chat.prompt import text_of
from pagelens.runners.splitting.chat.windows import Decision
from pagelens.scoring.readers.splitting.vendors.response import dig

_DOLLARS = ("", "$", "US$", "USD")
_WORD = re.compile(r"[^\W\d_]{1,12}|\d{1,3}")  # a tokenizer needs about one token or more for each
_FEWEST_TOKENS_PER_WORD = 0.75
_WORDS_THAT_ALWAYS_FIT = 500


class Usage(BaseModel):
    input_tokens: int | None
    """The cached ones included."""
    output_tokens: int | None
    """Those for thinking included."""
    cached_input_tokens: int = 0
    cost: float | None = None
    """As the server states it. OpenRouter does, in credits that are worth one US dollar."""

    @classmethod
    def of(cls, completion: object) -> Self:
        usage = dig(completion, "usage")
        read, written, total = (_count(usage, f"{name}_tokens") for name in ("prompt", "completion", "total"))
        if read and total:  # Gemini bills thinking as output, but counts it only in the total
            written = max(written or 0, total - read)
        cost = _amount(usage, "cost")
        if cost is not None and dig(usage, "is_byok"):  # with the user's own key, `cost` is only the fee
            upstream = _amount(usage, "cost_details", "upstream_inference_cost")
            cost = None if upstream is None else cost + upstream
        cached = _count(usage, "prompt_tokens_details", "cached_tokens") or 0
        return cls(input_tokens=read, output_tokens=written, cached_input_tokens=cached, cost=cost)

    def is_too_low_for(self, request: Mapping[str, Any]) -> bool:
        """Whether the server seems to have cut the prompt. With Ollama, this count is the only sign."""
        words = sum(len(_WORD.findall(text_of(message["content"]))) for message in request["messages"])
        if not self.input_tokens or words <= _WORDS_THAT_ALWAYS_FIT:
            return False
        return self.input_tokens < _FEWEST_TOKENS_PER_WORD * words


def totals(usages: Sequence[Usage], currency: str) -> dict[str, float | None]:
    """A total is unknown if any part is, since a partial sum would make the model look cheap."""
    columns = {name: [getattr(usage, name) for usage in usages] for name in Usage.model_fields}
    sums = {name: None if None in column else round(sum(column), 10) for name, column in columns.items()}
    if currency.upper() not in _DOLLARS:  # a result's `cost` is read as an amount of the config's currency
        sums["credits"] = sums.pop("cost")
    return sums


def _amount(usage: object, *path: str) -> float | None:
    amount = dig(usage, *path)
    return amount if isinstance(amount, int | float) and 0 <= amount < math.inf else None


def _count(usage: object, *path: str) -> int | None:
    amount = _amount(usage, *path)
    return None if amount is None else int(amount)


class Reply(Usage):
    seconds: float
    text: str
    """What the model wrote."""
    decisions: list[Decision] | None = None
    """None if the reply could not be used."""
    is_unfinished: bool = False
    """Whether it was cut off, refused or ended by an error. Its text is then never read as an answer."""
    prompt_was_cut: bool = False
