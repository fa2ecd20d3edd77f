"""`pagelens export`"""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from pagelens import scoring
from pagelens.cli.options import Folder, with_settings
from pagelens.cli.terminal import FAILED, say, showing_progress
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.core.notes import InputError, counted
from pagelens.scoring.core.settings import Settings
from pagelens.scoring.splitting.benchmark import SplitBenchmark
from pagelens.storage import write_atomic
from pagelens.views.exports.row_files import row_file, truth_file


@with_settings
def export(
    folder: Folder,
    truth: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the corrected truth as .csv or .xlsx.")
    ] = None,
    errors: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a row for each error as .csv, .xlsx or .jsonl.")
    ] = None,
    pdfs: Annotated[Path | None, typer.Option(metavar="DIR", help="Write a PDF for each segment.")] = None,
    model: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="Only this model's errors, and its segments in place of the truth's."
        ),
    ] = None,
    *,
    settings: Settings,
) -> None:
    """Write the corrected truth, a table of errors, or the segments as separate PDFs."""
    if not (truth or errors or pdfs):
        raise InputError("Say what to export: --truth FILE, --errors FILE or --pdfs DIR.")
    if truth and errors and truth.resolve() == errors.resolve():
        raise InputError("The truth and the errors need a file each.", truth)
    with showing_progress():
        scores = scoring.score(folder, settings, models=[model] if model else None)
        files = {}
        if truth:
            rows = scores.truth_rows()
            files[truth] = truth_file(truth, rows), len(rows)
        if errors:
            rows = scores.error_rows()
            files[errors] = row_file(errors, scores.error_columns, rows), len(rows)
        for path in files:
            if path.exists() and path.resolve().is_relative_to(scores.benchmark.folder):
                raise InputError(
                    "A file inside the benchmark is never overwritten. Choose another name.", path
                )
        is_complete = _write_pdfs(scores, pdfs, of_model=bool(model)) if pdfs else True
    if scores.benchmark.narrowed_to:
        say(f"This exports only the items where {scores.benchmark.narrowed_to}.")
    for path, (content, count) in files.items():
        write_atomic(path, content)
        say(f"Wrote {counted(count, 'row')} to {path}.")
    if not is_complete:
        raise typer.Exit(FAILED)


def _write_pdfs(scores: AnyScores, folder: Path, *, of_model: bool) -> bool:
    """Returns whether every document was exported."""
    from pagelens.folders.segment_pdfs import SegmentPdfs
    from pagelens.media.pictures import Renderer

    benchmark = scores.benchmark.require(SplitBenchmark, "A PDF for each segment")
    with closing(Renderer(workers=1)) as renderer:
        segments = SegmentPdfs(benchmark, renderer, scores.models[0] if of_model else None)
        say(f"Wrote {counted(segments.write(folder), 'PDF')} to {folder}.")
    if segments.omissions:
        say(f"Note: {segments.omissions}")
    if segments.skipped:
        say(f"{counted(len(segments.skipped), 'document')} could not be exported.")
        for note in segments.skipped:  # all of them, since no other command lists these
            say(f"Note: {note}")
    return not segments.skipped
