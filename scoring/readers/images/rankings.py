"""`rankings.csv` and runs: a row for each result of each query."""

import math
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from pagelens.scoring.core.arrays import Floats, Ints, offsets
from pagelens.scoring.core.notes import InputError, Note, counted, examples, quoted
from pagelens.scoring.images.records import Rankings
from pagelens.scoring.readers.formats.numbers import real_number
from pagelens.scoring.readers.formats.table import Schema, read_table
from pagelens.scoring.readers.images.ids import ImageIds
from pagelens.scoring.readers.images.labels import ID_SPELLINGS
from pagelens.scoring.readers.images.trec import QUERY_SPELLINGS, RESULT_SPELLINGS, RUN, Row, read_rows

RANKINGS = Schema(
    {
        "query": QUERY_SPELLINGS,
        "rank": "position",
        "id": f"{ID_SPELLINGS} {RESULT_SPELLINGS} result resultid neighbour neighbor",
        "distance": "dist",
        "score": "similarity",
    },
    required=[["query"], ["rank", "score", "distance"], ["id"]],
)


def read_rankings(path: Path, ids: ImageIds, notes: list[Note]) -> Rankings:
    if rows := read_rows(path, RUN):
        return _by_measure(rows, "score", path, ids, notes)
    table = read_table(path, RANKINGS)
    measure = next((name for name in ("distance", "score") if name in table.columns), "")
    if "rank" not in table.columns:
        places = map(table.place, range(len(table)))
        rows = zip(places, table.filled("query"), table.filled("id"), table[measure], strict=True)
        return _by_measure(rows, measure, path, ids, notes)
    values = {text: real_number(text) for text in set(table["rank"])}
    ranks = np.fromiter(map(values.__getitem__, table["rank"]), float, len(table))
    if len(odd := np.flatnonzero(~np.isfinite(ranks))):
        raise table.error(odd[0], f"the rank is {quoted(table['rank'][odd[0]])}, not a number.")
    measures = np.fromiter(map(real_number, table[measure]), float, len(table)) if measure else None
    queries = _known_queries(table.filled("query"), path, ids, notes)
    order = np.lexsort((ranks, queries))
    if len(tied := np.flatnonzero((np.diff(queries[order]) == 0) & (np.diff(ranks[order]) == 0))):
        place = table.place(order[tied[0] + 1])
        notes.append(Note(str(path), f"{place}: results that share a rank keep the order of the file."))
    return _noted(_in_order(order, queries, table.filled("id"), ids, measure, measures), path, ids, notes)


def _by_measure(rows: Iterable[Row], measure: str, path: Path, ids: ImageIds, notes: list[Note]) -> Rankings:
    """Best first, and ties by descending id, as in trec_eval."""
    queries, results, values = [], [], []
    for place, query, result, written in rows:
        queries.append(query)
        results.append(result)
        values.append(real_number(written))
        if math.isnan(values[-1]):
            raise InputError(f"{place}: the {measure} is {quoted(written)}, not a number.", path)
    position = {name: index for index, name in enumerate(sorted(set(results)))}
    by_id = np.fromiter(map(position.__getitem__, results), np.int64, len(results))
    asked, measures = _known_queries(queries, path, ids, notes), np.array(values)
    order = np.lexsort((-by_id, -measures if measure == "score" else measures, asked))
    return _noted(_in_order(order, asked, results, ids, measure, measures), path, ids, notes)


def _noted(rankings: Rankings, path: Path, ids: ImageIds, notes: list[Note]) -> Rankings:
    if misses := ids.near_misses(rankings.unknown_ids):
        name, judged = next(iter(misses.items()))
        message = (
            f"Ids must match the judgements exactly, so {quoted(name)} is not {quoted(judged)}. "
            f"If they mean one page, write them alike. This concerns {counted(len(misses), 'id')}."
        )
        notes.append(Note(str(path), message))
    return rankings


def _known_queries(names: Sequence[str], path: Path, ids: ImageIds, notes: list[Note]) -> Ints:
    queries, unknown_ids = ids.find_queries(names)
    if unknown_ids:
        count = counted(len(unknown_ids), "query", "queries")
        notes.append(
            Note(str(path), f"Left out, since the truth lacks them: {count}, {examples(unknown_ids)}.")
        )
    return queries


def _in_order(
    order: Ints, queries: Ints, results: Sequence[str], ids: ImageIds, measure: str, measures: Floats | None
) -> Rankings:
    """Rankings from rows, given the order that sorts them by query and then best first."""
    order = order[queries[order] < len(ids.catalogue)]
    found, unknown_ids = ids.find(results)
    asked, lengths = np.unique(queries[order], return_counts=True)
    ordered_measures = None if measures is None else measures[order]
    return Rankings(asked, offsets(lengths), found[order], unknown_ids, measure, ordered_measures)
