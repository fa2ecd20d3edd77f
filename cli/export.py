"""`pagelens export` and `pagelens report`, which write files to hand on."""

import warnings
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from pagelens import scoring
from pagelens.cli.model_choice import Models, ResultSets, say_left_out, score_chosen
from pagelens.cli.options import Folder, NoCache, with_settings
from pagelens.cli.terminal import FAILED, complain, say, showing_progress
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.core import limits
from pagelens.scoring.core.notes import InputError, counted
from pagelens.scoring.core.settings import Settings
from pagelens.scoring.splitting.benchmark import SplitBenchmark
from pagelens.storage import write_atomic
from pagelens.views.exports.files import row_file, truth_file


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


@with_settings
def report(
    folder: Folder,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The .html or .pptx file to write.")],
    results: ResultSets = None,
    model: Models = None,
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
    """Write a report that opens offline, or a PowerPoint deck."""
    # The views are slow to import, and most commands do without them.
    from pagelens import workflow
    from pagelens.views.report.page import who_is_who

    with showing_progress(), warnings.catch_warnings(record=True) as warned:
        scores = score_chosen(folder, settings, results, model)
        written = workflow.report(
            scores, out, everything=everything, images=not no_images, anonymise=anonymise, cache=not no_cache
        )
    size = written.stat().st_size
    say(f"Wrote {out} ({size / 10**6:.1f} MB).")
    for warning in warned:
        complain(f"Warning: {warning.message}")
    say_left_out(scores, model)
    for sentence in who_is_who(scores) if anonymise else ():
        say(sentence)
    if size >= limits.REPORT_BYTES:
        say(f"That is over {limits.REPORT_BYTES // 10**6} MB even without pictures. Choose fewer results.")
