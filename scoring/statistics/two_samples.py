"""Whether two independent samples come from one distribution."""

import numpy as np

from pagelens.scoring.core.arrays import Floats

_MOST_EXACT_PAIRS = 400


def p_of_difference(a: Floats, b: Floats) -> float | None:
    """Two-sided, by Mann and Whitney's test. None where there is nothing to compare.

    That test is too bold where most values are equal, so Fisher's exact test counts the others there.
    """
    from scipy import stats  # slow to import

    values, counts = np.unique(np.concatenate([a, b]), return_counts=True)
    if not len(a) or not len(b) or len(values) < 2:
        return None
    if 2 * counts.max() < counts.sum():
        is_small = len(a) * len(b) <= _MOST_EXACT_PAIRS
        return float(stats.mannwhitneyu(a, b, method="exact" if is_small else "asymptotic").pvalue)
    usual = values[counts.argmax()]
    beyond = np.greater if counts[values > usual].sum() >= counts[values < usual].sum() else np.less
    table = [np.bincount(beyond(sample, usual), minlength=2) for sample in (a, b)]
    return float(stats.fisher_exact(np.array(table)).pvalue)
