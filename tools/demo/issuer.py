"""The invented organisations, each with a house style that all its documents share."""

from dataclasses import dataclass
from random import Random

from pagelens.tools.demo import wording
from pagelens.tools.demo.sheet import Colour

_SANS, _SERIF, _TYPEWRITER = ("helv", "hebo", "heit"), ("tiro", "tibo", "tiit"), ("cour", "cobo", "coit")
_COLOURS: tuple[Colour, ...] = (
    (0.08, 0.22, 0.45),
    (0.0, 0.42, 0.44),
    (0.58, 0.11, 0.16),
    (0.14, 0.4, 0.2),
    (0.33, 0.2, 0.52),
    (0.76, 0.33, 0.06),
    (0.1, 0.38, 0.72),
    (0.2, 0.23, 0.28),
)
_NUMBERINGS = ("Page {page} of {total}",) * 3 + ("{page} / {total}", "Page {page}", "- {page} -", "", "", "")


@dataclass(frozen=True)
class Issuer:
    name: str
    address: str
    colour: Colour
    regular: str
    bold: str
    italic: str
    size: float
    margin: float
    logo: str
    letterhead: str
    table: str
    title: str
    numbering: str
    repeats_letterhead: bool


def invent_issuer(rng: Random, trade: str) -> Issuer:
    (fonts,) = rng.choices((_SANS, _SERIF, _TYPEWRITER), (5, 4, 1))
    return Issuer(
        name=f"{rng.choice(wording.BRANDS)} {trade}",
        address=f"{wording.street(rng)}, {rng.choice(wording.PLACES)}",
        colour=rng.choice(_COLOURS),
        regular=fonts[0],
        bold=fonts[1],
        italic=fonts[2],
        size={_SANS: 10, _SERIF: 11, _TYPEWRITER: 9}[fonts] + rng.choice((0, 0.5)),
        margin=rng.choice((48, 56, 64, 76)),
        logo=rng.choice(("ring", "bars", "peak", "tiles")),
        letterhead=rng.choice(("band", "left", "right", "centre", "stripe")),
        table=rng.choice(("banded", "grid", "ruled", "open")),
        title=rng.choice(("left", "centre", "capitals")),
        numbering=rng.choice(_NUMBERINGS),
        repeats_letterhead=rng.random() < 0.15,
    )
