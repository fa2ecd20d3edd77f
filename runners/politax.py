"""PoliTax-Split as a benchmark folder. The PDFs are downloaded later, each when it is first needed."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import quote

import requests
from pydantic import ValidationError

from pagelens.folders.inputs import file_stem, input_file, stored_name
from pagelens.folders.new_files import Content, add_files, finish_interrupted
from pagelens.media.download import HUGGING_FACE, mirrored
from pagelens.scoring.core import limits
from pagelens.scoring.core.config import CONFIG_FILE, Subdocument
from pagelens.scoring.core.notes import InputError, Note, quoted
from pagelens.scoring.core.progress import advance
from pagelens.scoring.core.segments import types_of
from pagelens.scoring.readers.formats.files import read_json
from pagelens.scoring.readers.splitting.truth_json import read_annotations

DATA_SET = f"{HUGGING_FACE}/datasets/Extend-AI/PoliTax-Split/resolve/main"
_FILES = ("annotations.jsonl", "taxonomy.json", "metadata.csv")


def fetch_politax(folder: Path) -> tuple[list[Path], list[Note]]:
    """The files that were written, and notes. A file that is there already is left as it is."""
    finish_interrupted(folder)
    kept = {name: folder / "huggingface" / name for name in _FILES}
    sources = dict(kept)
    with TemporaryDirectory() as scratch:
        for done, name in enumerate(_FILES):
            advance("Downloading", done, len(_FILES))
            if not kept[name].exists():
                sources[name] = Path(scratch, name)
                sources[name].write_bytes(_download(name))
        advance("Downloading", len(_FILES), len(_FILES))
        files, notes = _benchmark_files(folder, sources)
        files |= {kept[name]: source for name, source in sources.items()}
        return add_files({path: body for path, body in files.items() if not path.exists()}, folder), notes


def _benchmark_files(folder: Path, sources: dict[str, Path]) -> tuple[dict[Path, Content], list[Note]]:
    annotations, inputs = folder / "huggingface" / _FILES[0], folder / "inputs"
    notes: list[Note] = []
    files: dict[Path, Content] = {}
    drafts = read_annotations(sources[_FILES[0]])
    for draft in drafts:
        if draft.fault:
            notes.append(Note(str(annotations), f"Document {quoted(draft.name)} is left out. {draft.fault}"))
            continue
        draft.pdf_url, draft.pdf_path = pdf_url(draft.file_name), ""
        name = stored_name(file_stem(draft.name, "document"), inputs, ".json")
        files[inputs / f"{name}.json"] = input_file(draft)
    if not files:
        if annotations.exists():
            raise InputError("It holds no usable document. Delete it, and fetch again.", annotations)
        raise InputError("It holds no usable document.", mirrored(f"{DATA_SET}/{_FILES[0]}"))
    used = sorted(types_of(draft.segments for draft in drafts))
    config = {
        "name": "PoliTax-Split",
        "description": "Public tax returns, labelled by Extend (CC0).",
        "models": {"retab-small": "retab-small", "retab-large": "retab-large"},
        "subdocuments": _subdocuments(sources[_FILES[1]], used, notes),
    }
    files[folder / CONFIG_FILE] = (json.dumps(config, indent=1, ensure_ascii=False) + "\n").encode()
    return files, notes


def pdf_url(file_name: str) -> str:
    return f"{DATA_SET}/pdfs/{quote(file_name.partition('_')[0])}/{quote(file_name)}"


def _download(name: str) -> bytes:
    url = mirrored(f"{DATA_SET}/{name}")
    try:
        with requests.get(url, timeout=30, stream=True) as response:
            response.raise_for_status()
            content = bytearray()
            for chunk in response.iter_content(2**16):
                content += chunk
                if len(content) > limits.JSON_BYTES:
                    raise InputError(f"It is past the limit of {limits.JSON_BYTES // limits.MB} MB.", url)
    except requests.RequestException as error:
        why = type(error).__name__ if error.response is None else f"status {error.response.status_code}"
        raise InputError(
            f"The download failed ({why}). Try again, or set HF_ENDPOINT to a mirror.", url
        ) from error
    if not content.strip() or content.lstrip().startswith(b"<"):
        raise InputError("The server gave a web page or nothing, not the file. It may need a login.", url)
    return bytes(content)


def _subdocuments(taxonomy: Path, used: list[str], notes: list[Note]) -> list[dict[str, Any]]:
    """The taxonomy's types, if the annotations use any of them, followed by the other annotated types."""
    try:
        body = read_json(taxonomy)
    except InputError:
        body = None
    listings = map(_listed_types, [body, *(body.values() if isinstance(body, dict) else ())])
    listed = next((types for types in listings if types.keys() & used), {})
    if not listed:
        notes.append(
            Note(taxonomy.name, "It lists none of the types, so the annotations' names are used.", False)
        )
    plain = {
        name: Subdocument(name=name, allow_multiple_instances=True) for name in used if name not in listed
    }
    return [kind.model_dump() for kind in (listed | plain).values()]


def _listed_types(listing: object) -> dict[str, Subdocument]:
    """From a list of names or objects, or a mapping from names to descriptions or objects."""
    if isinstance(listing, dict):
        listing = [
            (about if isinstance(about, dict) else {"description": about}) | {"name": name}
            for name, about in listing.items()
        ]
    entries = [{"name": e} if isinstance(e, str) else e for e in listing] if isinstance(listing, list) else []
    try:
        # A document holds several forms of one type, which Retab would otherwise join.
        types = [Subdocument.model_validate({"allow_multiple_instances": True} | entry) for entry in entries]
    except (ValidationError, TypeError):
        return {}
    return {kind.name: kind for kind in types}
