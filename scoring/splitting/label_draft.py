"""A label map drafted from names and page overlap. It is only ever offered, never applied."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pagelens.scoring.base.scores import Scores
from pagelens.scoring.core.notes import counted
from pagelens.scoring.core.spelling import bare, composed
from pagelens.scoring.splitting.alignment import align, type_codes
from pagelens.scoring.splitting.benchmark import SplitBenchmark, prepare
from pagelens.scoring.splitting.label_map import EVERY_MODEL, Renames, map_rows, renames_for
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
    rows = [MapRow(model, old, joined.get(new, new)) for model, old, new in map_rows(benchmark.label_map)]
    predicted = set().union(*(results.types for results in benchmark.results.values()))
    for model, used in ((TRUTH, benchmark.types), (EVERY_MODEL, predicted)):
        rows += [
            MapRow(model, old, new, "its spelling")
            for old, new in joined.items()
            if old in used and old not in benchmark.label_map.get(model, {})
        ]
    return rows + [row._replace(new=joined.get(row.new, row.new)) for row in _unknown_types(benchmark)]


def _unknown_types(benchmark: SplitBenchmark) -> list[MapRow]:
    """For each unknown type, the known type of the same name or else the true type of most of its pages."""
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
    namesakes, rows = _namesakes(benchmark), []
    for (model_name, name), counts in overlaps.items():
        pages_of = Counter({benchmark.all_types[code]: n for code, n in counts.items() if code >= 0})
        if alike := namesakes.get(bare(name)):
            new, evidence = max(alike, key=pages_of.__getitem__), "its name"
        elif pages_of:
            new, count = pages_of.most_common(1)[0]
            evidence = f"{count:,} of its {counted(counts.total(), 'page')}"
        else:
            new, evidence = name, "none of its pages has a true type"
        rows.append(MapRow(model_name, name, new, evidence))
    return rows


def known_types(benchmark: SplitBenchmark) -> list[str]:
    """The truth's types, then those that only the config has."""
    asked_for = {composed(subdocument.name) for subdocument in benchmark.config.subdocuments}
    return sorted(benchmark.types) + sorted(asked_for - benchmark.types)


def _namesakes(benchmark: SplitBenchmark) -> dict[str, list[str]]:
    """By name without case and punctuation: what the known types of that name are scored as."""
    scored_as = {name: name for name in known_types(benchmark)} | dict(benchmark.label_map.get(TRUTH, {}))
    found = defaultdict(list)
    for name, new in scored_as.items():
        found[bare(name)].append(new)
    return found


def under_map(scores: Scores, label_map: Mapping[str, Renames]) -> Scores:
    """The same models and settings, with this label map in place of the one in use."""
    saved = scores.reviewed.require(SplitBenchmark, "A label map").saved
    if saved is None or saved.label_map == label_map:
        return scores
    return scores.on(prepare(replace(saved, label_map=label_map)), scores.models)
