"""The benchmark in a few slides for a projector, and as files to send."""

import streamlit as st

from pagelens.components import blocks
from pagelens.components.frame.shell import Page
from pagelens.components.saving import save_button, saved_outcome
from pagelens.components.sending import offer_files
from pagelens.components.state import url
from pagelens.folders.saved_terms import save_conclusion
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.views.briefing.deck import build_deck, examples
from pagelens.views.briefing.drawing import deck_html
from pagelens.views.briefing.slides import TITLES, Choices
from pagelens.views.decision.terms import typed_terms
from pagelens.views.scene import Scene

_CANDIDATES, _LONGEST_CONCLUSION = 100, 300


def draw(scene: Scene[AnyScores]) -> None:
    blocks.heading("Briefing")
    slides = st.container()
    with st.expander("Edit the slides", icon=":material/edit:"):
        choices = _edit(scene)
    with slides:
        blocks.show("deck", deck_html(scene, build_deck(scene, choices, typed_terms(scene))))
    offer_files(scene, choices)


def _edit(scene: Scene[AnyScores]) -> Choices:
    scores, configured = scene.scores, scene.scores.benchmark.config.conclusion
    conclusion, hidden = url.text("conclusion", configured), url.choices("hide", list(TITLES), [])
    with blocks.row():
        st.text_input(
            "Your conclusion",
            placeholder="We propose to switch in March.",
            max_chars=max(_LONGEST_CONCLUSION, len(conclusion)),
            **url.bound("conclusion", conclusion, default=configured),
        )
        if conclusion != configured:
            save_button(scores, conclusion, save_conclusion)
    saved_outcome(scores, conclusion)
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


PAGE = Page("briefing", "Briefing", "co_present", draw, options=())
