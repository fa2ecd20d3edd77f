"""Running models and writing reports, from Python as from the commands of the same names.

They need pictures or the network, and so they are not part of `pagelens.scoring`.
"""

import os
from contextlib import ExitStack, closing
from pathlib import Path

from pagelens.media.pictures import Renderer
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.core.notes import InputError
from pagelens.storage import write_atomic
from pagelens.views.report.page import Report

__all__ = ["report"]


def report(
    scores: AnyScores,
    out: str | os.PathLike[str],
    *,
    everything: bool = False,
    images: bool = True,
    anonymise: bool = False,
    cache: bool = True,
) -> Path:
    """Write one HTML file that opens offline.

    Args:
        scores: What `score` or `evaluate` returned.
        out: The file to write. Its name ends in `.html`.
        everything: List every document, image or query, and not only the worst.
        images: False leaves out the pictures of pages, as for confidential documents.
        anonymise: Replace the names of documents and models.
        cache: False keeps no picture or download on disk.

    Returns:
        The path of the file.

    Raises:
        InputError: If the file's name has another ending.
    """
    path = Path(out).expanduser()
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError("A report's name must end in .html.", path)
    with ExitStack() as stack:
        renderer = stack.enter_context(closing(Renderer(keep=cache))) if images else None
        content = Report(scores, scores.first_partition, renderer, anonymise, everything=everything).html()
    write_atomic(path, content)
    return path
