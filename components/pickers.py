"""Controls that several pages have, and what they show of the reader's choice."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import streamlit as st
from markupsafe import Markup

from pagelens.components import blocks
from pagelens.components.state import url
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.core.arrays import Ints
from pagelens.scoring.core.metric import AnyMetric
from pagelens.scoring.images.scores import ImageScores
from pagelens.views.images.lookup import find_image
from pagelens.views.scene import Scene

ALL = "(all)"


def model(
    scores: AnyScores, models: Sequence[ModelId], label: str = "Model", name: str = "model", **more: Any
) -> ModelId:
    return url.select(label, name, models, shown=scores.label, held=True, **more)


def metric(metrics: Sequence[AnyMetric], label: str = "Metric", name: str = "show", **more: Any) -> AnyMetric:
    by_key = {metric.key: metric for metric in metrics}
    return by_key[url.select(label, name, list(by_key), shown=lambda key: by_key[key].title, **more)]


def one_or_all(label: str, name: str, options: Sequence[str], **more: Any) -> str:
    """The chosen option, or nothing for all of them."""
    chosen = url.select(label, name, [ALL, *options], **more)
    return "" if chosen == ALL else chosen


def partition(scene: Scene[AnyScores], *, marks_median: bool = True, **more: Any) -> None:
    """The shell puts the choice into the next scene. To mark the median, every partition is scored."""
    scores = scene.scores
    if len(scores.partitions) > 1:
        typical = scores.median_partition() if marks_median else None
        url.select(
            "Partition",
            "partition",
            scores.partitions,
            scene.partition,
            shown=lambda name: f"{name} (leader's median)" if name == typical else name,
            held=True,
            **more,
        )


def image_search(*, by_words: bool = False) -> str:
    """A box for an image's id or file name. A list of every id would be too long to send to the browser."""
    text = url.text("image")
    label, hint = ("Find a query", "Its words or id") if by_words else ("Find an image", "Id or file name")
    st.text_input(label, placeholder=hint, **url.bound("image", text, default=""))
    return text if text.strip() else ""


def searched_image(
    scene: Scene[ImageScores], page: str, text: str, scored: Ints, draw: Callable[[int], Markup]
) -> None:
    """The image that a search names, or why it cannot be shown, and a button that ends the search."""
    found = find_image(scene, page, text, scored)
    st.button("Clear the search", icon=":material/close:", on_click=url.update, args=({"image": None},))
    blocks.show("searched image", found if isinstance(found, Markup) else draw(found))


class Part(NamedTuple):
    """A tab of a page."""

    title: str
    draw: Callable[[Scene[Any]], None]


def part(parts: Mapping[str, Part]) -> Part:
    return parts[url.tabs("Part", "part", {name: each.title for name, each in parts.items()})]
