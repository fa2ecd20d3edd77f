"""A label map drafted from page overlap. It is only ever offered, never applied."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from pagelens.scoring.splitting.alignment import align, type_codes
from pagelens.scoring.splitting.label_map import renames_for
from pagelens.scoring.splitting.records import SplitBenchmark


class MapRow(NamedTuple):
    model: str
    old: str
    new: str
    evidence: str = ""
    """Empty for a row that is in use already."""


def draft_label_map(benchmark: SplitBenchmark) -> list[MapRow]:
    """The rows in use, then one for each unknown type: the true type of most of its pages."""
    rows = [
        MapRow(model, *pair) for model, renames in benchmark.label_map.items() for pair in renames.items()
    ]
    overlaps: dict[tuple[str, str], Counter[int]] = {}
    for model in benchmark.models():
        targets = renames_for(benchmark.label_map, model).values()
        for name in benchmark.unknown_types(model):
            if name not in targets:
                alignment = align(benchmark, model)
                segments = np.flatnonzero(alignment.predicted.type == type_codes(benchmark)[name])
                pages = alignment.predicted.claimed_page[np.isin(alignment.predicted.claimant, segments)]
                overlaps.setdefault((model.name, name), Counter()).update(
                    alignment.truth.page_type[pages].tolist()
                )
    for (model_name, name), counts in overlaps.items():
        if best := next(((code, count) for code, count in counts.most_common() if code >= 0), None):
            evidence = f"{best[1]:,} of its {counts.total():,} pages"
            rows.append(MapRow(model_name, name, benchmark.all_types[best[0]], evidence))
        else:
            rows.append(MapRow(model_name, name, name, "none of its pages has a true type"))
    return rows
