"""Many tests show the same bundled benchmarks, so each interval and p-value is drawn once for all of them."""

import pickle
from dataclasses import fields

from pagelens.scoring.core.metric import Tally
from pagelens.scoring.statistics import resampling
from pagelens.storage import digest


def _content(counts):
    if isinstance(counts, Tally):
        return type(counts).__qualname__, [getattr(counts, field.name) for field in fields(counts)]
    return [_content(part) for part in counts]


def _once(compute):
    """A figure depends only on its own counts and the seed, as `test_comparison.py` checks."""
    known = {}

    def figures(samples, seed=0):
        keys = [(digest(pickle.dumps(_content(sample))), seed) for sample in samples]
        if new := {key: sample for key, sample in zip(keys, samples, strict=True) if key not in known}:
            known.update(zip(new, compute(list(new.values()), seed), strict=True))
        return [known[key] for key in keys]

    return figures


_SHARED = {
    name: _once(getattr(resampling, name)) for name in ("score_intervals", "difference_intervals", "p_values")
}


def share_figures(patch):
    for name, shared in _SHARED.items():
        patch.setattr(resampling, name, shared)
