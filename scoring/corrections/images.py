"""The corrected labels of an image benchmark. An excluded image has no label and no role."""

from dataclasses import replace
from itertools import starmap

import numpy as np

from pagelens.scoring.common.arrays import Mask
from pagelens.scoring.corrections.log import Correction, misfit
from pagelens.scoring.images.records import (
    NOTHING,
    Catalogue,
    ImageBenchmark,
    Judgements,
    Partition,
    Predictions,
)
from pagelens.scoring.notes import InputError, quoted


def corrected(saved: ImageBenchmark) -> ImageBenchmark:
    """The benchmark as it would be read if its labels held the corrections."""
    log, catalogue = saved.corrections, saved.catalogue
    if not (log.decisions or log.notes):
        return saved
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
    results = {
        model: replace(found, predictions={p: _recoded(own, codes) for p, own in found.predictions.items()})
        for model, found in saved.results.items()
    }
    return replace(
        saved,
        catalogue=replace(catalogue, classes=list(codes), labels=labels),
        partitions={name: _among(partition, kept) for name, partition in saved.partitions.items()},
        judgements=saved.judgements and _judged_among(saved.judgements, kept),
        results=results,
        notes=(*saved.notes, *log.notes, *starmap(misfit, faults.items())),
        corrected=tuple(catalogue.ids[i] for i in np.flatnonzero((labels != catalogue.labels) | ~kept).tolist()),
        unfit=frozenset(faults),
    )


def position_of(catalogue: Catalogue, correction: Correction) -> int:
    """Raises `InputError` if the correction does not fit."""
    image = catalogue.positions.get(correction.item, catalogue.query_positions.get(correction.item))
    if image is None:
        raise InputError(f"The benchmark has no image {quoted(correction.item)}.")
    if correction.segments is not None:
        raise InputError("It gives segments, and an image needs a “label”.")
    return image


def _recoded(predictions: Predictions, known: dict[str, int]) -> Predictions:
    """A model's classes must begin with the catalogue's, which a correction can add to."""
    if list(predictions.classes[: len(known)]) == list(known):
        return predictions
    codes = dict(known)
    new_code = [codes.setdefault(name, len(codes)) for name in predictions.classes]
    labels = np.array([*new_code, NOTHING], dtype=predictions.labels.dtype)[predictions.labels]
    return replace(predictions, labels=labels, classes=list(codes))


def _among(partition: Partition, kept: Mask) -> Partition:
    return Partition(*(images[kept[images]] for images in (partition.train, partition.val, partition.test)))


def _judged_among(judgements: Judgements, kept: Mask) -> Judgements:
    pairs = kept[judgements.query] & kept[judgements.result]
    if pairs.all() or not pairs.any():
        return judgements
    return Judgements(judgements.query[pairs], judgements.result[pairs], judgements.grade[pairs])
