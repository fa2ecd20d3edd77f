"""The scores of splitters."""

from collections.abc import Sequence
from functools import cached_property
from statistics import fmean

import numpy as np

from pagelens.scoring.base.benchmark import Cost, ModelId
from pagelens.scoring.base.scores import WHOLE, Coverage, Row, Scores
from pagelens.scoring.core.arrays import Floats, Ints, Mask
from pagelens.scoring.core.memo import latest, memoised
from pagelens.scoring.core.metric import AnyMetric, Tally
from pagelens.scoring.core.notes import Note, counted
from pagelens.scoring.splitting.alignment import UNCOVERED, Matches, align
from pagelens.scoring.splitting.benchmark import SplitBenchmark
from pagelens.scoring.splitting.corrections import corrected
from pagelens.scoring.splitting.further_metrics import ALL_METRICS
from pagelens.scoring.splitting.tables import ERROR_COLUMNS, error_rows, truth_rows
from pagelens.scoring.statistics.confidences import Confidences, TrueUnits, Unit, on_one_scale
from pagelens.scoring.statistics.per_class import group_scores


class SplitScores(Scores):
    """Some splitters' scores on a benchmark."""

    declarations = ALL_METRICS
    ranking_keys = ("typed_iou_f1", "boundary_f1")
    option_names = ("iou", "tolerance")
    breakdown_name = "document"
    own_error_columns = ERROR_COLUMNS
    acceptance_units = ("segment", "document")

    benchmark: SplitBenchmark

    @cached_property
    def in_scope(self) -> Mask:
        """By document: whether it is scored."""
        scored = self.benchmark.labelled.copy()
        for model in self.models if self.settings.common else ():
            scored &= self.answered(model)
        return scored

    @cached_property
    def documents(self) -> Ints:
        return np.flatnonzero(self.in_scope)

    @memoised
    def answered(self, model: ModelId) -> Mask:
        return align(self.benchmark, model).answered

    @memoised
    def matches(self, model: ModelId) -> Matches:
        alignment = align(self.benchmark, model)
        return latest(alignment, "matches", self.settings, lambda: Matches(alignment, self.settings))

    @memoised
    def tally_of_all(self, model: ModelId, metric: AnyMetric) -> Tally | None:
        """The counts of every document, scored or not."""
        matches = self.matches(model)
        return latest(matches, metric.key, metric, lambda: metric.count(matches, self.benchmark.labelled))

    def tally(self, model: ModelId, metric: AnyMetric, partition: str = WHOLE) -> Tally | None:
        tally = self.tally_of_all(model, metric)
        if tally is not None and not self.in_scope.all():
            tally = tally.only(self.documents)
        return tally if tally is not None and len(tally.items) else None

    def has_score(self, model: ModelId, metric: AnyMetric) -> bool:
        if metric.applies is None:
            return super().has_score(model, metric)
        return bool(len(self.documents)) and metric.applies(self.matches(model))

    def coverage(self, model: ModelId) -> Coverage:
        predictions = self.benchmark.results[model].predictions
        labelled = [document.name for document in self.benchmark.documents if document.truth]
        return Coverage(sum(name in predictions for name in labelled), len(labelled))

    def cost(self, model: ModelId) -> Cost:
        costs = self.benchmark.results[model].spends.values()
        seconds = [cost.seconds for cost in costs if cost.seconds is not None]
        credits = [cost.credits for cost in costs if cost.credits is not None]
        return Cost(fmean(seconds) if seconds else None, fmean(credits) if credits else None)

    def item_noun(self, metric: AnyMetric) -> tuple[str, str]:
        return "document", "documents"

    @property
    def notes(self) -> list[Note]:
        if len(self.documents) or not self.benchmark.labelled.any():
            return [*super().notes, Note("", self.caveat, problem=False)] if self.caveat else super().notes
        return [*super().notes, Note("", "No document was answered by every model.")]

    @cached_property
    def caveat(self) -> str:
        """Page accuracy counts the pages that are in no true segment too."""
        metric, figures, count = self.metric("page_level_accuracy"), [], 0
        for model in (model for model in self.models if self.has_score(model, metric)):
            alignment = self.matches(model).alignment
            scored = alignment.axis.counted & self.in_scope[alignment.axis.document]
            labelled = scored & (alignment.truth.page_type != UNCOVERED)
            if not (count := int(scored.sum() - labelled.sum())) or not labelled.any():
                break
            figures.append(f"{1 - alignment.wrong_pages[labelled].mean():.1%} for {self.label(model)}")
        if not figures:
            return ""
        return (
            f"“{metric.title}” includes {counted(count, 'page')} without a label. A model is right to leave "
            f"such a page out. On the labelled pages alone, the score is {', '.join(figures)}."
        )

    def breakdown(self, model: ModelId) -> list[tuple[str, dict[str, float | None]]]:
        tallies = [self.tally(model, metric) for metric in self.metrics]
        columns = [
            [None] * len(self.documents) if t is None else t.scores_of(self.documents) for t in tallies
        ]
        keys = [metric.key for metric in self.metrics]
        return [
            (self.item_name(document), dict(zip(keys, values, strict=True)))
            for document, *values in zip(self.documents.tolist(), *columns, strict=True)
        ]

    @memoised
    def type_scores(self, model: ModelId) -> dict[str, Row]:
        """Precision, recall and F1 of the matched segments, by type."""
        matches = self.matches(model)
        truth, predicted = matches.alignment.truth, matches.alignment.predicted
        if not matches.alignment.typed:
            return {}
        scored = self.in_scope[truth.document]
        return group_scores(
            self.benchmark.all_types,
            true=truth.type[scored],
            predicted=predicted.type[self.in_scope[predicted.document]],
            matched=truth.type[scored & matches.found],
        )

    def group_values(self, model: ModelId, metric: AnyMetric, partition: str) -> dict[str, float]:
        """Each type's F1, whatever the metric, since the others are not defined for one type."""
        return {name: row["f1"] for name, row in self.type_scores(model).items() if row["true"]}

    @memoised
    def changing_items(self, partition: str = WHOLE) -> Ints:
        def changes(document: int) -> bool:
            splits = [
                self.benchmark.results[m].predictions.get(self.item_name(document)) for m in self.models
            ]
            return len({split and frozenset(segment[:2] for segment in split) for split in splits}) > 1

        return np.array([document for document in self.documents if changes(document)], dtype=int)

    def confidences(self, model: ModelId, unit: Unit) -> Confidences:
        collect = document_confidences if unit == "document" else segment_confidences
        return collect(self.matches(model), self.documents)

    def truth_rows(self) -> list[Row]:
        saved = self.benchmark.saved
        documents = (corrected(saved) if saved else self.benchmark).documents
        if self.benchmark.narrowed_to:
            documents = tuple(d for d in documents if d.name in self.benchmark.positions)
        return truth_rows(documents)

    def _errors_of(self, model: ModelId) -> list[Row]:
        return error_rows(self.matches(model), self.in_scope, list(self.benchmark.positions))

    def sizes(self) -> list[str]:
        return self.benchmark.sizes(self.documents)

    def rules(self, shown: Sequence[AnyMetric]) -> list[str]:
        iou, tolerance = self.settings.iou, self.settings.tolerance
        near = f"are at most {counted(tolerance, 'page')} apart" if tolerance else "are on the same page"
        return [
            f"Segments match when {100 * iou:g}% of their pages overlap, and boundaries when they {near}."
        ]

    def to_json(self) -> Row:
        return super().to_json() | {"left_out": list(self.benchmark.left_out)}

    def _json_details(self, model: ModelId) -> Row:
        return {
            "types": [{"type": name} | row for name, row in self.type_scores(model).items()],
            "cost_per_document": self.cost(model)._asdict(),
        }


_NO_SEGMENT = -1
_UNTYPED = "The model gives no types, so only its pages are judged."


def segment_confidences(matches: Matches, documents: Ints) -> Confidences:
    """The true segments of a document that got no segment stand in for its answers, and go to review."""
    truth, predicted = matches.alignment.truth, matches.alignment.predicted
    values, in_words = on_one_scale([segment.confidence for segment in predicted.segments])
    scored = np.flatnonzero(np.isin(predicted.document, documents))
    empty = documents[predicted.counts[documents] == 0]
    lacking = np.repeat(empty, truth.counts[empty])
    rule = "A segment is right if it matches a true one. Pages that the model left out are not counted."
    unanswered = ["The true segments of unanswered documents count as reviewed."] if len(empty) else []
    return Confidences(
        "segment",
        np.append(values[scored], np.full(len(lacking), np.nan)),
        np.append(matches.confirmed[scored], np.zeros(len(lacking), dtype=bool)),
        np.append(predicted.document[scored], lacking),
        np.append(scored, np.full(len(lacking), _NO_SEGMENT)),
        in_words,
        (rule, *unanswered, *([_UNTYPED] if matches.alignment.lacks_types else [])),
        _true_segments(matches, documents, values),
    )


def _true_segments(matches: Matches, documents: Ints, confidences: Floats) -> TrueUnits:
    """A true segment is as certain as its least certain page, and a page as the surest answer that has it."""
    truth, predicted = matches.alignment.truth, matches.alignment.predicted
    of_page, lowest = np.full(len(truth.axis.document), np.nan), np.full(len(truth), np.inf)
    with np.errstate(invalid="ignore"):  # a page that has no confidence leaves its segment with none
        np.fmax.at(of_page, predicted.claimed_page, confidences[predicted.claimant])
        np.minimum.at(lowest, truth.claimant, of_page[truth.claimed_page])
    scored = np.isin(truth.document, documents)
    return TrueUnits(lowest[scored], matches.found[scored], truth.document[scored])


def document_confidences(matches: Matches, documents: Ints) -> Confidences:
    alignment, predicted = matches.alignment, matches.alignment.predicted
    values, in_words = on_one_scale([segment.confidence for segment in predicted.segments])
    lowest = np.where(predicted.counts > 0, np.inf, np.nan)
    with np.errstate(invalid="ignore"):  # a segment with no confidence leaves its document with none
        np.minimum.at(lowest, predicted.document, values)
    identical = alignment.per_document(alignment.identical_pairs)
    exact = 2 * identical == alignment.truth.counts + predicted.counts
    rule = "A document has the lowest confidence of its segments, and is right if it needs no correction."
    return Confidences(
        "document",
        lowest[documents],
        exact[documents],
        documents,
        np.full(len(documents), _NO_SEGMENT),
        in_words,
        (rule, *([_UNTYPED] if alignment.lacks_types else [])),
    )
