"""The scoring options, the same in the library, on the command line and in the app."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Real
from typing import Literal, TypedDict

from pagelens.scoring.core import limits
from pagelens.scoring.core.attributes import parse_condition
from pagelens.scoring.core.notes import InputError, quoted

ApDenominator = Literal["hits", "min", "all"]

AP_DENOMINATORS: dict[ApDenominator, str] = {
    "hits": "the relevant results found in the top K",
    "min": "K, or all relevant images if they are fewer",
    "all": "all relevant images",
}


@dataclass(frozen=True, kw_only=True)
class Settings:
    """How to score. An option that does not apply to a kind of benchmark is ignored.

    Each option is a keyword argument, described below. An impossible value raises `InputError`.

    >>> Settings(iou=0.5, metric="boundary_f1").tolerance
    1
    """

    iou: float = 0.8
    """The share of their joint pages that two segments must have in common to match."""
    tolerance: int = 1
    """How many pages a boundary may be off."""
    k: int = 10
    """How many results of a query count."""
    ap: ApDenominator = "hits"
    """What average precision divides by."""
    pca: int = 128
    """Longer embeddings are reduced to this length. 0 turns that off."""
    normalise: bool = False
    """Scale embeddings that are not reduced to unit length too."""
    metric: str | None = None
    """What ranks the models. By default, the benchmark's own choice."""
    common: bool = False
    """Score only what every model answered."""
    original_truth: bool = False
    """Score against the truth files alone, and ignore `corrections.jsonl`."""
    where: Sequence[str] = ()
    """Score only the items that meet these conditions, each written `NAME=VALUE`.

    An item must have one of the values of every attribute that is named.
    """
    own_metrics: Sequence[str] = ()
    """Modules, installed or in the current folder, whose `Metric`s are imported and added."""
    baseline: str | None = None
    """The model that is in use today. By default, the config's. An empty name stands for none."""
    group_by: str | None = None
    """Items with one value of this attribute count as one in intervals, tests, folds and error bounds.

    By default, the config's. An empty name stands for none.
    """

    def __post_init__(self) -> None:
        modules = [self.own_metrics] if isinstance(self.own_metrics, str) else self.own_metrics
        if not all(isinstance(name, str) for name in modules):
            raise InputError("`own_metrics` takes the names of modules. Pass Metric objects as `metrics`.")
        object.__setattr__(self, "own_metrics", tuple(modules))
        given = [self.where] if isinstance(self.where, str) else self.where
        if isinstance(given, Mapping):
            given = [f"{name}={value}" for name, value in given.items()]
        conditions = ("=".join(parse_condition(condition)) for condition in given)
        object.__setattr__(self, "where", tuple(dict.fromkeys(conditions)))
        most_pages = limits.PAGES_PER_DOCUMENT
        rules = [
            ("iou", _is_within(self.iou, 0, 1) and self.iou > 0, "above 0 and at most 1"),
            (
                "tolerance",
                _is_within(self.tolerance, 0, most_pages),
                "a number of pages, 0 or more",
            ),
            ("k", _is_within(self.k, 1, limits.MAX_K), f"from 1 to {limits.MAX_K}"),
            ("ap", self.ap in AP_DENOMINATORS, "hits, min or all"),
            ("pca", _is_within(self.pca, 0, limits.VECTOR_LENGTH), f"from 0 (off) to {limits.VECTOR_LENGTH}"),
        ]
        for name, holds, expected in rules:
            if not holds:
                value = getattr(self, name)
                found = f"the text {quoted(value)}" if isinstance(value, str) else value
                raise InputError(f"{name} must be {expected}, not {found}.")


def _is_within(value: object, low: float, high: float) -> bool:
    return isinstance(value, Real) and low <= float(value) <= high


class Options(TypedDict, total=False):
    """The fields of `Settings`, as the keywords of a function that scores."""

    iou: float
    tolerance: int
    k: int
    ap: ApDenominator
    pca: int
    normalise: bool
    metric: str | None
    common: bool
    original_truth: bool
    where: Sequence[str]
    own_metrics: Sequence[str]
    baseline: str | None
    group_by: str | None


def with_options(settings: Settings | None, options: Options) -> Settings:
    """The settings, or the default ones, with some fields overruled."""
    if unknown := [name for name in options if name not in Options.__annotations__]:
        known = ", ".join(Options.__annotations__)
        raise TypeError(f"There is no argument {unknown[0]!r}. The scoring options are {known}.")
    return replace(settings or Settings(), **options)
