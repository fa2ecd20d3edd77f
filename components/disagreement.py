"""What only one of two models gets right, and what both get wrong, as pages."""

import re
import string
from collections.abc import Mapping, Sequence, Sized
from functools import partial

from pagelens.components import blocks, pickers
from pagelens.components.state import url
from pagelens.scoring.analysis.comparison import Comparison
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.base.scores import Change
from pagelens.scoring.core.metric import AnyMetric
from pagelens.scoring.wording.sentences import in_partition
from pagelens.views.kinds import views_of
from pagelens.views.scene import Scene


def disagreement(
    scene: Scene[AnyScores], comparison: Comparison, metric: AnyMetric, groups: Sequence[str]
) -> None:
    """`groups` are the types or classes to filter by."""
    views, a, b = views_of(scene), comparison.a, comparison.b
    found = views.disagreements(a, b, metric, url.choice("group", groups, ""))
    label, where = scene.scores.label, in_partition(scene.scores, scene.partition)
    blocks.section(f"Disagreement{where}", found.rule, key="disagreement")
    with blocks.row():
        change = _pick_change(found.cases, _as_text(label(a)), _as_text(label(b)))
        if groups:
            noun = views.group_noun.capitalize()
            pickers.one_or_all(noun, "group", sorted(groups), width=260, label_visibility="collapsed")
    draw = partial(found.draw, change)
    blocks.listing("disagreement", found.cases[change], found.per_page, draw, "There is no such case.")


def _pick_change(found: Mapping[Change, Sized], baseline: str, challenger: str) -> Change:
    names: dict[Change, str] = {
        "fixed": f"Only {challenger} is right",
        "broke": f"Only {baseline} is right",
        "both": "Both wrong",
    }
    titles = {change: f"{title} ({len(found[change]):,})" for change, title in names.items()}
    return url.tabs("Cases", "change", titles, next((change for change in titles if found[change]), None))


def _as_text(name: str) -> str:
    """Streamlit reads a tab's title as Markdown, in which a backslash disarms any ASCII punctuation."""
    return re.sub(f"[{re.escape(string.punctuation)}]", r"\\\g<0>", name)
