"""`rankings.csv`: a row for each result of each query."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from pagelens.scoring.common.arrays import Floats, Ints, offsets
from pagelens.scoring.images.records import Rankings
from pagelens.scoring.notes import Note, counted, examples, quoted
from pagelens.scoring.readers.formats.numbers import real_number
from pagelens.scoring.readers.formats.table import Schema, read_table
from pagelens.scoring.readers.images.ids import ImageIds
from pagelens.scoring.readers.images.labels import ID_SPELLINGS

_SCHEMA = Schema(
    {
        "query": "queryid qid",
        "rank": "position",
        "id": f"{ID_SPELLINGS} result resultid neighbour neighbor",
        "distance": "dist",
        "score": "similarity",
    },
    required=[["query"], ["rank"], ["id"]],
)


def read_rankings(path: Path, ids: ImageIds, notes: list[Note]) -> Rankings:
    table = read_table(path, _SCHEMA)
    values = {text: real_number(text) for text in set(table["rank"])}
    ranks = np.fromiter(map(values.__getitem__, table["rank"]), float, len(table))
    if len(odd := np.flatnonzero(~np.isfinite(ranks))):
        raise table.error(odd[0], f"the rank is {quoted(table['rank'][odd[0]])}, not a number.")
    measure = next((name for name in ("distance", "score") if name in table.columns), "")
    measures = np.fromiter(map(real_number, table[measure]), float, len(table)) if measure else None
    queries = known_queries(table.filled("query"), path, ids, notes)
    order = np.lexsort((ranks, queries))
    if len(tied := np.flatnonzero((np.diff(queries[order]) == 0) & (np.diff(ranks[order]) == 0))):
        place = table.place(order[tied[0] + 1])
        notes.append(Note(str(path), f"{place}: results that share a rank keep the order of the file."))
    return in_order(order, queries, table.filled("id"), ids, measure, measures)


def known_queries(names: Sequence[str], path: Path, ids: ImageIds, notes: list[Note]) -> Ints:
    queries, unknown_ids = ids.find(names)
    if unknown_ids:
        count = counted(len(unknown_ids), "query", "queries")
        notes.append(
            Note(str(path), f"Left out, since the truth lacks them: {count}, {examples(unknown_ids)}.")
        )
    return queries


def in_order(
    order: Ints, queries: Ints, results: Sequence[str], ids: ImageIds, measure: str, measures: Floats | None
) -> Rankings:
    """Rankings from rows, given the order that sorts them by query and then best first."""
    order = order[queries[order] < len(ids.catalogue)]
    found, unknown_ids = ids.find(results)
    asked, lengths = np.unique(queries[order], return_counts=True)
    ordered_measures = None if measures is None else measures[order]
    return Rankings(asked, offsets(lengths), found[order], unknown_ids, measure, ordered_measures)
