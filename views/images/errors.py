"""What image models get wrong most, and the labels that they doubt."""

from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.images.findings.suspects import Suspect, suspects
from pagelens.scoring.images.scores import ImageScores
from pagelens.views.elements.confusion import name_of, pair_counts
from pagelens.views.elements.tables import (
    Bar,
    Cell,
    Column,
    Table,
    share_cell,
    text_column,
    with_correction_links,
)
from pagelens.views.images.classes import images_link
from pagelens.views.images.tiles import Line, Tile, correction_link, image_tile
from pagelens.views.scene import Scene


def confused_pairs(scene: Scene[ImageScores], model: ModelId) -> Table:
    answers = scene.scores.classification(model, scene.partition)
    counts = pair_counts(answers.true[~answers.right], answers.predicted[~answers.right])
    most = max(counts.values(), default=0)

    def row(pair: tuple[int, int]) -> list[Cell]:
        true, predicted = (name_of(answers.classes, code) for code in pair)
        return [
            Cell(true),
            Cell(predicted),
            Cell(counts[pair], link=images_link(scene, model, true, predicted)),
            Cell(None, "", bar=Bar.within((0, most), counts[pair], zero=0, solid=True)),
            share_cell(counts[pair] / int((answers.true == pair[0]).sum())),
            Cell(
                counts[pair[::-1]],
                link=images_link(scene, model, predicted, true) if pair[::-1] in counts else "",
            ),
        ]

    columns = [text_column("True class"), text_column("Predicted as"), Column("Images")]
    columns += [
        Column("Beside the commonest pair", numeric=False, only="screen"),
        Column("Of the true class"),
    ]
    columns.append(Column("The other way round"))
    return Table("Most confused classes", columns, [pair for pair, _ in counts.most_common()], row)


def suspect_table(scene: Scene[ImageScores]) -> Table:
    scores, catalogue = scene.scores, scene.scores.benchmark.catalogue

    def row(suspect: Suspect) -> list[Cell]:
        image, backers = suspect.image, ", ".join(map(scores.label, suspect.backers))
        texts = (catalogue.ids[image], catalogue.class_name(image), suspect.proposed, backers)
        return [*map(Cell, texts), share_cell(suspect.doubt)]

    columns = [*map(text_column, ("Image", "The label says", "Proposed", "Proposed by")), Column("Doubt")]
    table = Table("Suspect labels", columns, suspects(scores), row)
    return with_correction_links(table, lambda suspect: correction_link(scene, suspect.image))


def suspect_tile(scene: Scene[ImageScores], suspect: Suspect) -> Tile:
    return image_tile(scene, suspect.image, [Line(f"Proposed: {suspect.proposed}")])
