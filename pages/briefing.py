"""The benchmark in a few steps for a projector, and as one file to send."""

import streamlit as st

from pagelens.components import blocks
from pagelens.components.frame.shell import Page
from pagelens.components.server.pictures import RoutedPictures, renderer
from pagelens.components.state import url
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.views.briefing.deck import Choices, deck, examples
from pagelens.views.briefing.steps import TITLES
from pagelens.views.decision.terms import typed_terms
from pagelens.views.elements.markup import paragraph
from pagelens.views.report.page import Report, who_is_who
from pagelens.views.scene import Scene

_CANDIDATES = 100


def draw(scene: Scene[AnyScores]) -> None:
    blocks.heading(scene.scores.benchmark.name)
    steps = st.container()
    with st.expander("Swap the examples", icon=":material/swap_horiz:"), blocks.row():
        choices = _pick_examples(scene)
    with steps:
        blocks.show("deck", deck(scene, choices, typed_terms(scene)))
    _offer_report(scene, choices)


def _pick_examples(scene: Scene[AnyScores]) -> Choices:
    choices = {}
    for example in examples(scene):
        by_name = {scene.scores.item_name(item): item for item in example.candidates[:_CANDIDATES]}
        titles = {name: scene.scores.item_title(item) for name, item in by_name.items()}
        chosen = url.select(TITLES[example.role], example.role, list(by_name), shown=titles.__getitem__)
        choices[example.role] = by_name[chosen]
    return choices


def _offer_report(scene: Scene[AnyScores], choices: Choices) -> None:
    assert isinstance(scene.pictures, RoutedPictures)
    blocks.section("Send it", "One file that opens offline: this briefing, the scores, and the worst pages.")
    with blocks.row(vertical_alignment="center"):
        button = st.container(width="content")
        everything = url.toggle(
            "The whole benchmark", "all", help="Every document, image or query, with a search."
        )
        hidden = url.toggle("Without pictures", "no_images", help="For confidential pages.")
        anonymise = url.toggle(
            "Without names", "anonymise", help="Of documents and models. Pictures may still show some."
        )
    report = Report(
        scene.scores,
        scene.partition,
        None if hidden else renderer(),
        anonymise,
        choices,
        scene.pictures.confined,
        everything,
        typed_terms(scene),
    )
    if anonymise:
        key = " ".join(["Only you see this key.", *who_is_who(scene.scores)])
        blocks.show("aliases", paragraph(key, "quiet"))
    with button:
        blocks.download("Download the report", "report.html", report.html, type="primary", mime="text/html")


PAGE = Page("briefing", "Briefing", "co_present", draw, options=())
