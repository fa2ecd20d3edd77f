"""A label map drafted from spellings and page overlap. It is only ever offered, never applied."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from pagelens.scoring.splitting.alignment import align, type_codes
from pagelens.scoring.splitting.benchmark import SplitBenchmark
from pagelens.scoring.splitting.label_map import EVERY_MODEL, renames_for
from pagelens.scoring.splitting.records import TRUTH


class MapRow(NamedTuple):
    model: str
    old: str
    new: str
    evidence: str = ""
    """Empty for a row that is in use already."""


def draft_label_map(benchmark: SplitBenchmark) -> list[MapRow]:
    """The rows in use, then those that join the truth's spellings, then one for each unknown type."""
    joined = {name: names[0] for names in benchmark.rival_spellings for name in names[1:]}
    # Rows do not chain, so a row that leads to a rare spelling must lead to the usual one.
    rows = [
        MapRow(model, old, joined.get(new, new))
        for model, renames in benchmark.label_map.items()
        for old, new in renames.items()
    ]
    predicted = set().union(*(results.types for results in benchmark.results.values()))
    for model, used in ((TRUTH, benchmark.types), (EVERY_MODEL, predicted)):
        rows += [
            MapRow(model, old, new, "its spelling")
            for old, new in joined.items()
            if old in used and old not in benchmark.label_map.get(model, {})
        ]
    return rows + [row._replace(new=joined.get(row.new, row.new)) for row in _by_overlap(benchmark)]


def _by_overlap(benchmark: SplitBenchmark) -> list[MapRow]:
    """For each unknown type, the true type of most of its pages."""
    rows = []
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
