"""What a deck is made of. It is plain data, which is drawn both as HTML and as PowerPoint."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pagelens.scoring.base.benchmark import ModelId

TITLES = {
    "task": "The task",
    "result": "The result",
    "success": "The difference",
    "failure": "Where it still fails",
    "conditions": "In other conditions",
    "requirements": "The requirements",
    "cost": "The cost",
    "recommendation": "The recommendation",
}
"""By key, in the deck's order."""


class Bar(NamedTuple):
    label: str
    values: Sequence[float]
    """One value, or one for each of the chart's parts."""
    text: str
    """The figure that is written at its end."""
    colour: str
    strong: bool = False
    """Whether the claim is about this bar. The others are drawn paler."""


class Bars(NamedTuple):
    title: str
    bars: Sequence[Bar]
    end: float
    """The value at the end of the axis, which starts at 0."""
    parts: Mapping[str, str] = {}
    """For stacked bars: each part's name and colour."""


class Span(NamedTuple):
    """A segment's stretch of a band, cut to the pages that are shown."""

    first: int
    last: int
    label: str
    colour: str
    """It is pale enough for dark text."""


class Tag(NamedTuple):
    """A mistake, marked as on a strip. At most one starts on a page."""

    first: int
    last: int
    text: str
    at_boundary: bool


class Band(NamedTuple):
    name: str
    spans: Sequence[Span]
    marks: Sequence[Tag] = ()


class Pages(NamedTuple):
    """Some pages of a document, with bands under them."""

    document: int
    """Its position in the benchmark."""
    pages: range
    bands: Sequence[Band]


class Caption(NamedTuple):
    text: str
    right: bool | None = None
    """It is marked with a tick or a cross, unless this is None."""


class Tile(NamedTuple):
    image: int | None
    """Its position in the benchmark. A question in words has none."""
    captions: Sequence[Caption] = ()
    text: str = ""
    """What stands in place of a picture."""


class TileRow(NamedTuple):
    name: str
    tiles: Sequence[Tile]


class Tiles(NamedTuple):
    """One or two rows of at most five images. A search's query stands to their left."""

    rows: Sequence[TileRow]
    query: Tile | None = None


class Fact(NamedTuple):
    figure: str
    meaning: str


class Facts(NamedTuple):
    """At most three large figures side by side, and under them the presenter's own words."""

    facts: Sequence[Fact]
    conclusion: str = ""


Figure = Bars | Pages | Tiles | Facts


@dataclass(frozen=True)
class Slide:
    key: str
    """Its name in a URL."""
    title: str
    """A few small words above the claim."""
    claim: str
    figure: Figure | None = None
    detail: str = ""
    """One quiet line under the claim, such as the doubt."""
    notes: Sequence[str] = ()
    """The method and the limits, for the speaker."""


@dataclass(frozen=True)
class Choices:
    """What the presenter changed."""

    examples: Mapping[str, int] = field(default_factory=dict)
    """By a slide's key: the document or image that it shows."""
    hidden: Sequence[str] = ()
    conclusion: str | None = None
    """It replaces the config's."""


class Deck(NamedTuple):
    name: str
    footer: str
    """What was tested. It stands at the foot of every slide."""
    slides: Sequence[Slide]
    pair: tuple[ModelId, ModelId] | None = None
    """The rival, and the model that the deck is about."""
