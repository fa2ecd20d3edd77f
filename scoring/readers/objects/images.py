"""Labels, judgements, predictions, rankings and vectors, as the files of a benchmark."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from pagelens.scoring.core.notes import InputError, counted, examples, quoted
from pagelens.scoring.images.benchmark import ImageBenchmark
from pagelens.scoring.readers.formats.given import Cells, Files, Vectors
from pagelens.scoring.readers.formats.numbers import real_number
from pagelens.scoring.readers.formats.table import plain as plain_header
from pagelens.scoring.readers.images import recognise
from pagelens.scoring.readers.images.trec import QUERY_SPELLINGS
from pagelens.scoring.readers.objects.values import (
    aligned,
    as_path,
    as_table,
    by_text,
    columns_of,
    is_collection,
    is_series,
    plain,
    table_of,
    text,
)

_PARTS = ("predictions", "rankings", "embeddings")
_VECTOR_HEADERS = ("vector", "vectors", "embedding", "embeddings")
_RANKING_HEADERS = ("query", *QUERY_SPELLINGS.split(), "rank", "distance")
_NO_PAGE = "(no page)"
"""Fills an empty rank. It is also judged irrelevant to a query with no judgement, which keeps that query."""


def labels_file(labels: Any) -> Files:
    return {"labels.csv": _label_table(_by_id(labels))}


def qrels_file(judged: Any) -> Files:
    rows = [(q, *pair) for q, own in _by_id(judged).items() for pair in _grades(own) or [(_NO_PAGE, 0)]]
    return {"qrels.csv": table_of(("query", "id", "relevance"), rows)}


def partition_table(roles: Any) -> Cells:
    """From a dict of each id's role, or of each role's ids."""
    by_key = _by_id(roles)
    if all(map(is_collection, by_key.values())):
        return table_of(("id", "role"), [(name, role) for role, ids in by_key.items() for name in ids])
    return table_of(("id", "role"), by_key.items())


def predictions_file(labels: Mapping[str, Any]) -> Files:
    return {"predictions.csv": _label_table(labels)}


def rankings_file(rankings: Mapping[str, Any]) -> Files:
    """Each ranking is a list of ids, best first, or a dict of scores."""
    given = {query: _unindexed(ranking) for query, ranking in rankings.items()}
    if any(isinstance(ranking, Mapping) for ranking in given.values()):
        scored = [(query, *pair) for query, own in given.items() for pair in _scores(own)]
        return {"rankings.csv": table_of(("query", "id", "score"), scored)}
    queries, ids, ranks = list[str](), list[str](), list[str]()
    for query, listed in zip(given, map(_listed, given.values()), strict=True):
        queries += [query] * len(listed)
        ids += listed
        ranks += map(str, range(1, len(listed) + 1))
    return {"rankings.csv": Cells(["query", "id", "rank"], [queries, ids, ranks])}


def result_files(result: Any, truth: ImageBenchmark, stated: Any, part: str = "") -> Files:
    """A model's files, by their place in its folder.

    `stated` is the truth as it was given. `part` says what the result holds, if that is known.
    """
    if path := as_path(result):
        if not (found := recognise.result_files(path)):
            raise InputError(f"{quoted(path.name)} holds no predictions, rankings or embeddings.")
        return dict(found)
    if files := _table_file(result, part):
        return files
    if isinstance(result, Mapping) and result.keys() == {"ids", "vectors"}:
        return _embeddings(result["ids"], result["vectors"])
    if isinstance(result, Mapping) and not part and (files := _files_of_parts(result, truth, stated)):
        return files
    ids = list(truth.catalogue.query_positions) or truth.catalogue.ids
    if getattr(result, "ndim", 0) == 2 and np.asarray(result).dtype.kind == "f":
        return _rows_of_numbers(list(in_order_of(ids, result)), np.asarray(result), truth, part)
    answers = plain(aligned(result, stated, ids))
    answers = by_text(answers) if isinstance(answers, Mapping) else in_order_of(ids, answers)
    return _answers_file({name: one for name, one in answers.items() if one is not None}, truth, part)


def in_order_of(ids: Sequence[str], answers: Any) -> dict[str, Any]:
    """Answers that come without ids, by the ids of the truth."""
    if not is_collection(answers) or len(answers) != len(ids):
        raise InputError(
            f"Give one answer for each of the truth's {counted(len(ids), 'item')}, or a dict by id."
        )
    return dict(zip(ids, answers, strict=True))


def _files_of_parts(result: Mapping[Any, Any], truth: ImageBenchmark, stated: Any) -> Files:
    """Of a dict by partition, or by the kind of result. Empty for any other dict."""
    files: Files = {}
    if result.keys() <= truth.partitions.keys():
        for name, own in result.items():
            files |= {f"{name}/{file}": data for file, data in result_files(own, truth, stated).items()}
    elif result.keys() <= set(_PARTS):
        for part, own in result.items():
            files |= result_files(own, truth, stated, part)
    return files


def _table_file(result: Any, part: str) -> Files:
    columns = {plain_header(header): own for header, own in columns_of(result) or ()}
    if vector := next((name for name in _VECTOR_HEADERS if name in columns), None):
        if "id" not in columns:
            raise InputError("A table of vectors needs the column id.")
        return _embeddings(columns["id"], list(columns[vector]))
    part = part or ("predictions" if columns.keys().isdisjoint(_RANKING_HEADERS) else "rankings")
    return {f"{part}.csv": table} if (table := as_table(result)) else {}


def _answers_file(answers: dict[str, Any], truth: ImageBenchmark, part: str) -> Files:
    given, classes = list(map(plain, answers.values())), truth.catalogue.classes
    if part == "embeddings" or (part != "rankings" and any(map(_is_vector, given))):
        return _rows_of_numbers(list(answers), list(answers.values()), truth, part)
    if part == "rankings" or not (part or classes):
        return rankings_file(answers)
    if not any(map(is_collection, given)):
        return predictions_file(answers)
    if all(isinstance(answer, Mapping) for answer in given):
        return _class_scores(dict(zip(answers, given, strict=True)), classes, part) or rankings_file(answers)
    if part or not all(isinstance(answer, list) for answer in given):
        raise InputError("Give every item the same kind of answer. A ranking is a list, or a dict of scores.")
    return rankings_file(answers)


def _is_vector(answer: object) -> bool:
    return isinstance(answer, list) and bool(answer) and isinstance(plain(answer[0]), float)


def _class_scores(answers: Mapping[str, Mapping[Any, Any]], classes: Sequence[str], part: str) -> Files:
    """Empty if the scores are not those of classes."""
    keys = list(dict.fromkeys(key for answer in answers.values() for key in answer))
    if not part and not set(map(text, keys)) <= set(classes):
        return {}
    rows = ([name, *map(answer.get, keys)] for name, answer in answers.items())
    return {"predictions.csv": table_of(("id", *keys), rows)}


def _rows_of_numbers(ids: Sequence[str], rows: Any, truth: ImageBenchmark, part: str) -> Files:
    if part == "predictions" or (not part and len(rows[0]) == len(truth.catalogue.classes)):
        raise InputError(
            "These rows of numbers could be vectors, or scores for classes in an unknown order. Give "
            '{"embeddings": vectors}, or a DataFrame with the column id and a column for each class.'
        )
    return _embeddings(ids, rows)


def _embeddings(ids: Any, vectors: Any) -> Files:
    try:  # a copy, since scores are computed later and the caller may fill the array again
        return {"embeddings.npz": Vectors(list(map(text, ids)), np.asarray(vectors).copy())}
    except ValueError as error:
        raise InputError("The vectors must be numbers, and all of one length.") from error


def _label_table(labels: Mapping[str, Any]) -> Cells:
    cells = list(map(text, labels.values()))
    if {"0", "1"}.intersection(cells):  # in Python, True is the same label as 1
        cells = [str(int(v)) if isinstance(v, bool | np.bool_) else text(v) for v in labels.values()]
    return Cells(["id", "label"], [list(labels), cells])


def _by_id(values: object) -> dict[str, Any]:
    """A list's ids are its positions, from 0."""
    if not is_collection(values := plain(values)):
        raise InputError("Give a DataFrame, a dict by id, a list or an array.")
    return by_text(values if isinstance(values, Mapping) else dict(enumerate(values)))


def _grades(relevant: Any) -> list[tuple[Any, Any]]:
    if isinstance(relevant := _unindexed(relevant), Mapping):
        return [(name, int(g) if isinstance(plain(g), bool) else g) for name, g in relevant.items()]
    return [(name, 1) for name in sorted(set(map(text, _ids(relevant))) - {""})]


def _scores(ranking: Any) -> Iterable[tuple[Any, Any]]:
    if not isinstance(ranking, Mapping):
        return [(name, -rank) for rank, name in enumerate(_listed(ranking))]
    if broken := [name for name, score in ranking.items() if math.isnan(real_number(text(score)))]:
        raise InputError(f"The score of {examples(broken)} is no number.")
    return ranking.items()


def _listed(ranking: Any) -> list[str]:
    if isinstance(ranking, set | frozenset) and len(ranking) > 1:
        raise InputError("A set has no order. Give each ranking as a list, best first.")
    return [text(name) or _NO_PAGE for name in _ids(ranking)]


def _unindexed(ids: Any) -> Any:
    """A Series holds the scores or grades of the ids in its index, unless it is a column of ids."""
    is_column = is_series(ids) and ids.index.dtype.kind in "iu" and ids.dtype.kind != "f"
    return list(ids.array) if is_column else plain(ids)


def _ids(value: Any) -> Iterable[Any]:
    """A string is one id."""
    return value if isinstance(value, Iterable) and not isinstance(value, str | bytes) else [value]
