"""Seeded synthetic inputs of any size."""

import io
import json
import random
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pymupdf
from PIL import Image, ImageDraw

from pagelens.components.server.launch import BUNDLED
from pagelens.media.render import read_page

Span = tuple[str, int, int]
Splits = dict[str, list[Span]]
TYPES = [f"type {number}" for number in range(12)]
CLASS_COUNT = 16


def true_split(page_count: int, chance: random.Random) -> list[Span]:
    spans, first = [], 1
    while first <= page_count:
        last = min(first + chance.randrange(6), page_count)
        spans.append((chance.choice(TYPES), first, last))
        first = last + 1
    return spans


def noisy_split(truth: list[Span], error_rate: float, chance: random.Random) -> list[Span]:
    """The truth, with that share of its segments merged, cut or mistyped."""
    spans: list[Span] = []
    for kind, first, last in truth:
        fault = chance.choice(["merge", "cut", "type"]) if chance.random() < error_rate else ""
        if fault == "merge" and spans:
            spans[-1] = (*spans[-1][:2], last)
        elif fault == "cut" and last > first:
            spans += [(kind, first, first), (kind, first + 1, last)]
        else:
            spans.append((chance.choice(TYPES) if fault else kind, first, last))
    return spans


def split_folder(folder: Path, documents: int, pages: int, models: int = 2) -> Path:
    chance = random.Random(0)
    truth = {f"d{number}": true_split(pages, chance) for number in range(documents)}
    results = {
        f"m{model}": {name: noisy_split(spans, 0.1 * (model + 1), chance) for name, spans in truth.items()}
        for model in range(models)
    }
    return table_folder(folder, truth, results)


def table_folder(folder: Path, truth: Splits, results: dict[str, Splits]) -> Path:
    tables = {f"results/synthetic/{model}.csv": splits for model, splits in results.items()}
    for path, splits in {"truth.csv": truth, **tables}.items():
        rows = (f"{name},{kind},{first},{last}" for name in splits for kind, first, last in splits[name])
        _write(folder / path, "document,type,start_page,end_page", rows)
    return _marked(folder)


def response(spans: list[Span]) -> str:
    return json.dumps({"output": [{"name": kind, "pages": list(range(a, b + 1))} for kind, a, b in spans]})


def response_folder(folder: Path, documents: int, pages: int, models: Iterable[str]) -> Splits:
    """A JSON file for each model and document. A model is named by its place under results/."""
    chance = random.Random(0)
    truth = {f"d{number}": true_split(pages, chance) for number in range(documents)}
    table_folder(folder, truth, {})
    for model in models:
        (place := folder / "results" / model).mkdir(parents=True)
        for name, spans in truth.items():
            (place / f"{name}.json").write_text(response(noisy_split(spans, 0.2, chance)))
    return truth


def with_pdfs(folder: Path, names: Iterable[str], pages: int) -> Path:
    """The same PDF of blank pages under each name."""
    with pymupdf.open() as pdf:
        for _ in range(pages):
            pdf.new_page()
        content = pdf.tobytes()
    (folder / "pdfs").mkdir()
    for name in names:
        (folder / "pdfs" / f"{name}.pdf").write_bytes(content)
    return folder


def scan_folder(folder: Path, pages: int) -> Path:
    """One document, d0, whose every page is a different grey JPEG at 150 dpi."""
    source = BUNDLED[0] / "pdfs" / "loan-file-05.pdf"
    sheets = [read_page(source, page, 1275).convert("L") for page in range(1, 21)]
    split_folder(folder, 1, pages)
    (folder / "pdfs").mkdir()
    with pymupdf.open() as pdf:
        for number in range(pages):
            sheet, content = sheets[number % len(sheets)].copy(), io.BytesIO()
            ImageDraw.Draw(sheet).text((40, 20), str(number + 1), font_size=40)
            sheet.save(content, "JPEG", quality=60)
            page = pdf.new_page(width=612, height=792)
            page.insert_image(page.rect, stream=content.getvalue())
        pdf.save(folder / "pdfs" / "d0.pdf")
    return folder


def labelled_folder(folder: Path, gallery: int, queries: int, unused: int = 0) -> np.ndarray:
    """Labels and one partition, of the gallery, then the queries, then the rest. Gives the classes."""
    labels = np.random.default_rng(0).integers(CLASS_COUNT, size=gallery + queries + unused)
    roles = ["train"] * gallery + ["test"] * queries + ["val"] * unused
    _write(
        folder / "labels.csv", "id,label,path", (f"i{i},c{label},page.png" for i, label in enumerate(labels))
    )
    _write(folder / "partitions" / "p.csv", "id,role", (f"i{i},{role}" for i, role in enumerate(roles)))
    Image.new("L", (240, 320), 220).save(folder / "page.png")
    _marked(folder)
    return labels


def embedding_folder(
    folder: Path, gallery: int, queries: int, unused: int = 0, length: int = 128, blank: float = 0
) -> Path:
    """Vectors that lie around their class's centre. The share `blank` of them are one and the same."""
    labels, chance = labelled_folder(folder, gallery, queries, unused), np.random.default_rng(1)
    vectors = chance.standard_normal((len(labels), length), dtype=np.float32)
    vectors += 0.3 * chance.standard_normal((CLASS_COUNT, length), dtype=np.float32)[labels]
    vectors[chance.random(len(labels)) < blank] = vectors[0] / 2
    (model := folder / "results" / "synthetic" / "m").mkdir(parents=True)
    np.savez(model / "embeddings.npz", ids=[f"i{i}" for i in range(len(labels))], vectors=vectors)
    return folder


def ranking_folder(folder: Path, gallery: int, queries: int, unused: int = 0) -> Path:
    """Ten random results and a mostly right prediction for each query, from two models."""
    labels = labelled_folder(folder, gallery, queries, unused)
    for seed in range(2):
        chance, model = random.Random(seed), folder / "results" / "synthetic" / f"m{seed}"
        asked = range(gallery, gallery + queries)
        found = (
            f"i{q},{rank},i{i}" for q in asked for rank, i in enumerate(chance.sample(range(gallery), 10))
        )
        _write(model / "rankings.csv", "query,rank,id", found)
        said = (
            f"i{q},c{labels[q] if chance.random() < 0.8 else chance.randrange(CLASS_COUNT)}" for q in asked
        )
        _write(model / "predictions.csv", "id,label", said)
    return folder


def trec_folder(folder: Path, queries: int) -> tuple[dict[str, dict[str, int]], dict[str, dict[str, float]]]:
    """Twenty relevant results for each query, and a run of ten. Gives both as pytrec_eval takes them."""
    chance, qrels, run = random.Random(0), {}, {}
    for query in (f"q{number}" for number in range(queries)):
        pool = [f"i{image}" for image in chance.sample(range(320_000), 40)]
        qrels[query] = dict.fromkeys(pool[:20], 1)
        run[query] = {image: 10.0 - rank for rank, image in enumerate(chance.sample(pool, 10))}
    _write(folder / "qrels.txt", "", (f"{query} 0 {image} 1" for query in qrels for image in qrels[query]))
    lines = (f"{query} Q0 {image} 0 {score} m" for query in run for image, score in run[query].items())
    _write(folder / "results" / "synthetic" / "m" / "run.txt", "", lines)
    return qrels, run


def _write(path: Path, header: str, rows: Iterator[str]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join([header, *rows]) + "\n")


def _marked(folder: Path) -> Path:
    (folder / "benchmark_config.json").write_text(json.dumps({"synthetic": True}))
    return folder
