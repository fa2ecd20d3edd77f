"""`--results` and `--model`, which choose models as the app's sidebar does."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from pagelens import scoring
from pagelens.cli.terminal import say
from pagelens.scoring.analysis.kinds import AnyBenchmark, AnyScores
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.base.model_choice import ALL
from pagelens.scoring.core.settings import Settings
from pagelens.scoring.wording import sentences

ResultSets = Annotated[
    list[str] | None, typer.Option(metavar="SET", help=f"Only this result set, or `{ALL}`. Repeatable.")
]
Models = Annotated[list[str] | None, typer.Option(metavar="NAME", help="Only this model. Repeatable.")]


def open_chosen(
    folder: Path, results: list[str] | None, names: list[str] | None, baseline: str | None = None
) -> tuple[AnyBenchmark, list[ModelId]]:
    """The benchmark and the chosen models, or all of them. Names are looked up in the chosen sets."""
    is_all = ALL in (results or ()) and not (folder.expanduser() / "results" / ALL).is_dir()
    sets = [] if is_all else [name.strip("/") for name in results or ()]
    benchmark = scoring.open_benchmark(folder, results=sets if sets and not baseline else None)
    if names:
        return benchmark, [benchmark.find_model(name) for name in names]
    return benchmark, benchmark.models(*sets)


def score_chosen(
    folder: Path, settings: Settings, results: list[str] | None, names: list[str] | None
) -> AnyScores:
    benchmark, models = open_chosen(folder, results, names, settings.baseline)
    return scoring.score(benchmark, settings, models=models)


def say_left_out(scores: AnyScores, names: list[str] | None, write: Callable[[str], None] = say) -> None:
    if sentence := sentences.left_out_models(scores):
        write(f"{sentence} To compare every model, use --results {ALL}{' without --model' if names else ''}.")
