"""The library's `wording.verdicts`, as the views import it."""

from pagelens.scoring.wording.verdicts import (
    across_partitions,
    dependence,
    dissent,
    how_sure,
    qualifications,
    type_warning,
    unanswered,
    what_would_settle,
    who_leads,
)

__all__ = [
    "across_partitions",
    "dependence",
    "dissent",
    "how_sure",
    "qualifications",
    "type_warning",
    "unanswered",
    "what_would_settle",
    "who_leads",
]
