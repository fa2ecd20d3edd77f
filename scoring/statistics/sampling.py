"""The order in which unlabelled items are offered, and whether the labelled ones keep to it."""

import hashlib
import math
from collections.abc import Collection, Iterable

_SEED = b"pagelens review"


def random_rank(name: str) -> bytes:
    """A sort key that shuffles items. It rests on the name alone, so it is the same in every slice."""
    return hashlib.blake2b(name.encode(errors="surrogatepass"), digest_size=8, key=_SEED).digest()


def is_random_sample(labelled: Collection[str], waiting: Iterable[str], scored: int) -> bool:
    """Whether the labelled items are the first in the random order, but for a few.

    The few can move a share of the `scored` items by at most 1 / (2 √scored), its largest standard error.
    """
    if not labelled or not (rest := set(waiting)):
        return True
    first = sorted([*labelled, *rest], key=random_rank)[: len(labelled)]
    return len(rest.intersection(first)) <= math.sqrt(scored) / 2
