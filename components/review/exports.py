"""What `pagelens export` writes, as downloads."""

from pathlib import Path

from pagelens.components import blocks
from pagelens.components.server.pictures import RoutedPictures, renderer
from pagelens.components.state import url
from pagelens.folders.segment_pdfs import SegmentPdfs
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.splitting.benchmark import SplitBenchmark
from pagelens.views.exports.row_files import formula_in, row_file, truth_file
from pagelens.views.scene import Scene

_TRUTH = "(truth)"


def draw(scene: Scene[AnyScores]) -> None:
    scores = scene.scores
    if rows := scores.truth_rows():
        blocks.section(
            "The truth", "With every correction, as a table that pagelens reads. Drafts are left out."
        )
        name = Path("truth.xlsx" if formula_in(rows) else "truth.csv")
        blocks.download("Download the truth", name.name, lambda: truth_file(name, rows), type="secondary")
    else:
        blocks.section("The truth", "Nothing is labelled yet, so there is no truth to download.")
    if scores.applicable():
        blocks.section("The errors", "A row for each error of each chosen model, under the settings in use.")
        blocks.download(
            "Download the errors",
            "errors.csv",
            lambda: row_file(Path("errors.csv"), scores.error_columns, scores.error_rows()),
            type="secondary",
        )
    if scores.benchmark.kind == SplitBenchmark.kind:
        _segments(scene)


def _segments(scene: Scene[AnyScores]) -> None:
    assert isinstance(scene.pictures, RoutedPictures)
    scores, confined = scene.scores, scene.pictures.confined
    benchmark = scores.benchmark.require(SplitBenchmark, "A PDF for each segment")
    blocks.section("The segments", "A PDF for each segment, in a folder for each document.")
    models = {str(model): model for model in scores.standings()}
    with blocks.row():
        chosen = url.select(
            "Segments of",
            "segments",
            [_TRUTH, *models],
            shown=lambda name: scores.label(models[name]) if name in models else "The truth",
            width=320,
        )
        blocks.download(
            "Download the PDFs",
            "segments.zip",
            lambda: SegmentPdfs(benchmark, renderer(), models.get(chosen), confined).zipped(),
            type="secondary",
        )
