"""The images behind a kind of error, and the labels that the models doubt."""

from collections.abc import Sequence

from markupsafe import Markup

from pagelens.scoring.analysis.gains import NO_RESULTS, NOT_FOUND, PARTLY_FOUND, RANKED_LOW
from pagelens.scoring.images.findings.suspects import Suspect
from pagelens.scoring.images.scores import ImageScores
from pagelens.views.elements.markup import render
from pagelens.views.elements.tables import Cell, Column, Table, share_cell, text_column
from pagelens.views.images.tiles import Line, image_tile
from pagelens.views.scene import Scene

QUERY_ERRORS = {
    RANKED_LOW: "A relevant result stands below a worse one. Reranking can fix this.",
    PARTLY_FOUND: "Some relevant results are missing. Reranking cannot add them.",
    NOT_FOUND: "No result is known to be relevant. Reranking cannot help.",
    NO_RESULTS: "The model returned nothing for these queries.",
}


def suspect_table(scores: ImageScores, listed: Sequence[Suspect]) -> Table:
    catalogue = scores.benchmark.catalogue

    def row(suspect: Suspect) -> list[Cell]:
        image, backers = suspect.image, ", ".join(map(scores.label, suspect.backers))
        texts = (catalogue.ids[image], catalogue.class_name(image), suspect.proposed, backers)
        return [*map(Cell, texts), share_cell(suspect.doubt)]

    titles = ("Image", "The label says", "Proposed", "Proposed by")
    return Table("Suspect labels", [*map(text_column, titles), Column("Doubt")], listed, row)


def suspect_gallery(scene: Scene[ImageScores], shown: Sequence[Suspect]) -> Markup:
    tiles = [image_tile(scene, suspect.image, [Line(f"Proposed: {suspect.proposed}")]) for suspect in shown]
    return render("gallery", tiles=tiles, wide=False)
