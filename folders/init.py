"""A benchmark folder from files that lie elsewhere. They are copied, and never changed."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from pagelens.folders.check import PageCounter
from pagelens.folders.importing.plan import Files, Plan
from pagelens.folders.importing.splitting import SplittingPlan
from pagelens.folders.inputs import file_stem, portable
from pagelens.folders.new_files import add_files
from pagelens.scoring.benchmark import folder_name
from pagelens.scoring.notes import InputError, LimitError, Note, examples, quoted
from pagelens.scoring.readers.formats.files import children, stem_of
from pagelens.scoring.readers.formats.table import NO_CHOICES, TableChoices

RESULT_SET = "imported"


class ResultError(InputError):
    """An error in the result of one model."""

    model = ""


def init_folder(
    folder: Path,
    truth: Path,
    pdfs: Path | None,
    results: Sequence[tuple[str, Path]],
    count_pages: PageCounter,
    choices: TableChoices = NO_CHOICES,
    *,
    images: Path | None = None,
    result_choices: Mapping[str, TableChoices] | None = None,
    link: bool = False,
) -> list[Note]:
    """Make a benchmark of the kind that the truth shows, or add to one.

    Args:
        folder: The benchmark folder.
        truth: The truth's file or folder. Each predicted column of a table becomes a model.
        pdfs: The folder of a splitting benchmark's PDFs.
        results: Each model's name, and its file or folder.
        count_pages: Counts the pages of a PDF.
        choices: The truth's sheet and headers. Results share the headers, but never the truth's answers.
        images: The folder of an image benchmark's pictures.
        result_choices: By model, its own sheet and headers. One with no result lies in the truth's table.
        link: Allows hard links in place of copies, for sources that never change.

    Returns:
        Notes on the source files.

    Raises:
        InputError: If a source cannot be used. Then nothing was written.
    """
    notes: list[Note] = []
    plan = _plan(folder, truth, choices, pdfs, images, count_pages, notes)
    files = dict(plan.files)
    for name, source, chosen in _models(plan, results, result_choices or {}):
        for path, content in _result_files(plan, folder, name, source, chosen).items():
            if files.setdefault(path, content) != content:
                raise InputError(
                    f"Another result of {quoted(name)} has the same name. Name the models apart.", source
                )
    add_files(files, folder, link=link)
    return notes


def _plan(
    folder: Path,
    truth: Path,
    choices: TableChoices,
    pdfs: Path | None,
    images: Path | None,
    count_pages: PageCounter,
    notes: list[Note],
) -> Plan:
    if images:
        raise InputError("This truth is about PDFs, so it takes no images.", images)
    return SplittingPlan(folder, truth, choices, pdfs, count_pages, notes)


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
