"""TREC runs and qrels, read as trec_eval reads them."""

import math
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from pagelens.scoring.images.records import NOTHING, Catalogue, Judgements, Rankings
from pagelens.scoring.notes import InputError, Note, quoted
from pagelens.scoring.readers.formats.files import read_text
from pagelens.scoring.readers.formats.numbers import real_number, whole_number
from pagelens.scoring.readers.images.ids import ImageIds
from pagelens.scoring.readers.images.rankings import in_order, known_queries

_MOST_GRADE = 2**31 - 1


def read_run(path: Path, ids: ImageIds, notes: list[Note]) -> Rankings:
    queries, results, scores = [], [], []
    for number, fields in _lines(path, "query Q0 id rank score tag", range(5, 100)):
        queries.append(fields[0])
        results.append(fields[2])
        scores.append(real_number(fields[4]))
        if math.isnan(scores[-1]):
            raise InputError(f"Line {number}: the score is {quoted(fields[4])}, not a number.", path)
    place = {name: index for index, name in enumerate(sorted(set(results)))}
    by_id = np.fromiter(map(place.__getitem__, results), np.int64, len(results))
    asked, measures = known_queries(queries, path, ids, notes), np.array(scores)
    return in_order(np.lexsort((-by_id, -measures, asked)), asked, results, ids, "score", measures)


def read_qrels(path: Path, labelled: Catalogue | None, notes: list[Note]) -> tuple[Catalogue, Judgements]:
    """The judgements, and the catalogue with every id that they name."""
    grades: dict[tuple[str, str], int] = {}
    repeats: dict[bool, str] = {}
    for number, (query, _, result, written) in _lines(path, "query 0 id relevance", range(4, 5)):
        try:
            grade = max(-1, min(whole_number(written, "relevance"), _MOST_GRADE))
        except InputError as error:
            raise error.at(f"Line {number}", path) from error
        if (query, result) in grades:
            differs = grades[query, result] != grade
            outcome = "differently. The later judgement counts" if differs else "alike. It counts once"
            repeats.setdefault(
                differs, f"Line {number}: {quoted(result)} is judged twice for {quoted(query)}, {outcome}."
            )
        grades[query, result] = grade
    if not grades:
        raise InputError("There is no usable truth: it holds no judgement.", path)
    notes += [Note(str(path), message) for message in repeats.values()]

    base = labelled or Catalogue([], [], np.zeros(0, dtype=np.int32))
    found, new = ImageIds(base).find([name for pair in grades for name in pair])
    catalogue = replace(
        base,
        ids=[*base.ids, *new],
        labels=np.append(base.labels, np.full(len(new), NOTHING, dtype=np.int32)),
        paths=[*base.paths, *[""] * len(new)] if base.paths else (),
    )
    query_of, result_of = found[0::2], found[1::2]
    order = np.lexsort((result_of, query_of))
    return catalogue, Judgements(query_of[order], result_of[order], np.array(list(grades.values()))[order])


def _lines(path: Path, form: str, field_counts: range) -> Iterator[tuple[int, list[str]]]:
    for number, line in enumerate(read_text(path).splitlines(), start=1):
        fields = line.split()
        if not fields or fields[0].startswith("#"):
            continue
        if len(fields) not in field_counts:
            raise InputError(f"Line {number}: it has {len(fields)} fields. A line is “{form}”.", path)
        yield number, fields
