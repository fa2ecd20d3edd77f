"""What programs can rely on: the library's names, the flags, the keys of the output, and the routes.

`tests/released.json` is this module's output for the last release. To hold a new release, run
`python -m support.surface > released.json` in `tests/`, with that release installed.
"""

import csv
import dataclasses
import inspect
import json
import tempfile
from functools import cached_property
from pathlib import Path
from unittest.mock import patch

import typer

from pagelens import scoring
from pagelens.cli.commands import commands

from support.commands import pagelens
from support.folders import split_folder, table, write

TABLES = ["leaderboard", "errors", "suspects"]
OTHER_METHODS = ["by", "metric", "ranked", "save", "tally", "to_json"]
METHODS = {
    "SplitScores": [*TABLES, "per_document", "per_type", *OTHER_METHODS],
    "ImageScores": [*TABLES, "per_partition", "per_class", *OTHER_METHODS],
    "Comparison": ["table", "to_json"],
    "Metric": ["named_counts"],
    "Segment": ["of"],
    "Tally": ["averaged", "summed"],
}
PROPERTIES = {
    "scores": ["benchmark", "metrics", "models", "notes", "partitions", "ranking_metric", "settings"],
    "comparison": ["fails_holm", "is_regression", "overall", "verdict"],
    "difference": ["significant"],
}


def surface(scratch):
    """Sorted facts, by topic."""
    found = {"library": list(library()), "flags": list(flags()), "routes": list(routes())}
    for kind, folder in benchmarks(scratch).items():
        found[f"{kind} records"] = list(records(folder))
        found[f"{kind} output"] = list(output(folder, scratch / f"{kind} out"))
    return {topic: sorted(set(facts)) for topic, facts in found.items()}


def library():
    for name in scoring.__all__:
        yield name
        if name in ("Settings", "Segment", "Note", "ModelId", "InputError", "Metric") or name.islower():
            yield from arguments(name, getattr(scoring, name))
        for method in METHODS.get(name, ()):
            yield f"{name}.{method}"
            yield from arguments(f"{name}.{method}", getattr(getattr(scoring, name), method))
    yield f"A Metric is a {scoring.Metric(key='k', title='K', tally=len).unit} unless it says otherwise"
    yield f"InputError is a ValueError: {issubclass(scoring.InputError, ValueError)}"


def arguments(name, function):
    """A new argument without a default would break callers too, so the required ones are one fact."""
    parameters = [p for p in inspect.signature(function).parameters.values() if p.kind is not p.VAR_KEYWORD]
    yield f"{name} requires {[p.name for p in parameters if p.default is p.empty]}"
    for position, parameter in enumerate(parameters):
        if parameter.kind is not parameter.POSITIONAL_ONLY:
            yield f"{name}({parameter.name}=)"
        if parameter.kind is not parameter.KEYWORD_ONLY:
            yield f"{name} takes {parameter.name} at position {position}"
        # A metric's default unit follows from its bounds, so `library` holds the unit that results.
        if isinstance(parameter.default, int | float | str) and (name, parameter.name) != ("Metric", "unit"):
            yield f"{name}({parameter.name}={parameter.default!r})"


def flags():
    group = typer.main.get_command(commands)
    for name in group.commands:
        yield name
        command = group.get_command(None, name)
        positional = [p for p in command.params if p.param_type_name == "argument"]
        yield from (f"{name} takes an argument at position {index}" for index in range(len(positional)))
        for option in command.params:
            if option.param_type_name == "option":
                value = "" if option.is_flag else " VALUE"
                yield from (f"{name} {flag}{value}" for flag in [*option.opts, *option.secondary_opts])


def routes():
    from pagelens import app

    with patch.object(app.shell, "run") as run:
        app.main()
    yield from (f"/{page.route}" for page in run.call_args.args[0])
    yield from (route.path for route in app.routes())


def benchmarks(scratch):
    truth = {f"d{number}": [("x", 1, 2), ("y", 3, 4)] for number in range(7)}
    splitting = split_folder(scratch / "splitting", truth, a=truth, b={"d0": [("x", 1, 4)]})
    ids = range(16)
    files = {"labels.csv": table("id,label", [(i, "xy"[i % 2]) for i in ids])}
    for name, tested in {"p1": range(8), "p2": range(8, 16)}.items():
        roles = [(i, "test" if i in tested else "train") for i in ids]
        files[f"partitions/{name}.csv"] = table("id,role", roles)
    for model, step in {"a": 2, "b": 3}.items():
        files[f"results/s/{model}/predictions.csv"] = table(
            "id,label", [(i, "xyx"[i % step]) for i in ids[1:]]
        )
        ranked = [(i, 1, (i + 6 + step) % 16) for i in ids]
        files[f"results/s/{model}/rankings.csv"] = table("query,rank,result", ranked)
    return {"splitting": splitting, "images": write(scratch / "images", files)}


def records(folder):
    benchmark = scoring.open_benchmark(folder)
    scores = scoring.score(benchmark)
    comparison = scoring.compare(scores, "a", "b")
    objects = {
        "benchmark": benchmark,
        "results": next(iter(benchmark.results.values())),
        "scores": scores,
        "note": scores.notes[0],
        "comparison": comparison,
        "difference": next(iter(comparison.differences.values())),
    }
    if benchmark.kind == "splitting":
        objects |= {"document": benchmark.documents[0], "segment": benchmark.documents[0].truth[0]}
    for name, value in objects.items():
        fields = [f.name for f in dataclasses.fields(value)] if dataclasses.is_dataclass(value) else []
        fields += [*getattr(value, "_fields", ()), *PROPERTIES.get(name, ())]
        members = inspect.getmembers(type(value))
        fields += [key for key, member in members if isinstance(member, property | cached_property)]
        yield from (f"{name}.{field}" for field in fields if hasattr(value, field) and field[0] != "_")
    for method in METHODS[type(scores).__name__]:
        if method not in OTHER_METHODS:
            yield from (f"scores.{method}() has {column}" for column in getattr(scores, method)())
    yield from (f"comparison.table() has {column}" for column in comparison.table())


def output(folder, out):
    for command, *more in [["score", "--out", out], ["compare", "a", "b"], ["check"], ["decide"]]:
        yield from keys(pagelens(command, folder, *more, "--json").json, f"{command} --json: ")
    for path in out.iterdir():
        text = path.read_text("utf-8-sig")
        if path.suffix == ".json":
            yield from keys(json.loads(text), f"{path.name}: ")
        else:
            yield from (f"{path.name}: {column}" for column in next(csv.reader(text.splitlines())))


def keys(value, path):
    if isinstance(value, dict):
        for key, member in value.items():
            yield f"{path}.{key}"
            yield from keys(member, f"{path}.{key}")
    elif isinstance(value, list):
        for member in value:
            yield from keys(member, f"{path}[]")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print(json.dumps(surface(Path(scratch)), indent=1))
