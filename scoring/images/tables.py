"""The labels and a model's errors as rows, for export."""

import math
from collections.abc import Iterator

import numpy as np

from pagelens.scoring.base.scores import Row
from pagelens.scoring.core.arrays import Ints
from pagelens.scoring.images.benchmark import ImageBenchmark
from pagelens.scoring.images.classification import Classification
from pagelens.scoring.images.protocol import PARTITION_COLUMN
from pagelens.scoring.images.records import NOTHING, Catalogue
from pagelens.scoring.images.retrieval import Retrieval

ERROR_COLUMNS = ("partition", "id", "error", "true_class", "predicted_class", "confidence", "first_result")


def label_rows(benchmark: ImageBenchmark) -> list[Row]:
    """A row for each labelled image of the slice, with its role in each partition that tests one of them."""
    catalogue = benchmark.catalogue
    roles = {
        PARTITION_COLUMN + name: {
            image: role
            for role, images in (("train", own.train), ("val", own.val), ("test", own.test))
            for image in images.tolist()
        }
        for name, own in benchmark.partitions.items()
        if len(own.test)
    }

    def place(image: int) -> Row:
        path = {"path": catalogue.paths[image]} if catalogue.paths else {}
        return path | ({"page": catalogue.pages[image]} if image in catalogue.pages else {})

    return [
        {"id": catalogue.ids[image], "label": catalogue.class_name(image), **place(image)}
        | {column: role.get(image, "") for column, role in roles.items()}
        for image in np.flatnonzero((catalogue.labels >= 0) & benchmark.in_slice).tolist()
    ]


def classification_errors(answers: Classification, catalogue: Catalogue) -> Iterator[Row]:
    for row in np.flatnonzero(~answers.right).tolist():
        image, predicted, confidence = (
            int(answers.images[row]),
            answers.predicted[row],
            answers.confidence[row],
        )
        yield {
            "id": catalogue.ids[image],
            "error": "no prediction" if predicted == NOTHING else "misclassified",
            "true_class": catalogue.class_name(image),
            "predicted_class": None if predicted == NOTHING else answers.classes[predicted],
            "confidence": None if math.isnan(confidence) else float(confidence),
        }


def retrieval_errors(retrieval: Retrieval, scored: Ints, catalogue: Catalogue) -> Iterator[Row]:
    """The scored queries whose first result is not relevant."""
    names = [*catalogue.ids, *retrieval.rankings.unknown_ids]
    for row in np.flatnonzero(~retrieval.relevant[:, 0] & np.isin(retrieval.queries, scored)).tolist():
        query, first = int(retrieval.queries[row]), int(retrieval.results[row, 0])
        error = "first result not relevant" if retrieval.hits[row] else "no relevant result"
        yield {
            "id": catalogue.ids[query],
            "error": "no results" if first == NOTHING else error,
            "true_class": catalogue.class_name(query) or None,
            "first_result": None if first == NOTHING else names[first],
        }
