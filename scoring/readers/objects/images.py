"""Labels, judgements, predictions, rankings and vectors, as the files of a benchmark."""

import io
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pagelens.scoring.core.notes import InputError, counted
from pagelens.scoring.images.benchmark import ImageBenchmark
from pagelens.scoring.readers.formats.table import plain as plain_header
from pagelens.scoring.readers.images.trec import QUERY_SPELLINGS
from pagelens.scoring.readers.objects.values import as_frame, by_text, frame_bytes, plain, table_bytes, text

_PARTS = ("predictions", "rankings", "embeddings")
_VECTOR_HEADERS = ("vector", "vectors", "embedding", "embeddings")
_ORDER_HEADERS = ("rank", "distance")


def labels_file(labels: Any) -> dict[str, bytes]:
    if (frame := as_frame(labels)) is not None:
        return {"labels.csv": frame_bytes(frame)}
    return {"labels.csv": table_bytes(("id", "label"), _by_id(labels).items())}


def qrels_file(judged: Any) -> dict[str, bytes]:
    if (frame := as_frame(judged)) is not None:
        return {"qrels.csv": frame_bytes(frame)}
    rows = [(query, *pair) for query, relevant in _by_id(judged).items() for pair in _grades(relevant)]
    return {"qrels.csv": table_bytes(("query", "id", "relevance"), rows)}


def partition_file(roles: Any) -> bytes:
    """From a table or a dict of each id's role, or from a dict of each role's ids."""
    if (frame := as_frame(roles)) is not None:
        return frame_bytes(frame)
    by_key = _by_id(roles)
    if all(_is_collection(ids) for ids in by_key.values()):
        return table_bytes(("id", "role"), [(name, role) for role, ids in by_key.items() for name in ids])
    return table_bytes(("id", "role"), by_key.items())


def result_files(result: Any, truth: ImageBenchmark, part: str = "") -> dict[str, bytes]:
    """A model's files, by their place in its folder. `part` says what the result holds, if that is known."""
    if (frame := as_frame(result)) is not None:
        return _frame_file(frame, part)
    if isinstance(result, Mapping) and result and not part:
        if result.keys() <= truth.partitions.keys():
            parts = {name: result_files(own, truth) for name, own in result.items()}
            return {f"{name}/{file}": content for name in parts for file, content in parts[name].items()}
        if result.keys() <= set(_PARTS):
            files = (result_files(own, truth, name) for name, own in result.items())
            return {file: content for own in files for file, content in own.items()}
    if isinstance(result, Mapping) and result.keys() == {"ids", "vectors"}:
        return _embeddings(result["ids"], result["vectors"])
    if getattr(result, "ndim", 0) == 2 and np.asarray(result).dtype.kind == "f":
        return _rows_of_numbers(_in_truths_order(result, truth), np.asarray(result), truth, part)
    answers = plain(result)
    if not isinstance(answers, Mapping):
        answers = dict(zip(_in_truths_order(answers, truth), answers, strict=True))
    return _answers_file(
        {name: one for name, one in by_text(answers).items() if one is not None}, truth, part
    )


def _frame_file(frame: pd.DataFrame, part: str) -> dict[str, bytes]:
    headers = {plain_header(str(column)): column for column in frame.columns}
    if vector := next((headers[name] for name in _VECTOR_HEADERS if name in headers), None):
        if "id" not in headers:
            raise InputError("A table of vectors needs the column id.")
        return _embeddings(frame[headers["id"]], list(frame[vector]))
    is_ranking = not headers.keys().isdisjoint(["query", *QUERY_SPELLINGS.split(), *_ORDER_HEADERS])
    return {f"{part or ('rankings' if is_ranking else 'predictions')}.csv": frame_bytes(frame)}


def _answers_file(answers: dict[str, Any], truth: ImageBenchmark, part: str) -> dict[str, bytes]:
    given = [plain(answer) for answer in answers.values()]
    if not any(map(_is_collection, given)):
        return {"predictions.csv": table_bytes(("id", "label"), answers.items())}
    if all(isinstance(answer, Mapping) for answer in given):
        keys = list(dict.fromkeys(key for answer in given for key in answer))
        if part == "predictions" or (not part and set(map(text, keys)) <= set(truth.catalogue.classes)):
            rows = ([name, *map(answer.get, keys)] for name, answer in zip(answers, given, strict=True))
            return {"predictions.csv": table_bytes(("id", *keys), rows)}
        scored = ((query, *pair) for query, own in zip(answers, given, strict=True) for pair in own.items())
        return {"rankings.csv": table_bytes(("query", "id", "score"), scored)}
    if not all(isinstance(answer, list) for answer in given):
        raise InputError("Give every item the same kind of answer. A ranking is a list, or a dict of scores.")
    if part == "embeddings" or any(isinstance(plain(first), float) for one in given for first in one[:1]):
        return _rows_of_numbers(list(answers), list(answers.values()), truth, part)
    ranked = (
        (q, name, rank) for q, ids in zip(answers, given, strict=True) for rank, name in enumerate(ids, 1)
    )
    return {"rankings.csv": table_bytes(("query", "id", "rank"), ranked)}


def _rows_of_numbers(ids: Sequence[str], rows: Any, truth: ImageBenchmark, part: str) -> dict[str, bytes]:
    if part == "predictions" or (not part and len(rows[0]) == len(truth.catalogue.classes)):
        raise InputError(
            "These rows of numbers could be vectors, or scores for classes in an unknown order. Give "
            '{"embeddings": vectors}, or a DataFrame with the column id and a column for each class.'
        )
    return _embeddings(ids, rows)


def _embeddings(ids: Any, vectors: Any) -> dict[str, bytes]:
    content = io.BytesIO()
    try:
        np.savez(content, allow_pickle=False, ids=np.array(list(map(text, ids))), vectors=np.asarray(vectors))
    except ValueError as error:
        raise InputError("The vectors must be numbers, and all of one length.") from error
    return {"embeddings.npz": content.getvalue()}


def _in_truths_order(answers: Any, truth: ImageBenchmark) -> Sequence[str]:
    """The ids of answers that come without any."""
    ids = list(truth.catalogue.query_positions) or truth.catalogue.ids
    if not _is_collection(answers) or len(answers) != len(ids):
        raise InputError(
            f"Give one answer for each of the truth's {counted(len(ids), 'item')}, or a dict by id."
        )
    return ids


def _by_id(values: object) -> dict[str, Any]:
    """A list's ids are its positions, from 0."""
    if not _is_collection(values := plain(values)):
        raise InputError("Give a DataFrame, a dict by id, a list or an array.")
    return by_text(values if isinstance(values, Mapping) else dict(enumerate(values)))


def _grades(relevant: Any) -> list[tuple[Any, Any]]:
    if isinstance(relevant := plain(relevant), Mapping):
        return [
            (name, int(grade) if isinstance(plain(grade), bool) else grade)
            for name, grade in relevant.items()
        ]
    return [(name, 1) for name in sorted(map(text, relevant if _is_collection(relevant) else [relevant]))]


def _is_collection(value: object) -> bool:
    return isinstance(value, Collection) and not isinstance(value, str | bytes)
