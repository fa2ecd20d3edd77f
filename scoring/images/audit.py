"""Notes on what an image model left unanswered, and on results that cannot be relevant."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.base.scores import WHOLE
from pagelens.scoring.core.arrays import Ints, mask_of
from pagelens.scoring.core.notes import REPEATS_TRUTH, Note, examples
from pagelens.scoring.core.spelling import alike
from pagelens.scoring.images import protocol
from pagelens.scoring.images.records import NOTHING, Catalogue, Embeddings, ImageRecords, Rankings, serving


def truth_notes(catalogue: Catalogue) -> Iterator[Note]:
    for group in alike(catalogue.classes):
        yield Note(
            "",
            f"The classes {examples(group)} differ only in case or punctuation, and are scored apart. "
            "If they are one class, spell it in one way in the labels.",
        )


def model_notes(benchmark: ImageRecords, model: ModelId) -> list[Note]:
    """A note for each kind of finding, over all partitions."""
    results = benchmark.results[model]
    findings: dict[str, dict[str, list[str]]] = defaultdict(dict)
    for partition in benchmark.partitions or [WHOLE]:
        for what, names in _findings(benchmark, model, partition):
            if names:
                findings[what][partition] = names
    notes = []
    for what, by_partition in findings.items():
        names = list(dict.fromkeys(name for found in by_partition.values() for name in found))
        where = f" in {examples(by_partition)}" if len(benchmark.partitions) > 1 else ""
        # Judgements rarely cover every result of a run, so unjudged results are not a problem.
        notes.append(Note(results.source, f"{what}{where}: {examples(names)}.", problem="judged" not in what))
    return [*notes, *_doubts(benchmark, model)]


def _doubts(benchmark: ImageRecords, model: ModelId) -> Iterator[Note]:
    """Remarks on results that are scored as they stand, but may not be what their author meant."""
    results, catalogue = benchmark.results[model], benchmark.catalogue
    messages = []
    if _repeats_the_labels(benchmark, model):
        messages.append(REPEATS_TRUTH)
    for saved in results.retrievals.values() if benchmark.judgements is not None else ():
        if isinstance(saved, Rankings):
            if own := _self_hits(catalogue, saved):
                messages.append(
                    f"Queries that retrieve their own id: {examples(own)}. It keeps its rank, "
                    "as in trec_eval. BEIR would drop it, so BEIR's figures may differ."
                )
        elif saved.unknown_ids and not catalogue.query_kind.in_words:
            messages.append(
                f"Ids without a judgement are taken as pages of the gallery: {examples(saved.unknown_ids)}. "
                "If some are queries, list all queries in the id column of queries.csv."
            )
    return (Note(results.source, message, problem=False) for message in messages)


def _repeats_the_labels(benchmark: ImageRecords, model: ModelId) -> bool:
    saved, labels = benchmark.results[model].predictions, benchmark.catalogue.labels
    for partition in benchmark.partitions or [WHOLE]:
        found = serving(saved, partition)
        if found is None or not benchmark.catalogue.classes:
            return False
        if ((found.labels != labels[found.images]) & (labels[found.images] != NOTHING)).any():
            return False
        if not np.isin(protocol.tested(benchmark, partition), found.images).all():
            return False
    return True


def _self_hits(catalogue: Catalogue, rankings: Rankings) -> list[str]:
    pages = catalogue.positions | {name: len(catalogue) + at for at, name in enumerate(rankings.unknown_ids)}
    names = [catalogue.ids[query] for query in rankings.queries.tolist()]
    own_pages = np.repeat([pages.get(name, NOTHING) for name in names], np.diff(rankings.first_result))
    rows = np.searchsorted(rankings.first_result, np.flatnonzero(rankings.results == own_pages), "right") - 1
    return [names[row] for row in np.unique(rows).tolist()]


def _findings(benchmark: ImageRecords, model: ModelId, partition: str) -> Iterator[tuple[str, list[str]]]:
    results, catalogue = benchmark.results[model], benchmark.catalogue

    def named(images: Ints) -> list[str]:
        return [catalogue.ids[image] for image in images.tolist()]

    def lacking(wanted: Ints, given: Ints | None) -> list[str]:
        return named(wanted if given is None else wanted[~np.isin(wanted, given)])

    if results.predictions:
        predictions = serving(results.predictions, partition)
        tested = protocol.tested(benchmark, partition)
        yield (
            "Test images without a prediction count as wrong",
            lacking(tested, predictions.images if predictions else None),
        )
    if not results.retrievals:
        return
    saved = serving(results.retrievals, partition) or Rankings.empty()
    relevance = protocol.relevance(benchmark)
    queries, gallery = relevance.queries(model.results, partition), protocol.gallery(benchmark, partition)
    answered = saved.images if isinstance(saved, Embeddings) else saved.queries
    yield "Unanswered queries score 0", lacking(queries, answered)
    if relevance.searches_gallery and not len(gallery):
        yield "There are no training images to retrieve, so these queries score 0", named(queries)
    if isinstance(saved, Embeddings):
        if benchmark.partitions:
            yield "Training images without a vector cannot be retrieved", lacking(gallery, saved.images)
        return

    query_of = np.repeat(saved.queries, np.diff(saved.first_result)).astype(np.int64)
    scored = mask_of(queries, len(catalogue))[query_of]
    query_of, found = query_of[scored], saved.results[scored]
    pairs = np.sort((query_of << 32) + found)
    yield (
        "A repeated result is not relevant again, for the queries",
        named(np.unique(pairs[1:][np.diff(pairs) == 0] >> 32)),
    )
    unknown_ids = [
        saved.unknown_ids[code - len(catalogue)]
        for code in np.unique(found[found >= len(catalogue)]).tolist()
    ]
    yield f"{relevance.unknown_results} are not relevant", unknown_ids
    if relevance.searches_gallery:
        known = mask_of(found[(found < len(catalogue)) & (found != query_of)], len(catalogue))
        yield "Results from outside the gallery are not relevant", lacking(np.flatnonzero(known), gallery)
