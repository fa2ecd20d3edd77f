"""The benchmark in a few slides for a projector, and as one file to send."""

import streamlit as st

from pagelens.components import blocks
from pagelens.components.frame.shell import Page
from pagelens.components.server.pictures import RoutedPictures, renderer
from pagelens.components.state import url
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.views.briefing.deck import TITLES, build_deck, examples
from pagelens.views.briefing.drawing import deck_html
from pagelens.views.briefing.slides import Choices
from pagelens.views.decision.terms import typed_terms
from pagelens.views.elements.markup import paragraph
from pagelens.views.report.page import Report, who_is_who
from pagelens.views.scene import Scene

_CANDIDATES, _LONGEST_CONCLUSION = 100, 300


def draw(scene: Scene[AnyScores]) -> None:
    blocks.heading("Briefing")
    slides = st.container()
    with st.expander("Edit the slides", icon=":material/edit:"):
        choices = _edit(scene)
    with slides:
        blocks.show("deck", deck_html(scene, build_deck(scene, choices, typed_terms(scene))))
    _offer_report(scene, choices)


def _edit(scene: Scene[AnyScores]) -> Choices:
    scores, configured = scene.scores, scene.scores.benchmark.config.conclusion
    conclusion, hidden = url.text("conclusion", configured), url.choices("hide", list(TITLES), [])
    st.text_input(
        "Your conclusion",
        placeholder="We propose to switch in March.",
        max_chars=max(_LONGEST_CONCLUSION, len(conclusion)),
        **url.bound("conclusion", conclusion, default=configured),
    )
    st.multiselect(
        "Hidden slides",
        list(TITLES),
        format_func=TITLES.__getitem__,
        placeholder="None",
        **url.bound("hide", hidden),
    )
    chosen = {}
    with blocks.row():
        for key, example in examples(scene, typed_terms(scene)).items():
            items = {scores.item_name(item): item for item in example.candidates[:_CANDIDATES]}
            titles = {"": "Chosen by rule"} | {name: scores.item_title(item) for name, item in items.items()}
            if name := url.select(TITLES[key], key, list(titles), shown=titles.__getitem__):
                chosen[key] = items[name]
    return Choices(chosen, hidden, conclusion)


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
