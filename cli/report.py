"""`pagelens report`"""

from pathlib import Path
from typing import Annotated

import typer

from pagelens import scoring
from pagelens.cli.options import Folder, NoCache, ResultSet, with_settings
from pagelens.cli.terminal import say, showing_progress
from pagelens.scoring.core import limits
from pagelens.scoring.core.settings import Settings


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
    # The views are slow to import, and most commands do without them.
    from pagelens import workflow
    from pagelens.views.report.page import who_is_who

    with showing_progress():
        scores = scoring.score(folder, settings, results=results)
        written = workflow.report(
            scores, out, everything=everything, images=not no_images, anonymise=anonymise, cache=not no_cache
        )
    size = written.stat().st_size
    say(f"Wrote {out} ({size / 10**6:.1f} MB).")
    for sentence in who_is_who(scores) if anonymise else ():
        say(sentence)
    if size >= limits.REPORT_BYTES:
        say(f"That is over {limits.REPORT_BYTES // 10**6} MB even without pictures. Choose fewer results.")
