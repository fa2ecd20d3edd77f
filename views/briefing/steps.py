"""What a briefing is made of."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from markupsafe import Markup

from pagelens.scoring.core.arrays import Floats, Ints
from pagelens.views.elements.markup import render

Role = Literal["task", "success", "failure", "worst"]

Describe = Callable[[int], tuple[str, Sequence[str], Markup]]
"""The lead, further sentences and drawing for a document or image."""

TITLES: dict[Role, str] = {
    "task": "The task",
    "success": "A typical success",
    "failure": "A typical failure",
    "worst": "The worst case",
}


@dataclass(frozen=True)
class Step:
    title: str
    lead: str
    more: Sequence[str] = ()
    drawing: Markup | None = None
    small_print: str = ""


@dataclass(frozen=True)
class Example:
    """A step that shows one document or image."""

    role: Role
    rule: str
    candidates: Sequence[int]
    """The rule's choice first, and then those that come closest."""
    describe: Describe

    def step(self, chosen: int | None) -> Step:
        by_rule = chosen in (None, self.candidates[0])
        lead, more, drawing = self.describe(self.candidates[0] if chosen is None else chosen)
        how = f"Chosen by rule: {self.rule}." if by_rule else "Chosen by the presenter."
        return Step(TITLES[self.role], lead, more, drawing, how)


def from_the_middle(items: Ints, values: Floats | Ints) -> list[int]:
    """The item with the median value, then its neighbours either side."""
    ordered = items[np.argsort(values, kind="stable")]
    distance = np.abs(np.arange(len(items)) - (len(items) - 1) // 2)
    return list(ordered[np.argsort(distance, kind="stable")].tolist())


def in_a_hundred(share: float) -> str:
    """Only all reads as 100, and only none as none."""
    if share in (0, 1):
        return "all" if share else "none"
    return "more than 99" if share >= 0.995 else "fewer than 1" if share <= 0.005 else f"{100 * share:.0f}"


class Rate(NamedTuple):
    """So many of some items. Fewer than a hundred are counted, since a rate in 100 would overstate them."""

    share: float
    total: int

    @property
    def base(self) -> int:
        return min(self.total, 100)

    def out_of(self, singular: str, plural: str = "") -> str:
        """As in "Of the 6 documents" or "Of 100 documents"."""
        noun = singular if self.total == 1 else plural or f"{singular}s"
        return f"Of the {self.total} {noun}" if self.total < 100 else f"Of 100 {noun}"

    @property
    def amount(self) -> str:
        if self.total >= 100:
            return in_a_hundred(self.share)
        # The median of several partitions may lie between two counts.
        return f"{round(self.share * self.total, 1):g}" if self.share else "none"

    def verb(self, plural: str) -> str:
        return f"{plural}s" if self.amount == "1" else plural

    def boxes(self, right: str, wrong: str) -> Markup:
        """A box for each item, or for each in a hundred. It is never rounded to all or to none."""
        filled = round(self.share * self.base)
        if 0 < self.share < 1:
            filled = min(max(filled, 1), self.base - 1)
        each = "one in a hundred" if self.total >= 100 else "one of them"
        return render("hundred", count=self.base, filled=filled, each=each, right=right, wrong=wrong)
