"""A confusion matrix, of page types or of image classes."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from pagelens.scoring.core.arrays import Ints
from pagelens.views.elements.tables import Cell, Column, Table, text_column

NO_ANSWER = "(none)"
MOST_NAMES = 60


def pair_counts(true: Ints, predicted: Ints) -> Counter[tuple[int, int]]:
    """How often each true code meets each predicted one. All negative codes are -1."""
    width = int(predicted.max(initial=0)) + 2
    codes = (np.maximum(true, -1).astype(np.int64) + 1) * width + np.maximum(predicted, -1) + 1
    found, counts = np.unique(codes, return_counts=True)
    pairs = zip((found // width - 1).tolist(), (found % width - 1).tolist(), strict=True)
    return Counter(dict(zip(pairs, counts.tolist(), strict=True)))


def name_of(names: Sequence[str], code: int) -> str:
    return names[code] if code >= 0 else NO_ANSWER


def confusion_matrix(
    counts: Counter[tuple[int, int]], names: Sequence[str], link: Callable[[str, str], str]
) -> Table:
    """True names down and predicted ones across. Of very many, those with the most mistakes."""
    totals, mistakes = Counter[int](), Counter[int]()
    for (true, predicted), count in counts.items():
        totals[true] += count
        for code in (true, predicted):
            mistakes[code] += count * (true != predicted)
    codes = sorted((code for code, _ in mistakes.most_common(MOST_NAMES)), key=lambda code: (code < 0, code))

    def cell(true: int, predicted: int) -> Cell:
        count = counts[true, predicted]
        if not count:
            return Cell(0, "·", style="faint")
        pair = name_of(names, true), name_of(names, predicted)
        return Cell(
            count,
            link=link(*pair),
            hint=f"{pair[0]} predicted as {pair[1]}: {count:,} of {totals[true]:,}",
            shade=(count / totals[true]) ** 0.6,
            style="right" if true == predicted else "",
        )

    part = f" of the {MOST_NAMES} with the most mistakes" if len(mistakes) > MOST_NAMES else ""
    return Table(
        f"Confusion matrix{part}",
        [text_column("True ↓ Predicted →"), *(Column(name_of(names, code)) for code in codes)],
        [code for code in codes if totals[code]],
        lambda true: [Cell(name_of(names, true)), *(cell(true, predicted) for predicted in codes)],
        "matrix",
    )
