"""How a splitting benchmark is drawn."""

from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches

import numpy as np
from markupsafe import Markup

from pagelens.scoring.analysis.acceptance import as_stated
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.base.pairs import Change
from pagelens.scoring.base.scores import WHOLE
from pagelens.scoring.core.arrays import mask_of
from pagelens.scoring.core.metric import AnyMetric
from pagelens.scoring.core.notes import InputError, counted, examples, quoted
from pagelens.scoring.core.segments import pages_named
from pagelens.scoring.splitting.alignment import Alignment
from pagelens.scoring.splitting.findings.agreement import agreement, disputed_pages
from pagelens.scoring.splitting.findings.cases import Case, disagreements
from pagelens.scoring.splitting.findings.error_pages import first_differing_page
from pagelens.scoring.splitting.scores import SplitScores
from pagelens.scoring.statistics.confidences import Confidences
from pagelens.views.agreement import Unlabelled
from pagelens.views.briefing.examples import Example
from pagelens.views.elements.markup import paragraph
from pagelens.views.elements.tables import Table
from pagelens.views.kind import Disagreements, FoundItem, HeatRows, KindViews, WorkedExample
from pagelens.views.report.listings import Listing
from pagelens.views.scene import Scene
from pagelens.views.splitting import briefing, report, worked_examples
from pagelens.views.splitting.errors import case_excerpts
from pagelens.views.splitting.strip import LONGEST_EMBEDDED_STRIP, excerpt, strip
from pagelens.views.splitting.tables import described, document_scores, type_table


class SplitViews(KindViews[SplitScores]):
    group_noun = "type"
    accepted_errors_per_page = 5

    def item_link(self, metric: AnyMetric, item: int) -> str:
        return self.scene.link("document", doc=self.scores.item_name(item))

    def review_link(self, name: str) -> str:
        return self.scene.review_link(doc=name)

    def find_item(self, name: str, page: int | None = None) -> FoundItem:
        scores, documents = self.scores, self.scores.benchmark.documents
        names = [document.name for document in documents]
        file_names = [document.file_name for document in documents]
        if name not in names and name not in file_names:
            if name in scores.unsliced.item_names:
                raise InputError(f"{quoted(name)} is not among those where {scores.benchmark.narrowed_to}.")
            similar = get_close_matches(name, names) or names[:3]
            raise InputError(f"There is no document {quoted(name)}. Try one such as {examples(similar)}.")
        position = (names if name in names else file_names).index(name)
        if page is not None and not 1 <= page <= (count := documents[position].page_count):
            raise InputError(
                f"There is no page {page} in {quoted(name)}, which has {counted(count, 'page')}."
            )
        return FoundItem(position, [WHOLE])

    def one_item(self, item: int, page: int | None = None) -> Markup:
        scores, models = self.scores, self.scores.standings()
        document = scores.benchmark.documents[item]
        if document.page_count > LONGEST_EMBEDDED_STRIP:
            too_long = paragraph("It is too long to be drawn whole. Pass page= to see other pages.", "quiet")
            drawing = too_long + excerpt(self.scene, item, models, page)
        else:
            drawing = strip(self.scene, item, models, selected=page)
        if not (models and document.truth):
            return drawing
        return drawing + document_scores(scores, item, scores.main_metrics()).html()

    def typical_failure(self, model: ModelId) -> Markup:
        return briefing.typical_failure(self.scene, model)

    def heat_rows(self, metric: AnyMetric, models: Sequence[ModelId]) -> HeatRows:
        rows, documents = super().heat_rows(metric, models), self.scores.item_values(metric, models, WHOLE)[0]
        unanswered = np.array([~self.scores.answered(model)[documents] for model in models]).T
        return rows._replace(unanswered=unanswered.reshape(rows.values.shape).astype(bool))

    def group_metric(self, metric: AnyMetric) -> AnyMetric:
        return self.scores.metric("typed_iou_f1")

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

        return Disagreements("A model is right where its segments match the true ones.", cases, draw, 3, 2)

    def accepted_errors(self, model: ModelId, confidences: Confidences, entries: Sequence[int]) -> Markup:
        alignment = self.scores.matches(model).alignment

        def draw(entry: int) -> Markup:
            document = int(confidences.items[entry])
            stated = as_stated(confidences, confidences.values[entry])
            caption = f"Confidence: {stated if isinstance(stated, str) else f'{stated:.3f}'}."
            if confidences.unit == "segment":
                case = Case(document, alignment.predicted.segments[confidences.places[entry]], is_true=False)
                caption += f" Predicted: {described(case.segment)}."
            else:
                case = _first_inexact(alignment, document)
                side = "true" if case.is_true else "predicted"
                caption += f" The first correction concerns a {side} segment: {described(case.segment)}."
            page = first_differing_page(self.scores, case, [model])
            return excerpt(self.scene, document, [model], page, caption)

        return Markup().join(map(draw, entries))

    def unlabelled(self) -> Unlabelled:
        measure = "The F1 of one model's boundaries against the other's, on the documents that both answered."

        def draw(positions: Sequence[int]) -> Markup:
            return Markup().join(_at_first_dispute(self.scene, position) for position in positions)

        return Unlabelled(agreement(self.scores), measure, draw, 3, self.scene.link("review"))

    def worst_items(self) -> Iterator[Markup]:
        return report.worst_documents(self.scene)

    def listings(self) -> list[Listing]:
        return [report.every_document(self.scores)]

    def briefing_examples(self, model: ModelId | None, rival: ModelId | None) -> dict[str, Example]:
        return briefing.examples(self.scene, model, rival)

    def worked_example(self, metric: AnyMetric) -> WorkedExample:
        return worked_examples.worked_example(metric, self.scores.settings)


def _first_inexact(alignment: Alignment, document: int) -> Case:
    """The earliest segment of either side that the other lacks."""
    cases = []
    for layout, members in (
        (alignment.predicted, alignment.predicted_of),
        (alignment.truth, alignment.true_of),
    ):
        exact = mask_of(members[alignment.identical_pairs], len(layout))
        inexact = np.flatnonzero((layout.document == document) & ~exact).tolist()
        cases += [Case(document, layout.segments[index], layout is alignment.truth) for index in inexact]
    return min(cases, key=lambda case: case.segment.pages[0])


def _at_first_dispute(scene: Scene[SplitScores], position: int) -> Markup:
    scores = scene.scores
    document, pages = scores.benchmark.documents[position], disputed_pages(scores, position)
    caption = f"{counted(document.page_count, 'page')}."
    if pages:
        caption += f" The models differ at {pages_named(pages)}."
    link = scene.link("review", doc=document.name)
    action = Markup(' <a href="{}">Review this document →</a>').format(link) if link else ""
    return excerpt(scene, position, scores.models, next(iter(pages), 1), Markup.escape(caption) + action)
