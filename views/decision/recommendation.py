"""The recommendation as the app, the briefing and the report draw it."""

from markupsafe import Markup

from pagelens.scoring.wording.advice import Advice
from pagelens.views.elements.markup import render


def advice_html(advice: Advice, *, with_headline: bool = True) -> Markup:
    return render("recommendation", advice=advice, with_headline=with_headline)
