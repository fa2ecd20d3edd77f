"""A name for the inputs of some scores. It ignores where the files lie and how they are spelt."""

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass

import numpy as np

from pagelens.scoring.analysis.kinds import AnyScores


def fingerprint(scores: AnyScores) -> str:
    hasher = hashlib.sha256()
    for part in _parts(scores.benchmark.content(scores.models)):
        hasher.update(part)
    return hasher.hexdigest()


def _parts(record: object) -> Iterator[bytes | memoryview]:
    if is_dataclass(record):
        record = {field.name: getattr(record, field.name) for field in fields(record) if field.compare}
    if isinstance(record, Mapping):
        for key in sorted(record):
            yield ascii(key).encode()
            yield from _parts(record[key])
    elif isinstance(record, np.ndarray):
        yield f"{record.dtype.str}{record.shape}".encode()
        yield np.ascontiguousarray(record).reshape(-1).view(np.uint8).data
    else:
        yield ascii(record).encode()
