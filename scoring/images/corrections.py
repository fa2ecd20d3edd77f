"""The corrected labels of an image benchmark. An excluded image has no label, no role and no rank."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import starmap
from typing import TypeVar

import numpy as np

from pagelens.scoring.base.corrections import Correction, misfit
from pagelens.scoring.core.arrays import Mask, offsets
from pagelens.scoring.core.notes import InputError, Note, examples, quoted
from pagelens.scoring.images.records import (
    NOTHING,
    Catalogue,
    Embeddings,
    ImageRecords,
    ImageResults,
    Judgements,
    Partition,
    Predictions,
    Rankings,
)

Images = TypeVar("Images", bound=ImageRecords)


def corrected(saved: Images) -> Images:
    """The benchmark as it would be read if its labels held the corrections. A role needs a label."""
    log, catalogue = saved.corrections, saved.catalogue
    labels, faults = catalogue.labels.copy(), dict[Correction, InputError]()
    codes = {name: code for code, name in enumerate(catalogue.classes)}
    kept = np.ones(len(catalogue), dtype=bool)
    for name, decisions in log.decisions.items():
        correction = log.truth_of(name) or decisions[-1]
        try:
            image = position_of(catalogue, correction)
        except InputError as error:
            faults[correction] = error
            continue
        if name in log.excluded:
            labels[image], kept[image] = NOTHING, False
        elif correction.label is not None:
            labels[image] = codes.setdefault(correction.label, len(codes))
    changed = np.flatnonzero((labels != catalogue.labels) | ~kept).tolist()
    benchmark = replace(
        saved,
        partitions={name: _among(roles, labels != NOTHING) for name, roles in saved.partitions.items()},
        notes=(*_notes(saved, (labels == NOTHING) & kept), *log.notes, *starmap(misfit, faults.items())),
        corrected=tuple(catalogue.ids[image] for image in changed),
        unfit=frozenset(faults),
    )
    if not changed:
        return benchmark
    is_judged = saved.judgements is not None
    return replace(
        benchmark,
        catalogue=replace(catalogue, classes=list(codes), labels=labels),
        judgements=saved.judgements and _judged_among(saved.judgements, kept),
        results={model: _results(own, codes, kept, is_judged) for model, own in saved.results.items()},
    )


def position_of(catalogue: Catalogue, correction: Correction) -> int:
    """Raises `InputError` if the correction does not fit."""
    image = catalogue.positions.get(correction.item, catalogue.query_positions.get(correction.item))
    if image is None:
        raise InputError(f"The benchmark has no image {quoted(correction.item)}.")
    if correction.segments is not None:
        raise InputError("It gives segments, and an image needs a “label”.")
    return image


def unlabelled_remark(catalogue: Catalogue, unlabelled: Mask) -> str | None:
    names = [catalogue.ids[image] for image in np.flatnonzero(unlabelled).tolist()]
    return f"Left out of every score, since they have no label: {examples(names)}." if names else None


def _notes(saved: ImageRecords, unlabelled: Mask) -> Iterator[Note]:
    """The folder's notes. The one on images without a label names those that still have none."""
    before = unlabelled_remark(saved.catalogue, saved.catalogue.labels == NOTHING)
    for note in saved.notes:
        if note.message != before:
            yield note
        elif remark := unlabelled_remark(saved.catalogue, unlabelled):
            yield replace(note, message=remark)


def _results(own: ImageResults, codes: dict[str, int], kept: Mask, is_judged: bool) -> ImageResults:
    retrievals = dict(own.retrievals)
    for partition, found in () if kept.all() else own.retrievals.items():
        wanted = np.append(kept, np.ones(len(found.unknown_ids), dtype=bool))
        if isinstance(found, Rankings):
            retrievals[partition] = _ranked_among(found, wanted)
        elif is_judged:  # otherwise the labels and roles make the gallery, and the vectors need no copy
            rows = wanted[found.images]
            retrievals[partition] = Embeddings(found.images[rows], found.vectors[rows], found.unknown_ids)
    predictions = {partition: _recoded(found, codes) for partition, found in own.predictions.items()}
    return replace(own, predictions=predictions, retrievals=retrievals)


def _recoded(predictions: Predictions, known: dict[str, int]) -> Predictions:
    """A model's classes must begin with the catalogue's, which a correction can add to."""
    if list(predictions.classes[: len(known)]) == list(known):
        return predictions
    codes = dict(known)
    new_code = [codes.setdefault(name, len(codes)) for name in predictions.classes]
    labels = np.array([*new_code, NOTHING], dtype=predictions.labels.dtype)[predictions.labels]
    return replace(predictions, labels=labels, classes=list(codes))


def _ranked_among(rankings: Rankings, kept: Mask) -> Rankings:
    """The results below one that is taken out move up."""
    asked = kept[rankings.queries]
    row = np.repeat(np.arange(len(asked)), np.diff(rankings.first_result))
    stays = asked[row] & kept[rankings.results]
    return replace(
        rankings,
        queries=rankings.queries[asked],
        first_result=offsets(np.bincount(row[stays], minlength=len(asked))[asked]),
        results=rankings.results[stays],
        measures=None if rankings.measures is None else rankings.measures[stays],
    )


def _among(partition: Partition, kept: Mask) -> Partition:
    return Partition(*(images[kept[images]] for images in (partition.train, partition.val, partition.test)))


def _judged_among(judgements: Judgements, kept: Mask) -> Judgements:
    pairs = kept[judgements.query] & kept[judgements.result]
    if pairs.all() or not pairs.any():
        return judgements
    return Judgements(judgements.query[pairs], judgements.result[pairs], judgements.grade[pairs])
