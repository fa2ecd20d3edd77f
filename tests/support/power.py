"""A simulation of the advice "about N more documents would settle it"."""

from dataclasses import replace

import numpy as np

from pagelens.scoring.analysis.comparison import more_items
from pagelens.scoring.statistics import resampling


def drawn(tallies, size, chance):
    """The same random items of each model's tally, as a pair of samples."""
    picked = chance.integers(len(tallies[0].items), size=size)
    return tuple([replace(t, items=np.arange(size), counts=t.counts[picked])] for t in tallies)


def lead(pair):
    return pair[1][0].value - pair[0][0].value


def shows_lead(pair):
    return lead(pair) > 0 and resampling.p_values([pair])[0] < resampling.SIGNIFICANCE


def found_in_100(worse, better, first_size, trials, lead_as_seen=True, most=5000):
    """How often the lead is found at the size that a first, undecided sample suggests.

    With `lead_as_seen`, the second sample is drawn from the first, so the true lead is the one that was seen.
    Otherwise it comes from the population. First samples that ask for more than `most` items are passed over.
    """
    chance, found = np.random.default_rng(0), []
    while len(found) < trials:
        first = drawn((worse, better), first_size, chance)
        if lead(first) <= 1e-9 or shows_lead(first) or (size := first_size + more_items(first)) > most:
            continue
        source = [sample[0] for sample in first] if lead_as_seen else (worse, better)
        found.append(shows_lead(drawn(source, size, chance)))
    return 100 * sum(found) / trials
