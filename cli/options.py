"""The arguments that several commands take."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import Field, fields
from pathlib import Path
from typing import Annotated, Any

import typer

from pagelens.scoring.core.settings import Settings

Folder = Annotated[Path, typer.Argument(help="A benchmark folder.", metavar="FOLDER", show_default=False)]
AsJson = Annotated[bool, typer.Option("--json", help="Print only JSON, with unrounded values.")]
NoCache = Annotated[bool, typer.Option("--no-cache", help="Keep no picture or download on disk.")]

_HELP = {
    "iou": "The page overlap at which two segments match.",
    "tolerance": "How many pages a boundary may be off.",
    "k": "How many results of a query count.",
    "ap": "What average precision divides by.",
    "pca": "Reduce longer embeddings to this length. 0 turns that off.",
    "normalise": "Scale embeddings that are not reduced to unit length too.",
    "metric": "The metric that ranks the models.",
    "common": "Score only what every model answered.",
    "original_truth": "Score against the truth files alone, and ignore corrections.jsonl.",
    "where": "Only the items with this attribute. Repeatable.",
    "own_metrics": "Add the metrics of a module, installed or in the current folder. Repeatable.",
    "baseline": "The model that is in use today. It overrules the config.",
    "group_by": "Count items with one value of this attribute as one in intervals and tests.",
}
_NAMING_A_LEADER = ("decide", "report", "view", "review")
"""The commands that take `--baseline`."""
_METAVARS = {"baseline": "NAME", "group_by": "NAME", "where": "NAME=VALUE", "own_metrics": "MODULE"}
Where = Annotated[list[str] | None, typer.Option(metavar=_METAVARS["where"], help=_HELP["where"])]


def _option(field: Field[Any]) -> inspect.Parameter:
    is_repeatable = field.default == ()
    flag = f"--{field.name.replace('_', '-')}"
    option = typer.Option(flag, help=_HELP[field.name], metavar=_METAVARS.get(field.name))
    return inspect.Parameter(
        field.name,
        inspect.Parameter.KEYWORD_ONLY,
        default=None if is_repeatable else field.default,
        annotation=Annotated[list[str] | None if is_repeatable else field.type, option],
    )


def with_settings(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command an option for each field of `Settings`, in place of its `settings` parameter."""
    unused = () if command.__name__ in _NAMING_A_LEADER else ("baseline",)
    options = [_option(field) for field in fields(Settings) if field.name not in unused]

    @functools.wraps(command)
    def parsing(**arguments: Any) -> None:
        given = {option.name: arguments.pop(option.name) for option in options}
        settings = Settings(**{name: value for name, value in given.items() if value is not None})
        command(**arguments, settings=settings)

    own = [
        parameter for name, parameter in inspect.signature(command).parameters.items() if name != "settings"
    ]
    parsing.__signature__ = inspect.Signature([*own, *options])  # type: ignore[attr-defined]
    parsing.__annotations__ = {parameter.name: parameter.annotation for parameter in [*own, *options]}
    return parsing
