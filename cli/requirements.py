"""`--require`, which `score` and `compare` share."""

from collections.abc import Sequence
from typing import Annotated

import typer

from pagelens.cli.terminal import complain, figure, print_table, say
from pagelens.scoring.analysis.requirements import checked, configured
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.base.scores import Scores

Require = Annotated[
    list[str] | None,
    typer.Option(
        metavar="CHECK", help='Exit 1 unless this holds, such as "page_recall[W-2]>=1". Repeatable.'
    ),
]
_OUTCOMES = {True: "met", False: "NOT MET", None: "not checked"}


def print_requirements(
    scores: Scores, models: Sequence[ModelId], checks: Sequence[str], partition: str | None = None
) -> None:
    """The config's requirements and then the checks, with a column for each model."""
    by_model = [checked(scores, model, checks, partition) for model in models]
    rows = [
        [row[0].requirement.check, *(f"{_OUTCOMES[one.passed]} {figure(one.value)}" for one in row)]
        for row in zip(*by_model, strict=True)
    ]
    if rows:
        say()
        print_table([["requirement", *map(scores.label, models)], *rows])


def warn_of_config(scores: Scores) -> None:
    for problem in configured(scores)[1]:
        complain(f"Warning: {problem}")
