"""`pagelens report`"""

from contextlib import ExitStack, closing
from pathlib import Path
from typing import Annotated

import typer

from pagelens import scoring
from pagelens.cli.options import Folder, NoCache, ResultSet, with_settings
from pagelens.cli.terminal import say, showing_progress
from pagelens.scoring.core import limits
from pagelens.scoring.core.notes import InputError
from pagelens.scoring.core.settings import Settings
from pagelens.storage import write_atomic


@with_settings
def report(
    folder: Folder,
    out: Annotated[Path, typer.Option(metavar="FILE.html", help="The file to write.")],
    results: ResultSet = None,
    everything: Annotated[
        bool, typer.Option("--all", help="List every document, image or query, not only the worst.")
    ] = False,
    no_images: Annotated[
        bool, typer.Option("--no-images", help="Leave out page images, as for confidential documents.")
    ] = False,
    anonymise: Annotated[
        bool, typer.Option("--anonymise", help="Replace the names of documents and models.")
    ] = False,
    no_cache: NoCache = False,
    *,
    settings: Settings,
) -> None:
    """Write one HTML file that opens offline."""
    from pagelens.media.pictures import Renderer
    from pagelens.views.report.page import Report, who_is_who

    if out.suffix.lower() not in (".html", ".htm"):
        raise InputError("A report's name must end in .html.", out)
    with showing_progress(), ExitStack() as stack:
        renderer = None if no_images else stack.enter_context(closing(Renderer(keep=not no_cache)))
        scores = scoring.score(folder, settings, results=results)
        content = Report(scores, scores.first_partition, renderer, anonymise, everything=everything).html()
    write_atomic(out, content)
    say(f"Wrote {out} ({len(content) / 10**6:.1f} MB).")
    for sentence in who_is_who(scores) if anonymise else ():
        say(sentence)
    if len(content) >= limits.REPORT_BYTES:
        say(f"That is over {limits.REPORT_BYTES // 10**6} MB even without pictures. Choose fewer results.")
