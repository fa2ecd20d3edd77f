"""What a dropped file or folder is, whichever box it was dropped on."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pagelens.folders.check import PageCounter
from pagelens.folders.importing.plan import source_of
from pagelens.folders.uploads.parts import Role
from pagelens.media.sources import PictureError
from pagelens.scoring.core.notes import InputError
from pagelens.scoring.readers.formats.files import PICTURE_SUFFIXES, children, files_under, stem_of, suffix_of
from pagelens.scoring.readers.formats.table import TABLE_SUFFIXES, Schema, is_table_file, read_table
from pagelens.scoring.readers.splitting.response_files import vendor_of
from pagelens.scoring.readers.splitting.segment_table import SCHEMA

TRUTH_NAMES = ("inputs", "annotations", "huggingface", "truth", "labels", "qrels")

_COMPANIONS = ("files", "ids")
_ABOUT_PICTURES = ("metadata", "attributes", "pages")
_RENAMES = Schema({"from": "", "to": ""}, required=[["from"], ["to"]])
_PDF_HEADER_WITHIN = 1024


class Seen(NamedTuple):
    what: str
    """It completes the sentence "This is …"."""
    boxes: tuple[Role, ...]
    """Where it can be used."""


def recognise(path: Path) -> Seen | None:
    """None for what only a reader can judge."""
    if path.is_dir():
        return _folder(path)
    if suffix_of(path) in PICTURE_SUFFIXES:
        return Seen("a PDF" if is_pdf(path) else "an image", ("pages",))
    if vendor := vendor_of(path):
        return Seen(f"a response from {vendor}", ("model",))
    if is_companion(path) or suffix_of(path) in (".npy", ".npz"):
        return Seen("part of a model's results", ("model",))
    if suffix_of(path) not in TABLE_SUFFIXES:
        return None
    if _reads_as(path, SCHEMA):
        return Seen("a table of segments or pages", ("truth", "model"))
    return Seen("a label map", ("label_map",)) if _reads_as(path, _RENAMES) else None


def _folder(folder: Path) -> Seen | None:
    names = set(map(plain_stem, children(folder)))
    if "results" in names and names.intersection(TRUTH_NAMES):
        return Seen("a benchmark folder", ("truth",))
    if vendors := vendors_in(folder):
        return Seen(f"a zip of responses from {' and '.join(sorted(vendors))}", ("model",))
    if (files := list(files_under(folder))) and all(suffix_of(path) in PICTURE_SUFFIXES for path in files):
        return Seen(f"a zip of {'PDFs' if all(map(is_pdf, files)) else 'images'}", ("pages",))
    return None


def is_working_folder(folder: Path) -> bool:
    """Whether a folder holds several parts, and is not laid out as a benchmark."""
    entries = children(folder)
    names = set(map(plain_stem, entries))
    has_truth = bool(names.intersection(TRUTH_NAMES))
    if has_truth:
        entries = [entry for entry in entries if entry.name not in ("results", "pdfs", "images")]
    files = [path for entry in entries if entry.name != "inputs" for path in files_of(entry)]
    has_pdfs = any(map(is_pdf, files))
    if has_truth and names & {"results", "benchmark_config"} and not ("truth" in names and has_pdfs):
        return False
    tables = _tables_in(folder)
    if vendors := set(filter(None, map(vendor_of, files))):
        return len(vendors) > 1 or has_pdfs or has_truth or any(_reads_as(path, SCHEMA) for path in tables)
    return has_pdfs and ("truth" in names if has_truth else bool(tables))


def _tables_in(folder: Path) -> list[Path]:
    return [path for path in children(folder) if is_table(path) and plain_stem(path) not in _ABOUT_PICTURES]


def pdf_fault(path: Path, count_pages: PageCounter) -> str:
    """Why a file that is named as a PDF cannot serve as one. Blank if it can."""
    with path.open("rb") as stream:
        start = stream.read(_PDF_HEADER_WITHIN)
    # The renderer would lay a web page out, and count its pages.
    if b"%PDF-" not in start:
        is_html = b"<html" in start.lower() or b"<!doctype html" in start.lower()
        return "It is a web page, and not a PDF." if is_html else "It is not a PDF."
    try:
        count_pages(source_of(path))
    except PictureError as error:
        return str(error)
    return ""


def vendors_in(path: Path) -> set[str]:
    return {vendor for file in files_of(path) if (vendor := vendor_of(file))}


def files_of(path: Path) -> list[Path]:
    return list(files_under(path)) if path.is_dir() else [path]


def is_pdf(path: Path) -> bool:
    return path.suffix.lower() == ".pdf"


def is_table(path: Path) -> bool:
    return is_table_file(path) and not is_companion(path)


def is_companion(path: Path) -> bool:
    """`files.csv` names the documents of responses, and `ids.txt` the rows of an array."""
    return path.is_file() and plain_stem(path) in _COMPANIONS


def plain_stem(path: Path) -> str:
    return stem_of(path).lower()


def _reads_as(path: Path, schema: Schema) -> bool:
    with suppress(InputError):
        read_table(path, schema)
        return True
    return False
