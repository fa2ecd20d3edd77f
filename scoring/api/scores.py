"""The scores that the library returns: each kind's own, with DataFrames and a summary."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from pagelens.scoring.analysis.slices import slice_rows
from pagelens.scoring.api.saving import save_benchmark
from pagelens.scoring.base.scores import Scores, frame, model_columns
from pagelens.scoring.core.display import Displayed, Summary
from pagelens.scoring.images import scores as images
from pagelens.scoring.images.findings.suspects import suspects as suspect_images
from pagelens.scoring.splitting import scores as splitting
from pagelens.scoring.splitting.findings.suspects import suspects as suspect_pages
from pagelens.scoring.wording.summaries import of_scores

if TYPE_CHECKING:
    import pandas as pd


class _LibraryScores(Scores, Displayed):
    """What the library offers for every kind of benchmark."""

    def leaderboard(self) -> "pd.DataFrame":
        """A row per model, best first, with every metric and the coverage."""
        return frame(self.summary_rows())

    def by(self, name: str) -> "pd.DataFrame":
        """A row for each value of an attribute and each model, with the count and every metric.

        `low` and `high` bound the ranking metric. `beats_leader` marks where another model than the
        overall leader wins, at a `p` that is corrected for the number of slices and models.
        """
        return frame(slice_rows(self, name))

    def errors(self) -> "pd.DataFrame":
        """A row for each error of each model. An error that spans several segments is listed once."""
        return frame(self.error_rows()).reindex(columns=list(self.error_columns))

    def save(self, folder: str | os.PathLike[str]) -> Path:
        """Write what `evaluate` was given as a new benchmark folder, which the app and the commands open."""
        save_benchmark(self.reviewed, path := Path(folder).expanduser().resolve())
        return path

    def _summary(self) -> Summary:
        return of_scores(self)


class SplitScores(splitting.SplitScores, _LibraryScores):
    """Some splitters' scores on a benchmark, as `score` returns them.

    `leaderboard()`, `per_document()` and `per_type()` give DataFrames, and `to_json()` gives everything.

    >>> from pagelens import scoring
    >>> scoring.score("snapshots/packets").ranking_metric.title
    'Typed IoU F1'
    """

    def per_document(self) -> "pd.DataFrame":
        """A row per model and document, with every metric."""
        return frame(self.breakdown_rows())

    def per_type(self) -> "pd.DataFrame":
        """A row per model and type, with precision, recall and F1."""
        return frame(
            [
                model_columns(model) | {"type": name} | row
                for model in self.standings()
                for name, row in self.type_scores(model).items()
            ]
        )

    def suspects(self) -> "pd.DataFrame":
        """A row for each boundary or page type that the models doubt, the most likely to be wrong first."""
        columns = ("document", "start_page", "end_page", "label", "proposed", "doubt", "models")
        rows = [
            (self.item_name(document), pages[0], pages[-1], label, proposed, doubt, len(backers))
            for document, pages, label, proposed, doubt, backers in suspect_pages(self)
        ]
        return frame([dict(zip(columns, row, strict=True)) for row in rows], columns)


class ImageScores(images.ImageScores, _LibraryScores):
    """Some classifiers' and retrievers' scores on a benchmark, as `score` returns them.

    With several partitions, a model's score is their median. `leaderboard()`, `per_partition()` and
    `per_class()` give DataFrames, and `to_json()` gives everything.

    >>> from pagelens import scoring
    >>> len(scoring.score("snapshots/pages").partitions)
    10
    """

    def per_partition(self) -> "pd.DataFrame":
        """A row per model and partition, with every metric."""
        return frame(self.breakdown_rows())

    def per_class(self) -> "pd.DataFrame":
        """A row per model and class, with each metric's median over the partitions."""
        return frame(
            [
                model_columns(model) | {"class": name} | values
                for model in self.standings()
                for name, values in self.class_rows(model).items()
            ]
        )

    def suspects(self) -> "pd.DataFrame":
        """A row for each image whose label the models doubt, the most likely to be wrong first."""
        columns, catalogue = ("id", "label", "proposed", "doubt", "models"), self.benchmark.catalogue
        rows = [
            (catalogue.ids[s.image], catalogue.class_name(s.image), s.proposed, s.doubt, len(s.backers))
            for s in suspect_images(self)
        ]
        return frame([dict(zip(columns, row, strict=True)) for row in rows], columns)
