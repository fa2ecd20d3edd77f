"""Precision, recall and F1 for each type or class."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pagelens.scoring.core.arrays import Ints


def group_scores(
    names: Sequence[str], *, true: Ints, predicted: Ints, matched: Ints
) -> dict[str, dict[str, Any]]:
    """Scores by name, from the codes of the true, predicted and matched items. Absent groups are left out."""
    sizes = [
        np.bincount(codes[codes >= 0], minlength=len(names)).tolist() for codes in (true, predicted, matched)
    ]
    return {
        name: {
            "true": true_count,
            "predicted": predicted_count,
            "matched": hits,
            "precision": hits / predicted_count if predicted_count else None,
            "recall": hits / true_count if true_count else None,
            "f1": 2 * hits / (true_count + predicted_count),
        }
        for name, true_count, predicted_count, hits in zip(names, *sizes, strict=True)
        if true_count + predicted_count
    }
