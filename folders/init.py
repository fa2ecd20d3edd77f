"""A benchmark folder from files that lie elsewhere. They are copied, and never changed."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from pagelens.folders.check import PageCounter, source_readings
from pagelens.folders.importing.forms import require_segments, truth_formats
from pagelens.folders.importing.images import ImagePlan
from pagelens.folders.importing.pages import PagePlan, holds_pages, labelled_pages
from pagelens.folders.importing.plan import Files, Plan, ScanTest
from pagelens.folders.importing.splitting import SplittingPlan
from pagelens.folders.importing.tables import csv_file, lists_images
from pagelens.folders.inputs import file_stem, portable
from pagelens.folders.new_files import Content, add_files
from pagelens.scoring.base.benchmark import folder_name
from pagelens.scoring.core.notes import InputError, LimitError, Note, examples, quoted
from pagelens.scoring.core.readings import Reading, recording
from pagelens.scoring.readers.formats.files import children, files_under, full_suffix_of, stem_of
from pagelens.scoring.readers.formats.given import Cells, held_by
from pagelens.scoring.readers.formats.table import (
    NO_CHOICES,
    TableChoices,
    is_table_file,
    plain,
)
from pagelens.scoring.readers.images import recognise
from pagelens.scoring.readers.images.labels import LABELS
from pagelens.scoring.readers.splitting.segment_table import SCHEMA
from pagelens.scoring.readers.splitting.truth import holds_splitting
from pagelens.scoring.readers.splitting.truth_json import holds_baseline
from pagelens.scoring.readers.truth_formats import convert, without_converted
from pagelens.storage import write_atomic

RESULT_SET = "imported"


class ResultError(InputError):
    """An error in the result of one model."""

    model = ""


def init_folder(
    folder: Path,
    truth: Path | None,
    pdfs: Path | None,
    results: Sequence[tuple[str, Path]],
    count_pages: PageCounter,
    choices: TableChoices = NO_CHOICES,
    *,
    images: Path | None = None,
    result_choices: Mapping[str, TableChoices] | None = None,
    link: bool = False,
    readings: list[Reading] | None = None,
    is_scanned: ScanTest | None = None,
    batch: str = "",
) -> list[Note]:
    """Make a benchmark of the kind that the truth shows, or add to one.

    Args:
        folder: The benchmark folder.
        truth: The truth's file or folder. Each predicted column of a table becomes a model.
            With none, the PDFs or images are unlabelled.
        pdfs: The folder of a splitting benchmark's PDFs.
        results: Each model's name, and its file or folder.
        count_pages: Counts the pages of a PDF.
        choices: The truth's sheet and headers. Results share the headers, but never the truth's answers.
        images: The folder of an image benchmark's pictures.
        result_choices: By model, its own sheet and headers. One with no result lies in the truth's table.
        link: Allows hard links in place of copies, for sources that never change.
        readings: A list to which is added how each source was read.
        is_scanned: Tells a scanned PDF from a digital one, for the attribute `pdf`.
        batch: The attribute `batch` of the documents that are new.

    Returns:
        Notes on the source files.

    Raises:
        InputError: If a source cannot be used. Then nothing was written.
    """
    notes: list[Note] = []
    readings = [] if readings is None else readings
    with recording() as record:
        plan = _plan(folder, truth, choices, pdfs, images, count_pages, is_scanned, notes)
    if batch:
        if not isinstance(plan, SplittingPlan):
            raise InputError("--batch is for documents. For images, give their labels a column “batch”.")
        plan.name_batch(batch)
    readings += source_readings(without_converted(record), "The truth")
    used = {header for how in record.reports.values() for header, _ in how.used}
    files = {path: _stored(content) for path, content in plan.files.items()}
    for name, source, chosen in _models(plan, results, result_choices or {}):
        with recording() as record:
            planned = _result_files(plan, folder, name, source, chosen)
        readings += source_readings(record, f"Model {quoted(name)}")
        used |= {header for how in record.reports.values() for header, _ in how.used}
        for path, content in planned.items():
            if files.setdefault(path, content) != content:
                raise InputError(
                    f"Another result of {quoted(name)} has the same name. Name the models apart.", source
                )
    for column, header in choices.columns.items():
        if header and plain(header) not in map(plain, used):
            message = f"{quoted(header)} was chosen as the {column}, but no such column was read."
            notes.append(
                Note(str(truth or ""), f"{message} Check its spelling, and that it is no prediction.")
            )
    filled_in = {path: files.pop(path) for path in plan.placeholders}
    add_files(files, folder, link=link)
    for path, content in filled_in.items():
        write_atomic(path, content if isinstance(content, bytes) else content.read_bytes())
    return notes


def _stored(content: Content) -> Content:
    """A converted table exists only in memory, and is saved as CSV."""
    if isinstance(content, Path) and isinstance(held := held_by(content), Cells):
        return csv_file(dict(zip(held.header, held.columns, strict=True)))
    return content


def _plan(
    folder: Path,
    truth: Path | None,
    choices: TableChoices,
    pdfs: Path | None,
    images: Path | None,
    count_pages: PageCounter,
    is_scanned: ScanTest | None,
    notes: list[Note],
) -> Plan:
    if truth and not truth.exists():
        raise InputError("No such file or folder.", truth)
    if pdfs and images:
        raise InputError("A benchmark has either PDFs to split or images to classify. Give one of the two.")
    if truth is None:
        return _plan_without_truth(folder, choices, pdfs, images, count_pages, is_scanned, notes)
    if not holds_splitting(folder) and (table := labelled_pages(truth, choices, pdfs, count_pages)):
        return PagePlan(folder, table, choices, pdfs or images, notes)
    if converted := convert(truth, notes, truth_formats()):
        truth, sources = _converted_truth(converted.as_folder(truth))
        pdfs, images = (pdfs, images or converted.media) if sources else (pdfs or converted.media, images)
    else:
        sources = {} if pdfs else _image_truth(truth, choices, has_images=bool(images))
    _require_same_kind(folder, is_splitting=not sources)
    if sources:
        return ImagePlan(folder, truth, sources, choices, images, notes)
    if images:
        require_segments(truth, choices)
        raise InputError("It is no truth for images. If it states segments, give PDFs or no pages.", truth)
    return SplittingPlan(folder, truth, choices, pdfs, count_pages, is_scanned, notes)


def _plan_without_truth(
    folder: Path,
    choices: TableChoices,
    pdfs: Path | None,
    images: Path | None,
    count_pages: PageCounter,
    is_scanned: ScanTest | None,
    notes: list[Note],
) -> Plan:
    if not (pdfs or images or children(folder)):
        raise InputError("A new benchmark needs its PDFs, its images or its truth. Give one.", folder)
    is_splitting = bool(pdfs) or (not images and holds_splitting(folder))
    _require_same_kind(folder, is_splitting=is_splitting)
    if is_splitting:
        return SplittingPlan(folder, None, choices, pdfs, count_pages, is_scanned, notes)
    if not images and holds_pages(folder):
        return PagePlan(folder, None, choices, None, notes)
    return ImagePlan(folder, None, {}, choices, images, notes)


def _converted_truth(held: Path) -> tuple[Path, dict[str, Path]]:
    """The table that states a converted truth, and its files as `_image_truth` gives them."""
    files = {path.relative_to(held).as_posix(): path for path in files_under(held)}
    if "truth.csv" in files:
        return files["truth.csv"], {}
    return files.get("labels.csv") or files["qrels.csv"], files


def _image_truth(truth: Path, choices: TableChoices, *, has_images: bool) -> dict[str, Path]:
    """The files of an image or TREC truth by their place in a benchmark, or none for true segments."""
    if truth.is_dir() and holds_baseline(truth):
        return {}
    with recording():  # these trials are no part of what is reported
        if found := recognise.truth_files(truth, choices):
            return found
    # A table with unknown headers shows its kind by what is given with it, or by its cells.
    chosen = choices.columns.keys() - SCHEMA.spellings.keys()
    if not is_table_file(truth):
        return {}
    if chosen & {"query", "relevance"}:
        return {f"qrels{full_suffix_of(truth)}": truth}
    is_labels = has_images or chosen & LABELS.spellings.keys() or lists_images(truth, choices)
    return {f"labels{full_suffix_of(truth)}": truth} if is_labels else {}


def _require_same_kind(folder: Path, *, is_splitting: bool) -> None:
    holds_images = any(stem_of(path).lower() in ("labels", "qrels") for path in children(folder))
    has_splits = holds_splitting(folder)
    if (holds_images and not has_splits and (folder / "results").exists()) if is_splitting else has_splits:
        raise InputError("It holds a benchmark of another kind. Choose a new folder.", folder)


def _models(
    plan: Plan, results: Sequence[tuple[str, Path]], chosen: Mapping[str, TableChoices]
) -> list[tuple[str, Path, TableChoices]]:
    """The results that were given, and then the models in the truth's table."""
    models = [(name, source, chosen.get(name, NO_CHOICES)) for name, source in results]
    given = {name for name, _ in results}
    further = {name: choices for name, choices in chosen.items() if name not in given}
    if plan.truth.table is None:
        if further:
            raise InputError(f"Columns or sheets are chosen for {examples(further)}, which has no result.")
        return models
    if not any(plan.truth.lies_in(source) for _, source in results):
        shared = plan.truth.choices.columns
        taken = {header for choices in further.values() for header in choices.columns.values()}
        for name, found in plan.models_in_truth().items():
            own = {key: header for key, header in found.columns.items() if shared.get(key) != header}
            if name in further:
                further[name] = replace(further[name], columns=own | dict(further[name].columns))
            elif taken.isdisjoint(own.values()):
                further[f"{name} (truth table)" if name in given else name] = TableChoices(None, own)
    return models + [(name, plan.truth.table.path, choices) for name, choices in further.items()]


def _result_files(plan: Plan, folder: Path, name: str, source: Path, choices: TableChoices) -> Files:
    try:
        if not source.exists():
            raise InputError("No such file or folder.", source)
        return plan.result_files(_model_folder(folder / "results" / RESULT_SET, name), source, choices)
    except LimitError:
        raise
    except InputError as error:
        named = ResultError(error.note.message, error.note.file, error.choice)
        named.model = name
        raise named from error


def _model_folder(result_set: Path, name: str) -> Path:
    """A model that an earlier version stored keeps its name, even if Windows would refuse it."""
    stem = file_stem(folder_name(name), "model")
    is_stored = any(stem in (path.name, stem_of(path)) for path in children(result_set))
    return result_set / (stem if is_stored else portable(stem))
