"""The pages behind a splitter's errors, and the labels that the splitters doubt."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from markupsafe import Markup

from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.core.segments import page_list, pages_named
from pagelens.scoring.splitting.findings.cases import (
    Case,
    Stretch,
    page_types,
    segments_of,
)
from pagelens.scoring.splitting.findings.error_pages import first_differing_page
from pagelens.scoring.splitting.findings.errors import Error, Outcome
from pagelens.scoring.splitting.findings.suspects import Suspect
from pagelens.scoring.splitting.scores import SplitScores
from pagelens.views.elements.confusion import confusion_matrix, name_of, pair_counts
from pagelens.views.elements.tables import Cell, Column, Table, share_cell, text_column
from pagelens.views.scene import Scene
from pagelens.views.splitting.strip import excerpt
from pagelens.views.splitting.tables import described


def clearest_first(scores: SplitScores, model: ModelId, errors: Sequence[Error]) -> list[Error]:
    """Errors whose types are right come first, and the documents take turns, so that pages do not repeat."""
    seen = Counter[int]()

    def place(error: Error) -> tuple[bool, int]:
        true, predicted = ({segment.type for segment in side} for side in segments_of(scores, model, error))
        seen[error.document] += 1
        return predicted != true, seen[error.document]

    return sorted(errors, key=place)


def error_excerpts(scene: Scene[SplitScores], errors: Sequence[Error], model: ModelId) -> Markup:
    def draw(error: Error) -> Markup:
        true, predicted = segments_of(scene.scores, model, error)
        is_true = error.kind not in (Outcome.MERGED, Outcome.SPURIOUS)
        case = Case(error.document, (true if is_true else predicted)[0], is_true)
        page = first_differing_page(scene.scores, case, [model])
        return excerpt(scene, error.document, [model], page, _caption(case))

    return Markup().join(map(draw, errors))


def _caption(case: Case) -> str:
    return f"{'True' if case.is_true else 'Predicted'}: {described(case.segment)}."


def page_confusion(scene: Scene[SplitScores], model: ModelId) -> Table:
    true, predicted, scored = page_types(scene.scores, model)
    return confusion_matrix(
        pair_counts(true[scored], predicted[scored]),
        scene.scores.benchmark.all_types,
        lambda true, predicted: scene.link(
            "errors#cases", part="types", model=str(model), true=true, predicted=predicted
        ),
    )


def case_excerpts(
    scene: Scene[SplitScores], cases: Sequence[Case], models: Sequence[ModelId], right: Sequence[ModelId] = ()
) -> Markup:
    """`right` are the models that get the cases right. Cases that show on one page share an excerpt."""
    captions, wrong = defaultdict(list), [model for model in models if model not in right]
    for case in cases:
        captions[case.document, first_differing_page(scene.scores, case, wrong, right)].append(_caption(case))
    return Markup().join(
        [
            excerpt(scene, document, models, page, " ".join(said))
            for (document, page), said in captions.items()
        ]
    )


def stretch_excerpts(scene: Scene[SplitScores], found: Sequence[Stretch], model: ModelId) -> Markup:
    alignment, names = scene.scores.matches(model).alignment, scene.scores.benchmark.all_types

    def draw(document: int, pages: range) -> Markup:
        at = alignment.axis.first_page[document] + pages[0] - 1
        true, predicted = (
            name_of(names, side.page_type[at]) for side in (alignment.truth, alignment.predicted)
        )
        caption = f"{pages_named(pages).capitalize()}: {true}, taken for {predicted}"
        return excerpt(scene, document, [model], pages[0], caption)

    return Markup().join([draw(*stretch) for stretch in found])


def suspect_table(scores: SplitScores, listed: Sequence[Suspect]) -> Table:
    def row(suspect: Suspect) -> list[Cell]:
        place = (scores.item_name(suspect.document), page_list(suspect.pages))
        backers = ", ".join(map(scores.label, suspect.backers))
        return [
            *map(Cell, (*place, suspect.truth_says, suspect.models_say, backers)),
            share_cell(suspect.doubt),
        ]

    titles = ("Document", "Pages", "The truth says", "Proposed", "Proposed by")
    return Table("Suspect labels", [*map(text_column, titles), Column("Doubt")], listed, row)


def suspect_excerpts(scene: Scene[SplitScores], shown: Sequence[Suspect]) -> Markup:
    def draw(suspect: Suspect) -> Markup:
        caption = f"The truth says: {suspect.truth_says}. Proposed: {suspect.models_say}."
        return excerpt(scene, suspect.document, scene.scores.standings(), suspect.pages[0], caption)

    return Markup().join([draw(suspect) for suspect in shown])
