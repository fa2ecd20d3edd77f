"""Running models and writing reports, from Python as from the commands of the same names.

They need pictures or the network, and so they are not part of `pagelens.scoring`.
"""

import os
import warnings
from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pagelens.media.pictures import Renderer
from pagelens.media.sources import NoFileNamedError
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.core.notes import InputError
from pagelens.storage import write_atomic
from pagelens.views.report.page import Report

if TYPE_CHECKING:
    from pagelens.runners.execute import Outcome

__all__ = ["report", "run"]


def run(folder: str | os.PathLike[str], models: str | Sequence[str] = (), **options: Any) -> "Outcome":
    """Run models on a benchmark folder, and save their results there as the set live/NAME.

    Args:
        folder: The benchmark folder.
        models: A model's name, or several. By default, those of the config.
        options: The options of `pagelens run`: `name`, `note`, `resume`, `sweep`, `fine_tune`, `backbone`,
            `timeout`, `dry_run`, `yes` and `jobs`; and the lists `params`, `documents`, `partitions`, `where`
            and `train_where`, which are written as on the command line: `params=["window=10"]`.

    Returns:
        The `run`, whose `result_set` can be given to `score`, and a sentence for each of its `failures`.

    Raises:
        InputError: If a model or an option cannot be used, or if calls would be paid and `yes` is not set.
    """
    from pagelens.runners.execute import run_models  # slow to import, and a report does without it

    return run_models(Path(folder), models, **options)


def report(
    scores: AnyScores,
    out: str | os.PathLike[str],
    *,
    everything: bool = False,
    images: bool = True,
    anonymise: bool = False,
    cache: bool = True,
) -> Path:
    """Write one HTML file that opens offline, or the briefing as a PowerPoint file.

    Args:
        scores: What `score` or `evaluate` returned.
        out: The file to write. Its name ends in `.html` or `.pptx`.
        everything: List every document, image or query, and not only the worst. It is for HTML only.
        images: False leaves out the pictures of pages, as for confidential documents.
        anonymise: Replace the names of documents and models.
        cache: False keeps no picture or download on disk.

    Returns:
        The path of the file.

    Raises:
        InputError: If the file's name has another ending, or if `everything` is asked of a deck.

    Warns:
        UserWarning: If the file lacks pictures that it should show, as when PDFs are missing.
    """
    path = Path(out).expanduser()
    is_deck = path.suffix.lower() == ".pptx"
    if not is_deck and path.suffix.lower() not in (".html", ".htm"):
        raise InputError("A report's name must end in .html, or in .pptx for PowerPoint.", path)
    if is_deck and everything:
        raise InputError("Slides cannot list the whole benchmark. Write a .html file for that.", path)
    with ExitStack() as stack:
        renderer = stack.enter_context(closing(Renderer(keep=cache))) if images else None
        made = Report(scores, scores.first_partition, renderer, anonymise, everything=everything)
        content = made.pptx() if is_deck else made.html()
    write_atomic(path, content)
    if faults := [str(fault) for fault in made.faults if not isinstance(fault, NoFileNamedError)]:
        warnings.warn(f"{path.name} lacks the pictures of some pages. {min(faults)}", stacklevel=2)
    return path
