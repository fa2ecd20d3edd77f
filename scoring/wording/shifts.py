"""How the new, unlabelled items differ from the labelled ones, in words."""

from typing import assert_never

from pagelens.scoring.analysis.shifts import Shift, Shifts
from pagelens.scoring.base.scores import Scores
from pagelens.scoring.core.attributes import DIGITAL, LENGTH, PDF, SCANNED
from pagelens.scoring.core.notes import counted

_KINDS_OF_PDF = {(PDF, SCANNED): "are scans", (PDF, DIGITAL): "are digital PDFs"}


def headline(scores: Scores, shifts: Shifts) -> str:
    new = counted(len(shifts.answers.new), f"new {scores.progress.noun}")
    if shifts.found:
        return f"The scores may not carry over to the new {scores.progress.noun}s."
    if shifts.too_few:
        return (
            f"{new} and {len(shifts.answers.labelled):,} labelled are too few to tell whether they are alike."
        )
    return f"No difference was found between the {new} and the labelled ones."


def limits(shifts: Shifts) -> str:
    if shifts.found:
        return "They differ from the labelled ones. Only labels can tell whether they score worse."
    return "" if shifts.too_few else "That does not prove that the scores carry over."


def finding(scores: Scores, shifts: Shifts, shift: Shift) -> str:
    model, new, labelled = scores.label(shifts.model), shift.new.mean(), shift.labelled.mean()
    some = f"{shift.new.sum():,.0f} of the {counted(len(shift.new), f'new {scores.progress.noun}')}"
    against = f"against {shift.labelled.sum():,.0f} of {len(shift.labelled):,} labelled"
    more = "more" if shift.rises else "less"
    match shift.aspect:
        case "attribute":
            has = f"{shift.value} pages" if shift.name == LENGTH else f"“{shift.value}” as their {shift.name}"
            return f"{some} {_KINDS_OF_PDF.get((shift.name, shift.value), f'have {has}')}, {against}."
        case "confidence":
            means = "" if shifts.answers.in_words else f": {new:.2f} on average, against {labelled:.2f}"
            return f"{model} is {more} sure on them{means}."
        case "types":
            shares = f"{new:.0%} of the time, against {labelled:.0%}"
            return f"{model} answers “{shift.value}” {more} often: {shares}."
        case "segment_pages":
            longer = "longer" if shift.rises else "shorter"
            return f"{model} finds {longer} segments: {new:.1f} pages on average, against {labelled:.1f}."
        case "unanswered":
            return f"{model} left {some} unanswered, {against}."
        case _:
            assert_never(shift.aspect)


def promise_in_doubt(scores: Scores, shifts: Shifts) -> str:
    return (
        f"The threshold of {scores.label(shifts.model)} may let more errors through on the new "
        f"{scores.progress.noun}s, which are unlike the labelled ones. Label a random sample of them first."
    )
