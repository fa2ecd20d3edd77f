"""The drops from `clean` on the Overview, and the part of the Errors page that has their pages."""

from functools import partial

import streamlit as st

from pagelens.components import blocks, pickers
from pagelens.components.state import url
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.splitting.findings.conditions import drops
from pagelens.scoring.splitting.scores import SplitScores
from pagelens.views.scene import Scene
from pagelens.views.splitting.conditions import (
    drop_table,
    drops_of,
    in_both_conditions,
    largest_drop,
    sentence,
)

_PACKETS_PER_PAGE = 3


def drop_panel(scene: Scene[AnyScores]) -> None:
    """The sentence is about the best model that was run in another condition."""
    scores = scene.scores
    if drops_of(scores):
        largest = next(filter(None, (largest_drop(scores, model) for model in scores.ranked())))
        blocks.section("Change from clean", sentence(scores, largest))
        blocks.table("drops", drop_table(scene))


def condition_pages(scene: Scene[SplitScores]) -> None:
    scores, found = scene.scores, drops(scene.scores)
    models = [model for model in scores.ranked() if largest_drop(scores, model)]
    with blocks.row(vertical_alignment="center"):
        answer = st.container()
        model = pickers.model(scores, models, width=220, label_visibility="collapsed")
        own = {drop.condition: drop for drop in found if drop.model == model}
        drop = own[
            url.select(
                "Condition", "condition", list(own), held=True, width=160, label_visibility="collapsed"
            )
        ]
    with answer:
        blocks.text("drop", sentence(scores, drop), "lead")
    blocks.listing("packets", drop.pairs, _PACKETS_PER_PAGE, partial(in_both_conditions, scene, drop))
