"""Numbers that people are asked to use, with no more digits than they need."""

import math


def rounded_up(count: float) -> int:
    """To two significant digits."""
    step: int = 10 ** max(0, int(math.log10(count)) - 1)
    return math.ceil(count / step) * step


def shortest_threshold(exact: float, below: float) -> float:
    """`exact`, rounded down to the fewest decimals, two at least, that keep it above `below`."""
    if not math.isfinite(exact):
        return exact
    floors = (math.floor(round(exact * 10**digits, 6)) / 10**digits for digits in range(2, 12))
    return next((floor for floor in floors if below < floor <= exact), exact)
