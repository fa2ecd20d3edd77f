"""What can be said of items without truth: how far the models agree, and where they differ."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from markupsafe import Markup

from pagelens.scoring.base.agreement import Agreement
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.base.scores import Scores
from pagelens.scoring.core.notes import counted
from pagelens.scoring.wording import sentences
from pagelens.views.elements.tables import Cell, Table, model_cell, model_column, share_cell, text_column


class Unlabelled(NamedTuple):
    """A kind's unlabelled items, and how to draw some of them."""

    agreement: Agreement
    measure: str
    """A sentence that says what the agreement of two models is."""
    draw: Callable[[Sequence[int]], Markup]
    per_page: int
    review_link: str
    """To the review, which offers the items in its own random order."""


def why_unscored(scores: Scores) -> str:
    if not scores.models:
        return sentences.NO_RESULTS
    if not scores.progress.reviewed:
        return sentences.NO_TRUTH
    return sentences.nothing_in_common(scores) or "Nothing is scored."


def summary(scores: Scores, found: Agreement) -> str:
    noun = f"unlabelled {scores.progress.noun}"
    if not found.compared:
        return f"Agreement takes two models that answered the same {noun}." * (len(scores.models) > 1)
    where = f"differ on {found.disputed:,} of" if found.disputed else "agree on all of"
    return f"The models {where} the {counted(found.compared, noun)} that two or more answered."


def pair_table(scores: Scores, found: Agreement) -> Table:
    def cell(a: ModelId, b: ModelId) -> Cell:
        share = found.pairs.get(frozenset((a, b)))
        return Cell(None, "") if a == b else share_cell(share, shade=0.0 if share is None else 1 - share)

    def row(model: ModelId) -> list[Cell]:
        return [model_cell(scores, model), *(cell(model, other) for other in found.models)]

    columns = [text_column("Model"), *(model_column(scores, model) for model in found.models)]
    return Table("Agreement", columns, found.models, row, "heat")
