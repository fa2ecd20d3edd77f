"""`label_map.csv`, and what is worth saying about it."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from pagelens.scoring.benchmark import ModelId, folder_name
from pagelens.scoring.common.spelling import composed
from pagelens.scoring.notes import Note, counted, examples, quoted
from pagelens.scoring.readers.formats.table import Schema, find_table, read_table
from pagelens.scoring.splitting.label_map import EVERY_MODEL, TRUTH, Renames
from pagelens.scoring.splitting.records import SplitBenchmark

MAP_FILE = "label_map.csv"

_SCHEMA = Schema(
    {"from": "source old original fromtype fromlabel", "to": "target new totype tolabel", "model": "vendor"},
    required=[["from"], ["to"]],
)
# How an export keeps a spreadsheet from running a name as a formula.
_FORMULA_GUARD = re.compile(r"^'(?=[=+\-@])")


def read_label_map(folder: Path) -> dict[str, dict[str, str]]:
    """By model, as the file names it. A broken map raises: scores would be wrong without it."""
    label_map: dict[str, dict[str, str]] = {}
    if path := find_table(folder, "label_map"):
        table = read_table(path, _SCHEMA)
        for index, cells in enumerate(zip(table["model"], table.filled("from"), table["to"], strict=True)):
            model, old, new = (composed(_FORMULA_GUARD.sub("", cell)) for cell in cells)
            renames = label_map.setdefault(TRUTH if model.lower() == TRUTH else model, {})
            if renames.setdefault(old, new) != new:
                raise table.error(
                    index, f"{quoted(old)} was mapped to {quoted(renames[old])} above. Keep one row."
                )
    return label_map


def map_notes(benchmark: SplitBenchmark, true_types: frozenset[str], *, every_set: bool) -> Iterator[Note]:
    """Rows that do not do what their author probably meant. `true_types` are those before the map."""
    label_map: Mapping[str, Renames] = benchmark.label_map
    path = (find_table(benchmark.folder, "label_map") or Path(MAP_FILE)).name
    known = {EVERY_MODEL, TRUTH, *(composed(str(model)) for model in benchmark.results)}
    names = {composed(model.name) for model in benchmark.results}
    if every_set and (strays := [m for m in label_map if m not in known and folder_name(m) not in names]):
        yield Note(
            path, f"No model is called {examples(strays)}. The folder has {examples(sorted(names), 8)}."
        )
    of_truth = label_map.get(TRUTH, {})
    if absent := [name for name in of_truth if name not in true_types]:
        yield Note(
            path, f"The truth has no type {examples(absent)}. Types are compared exactly.", problem=False
        )
    changed = [old for old, new in label_map.get(EVERY_MODEL, {}).items() if old != new]
    if kept := [name for name in changed if name in true_types and name not in of_truth]:
        advice = "To map it there too, add a row with the model “truth”."
        yield Note(path, f"{examples(kept)} is mapped for every model, and not in the truth. {advice}", False)


def type_note(benchmark: SplitBenchmark, model: ModelId) -> list[Note]:
    """It is a problem when true types go unused too: the model then probably has other names for them."""
    results, unknown = benchmark.results[model], benchmark.unknown_types(model)
    if not unknown:
        return []
    message = (
        f"The truth lacks {counted(len(unknown), 'type')} that this model names: {examples(unknown)}. "
        f"Such types count as wrong. Map other names for true types in {MAP_FILE}: "
        f"`pagelens check --draft-map FILE` and the app's Overview offer a draft."
    )
    return [Note(results.source, message, problem=bool(benchmark.types - results.types))]
