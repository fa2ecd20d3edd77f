"""The Similarity page's part on copies and leaks."""

from pagelens.components import blocks
from pagelens.components.server.pictures import RoutedPictures, renderer
from pagelens.components.state import url
from pagelens.media.copies import find_copies
from pagelens.scoring.images.findings.copies import examined, without_copies
from pagelens.scoring.images.scores import ImageScores
from pagelens.views.elements.markup import render
from pagelens.views.images.copies import WITHOUT_COPIES, effect_table, side_by_side, summary
from pagelens.views.scene import Scene

_UNASKED_UP_TO = 5000
_GROUPS_SHOWN = 6


def draw(scene: Scene[ImageScores]) -> None:
    assert isinstance(scene.pictures, RoutedPictures)
    scores, count = scene.scores, scene.scores.benchmark.catalogue.image_count
    question = f"Look for copies. That reads all {count:,} pictures once, which takes a while"
    if count > _UNASKED_UP_TO and not url.toggle(question, "search"):
        return
    copies = find_copies(scores.benchmark, renderer(), confined=scene.pictures.confined)
    groups = examined(scores.benchmark, copies.groups)
    lead, *more = summary(copies, groups)
    rule = "A copy may be rescaled or recompressed. A form that was filled in twice is no copy."
    blocks.show("copies found", render("verdict", lead=lead, more=[" ".join(more), rule], links=[]))
    if groups:
        blocks.listing("copies", groups, _GROUPS_SHOWN, lambda shown: side_by_side(scene, shown))
    if without := without_copies(scores, copies):
        blocks.section("Scores without the copies", WITHOUT_COPIES)
        blocks.table("without copies", effect_table(scores, without))
