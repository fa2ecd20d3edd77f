"""`embeddings.npz` with `ids` and `vectors`, or `embeddings.npy` with `ids.txt`. Nothing is unpickled."""

import math
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from pagelens.scoring.core import limits
from pagelens.scoring.core.notes import InputError, LimitError, Note, counted, examples
from pagelens.scoring.core.readings import report
from pagelens.scoring.images.records import Catalogue, Embeddings, Judgements
from pagelens.scoring.readers.formats.files import check_file, read_text
from pagelens.scoring.readers.formats.given import Vectors, held_by
from pagelens.scoring.readers.images.ids import ImageIds

_LARGEST_VALUE = 1e100  # squared distances must still fit a double


def read_embeddings(path: Path, ids: ImageIds, notes: list[Note]) -> Embeddings:
    names, vectors = held if isinstance(held := held_by(path), Vectors) else _load(path)
    if vectors.ndim != 2 or not vectors.size or vectors.dtype.kind not in "fiub":
        shape = f"{vectors.dtype} of shape {vectors.shape}"
        raise InputError(f"The vectors must be a table of numbers with a row per image, not {shape}.", path)
    if len(names) != len(vectors):
        raise InputError(f"It has {counted(len(names), 'id')} for {counted(len(vectors), 'vector')}.", path)
    if vectors.dtype not in (np.float32, np.float64):
        vectors = vectors.astype(np.float32 if vectors.itemsize <= 2 else np.float64)

    images, unknown_ids = ids.find_queries(names)
    lengths = np.einsum("ij,ij->i", vectors, vectors, dtype=np.float64)
    usable = lengths < _LARGEST_VALUE**2
    if not usable.all():
        broken = [names[row] for row in np.flatnonzero(~usable)]
        count = counted(len(broken), "vector")
        notes.append(Note(str(path), f"Left out for NaN or infinite values: {count}, {examples(broken)}."))
    if (repeated := np.bincount(images)[images] > 1).any():
        twice = examples(list(dict.fromkeys(names[row] for row in np.flatnonzero(repeated))))
        raise InputError(f"More than one vector belongs to {twice}. Give each image one.", path)
    if ids.judgements is not None:
        found = Embeddings(images[usable], vectors if usable.all() else vectors[usable], unknown_ids)
        return _with_shared_vectors(found, path, ids.catalogue, ids.judgements, notes)
    if unknown_ids:
        notes.append(
            Note(str(path), f"{counted(len(unknown_ids), 'id')} matched no label: {examples(unknown_ids)}.")
        )
        usable &= images < len(ids.catalogue)
    return Embeddings(images[usable], vectors if usable.all() else vectors[usable], unknown_ids)


def _with_shared_vectors(
    found: Embeddings, path: Path, catalogue: Catalogue, judgements: Judgements, notes: list[Note]
) -> Embeddings:
    """An id that names both a query and a page has one vector. It is the page's too if the page is judged."""
    shared = {
        row: catalogue.positions[catalogue.ids[entry]]
        for row, entry in enumerate(found.images.tolist())
        if entry in catalogue.queries and catalogue.ids[entry] in catalogue.positions
    }
    if not shared:
        return found
    names = examples([catalogue.ids[page] for page in shared.values()])
    message = (
        f"A query and a page share an id, and so one vector: {names}. Such a page is searched only if it is "
        "judged. Unless the query is that page, give the queries ids of their own."
    )
    notes.append(Note(str(path), message, problem=False))
    rows, pages = np.array(list(shared.items())).T
    judged = np.isin(pages, judgements.result)
    vectors = np.concatenate([found.vectors, found.vectors[rows[judged]]])
    return Embeddings(np.append(found.images, pages[judged]), vectors, found.unknown_ids)


def _load(path: Path) -> tuple[list[str], NDArray[Any]]:
    check_file(path, limits.EMBEDDING_BYTES)
    try:
        if path.suffix.lower() == ".npy":
            report(path, "vectors, in the order of ids.txt")
            lines = read_text(path.with_name("ids.txt")).splitlines()
            return [line.strip() for line in lines if line.strip()], _array(
                lambda: path.open("rb"), "vectors"
            )
        with zipfile.ZipFile(path) as archive:
            held = [name.removesuffix(".npy") for name in archive.namelist()]
            if not {"ids", "vectors"} <= set(held):
                raise InputError(f"It needs the arrays ids and vectors, and has {examples(held) or 'none'}.")
            used = {"ids": "id", "vectors": "vector"}
            report(path, "NumPy arrays", used, [name for name in held if name not in used])
            vectors = _array(lambda: archive.open("vectors.npy"), "vectors")
            names = _array(lambda: archive.open("ids.npy"), "ids").ravel()
        if names.dtype.kind not in "USiu":
            raise InputError(f"The ids are {names.dtype}. Save them as text, with np.array(ids, dtype=str).")
        return (np.char.decode(names) if names.dtype.kind == "S" else names.astype(str)).tolist(), vectors
    except InputError as error:
        raise type(error)(error.note.message, error.note.file or path) from error
    except Exception as error:  # a damaged archive raises anything from BadZipFile to a tokenizer's error
        raise InputError(f"It is damaged or still being written ({error}). Save it again.", path) from error


def _array(opener: Callable[[], IO[bytes]], name: str) -> NDArray[Any]:
    """The header is checked first, so that a huge array is refused before any memory is taken."""
    with opener() as file:
        version = npy.read_magic(file)
        shape, _, dtype = (npy.read_array_header_1_0 if version == (1, 0) else npy.read_array_header_2_0)(
            file
        )
    if dtype.hasobject:
        fix = "np.array(ids, dtype=str)" if name == "ids" else "np.stack(vectors)"
        raise InputError(f"The {name} are Python objects, which are never unpickled. Save them with {fix}.")
    if len(shape) == 2 and shape[1] > limits.VECTOR_LENGTH:
        raise LimitError(
            f"The {name} have {shape[1]:,} values each, past the limit of {limits.VECTOR_LENGTH:,}."
        )
    if (size := math.prod(shape) * max(dtype.itemsize, 4)) > limits.EMBEDDING_BYTES:
        raise LimitError(limits.too_large(f"The array of {name}", size, limits.EMBEDDING_BYTES))
    with opener() as file:
        return npy.read_array(file, allow_pickle=False)
