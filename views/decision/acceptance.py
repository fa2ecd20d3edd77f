"""Automatic acceptance in words, and what each model costs with people reviewing the rest."""

from collections.abc import Sequence

from pagelens.scoring.analysis.acceptance import (
    Acceptance,
    Threshold,
    calibration_error,
)
from pagelens.scoring.core.notes import counted
from pagelens.scoring.statistics.confidences import Confidences
from pagelens.scoring.wording.numbers import percent, plain_percent
from pagelens.scoring.wording.sentences import listed

_BOUND = "“At most” is a one-sided 95% bound."
_CLUSTERS = "It allows for errors that come together in one document."
_FEWEST_FOR_SHARES = 30


def threshold_text(threshold: Threshold) -> str:
    """With two decimals at least, and never rounded."""
    if isinstance(threshold, str):
        return threshold
    return f"{threshold:.2f}" if round(threshold, 2) == threshold else repr(threshold)


def _at(threshold: Threshold) -> str:
    return f"“{threshold}”" if isinstance(threshold, str) else threshold_text(threshold)


def outcome(found: Acceptance) -> str:
    """Such as "At 0.90, 28% go through unchecked, and 3.4% of those are wrong (at most 4.5%)."."""
    if found.threshold is None:
        return f"Every {found.unit} goes to review."
    start = f"At {_at(found.threshold)},"
    if not found.accepted:
        return f"{start} no {found.unit} goes through unchecked."
    if found.total < _FEWEST_FOR_SHARES:
        verb = "goes" if found.accepted == 1 else "go"
        through = f"{found.accepted} of {counted(found.total, found.unit)} {verb}"
    else:
        through = f"{found.share:.0%} go" if 0.01 <= found.share <= 0.99 else f"{percent(found.share)} go"
    if found.accepted < _FEWEST_FOR_SHARES:
        wrong = f"{found.wrong} of {found.accepted} {'is' if found.wrong == 1 else 'are'}"
    else:
        wrong = f"{percent(found.error)} of those are"
    return f"{start} {through} through unchecked, and {wrong} wrong (at most {percent(found.error_bound)})."


def counts(found: Acceptance, confidences: Confidences) -> str:
    """The counts behind `outcome`."""
    unrated = int((~confidences.rated).sum())
    sentences = [
        f"Accepted: {found.accepted:,} of {counted(found.total, found.unit)}, with {found.wrong:,} wrong.",
        f"To review: {found.reviewed:,}"
        + (f", including {unrated:,} with no answer or no confidence." if unrated else "."),
    ]
    return " ".join(sentences)


def method(confidences: Confidences) -> list[str]:
    return [_BOUND, *([_CLUSTERS] if confidences.unit == "segment" else []), *confidences.remarks]


def promise(found: Acceptance, max_error: float) -> str:
    """The threshold that `for_max_error` found, or why there is none."""
    aim = f"the error at or below {plain_percent(max_error)}"
    if found.threshold is not None:
        return f"A threshold of {_at(found.threshold)} keeps {aim}, with 95% confidence."
    if found.labels_needed is None:
        return (
            f"No threshold can be promised to keep {aim}. Even the most confident {found.unit}s are wrong "
            "that often, so more labels are unlikely to help."
        )
    labelled = found.group_noun or ("images" if found.unit == "image" else "documents")
    return (
        f"No threshold can be promised to keep {aim}. That would take roughly {found.labels_needed:,} "
        f"labelled {labelled} in all, if the error rates stay as measured."
    )


def without_confidences(names: Sequence[str]) -> str:
    if not names:
        return ""
    who = listed(names, len(names))
    gives, its = ("gives", "its") if len(names) == 1 else ("give", "their")
    return f"{who} {gives} no confidences, so nothing tells which of {its} answers can go unchecked."


def calibration(confidences: Confidences) -> str:
    if confidences.in_words:
        return "The confidences are words. Each point is the share of right answers at one level."
    if (error := calibration_error(confidences)) is None:
        return "The confidences do not lie between 0 and 1, so they cannot be read as probabilities."
    return (
        f"The confidence is off by {100 * error:.1f} points on average (expected calibration error "
        f"{error:.4f}). A point below the diagonal means that the model is too sure of itself."
    )
