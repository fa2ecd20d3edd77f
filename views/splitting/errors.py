"""A splitter's errors by kind and by type, and the pages behind each count."""

from collections import defaultdict
from collections.abc import Sequence

from markupsafe import Markup

from pagelens.scoring.benchmark import ModelId
from pagelens.scoring.notes import counted
from pagelens.scoring.splitting.alignment import type_codes
from pagelens.scoring.splitting.cases import (
    Case,
    Stretch,
    error_counts,
    first_differing_page,
    page_types,
    stretches,
)
from pagelens.scoring.splitting.errors import ERROR_KINDS, Outcome
from pagelens.scoring.splitting.records import page_list, pages_named
from pagelens.scoring.splitting.scores import SplitScores
from pagelens.scoring.splitting.suspects import Suspect, suspects
from pagelens.views.elements.confusion import confusion_matrix, name_of, pair_counts
from pagelens.views.elements.numbers import percent
from pagelens.views.elements.tables import Bar, Cell, Column, Table, text_column
from pagelens.views.scene import Scene
from pagelens.views.splitting.strip import excerpt, legend
from pagelens.views.splitting.tables import described, type_cell


def kind_counts(scores: SplitScores, model: ModelId) -> dict[Outcome, tuple[int, int]]:
    """The true and the predicted segments of each outcome."""
    true, predicted = (
        {kind: sum(count for (_, found), count in side.items() if found is kind) for kind in Outcome}
        for side in error_counts(scores, model)
    )
    return {kind: (true[kind], predicted[kind]) for kind in Outcome}


def commonest_kind(scores: SplitScores, model: ModelId) -> Outcome:
    counts = kind_counts(scores, model)
    return max(ERROR_KINDS, key=lambda kind: sum(counts[kind]))


def reconciliation(scores: SplitScores, model: ModelId) -> str:
    """How the counts of errors give the F1."""
    counts = kind_counts(scores, model)
    matched, (true, predicted) = counts[Outcome.MATCHED][0], map(sum, zip(*counts.values(), strict=True))
    if not true:
        return "No document is scored."
    untyped = ", on pages alone since it gives no types" * scores.matches(model).alignment.lacks_types
    return (
        f"{scores.label(model)} matches {matched:,} of {counted(true, 'true segment')} with {predicted:,} "
        f"predicted{untyped}. That leaves {true - matched:,} true and {predicted - matched:,} predicted ones "
        f"to explain, and an F1 of 2 × {matched:,} ÷ ({true:,} + {predicted:,}) = "
        f"{percent(2 * matched / (true + predicted))}."
    )


def kind_table(scene: Scene[SplitScores], model: ModelId) -> Table:
    counts = kind_counts(scene.scores, model)
    most = max(sum(counts[kind]) for kind in ERROR_KINDS)

    def row(kind: Outcome) -> list[Cell]:
        link = scene.link("errors#cases", model=str(model), kind=str(kind)) if any(counts[kind]) else ""
        return [
            Cell(str(kind).capitalize(), link=link, detail=ERROR_KINDS[kind]),
            *(Cell(count, link=link if count else "") for count in counts[kind]),
            Cell(None, "", bar=Bar.within((0, most), sum(counts[kind]), zero=0, solid=True)),
        ]

    columns = [text_column("Kind"), Column("True segments"), Column("Predicted segments")]
    columns.append(Column("Both together", numeric=False, only="screen"))
    return Table("Errors by kind", columns, sorted(ERROR_KINDS, key=lambda kind: -sum(counts[kind])), row)


def kind_by_type_table(scene: Scene[SplitScores], model: ModelId) -> Table:
    true, predicted = error_counts(scene.scores, model)
    both = true + predicted
    totals = {name: sum(both[name, kind] for kind in ERROR_KINDS) for name, _ in both if name}
    most = max((both[name, kind] for name in totals for kind in ERROR_KINDS), default=0)

    def cell(name: str, kind: Outcome) -> Cell:
        if not (count := both[name, kind]):
            return Cell(0, "·", style="faint")
        return Cell(
            count,
            link=scene.link("errors#cases", model=str(model), kind=str(kind), type=name),
            hint=f"{true[name, kind]:,} true and {predicted[name, kind]:,} predicted",
            shade=count / most,
        )

    return Table(
        "Errors by type",
        [
            text_column("Type"),
            *(Column(str(kind).capitalize(), hint=why) for kind, why in ERROR_KINDS.items()),
        ],
        sorted((name for name in totals if totals[name]), key=lambda name: (-totals[name], name)),
        lambda name: [type_cell(scene.scores, name), *(cell(name, kind) for kind in ERROR_KINDS)],
        "heat",
    )


def page_confusion(scene: Scene[SplitScores], model: ModelId) -> Table:
    true, predicted, scored = page_types(scene.scores, model)
    return confusion_matrix(
        pair_counts(true[scored], predicted[scored]),
        scene.scores.benchmark.all_types,
        lambda true, predicted: scene.link(
            "errors#cases", part="types", model=str(model), true=true, predicted=predicted
        ),
    )


def confused_pages(scores: SplitScores, model: ModelId, true_type: str, predicted_type: str) -> list[Stretch]:
    """The pages of a true and a predicted type, or else all of the wrong type. The longest stretch first."""
    true, predicted, chosen = page_types(scores, model)
    for name, side in ((true_type, true), (predicted_type, predicted)):
        if name:
            chosen = chosen & (side == type_codes(scores.benchmark).get(name, -1))
    if not (true_type and predicted_type):
        chosen = chosen & (true != predicted)
    found = stretches(scores.matches(model).alignment.axis, chosen, true, predicted)
    return sorted(found, key=lambda stretch: -len(stretch.pages))


def case_excerpts(scene: Scene[SplitScores], cases: Sequence[Case], models: Sequence[ModelId]) -> Markup:
    """Cases that turn on one page, as the two halves of a merge do, share an excerpt."""
    captions = defaultdict(list)
    for case in cases:
        caption = f"{'True' if case.is_true else 'Predicted'}: {described(case.segment)}."
        captions[case.document, first_differing_page(scene.scores, case, models)].append(caption)
    return _with_legend(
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

    return _with_legend([draw(*stretch) for stretch in found])


def suspect_table(scene: Scene[SplitScores]) -> Table:
    def row(suspect: Suspect) -> list[Cell]:
        name = scene.scores.item_name(suspect.document)
        return [
            Cell(name, link=scene.link("document", doc=name, page=suspect.pages[0])),
            *map(Cell, (page_list(suspect.pages), suspect.truth_says, suspect.models_say)),
        ]

    columns = [text_column(title) for title in ("Document", "Pages", "The truth says", "Every model says")]
    return Table("Suspect labels", columns, suspects(scene.scores), row)


def suspect_excerpts(scene: Scene[SplitScores], shown: Sequence[Suspect]) -> Markup:
    def draw(suspect: Suspect) -> Markup:
        caption = f"The truth says: {suspect.truth_says}. Every model says: {suspect.models_say}."
        return excerpt(scene, suspect.document, scene.scores.standings(), suspect.pages[0], caption)

    return _with_legend([draw(suspect) for suspect in shown])


def _with_legend(excerpts: list[Markup]) -> Markup:
    return Markup().join([*excerpts, legend()] if excerpts else [])
