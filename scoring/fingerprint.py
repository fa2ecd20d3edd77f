"""A name for the inputs of some scores. It ignores where the files lie and how they are spelt."""

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass

import numpy as np

from pagelens.scoring.discovery import AnyScores
from pagelens.scoring.splitting.records import SplitBenchmark


def fingerprint(scores: AnyScores) -> str:
    benchmark = scores.benchmark
    if isinstance(benchmark, SplitBenchmark):
        truth: object = [(d.name, d.page_count, d.truth, sorted(d.ignored)) for d in benchmark.documents]
        results: object = {model: benchmark.results[model].predictions for model in scores.models}
    else:
        catalogue = benchmark.catalogue
        labels = {"ids": catalogue.ids, "classes": catalogue.classes, "labels": catalogue.labels}
        truth = labels | {"partitions": benchmark.partitions, "judgements": benchmark.judgements}
        saved = {model: benchmark.results[model] for model in scores.models}
        results = {model: {1: found.predictions, 2: found.retrievals} for model, found in saved.items()}
    hasher = hashlib.sha256()
    for part in _parts({"truth": truth, "results": results}):
        hasher.update(part)
    return hasher.hexdigest()


def _parts(record: object) -> Iterator[bytes | memoryview]:
    if is_dataclass(record):
        record = {field.name: getattr(record, field.name) for field in fields(record)}
    if isinstance(record, Mapping):
        for key in sorted(record):
            yield ascii(key).encode()
            yield from _parts(record[key])
    elif isinstance(record, np.ndarray):
        yield f"{record.dtype.str}{record.shape}".encode()
        yield np.ascontiguousarray(record).reshape(-1).view(np.uint8).data
    else:
        yield ascii(record).encode()
