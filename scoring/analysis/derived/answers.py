"""The saved answers of each task, item by item: how they are read, voted on, and made into a record."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, assert_never

import numpy as np

from pagelens.scoring.analysis.kinds import AnyBenchmark, AnyScores
from pagelens.scoring.base.benchmark import ModelId, Spend
from pagelens.scoring.core.arrays import Floats, offsets
from pagelens.scoring.core.notes import InputError, examples
from pagelens.scoring.core.segments import Reason, Segment, types_of
from pagelens.scoring.images.benchmark import audited
from pagelens.scoring.images.embeddings.search import search
from pagelens.scoring.images.records import (
    EVERY_PARTITION,
    Embeddings,
    ImageResults,
    Predictions,
    Rankings,
    serving,
)
from pagelens.scoring.images.scores import ImageScores
from pagelens.scoring.splitting.benchmark import prepare
from pagelens.scoring.splitting.findings.drafts import answers_to, cut_at, start_beliefs
from pagelens.scoring.splitting.label_map import renames_for
from pagelens.scoring.splitting.records import Answer, SavedAnswers
from pagelens.scoring.splitting.scores import SplitScores

RANK_CONSTANT = 60
_NEIGHBOURS = 50
"""How many of an embedding's neighbours count as its ranking."""


class Sheet(ABC):
    """One task in one partition. `given` has each source's answers by item, and `made` the new model's."""

    def __init__(self, scores: AnyScores, partition: str) -> None:
        self.partition = partition
        self.given = [self._read(scores, model) for model in scores.models]
        self.made: dict[int, Any] = {}
        self.spends: dict[int, Spend] = {}

    @property
    def items(self) -> list[int]:
        return sorted(set().union(*self.given))

    @abstractmethod
    def _read(self, scores: Any, model: ModelId) -> Mapping[int, Any]: ...

    @abstractmethod
    def vote(self, scores: Any, item: int) -> Any: ...


class Splits(Sheet):
    def _read(self, scores: SplitScores, model: ModelId) -> dict[int, tuple[Segment, ...]]:
        benchmark = scores.benchmark
        return {benchmark.positions[name]: own for name, own in benchmark.results[model].predictions.items()}

    def vote(self, scores: SplitScores, item: int, threshold: float = 0.5) -> tuple[Segment, ...]:
        """The review's draft. A segment is as sure as its least certain page, and the boundary after it."""
        if not (answers := answers_to(scores, item)):
            return ()
        beliefs = start_beliefs(scores, item)
        explained = [segment for answer in answers.values() for segment in answer if segment.reason]
        segments = []
        for kind, pages, _ in cut_at(scores, item, beliefs, threshold):
            first, last = pages[0], pages[-1]
            inside = max(beliefs[first:last], default=0)
            sureness = round(min(beliefs[first - 1], 1 - inside, *beliefs[last : last + 1]), 6)
            segments.append(Segment.of(kind, pages, sureness, _reason(kind, pages, explained)))
        return tuple(segments)


def _reason(kind: str | None, pages: Sequence[int], explained: Sequence[Segment]) -> Reason:
    """What was said of a segment that begins alike, or else of its pages."""
    by_page: dict[int, str] = {}
    for segment in explained:
        if kind and segment.type != kind:
            continue
        if isinstance(segment.reason, Mapping):
            by_page = {page: text for page, text in segment.reason.items() if page in pages} | by_page
        elif segment.pages[0] == pages[0]:
            return segment.reason
    return by_page


class Label(NamedTuple):
    name: str
    confidence: float
    class_scores: Floats | None
    """For the classes of the truth."""


class Labels(Sheet):
    def _read(self, scores: ImageScores, model: ModelId) -> dict[int, Label]:
        if (saved := serving(scores.benchmark.results[model].predictions, self.partition)) is None:
            return {}
        rows = [None] * len(saved.images) if saved.class_scores is None else saved.class_scores
        answers = zip(saved.images.tolist(), saved.labels, saved.confidence.tolist(), rows, strict=True)
        inside = scores.benchmark.in_slice
        return {i: Label(saved.classes[code], sure, row) for i, code, sure, row in answers if inside[i]}

    def vote(self, scores: ImageScores, item: int) -> Label:
        """The mean of the class scores if all are probabilities, or else votes weighted by confidence."""
        labels: list[Label] = [given[item] for given in self.given if item in given]
        rows = [label.class_scores for label in labels if label.class_scores is not None]
        if len(rows) == len(labels) and np.min(rows) >= 0 and np.max(rows) <= 1:
            mean = np.mean(rows, axis=0)
            return Label(scores.benchmark.catalogue.classes[mean.argmax()], round(float(mean.max()), 6), mean)
        weights: dict[str, float] = defaultdict(float)
        for name, confidence, _ in labels:
            weights[name] += 1 if np.isnan(confidence) else min(max(confidence, 0), 1)
        winner = max(weights, key=weights.__getitem__)
        return Label(winner, round(weights[winner] / len(labels), 6), None)

    def record(self, known: Sequence[str]) -> Predictions:
        names, confidences, rows = zip(*self.made.values(), strict=True) if self.made else ((), (), ())
        codes = {name: code for code, name in enumerate(dict.fromkeys([*known, *names]))}
        return Predictions(
            np.array(list(self.made), dtype=int),
            np.array([codes[name] for name in names], dtype=int),
            np.array(confidences, dtype=float),
            list(codes),
            np.array(rows) if rows and all(row is not None for row in rows) else None,
            self.spends,
        )


Ranking = dict[int | str, float]
"""Each result's share in a fusion, best first. A result that the catalogue lacks is given by its id."""


class Searches(Sheet):
    def _read(self, scores: ImageScores, model: ModelId) -> dict[int, Ranking]:
        benchmark, depth = scores.benchmark, None
        saved = serving(benchmark.results[model].retrievals, self.partition) or Rankings.empty()
        if isinstance(saved, Embeddings):
            saved = search(benchmark, saved, self.partition or scores.partitions[0], scores.settings)
            depth = max(_NEIGHBOURS, scores.settings.k)
        saved = benchmark.relevance.scored(saved)
        known = [*range(len(benchmark.catalogue)), *saved.unknown_ids]
        rankings: dict[int, Ranking] = {}
        lists = np.split(saved.results, saved.first_result[1:-1])
        for query, results in zip(saved.queries.tolist(), lists, strict=False):
            for rank, result in enumerate(results[:depth].tolist() if benchmark.in_slice[query] else (), 1):
                rankings.setdefault(query, {}).setdefault(known[result], 1 / (RANK_CONSTANT + rank))
        return rankings

    def vote(self, scores: ImageScores, item: int) -> Ranking:
        """Reciprocal rank fusion (Cormack et al., 2009). A tie keeps the order of the models."""
        rankings: list[Ranking] = [given[item] for given in self.given if item in given]
        fused: Ranking = defaultdict(float)
        for result, share in (entry for ranking in rankings for entry in ranking.items()):
            fused[result] += share
        return dict(
            sorted(fused.items(), key=lambda entry: -entry[1])[: max(_NEIGHBOURS, *map(len, rankings))]
        )

    def record(self, size: int) -> Rankings:
        results = [result for ranking in self.made.values() for result in ranking]
        unknown = dict.fromkeys(result for result in results if isinstance(result, str))
        places = {name: place for place, name in enumerate(unknown, size)}
        return Rankings(
            np.array(list(self.made), dtype=int),
            offsets(np.array([len(ranking) for ranking in self.made.values()], dtype=int)),
            np.array([places.get(result, result) for result in results], dtype=np.int32),
            list(unknown),
            "score",
            np.array([share for ranking in self.made.values() for share in ranking.values()]),
        )


def sheets_of(scores: AnyScores, *, with_searches: bool) -> list[Sheet]:
    """A sheet for each task that all the scored models have."""
    match scores:
        case SplitScores():
            return [Splits(scores, scores.first_partition)]
        case ImageScores():
            sheets: list[Sheet] = []
            if len(scores.classifiers) == len(scores.models):
                saved = {name for m in scores.models for name in scores.benchmark.results[m].predictions}
                sheets += [Labels(scores, partition) for partition in sorted(saved)]
            if with_searches and len(scores.retrievers) == len(scores.models):
                sheets += [
                    Searches(scores, name) for name in scores.benchmark.partitions or [EVERY_PARTITION]
                ]
            return sheets
        case _:
            assert_never(scores)


def with_model(scores: AnyScores, model: ModelId, sheets: Sequence[Sheet]) -> AnyBenchmark:
    """The whole benchmark with one more model, whose answers are those that the sheets have made."""
    if isinstance(scores, ImageScores):
        images = scores.reviewed.saved or scores.reviewed
        catalogue = scores.benchmark.catalogue
        results = ImageResults(
            source="",
            predictions={s.partition: s.record(catalogue.classes) for s in sheets if isinstance(s, Labels)},
            retrievals={s.partition: s.record(len(catalogue)) for s in sheets if isinstance(s, Searches)},
        )
        corrections = scores.reviewed.corrections
        return audited(replace(images, results={**images.results, model: results}, corrections=corrections))
    whole, sheet = scores.reviewed.require(type(scores.benchmark), "This"), sheets[0]
    if whole.saved is None:
        raise InputError("An anonymous benchmark takes no new model.")
    renames = renames_for(whole.label_map, model)
    if twice := sorted(name for name in types_of(sheet.made.values()) if renames.get(name, name) != name):
        raise InputError(
            f"The label map would rename {examples(twice)} a second time. Name the model in those rows.",
            whole.folder / whole.saved.map_file,
        )
    answers = {
        scores.item_name(item): Answer("", segments, spend=sheet.spends.get(item))
        for item, segments in sheet.made.items()
    }
    saved = replace(
        whole.saved, results={**whole.saved.results, model: SavedAnswers(source="", answers=answers)}
    )
    return prepare(saved, whole)
