"""Which models are compared until the user chooses, and which a choice leaves out."""

from collections.abc import Collection, Iterable, Mapping

from pagelens.scoring.base.benchmark import FIRST_SET, UNNAMED, Benchmark, ModelId, Results, in_set_order
from pagelens.scoring.core.run_record import Plan, single_runs

ALL = "all"
"""Chooses every model, in a URL and after `--results`."""
_MOST_SETS, _LATEST_RUNS = 12, 5


def default_sets(sets: Collection[str], runs: Mapping[str, Plan]) -> list[str]:
    sets = set(sets) - single_runs(runs)
    if FIRST_SET in sets:
        sets = [name for name in sets if name == FIRST_SET or (name in runs and runs[name].models)]
    older = [name for name in runs if name in sets][:-_LATEST_RUNS] if len(sets) > _MOST_SETS else []
    return in_set_order(set(sets).difference(older), runs)


def default_models(benchmark: Benchmark[Results]) -> list[ModelId]:
    """The models that the app opens on.

    These are all models, as in the commands, with two exceptions. A folder with the set `article_snapshot`
    opens on that and on the runs that pagelens made. Past a dozen result sets, only the five latest runs
    join the saved sets. The baseline is always included.

    Args:
        benchmark: What `open_benchmark` returned.

    Returns:
        The models, to be given to `score` as `models`.
    """
    sets = default_sets(benchmark.every_set, benchmark.runs)
    return [model for model in benchmark.models() if model.results in sets or model == benchmark.baseline]


def offered_models(benchmark: Benchmark[Results], chosen: Collection[ModelId] = ()) -> list[ModelId]:
    """Every model, set by set. A sweep's single runs are left out, unless they are `chosen`.

    A model that is `UNNAMED` stands for the models of a set that was not read.
    """
    single = single_runs(benchmark.runs)
    models = {m for m in (*benchmark.results, *benchmark.unread) if m.results not in single or m in chosen}
    places = {name: place for place, name in enumerate(benchmark.every_set)}
    return sorted(models, key=lambda m: (places[m.results], m.name))


def unchosen_models(benchmark: Benchmark[Results], chosen: Collection[ModelId]) -> list[ModelId]:
    return [model for model in offered_models(benchmark) if model not in chosen]


def whole_set(name: str) -> str:
    """How a URL names all models of a result set."""
    return str(ModelId(name, UNNAMED))


def linked_models(benchmark: Benchmark[Results], names: Iterable[str]) -> dict[str, list[ModelId]]:
    """The models behind each name of a URL: `SET/MODEL`, a `whole_set` or `ALL`."""
    models = benchmark.models(*benchmark.result_sets)
    found = {name: [m for m in models if name in (str(m), whole_set(m.results))] for name in names}
    return found | ({ALL: benchmark.models()} if ALL in found else {})
