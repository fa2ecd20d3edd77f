"""Every item of a benchmark, packed so that the browser unpacks and draws only those in view.

`assets/report/listings.js` reads what is written here.
"""

import base64
import gzip
import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, zip_longest
from typing import Any, Literal

import numpy as np
from markupsafe import Markup

from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.core.arrays import Floats
from pagelens.scoring.core.metric import AnyMetric
from pagelens.scoring.core.progress import advance
from pagelens.views.elements.colours import model_colour
from pagelens.views.elements.markup import render
from pagelens.views.scene import Pictures

_ITEMS_PER_CHUNK = 50


@dataclass(frozen=True)
class Listing:
    """The documents, or the test images or queries of one partition."""

    title: str
    drawn_as: Literal["document", "image", "query"]
    noun: tuple[str, str]
    partition: str
    metric: AnyMetric
    models: Sequence[ModelId]
    items: Sequence[int]
    """The worst first."""
    values: Floats
    """A row for each item and a column for each model. NaN stands for no score."""
    groups: Callable[[int], str]
    """The types or the class of an item, which the search covers."""
    detail: Callable[[int], object]
    """What the browser needs to draw an item."""
    pictured: Callable[[int], Sequence[int]]
    """The documents or images whose pictures an item shows."""
    picture: Callable[[Pictures, int], object]
    shared: Mapping[str, object] = field(default_factory=dict)
    """What the details of several items refer to."""


def worst_first(
    scores: AnyScores, metric: AnyMetric, models: Sequence[ModelId], partition: str
) -> tuple[list[int], Floats]:
    """The scored items and their rows of scores."""
    items, values = scores.item_values(metric, models, partition)
    order = scores.worst_items(partition, metric, models)
    return order, values[np.searchsorted(items, order)]


def packed_listings(scores: AnyScores, listings: Sequence[Listing]) -> Markup:
    """All but the pictures, so that the room for those is known before any is drawn."""
    return render("listings", listings=[_packed_listing(scores, listing) for listing in listings])


def listed_pictures(listings: Sequence[Listing], pictures: Pictures, partition: str) -> Markup:
    """Each picture once. The worst items of `partition` come first, while there is room."""
    found: dict[int, object] = {}
    for first in (True, False):
        turns = zip_longest(*(_wanted(each) for each in listings if (each.partition == partition) == first))
        wanted = list(filter(None, chain.from_iterable(turns)))
        for done, (listing, items) in enumerate(wanted):
            advance("Adding pictures", done, len(wanted))
            found |= {item: listing.picture(pictures, item) for item in items if item not in found}
    return render("listed_pictures", pictures=found)


def _wanted(listing: Listing) -> Iterator[tuple[Listing, Sequence[int]]]:
    return ((listing, listing.pictured(item)) for item in listing.items)


def _packed_listing(scores: AnyScores, listing: Listing) -> dict[str, Any]:
    items, chunks = listing.items, []
    for start in range(0, len(items), _ITEMS_PER_CHUNK):
        advance(f"Listing {listing.noun[1]}", start, len(items))
        chunks.append(_packed([listing.detail(item) for item in items[start : start + _ITEMS_PER_CHUNK]]))
    index = {
        "names": [scores.item_title(item) for item in items],
        "groups": [listing.groups(item) for item in items],
        "items": list(items),
        "values": np.ma.masked_invalid(listing.values.round(6)).tolist(),
        "shared": listing.shared,
    }
    return {
        "title": listing.title,
        "drawnAs": listing.drawn_as,
        "noun": listing.noun,
        "metric": {"title": listing.metric.title, "unit": listing.metric.unit, "sign": listing.metric.sign},
        "models": [[scores.label(model), model_colour(scores, model)] for model in listing.models],
        "index": _packed(index),
        "perChunk": _ITEMS_PER_CHUNK,
        "chunks": chunks,
    }


def _packed(content: object) -> str:
    text = json.dumps(content, separators=(",", ":"), allow_nan=False)
    return base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()
