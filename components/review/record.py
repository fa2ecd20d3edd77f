"""The record of a review: the log of corrections, what they did to each model, and the downloads."""

from pathlib import Path

from pagelens.components import blocks
from pagelens.components.server.pictures import RoutedPictures, renderer
from pagelens.components.state import editing, url
from pagelens.components.state.editing import Editor
from pagelens.components.state.events import Event
from pagelens.folders.segment_pdfs import SegmentPdfs
from pagelens.scoring.analysis.correction_history import taking_back
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.splitting.benchmark import SplitBenchmark
from pagelens.views import corrections
from pagelens.views.corrections import with_reverts
from pagelens.views.exports.files import formula_in, row_file, truth_file
from pagelens.views.kinds import views_of
from pagelens.views.scene import Scene

_ROWS = 25


def log(scene: Scene[AnyScores]) -> None:
    table, editor = corrections.log_table(scene.scores, views_of(scene).review_link), editing.editor()
    if not table.items:
        blocks.text("empty log", "The log is empty. It will list each correction, with who made it and when.")
    elif editor:
        advice = "Revert takes back a whole row. The item's row before it can then be reverted in turn."
        blocks.section("The log", f"The newest change is first. {advice}")
        table = with_reverts(table, scene.scores.reviewed.corrections)
        blocks.table("log", table, _ROWS, on_event=lambda event: _revert(editor, event))
    else:
        blocks.section("The log", "The newest change is first.")
        blocks.table("log", table, _ROWS)


def effect(scene: Scene[AnyScores]) -> None:
    if not (scene.scores.correction_count and scene.scores.applicable()):
        blocks.text(
            "no effect", "Once the truth is corrected, this shows how each model's score has changed."
        )
        return
    blocks.section("What the corrections did", "Each model's score with and without them.")
    blocks.table("effect", corrections.effect_table(scene.scores))


def _revert(editor: Editor, event: Event) -> None:
    item, saved = event.data["item"], editor.benchmark.corrections
    if not any(entry.event == event.id for entry in saved.of(item)):
        editor.save(taking_back(saved, item, event.id), based_on={item: event.data["revision"]})


_TRUTH = "(truth)"


def exports(scene: Scene[AnyScores]) -> None:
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
