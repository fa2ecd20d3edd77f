"""A deck as HTML."""

from markupsafe import Markup

from pagelens.media.pictures import MEDIUM
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.views.briefing.slides import Deck, Pages, Slide
from pagelens.views.elements.markup import render
from pagelens.views.scene import Scene


def deck_html(scene: Scene[AnyScores], deck: Deck, *, stacked: bool = False) -> Markup:
    """`stacked` slides stand one under another until they are presented."""
    footer = " · ".join(filter(None, [deck.name, deck.footer]))
    slides = [(slide_html(scene, slide, footer), slide.notes) for slide in deck.slides]
    return render("deck", slides=slides, stacked=stacked)


def slide_html(scene: Scene[AnyScores], slide: Slide, footer: str = "") -> Markup:
    figure, addresses = slide.figure, {}
    if isinstance(figure, Pages):
        found = scene.pictures.of_document(figure.document, figure.pages)
        routed = {page: f"{found['route']}/{page}/{MEDIUM}" for page in figure.pages if "route" in found}
        addresses = found.get("inline", routed)
    kind = type(figure).__name__
    return render("slide", slide=slide, kind=kind, pages=addresses, pictures=scene.pictures, footer=footer)
