"""Saving what was made in memory: a benchmark as a folder, or a model's answers as its files."""

import json
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path, PurePath

import numpy as np

from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.base.benchmark import UNKNOWN_SPEND, Benchmark, ModelId, Results
from pagelens.scoring.core.csv_files import csv_text
from pagelens.scoring.core.notes import InputError
from pagelens.scoring.images.records import Catalogue, Predictions, Rankings
from pagelens.scoring.readers.formats.given import Cells, Vectors
from pagelens.scoring.splitting.benchmark import SplitBenchmark


def save_benchmark(benchmark: Benchmark[Results], folder: Path) -> None:
    """The folder appears whole, with copies of the PDFs and pictures that lie under the benchmark's root."""
    if not benchmark.written:
        raise InputError("These scores were read from a folder, which holds them already.", benchmark.folder)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError("It is there already. Nothing was written: choose a new folder.", folder)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".", dir=folder.parent) as staging:
        built = Path(staging) / "benchmark"
        for place, content in benchmark.written.items():
            _write(built / place, content)
        for name in map(PurePath, dict.fromkeys(benchmark.picture_files)):
            if not name.anchor and ".." not in name.parts and (benchmark.folder / name).is_file():
                (built / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(benchmark.folder / name, built / name)
        if folder.exists():
            folder.rmdir()
        built.rename(folder)


def _write(path: Path, content: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    match content:
        case Cells():
            path.write_bytes(csv_text(content.rows()).encode())
        case Vectors(ids, vectors):
            np.savez(path, allow_pickle=False, ids=np.array(ids), vectors=vectors)
        case bytes():
            path.write_bytes(content)
        case Path():
            (shutil.copytree if content.is_dir() else shutil.copyfile)(content, path)


def result_files(scores: AnyScores, model: ModelId) -> dict[str, bytes]:
    """A model's segments, predictions and rankings, by their place in its folder."""
    benchmark = scores.benchmark
    if isinstance(benchmark, SplitBenchmark):
        return {"answers.jsonl": "".join(_responses(benchmark, model)).encode()}
    results, catalogue = benchmark.results[model], benchmark.catalogue
    tables = {
        PurePath(partition, "predictions.csv"): _prediction_rows(catalogue, own)
        for partition, own in results.predictions.items()
    } | {
        PurePath(partition, "rankings.csv"): _ranking_rows(catalogue, own)
        for partition, own in results.retrievals.items()
        if isinstance(own, Rankings)
    }
    return {place.as_posix(): csv_text(rows, "\n").encode() for place, rows in tables.items()}


def _responses(benchmark: SplitBenchmark, model: ModelId) -> Iterator[str]:
    results = benchmark.results[model]
    for name, segments in results.predictions.items():
        output = [
            {"name": s.type, "pages": list(s.order), "confidence": s.confidence}
            | ({"reason": s.reason} if s.reason else {})
            for s in segments
        ]
        spend = results.spends.get(name, UNKNOWN_SPEND)
        file = {"filename": f"{name}.pdf"}
        yield (
            json.dumps({"file": file, "output": output, "seconds": spend.seconds, "cost": spend.cost}) + "\n"
        )


def _prediction_rows(catalogue: Catalogue, own: Predictions) -> Iterator[tuple[object, ...]]:
    images = own.images.tolist()
    spends = [own.spends.get(image, UNKNOWN_SPEND) for image in images]
    optional: dict[str, list[object]] = {
        "confidence": [None if np.isnan(value) else value for value in own.confidence.tolist()],
        "elapsed_seconds": [spend.seconds for spend in spends],
        "total_cost": [spend.cost for spend in spends],
    }
    columns = {
        "id": [catalogue.ids[image] for image in images],
        "predicted_label": [own.classes[code] for code in own.labels.tolist()],
        **{header: cells for header, cells in optional.items() if set(cells) - {None}},
    }
    if own.class_scores is not None:
        columns |= {f"score_{name}": list(own.class_scores[:, n]) for n, name in enumerate(catalogue.classes)}
    yield tuple(columns)
    yield from zip(*columns.values(), strict=True)


def _ranking_rows(catalogue: Catalogue, own: Rankings) -> Iterator[tuple[object, ...]]:
    ids, results = [*catalogue.ids, *own.unknown_ids], own.results.tolist()
    measures = [None] * len(results) if own.measures is None else own.measures.round(8).tolist()
    yield "query", "rank", "id", own.measure or "score"
    for query, first, end in zip(own.queries.tolist(), own.first_result, own.first_result[1:], strict=False):
        for rank, place in enumerate(range(first, end), 1):
            yield ids[query], rank, ids[results[place]], measures[place]
