"""Small benchmark folders, written for one test."""

import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pymupdf
from PIL import Image

from pagelens import scoring

ROOT = Path(__file__).resolve().parents[2]
PACKETS, PAGES = ROOT / "snapshots" / "packets", ROOT / "snapshots" / "pages"
SEARCH = ROOT / "snapshots" / "search"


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
    models = scoring.score(folder, scoring.Settings(**settings)).to_json()["models"]
    return next(found["metrics"] for found in models if model in (None, found["model"]))


def notes(folder):
    return "\n".join(map(str, scoring.score(folder).notes))
