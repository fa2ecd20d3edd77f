"""What History says of runs of different models."""

from support.folders import result, split_folder, write
from support.pages import Site

RIGHT, MERGED = [("a", 1, 2), ("b", 3, 4)], [("a", 1, 4)]


def with_runs(folder, **runs):
    split_folder(folder, {"d": RIGHT})
    for name, (answer, params) in runs.items():
        record = {"models": {f"long-{name}": {"name": f"retab-{name}", "params": params}}}
        write(folder / f"results/live/{name}", {f"long-{name}/d.json": result(answer), ".run.json": record})
    names = {f"live/{name}/long-{name}": name.title() for name in runs}
    write(folder, {"benchmark_config.json": {"names": names}})
    return Site(folder).open("history")


def test_runs_that_tie_are_all_called_the_best(tmp_path):
    shown = with_runs(tmp_path, one=(RIGHT, {}), three=(MERGED, {}), two=(RIGHT, {}))
    assert "The best are One and Two, with 100.0%" in shown.text("heading")


def test_models_have_their_one_name_and_differ_only_in_the_parameters_that_both_take(tmp_path):
    shown = with_runs(tmp_path, one=(MERGED, {"size": 1, "gap": 2}), two=(RIGHT, {"size": 3, "window": 4}))
    assert "One" in shown.text("plot") and "long-" not in shown.text("plot")
    said = shown.text("pair")
    assert "size (1 → 3)" in said and "gap" not in said and "window" not in said
