"""Which single documents make up each packet, and which pages it has in each condition."""

from collections import defaultdict, deque
from collections.abc import Sequence
from enum import StrEnum
from random import Random
from typing import NamedTuple

from pagelens.media.sources import Source
from pagelens.scoring.core.notes import InputError, counted
from pagelens.scoring.core.segments import Segment

_FEWEST, _USUAL, _SPREAD = 2, 8, 4  # single documents in a packet
_SAME_TYPE_SHARE = _TURNED_SHARE = 0.3
_INTERLEAVED = 3  # segments at a time


class Condition(StrEnum):
    CLEAN = "clean"
    FAX = "fax"
    ROTATED = "rotated"
    BLANK_BACKS = "blank-backs"
    SHUFFLED = "shuffled"


class Single(NamedTuple):
    """A document of one type. With no `pages`, it is its whole file."""

    type: str | None
    source: Source
    pages: Sequence[int] = ()


class Sheet(NamedTuple):
    page: int
    """In the clean packet."""
    treatment: str = ""


def drawn(singles: Sequence[Single], count: int | None, rng: Random, *, reuse: bool) -> list[list[Single]]:
    """Packets of singles. Each has neighbours of one type, as long as two of a type are left."""
    count = count or max(1, len(singles) // _USUAL)
    if len(singles) < _FEWEST * (1 if reuse else count):
        advice = "Ask for fewer packets, or allow --reuse." if len(singles) >= _FEWEST else "Add more."
        raise InputError(
            f"The source has {counted(len(singles), 'labelled document')}, which is too few for "
            f"{counted(count, 'packet')} of at least {_FEWEST}. {advice}"
        )
    piles: dict[str | None, list[Single]] = {}
    packets, left = list[list[Single]](), 0
    for to_make in range(count, 0, -1):
        share = len(singles) if reuse else left // to_make if packets else len(singles) // count
        size = min(rng.randint(_USUAL - _SPREAD, _USUAL + _SPREAD), share)
        if left < size:
            piles, left = defaultdict(list), len(singles)
            for single in rng.sample(singles, left):
                piles[single.type].append(single)
        packets.append(_packet(list(piles.values()), size, rng))
        left -= size
    return packets


def _packet(piles: list[list[Single]], size: int, rng: Random) -> list[Single]:
    """Take singles off the piles, which each hold one type."""
    runs: list[list[Single]] = []
    while size:
        choices = piles if runs else [pile for pile in piles if len(pile) > 1] or piles
        [pile] = rng.choices(choices, [len(pile) for pile in choices])
        wanted = 2 if not runs or rng.random() < _SAME_TYPE_SHARE else 1
        runs.append([pile.pop() for _ in range(min(wanted, size, len(pile)))])
        size -= len(runs[-1])
    rng.shuffle(runs)
    return [single for run in runs for single in run]


def sheets_in(condition: Condition, page_count: int, truth: Sequence[Segment], rng: Random) -> list[Sheet]:
    pages = range(1, page_count + 1)
    match condition:
        case Condition.CLEAN:
            return [Sheet(page) for page in pages]
        case Condition.FAX:
            return [Sheet(page, "faxed") for page in pages]
        case Condition.ROTATED:
            turned = set(rng.sample(pages, max(1, round(_TURNED_SHARE * page_count))))
            return [Sheet(page, "turned" if page in turned else "") for page in pages]
        case Condition.BLANK_BACKS:
            return [Sheet(page, side) for page in pages for side in ("", "back")]
        case Condition.SHUFFLED:
            return [Sheet(page) for page in _interleaved(pages, truth, rng)]


def _interleaved(pages: range, truth: Sequence[Segment], rng: Random) -> list[int]:
    """Each segment keeps the order of its pages, and the segments start in the same order."""
    first_page = {page: segment.pages[0] for segment in truth for page in segment.pages}
    by_start: dict[int, deque[int]] = defaultdict(deque)
    for page in pages:
        by_start[first_page.get(page, page)].append(page)
    waiting, order = deque(by_start.values()), list[int]()
    begun: list[deque[int]] = []
    while waiting or begun:
        # The last of `begun` gave the last page, so it has its turn only if no other can.
        choices = begun[:-1] + ([waiting[0]] if waiting and len(begun) < _INTERLEAVED else [])
        chosen = rng.choice(choices or begun)
        if waiting and chosen is waiting[0]:
            waiting.popleft()
        order.append(chosen.popleft())
        begun = [rest for rest in [*(other for other in begun if other is not chosen), chosen] if rest]
    return order


def truth_on(sheets: Sequence[Sheet], truth: Sequence[Segment]) -> list[Segment]:
    """The clean packet's segments, with the numbers that their pages have among these sheets."""
    places = defaultdict(list)
    for place, sheet in enumerate(sheets, start=1):
        places[sheet.page].append(place)
    return [Segment.of(s.type, [place for page in s.order for place in places[page]]) for s in truth]
