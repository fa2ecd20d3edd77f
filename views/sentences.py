"""The library's `wording.sentences`, as the views import it."""

from pagelens.scoring.wording.sentences import (
    HOW_TO_LABEL,
    NO_RESULTS,
    NO_SUSPECTS,
    NO_TRUTH,
    SUSPECTS,
    in_partition,
    lead,
    leaders,
    listed,
    unknown_types,
)

__all__ = [
    "HOW_TO_LABEL",
    "NO_RESULTS",
    "NO_SUSPECTS",
    "NO_TRUTH",
    "SUSPECTS",
    "in_partition",
    "lead",
    "leaders",
    "listed",
    "unknown_types",
]
