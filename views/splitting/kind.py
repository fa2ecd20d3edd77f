"""How a splitting benchmark is drawn."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from markupsafe import Markup

from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.base.scores import WHOLE, Change
from pagelens.scoring.core.metric import AnyMetric
from pagelens.scoring.splitting.findings.cases import Case, disagreements
from pagelens.scoring.splitting.scores import SplitScores
from pagelens.scoring.statistics.confidences import Confidences
from pagelens.views.agreement import Unlabelled
from pagelens.views.briefing.steps import Example, Step
from pagelens.views.elements.tables import Table
from pagelens.views.kind import Disagreements, FoundItem, HeatRows, KindViews, WorkedExample
from pagelens.views.report.listings import Listing
from pagelens.views.splitting import briefing, report, strip, worked_examples
from pagelens.views.splitting.acceptance import accepted_errors
from pagelens.views.splitting.errors import case_excerpts
from pagelens.views.splitting.one_item import find_document, one_document
from pagelens.views.splitting.tables import type_table
from pagelens.views.splitting.unlabelled import unlabelled


class SplitViews(KindViews[SplitScores]):
    group_noun = "type"
    accepted_errors_per_page = 5

    def item_link(self, metric: AnyMetric, item: int) -> str:
        return self.scene.link("document", doc=self.scores.item_name(item))

    def find_item(self, name: str, page: int | None = None) -> FoundItem:
        return find_document(self.scores, name, page)

    def one_item(self, item: int, page: int | None = None) -> Markup:
        return one_document(self.scene, item, page)

    def typical_failure(self, model: ModelId) -> Markup:
        return briefing.typical_failure(self.scene, model)

    def heat_rows(self, metric: AnyMetric, models: Sequence[ModelId]) -> HeatRows:
        rows, documents = super().heat_rows(metric, models), self.scores.item_values(metric, models, WHOLE)[0]
        unanswered = np.array([~self.scores.answered(model)[documents] for model in models]).T
        return rows._replace(unanswered=unanswered.reshape(rows.values.shape).astype(bool))

    def group_title(self, metric: AnyMetric) -> str:
        return "Typed IoU F1"

    def group_tables(self) -> Mapping[ModelId, Table]:
        typed = filter(self.scores.type_scores, self.scores.standings())
        return {model: type_table(self.scene, model) for model in typed}

    def disagreements(self, a: ModelId, b: ModelId, metric: AnyMetric, group: str = "") -> Disagreements:
        cases = {
            change: [case for case in found if group in ("", case.segment.type)]
            for change, found in disagreements(self.scores, a, b).items()
        }

        def draw(change: Change, shown: Sequence[Case]) -> Markup:
            right = {"fixed": [b], "broke": [a], "both": []}[change]
            return case_excerpts(self.scene, shown, [a, b], right)

        return Disagreements("A segment is right if it matches a true one.", cases, draw, 5, 3)

    def accepted_errors(self, model: ModelId, confidences: Confidences, entries: Sequence[int]) -> Markup:
        return accepted_errors(self.scene, model, confidences, entries)

    def unlabelled(self) -> Unlabelled:
        return unlabelled(self.scene)

    def worst_items(self) -> Iterator[Markup]:
        return report.worst_documents(self.scene)

    def listings(self) -> list[Listing]:
        return [report.every_document(self.scores)]

    def briefing_examples(self) -> list[Example]:
        of_leader = [briefing.examples(self.scene, leader) for leader in self.scores.ranked()[:1]]
        return [briefing.task(self.scene), *next(iter(of_leader), [])]

    def in_practice(self, model: ModelId) -> Step:
        return briefing.in_practice(self.scene, model)

    def worked_example(self, metric: AnyMetric) -> WorkedExample:
        return worked_examples.worked_example(metric, self.scores.settings)

    def legend(self) -> Markup:
        return strip.legend()
