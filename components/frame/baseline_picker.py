"""The sidebar's choice of the model that is in use today."""

from collections.abc import Sequence

from pagelens.components.server.launch import launch
from pagelens.components.state import url
from pagelens.scoring.analysis.kinds import AnyBenchmark
from pagelens.scoring.base.benchmark import ModelId

_NONE = "(none)"


def pick_baseline(
    benchmark: AnyBenchmark, models: Sequence[ModelId], notices: list[str], *, with_control: bool
) -> str | None:
    """`Settings.baseline`: one of the models, by the URL, or else by `--baseline` or the config."""
    labels = {_NONE: _NONE} | {str(model): benchmark.label(model) for model in models}
    # One `--baseline` serves every open benchmark, so it may name no model of this one.
    usual = [*benchmark.models_called(launch().settings.baseline or ""), benchmark.baseline]
    default = next((str(model) for model in usual if model in models), _NONE)
    if with_control and len(models) > 1:
        hint = "`--baseline`: the model that is in use today. The leader is compared with it first."
        chosen = url.select(
            "In use today", "baseline", list(labels), default, shown=labels.__getitem__, help=hint
        )
    else:
        chosen = url.choice("baseline", list(labels), default)
    if with_control and url.text("baseline", chosen) != chosen:
        notices.append(url.ignored("baseline", "that is none of the chosen models"))
    if chosen == str(benchmark.baseline or _NONE):
        return None
    return "" if chosen == _NONE else chosen
