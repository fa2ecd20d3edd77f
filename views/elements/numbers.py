"""The library's `wording.numbers`, as the views import it."""

from pagelens.scoring.wording.numbers import (
    ABSENT,
    arrow,
    definition,
    direction,
    gap,
    p_value,
    percent,
    points,
    shown,
    signed,
)

__all__ = [
    "ABSENT",
    "arrow",
    "definition",
    "direction",
    "gap",
    "p_value",
    "percent",
    "points",
    "shown",
    "signed",
]
