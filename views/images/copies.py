"""Copies side by side, and the scores without them."""

from collections.abc import Sequence

from markupsafe import Markup

from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.core.notes import counted, examples
from pagelens.scoring.images.findings.copies import Copies, CopyGroup
from pagelens.scoring.images.scores import ImageScores
from pagelens.scoring.wording import numbers
from pagelens.views.elements.markup import render
from pagelens.views.elements.tables import Cell, Column, Table, model_cell, score_cell, text_column
from pagelens.views.images.tiles import Line, image_tile
from pagelens.views.scene import Scene

WITHOUT_COPIES = "Images that have a copy are not tested here. The gallery and the models stay as they are."
_DRAWN_OF_A_GROUP = 6


def summary(copies: Copies, groups: Sequence[CopyGroup]) -> list[str]:
    """The finding, and then what qualifies it."""
    searched = counted(copies.compared, "image")
    if not copies.compared:
        said = ["There are no pictures to compare."]
    elif not groups:
        said = [f"There are no copies among {searched}."]
    else:
        images = sum(len(group.images) for group in groups)
        said = [f"Of {searched}, {images:,} are copies, in {counted(len(groups), 'group')}."]
    if leaking := sum(bool(group.leaks) for group in groups):
        said.append(f"{counted(leaking, 'group crosses', 'groups cross')} from training to test.")
    if disagreeing := sum(len(group.labels) > 1 for group in groups):
        said.append(f"{counted(disagreeing, 'group disagrees', 'groups disagree')} on the label.")
    if copies.blank:
        said.append(f"{counted(copies.blank, 'blank page was', 'blank pages were')} not compared.")
    if copies.unreadable:
        said.append(f"{counted(copies.unreadable, 'picture')} could not be read.")
    return said


def faults(group: CopyGroup) -> list[str]:
    said = []
    if len(group.labels) > 1:
        said.append(f"The labels disagree: {examples(group.labels)}.")
    if group.leaks:
        noun = "partition" if len(group.leaks) == 1 else "partitions"
        said.append(f"It crosses from training to test in {noun} {examples(group.leaks)}.")
    return said


def side_by_side(scene: Scene[ImageScores], groups: Sequence[CopyGroup]) -> Markup:
    def drawn(group: CopyGroup) -> dict[str, object]:
        shown = group.images[:_DRAWN_OF_A_GROUP]
        tiles = [image_tile(scene, image, [Line(scene.scores.item_name(image))]) for image in shown]
        return {
            "count": len(group.images),
            "shown": len(shown),
            "faults": faults(group),
            "gallery": render("gallery", tiles=tiles, wide=True),
        }

    return render("copies", groups=[drawn(group) for group in groups])


def effect_table(scores: ImageScores, without: ImageScores) -> Table:
    metrics = scores.main_metrics()

    def row(model: ModelId) -> list[Cell]:
        cells = [model_cell(scores, model)]
        for metric in metrics:
            before, after = scores.value(model, metric), without.value(model, metric)
            change = (
                "" if before is None or after is None else numbers.signed_with_unit(metric, after - before)
            )
            cells += [score_cell(metric, before), score_cell(metric, after, detail=change)]
        return cells

    columns = [
        Column(metric.title, metric.key + suffix, detail=detail)
        for metric in metrics
        for suffix, detail in (("", "all images"), ("_without_copies", "without copies"))
    ]
    return Table("Scores without copies", [text_column("Model"), *columns], scores.standings(), row)
