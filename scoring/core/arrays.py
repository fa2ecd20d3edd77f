"""Array types, and the array idioms that both kinds of benchmark use."""

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer]
Floats = NDArray[np.floating]
Mask = NDArray[np.bool_]


def spread(starts: Ints, lengths: Ints) -> Ints:
    """The ranges from each start, one after another: starts 3, 10 and lengths 2, 1 give 3, 4, 10."""
    before = np.cumsum(lengths) - lengths
    return np.asarray(np.repeat(starts - before, lengths) + np.arange(lengths.sum()))


def offsets(lengths: Ints) -> Ints:
    """Where each of several runs begins, and where the last one ends."""
    return np.concatenate([[0], np.cumsum(lengths)]).astype(np.int64)


def ratio(numerator: Floats | Ints, denominator: Floats | Ints, empty: float = 0.0) -> Floats:
    """Division that gives `empty` where there is nothing to divide by."""
    result = np.full(np.broadcast(numerator, denominator).shape, empty)
    np.divide(numerator, denominator, out=result, where=denominator != 0)
    return result


def mask_of(positions: Ints, size: int) -> Mask:
    mask = np.zeros(size, dtype=bool)
    mask[positions] = True
    return mask
