"""Scores, costs and times as people read them."""

import math

from pagelens.scoring.base.scores import Scores
from pagelens.scoring.core.metric import AnyMetric
from pagelens.scoring.statistics.ranking import EQUAL_WITHIN

ABSENT = "–"
UNKNOWN = "unknown"
UNVARIED = "too alike to say"


def percent(share: float | None) -> str:
    """Only a perfect score reads as 100%, and only nothing as 0%."""
    if share is None:
        return ABSENT
    if 0.9995 <= share < 1:
        return ">99.9%"
    return "<0.1%" if 0 < share < 0.0005 else f"{share:.1%}"


def plain_percent(share: float) -> str:
    """For a share that somebody chose, as in "2%" or "0.25%"."""
    return f"{100 * share:g}%"


def shown(metric: AnyMetric, value: float | None, *, with_unit: bool = True) -> str:
    if metric.unit == "share" or value is None:
        return percent(value)
    unit = f" {metric.unit}" if with_unit and metric.unit not in ("number", "pages") else ""
    return f"{_decimal(value)}{unit}"


def span(metric: AnyMetric, interval: tuple[float, float] | None) -> str:
    """As in "80.0% to 90.0%". Items that all score alike give no range, though others may differ."""
    if interval is None:
        return ""
    low, high = (shown(metric, end) for end in interval)
    return UNVARIED if low == high else f"{low} to {high}"


def _decimal(value: float) -> str:
    """Two decimals, and more where a small figure would otherwise read as nothing."""
    decimals = 1 - math.floor(math.log10(abs(value))) if EQUAL_WITHIN < abs(value) < 0.01 else 2
    return f"{value:,.{decimals}f}"


def signed(metric: AnyMetric, difference: float) -> str:
    """A difference in points, or in the metric's own unit."""
    size = f"{100 * abs(difference):.1f}" if metric.unit == "share" else _decimal(abs(difference))
    return f"{_sign(difference)}{size}"


def difference_unit(metric: AnyMetric) -> str:
    """What a difference is counted in. A plain number has no unit."""
    return {"share": "points", "number": ""}.get(metric.unit, metric.unit)


def signed_with_unit(metric: AnyMetric, difference: float) -> str:
    return f"{signed(metric, difference)} {difference_unit(metric)}".rstrip()


def p_value(p: float) -> str:
    """Never rounded across the line that decides."""
    if p < 0.001:
        return "p < 0.001"
    return f"p = {p:.2f}" if p >= 0.1 else f"p = {min(p, 0.049) if p < 0.05 else p:.3f}"


def gap(metric: AnyMetric, difference: float) -> str:
    """The size of a difference, with its unit."""
    if not difference:
        return "none"
    if metric.unit != "share":
        return f"{_decimal(abs(difference))} {difference_unit(metric)}".rstrip()
    return f"{100 * abs(difference):.1f} points" if abs(difference) >= 0.0005 else "less than 0.1 points"


def direction(metric: AnyMetric) -> str:
    return f"{'Higher' if metric.higher_is_better else 'Lower'} is better."


def arrow(metric: AnyMetric) -> str:
    return "↑ higher is better" if metric.higher_is_better else "↓ lower is better"


def definition(metric: AnyMetric) -> str:
    return f"{metric.key}: {metric.meaning} {direction(metric)}"


def _sign(difference: float) -> str:
    return "+" if difference > 0 else "−" if difference < 0 else ""


def money(scores: Scores, amount: float | None, currency: str | None = None) -> str:
    """By default in the config's currency. A sign stands before the number, and a code after it."""
    if amount is None:
        return UNKNOWN
    number, currency = _figure(amount), scores.benchmark.config.currency if currency is None else currency
    if not currency:
        return number
    return f"{number} {currency}" if currency[-1].isalpha() else f"{currency}{number}"


def duration(seconds: float | None) -> str:
    if seconds is None:
        return UNKNOWN
    return f"{_figure(1000 * seconds, 0)} ms" if seconds < 1 else f"{seconds:,.1f} s"


def _figure(amount: float, decimals: int = 2) -> str:
    """Only nothing reads as zero."""
    if 0 < amount < 10**-decimals:
        decimals = 1 - math.floor(math.log10(amount))
    return f"{amount:,.{decimals}f}"
