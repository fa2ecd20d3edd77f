"""Small benchmark folders, written for one test."""

import atexit
import io
import json
import shutil
import tempfile
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pymupdf
from PIL import Image

from pagelens import scoring

ROOT = Path(__file__).resolve().parents[2]
DEMO, PAGES, SEARCH = (ROOT / "snapshots" / name for name in ("packets", "pages", "search"))


def write(folder, files):
    """Files by path: bytes, text, or anything else as JSON."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(as_bytes(content))
    return folder


def as_bytes(content):
    text = content if isinstance(content, str | bytes) else json.dumps(content)
    return text.encode() if isinstance(text, str) else text


def _first_packets(count=12):
    """The demo's first documents with its three rules, and with no display names, baseline or groups."""
    folder = Path(tempfile.mkdtemp(), "packets")
    atexit.register(shutil.rmtree, folder.parent, ignore_errors=True)
    attributes = pd.read_csv(DEMO / "attributes.csv", usecols=["document", "scans", "text layer"])[:count]
    rules = [f"results/article_snapshot/{path.name}" for path in DEMO.glob("results/article_snapshot/*")]
    places = {"pdfs": "pdf"} | dict.fromkeys(["inputs", *rules], "json")
    names = [
        f"{place}/{name}.{ending}" for place, ending in places.items() for name in attributes["document"]
    ]
    config = json.loads((DEMO / "benchmark_config.json").read_text())
    for key in ("names", "baseline", "requirements", "group_by", "correction_cost"):
        config.pop(key, None)
    config["prices"] = {name: price for name, price in config["prices"].items() if "learned" not in name}
    files = {"benchmark_config.json": config, "attributes.csv": attributes.to_csv(index=False)}
    return write(folder, files | {name: (DEMO / name).read_bytes() for name in names})


PACKETS = _first_packets()


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, body in files.items():
            archive.writestr(name, as_bytes(body))
    return content.getvalue()


def truth(segments, **more):
    entries = [{"type": kind, "start_page": first, "end_page": last} for kind, first, last in segments]
    return {"page_count": max(last for _, _, last in segments), "sub_documents": entries} | more


def result(segments, **more):
    return {
        "output": [{"name": kind, "pages": list(range(first, last + 1))} for kind, first, last in segments]
    } | more


def split_folder(folder, documents, **models):
    """The truth and each model's answers as {document: [(type, first, last)]}. The result set is `s`."""
    files = {f"inputs/{name}.json": truth(segments) for name, segments in documents.items()}
    for model, answers in models.items():
        files |= {f"results/s/{model}/{name}.json": result(segments) for name, segments in answers.items()}
    return write(folder, files)


def table(header, rows):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)]) + "\n"


def npz(ids, vectors):
    content = io.BytesIO()
    np.savez(content, ids=np.array(ids), vectors=np.asarray(vectors))
    return content.getvalue()


def pdf(page_count, size=(612, 792), **save):
    with pymupdf.open() as document:
        for number in range(1, page_count + 1):
            document.new_page(width=size[0], height=size[1]).insert_text(
                (72, 144), f"Page {number}", fontsize=60
            )
        return document.tobytes(**save)


def picture(kind="PNG", mode="L", size=(60, 80), colour=200, **save):
    content = io.BytesIO()
    Image.new(mode, size, colour).save(content, kind, **save)
    return content.getvalue()


def metrics(folder, model=None, **settings):
    """A model's headline scores, by default the leader's."""
    scores = scoring.score(folder, scoring.Settings(**settings))
    found = next(own for own in scores.standings() if model in (None, own.name))
    return {metric.key: scores.value(found, metric) for metric in scores.metrics}


def notes(folder):
    return "\n".join(map(str, scoring.score(folder).notes))
