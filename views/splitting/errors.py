"""A splitter's errors by kind and by type, and the pages behind each count."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from markupsafe import Markup

from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.core.notes import counted
from pagelens.scoring.core.segments import page_list, pages_named
from pagelens.scoring.splitting.findings.cases import (
    Case,
    Stretch,
    count_of_kind,
    error_counts,
    kinds_by_count,
    page_types,
    segment_counts,
)
from pagelens.scoring.splitting.findings.error_pages import first_differing_page
from pagelens.scoring.splitting.findings.errors import ERROR_KINDS, Outcome
from pagelens.scoring.splitting.findings.suspects import Suspect, suspects
from pagelens.scoring.splitting.scores import SplitScores
from pagelens.scoring.wording.numbers import percent
from pagelens.views.elements.confusion import confusion_matrix, name_of, pair_counts
from pagelens.views.elements.tables import (
    Bar,
    Cell,
    Column,
    Table,
    share_cell,
    text_column,
    with_correction_links,
)
from pagelens.views.scene import Scene
from pagelens.views.splitting.strip import excerpt, legend
from pagelens.views.splitting.tables import described, type_cell


def reconciliation(scores: SplitScores, model: ModelId) -> str:
    """How the counts of errors give the F1."""
    counts = segment_counts(scores, model)
    matched, (true, predicted) = counts[Outcome.MATCHED][0], map(sum, zip(*counts.values(), strict=True))
    if not true:
        return "No document is scored."
    lacks_types = scores.matches(model).alignment.lacks_types
    untyped = ", on pages alone since it gives no types" if lacks_types else ""
    return (
        f"{scores.label(model)} matches {matched:,} of {counted(true, 'true segment')} with {predicted:,} "
        f"predicted{untyped}. That leaves {true - matched:,} true and {predicted - matched:,} predicted ones "
        f"to explain, and an F1 of 2 × {matched:,} ÷ ({true:,} + {predicted:,}) = "
        f"{percent(2 * matched / (true + predicted))}."
    )


def kind_table(scene: Scene[SplitScores], model: ModelId) -> Table:
    errors, segments = kinds_by_count(scene.scores, model), segment_counts(scene.scores, model)

    def row(kind: Outcome) -> list[Cell]:
        link = scene.link("errors#cases", model=str(model), kind=str(kind)) if errors[kind] else ""
        return [
            Cell(str(kind).capitalize(), link=link, detail=ERROR_KINDS[kind]),
            Cell(errors[kind], link=link),
            Cell(None, "", bar=Bar.within((0, max(errors.values())), errors[kind], zero=0, solid=True)),
            *map(Cell, segments[kind]),
        ]

    columns = [
        text_column("Kind"),
        Column("Errors", hint="An error that spans several segments is counted once."),
        Column("Beside the commonest kind", numeric=False, only="screen"),
        Column("True segments", detail="involved"),
        Column("Predicted segments", detail="involved"),
    ]
    return Table("Errors by kind", columns, list(errors), row)


def kind_by_type_table(scene: Scene[SplitScores], model: ModelId) -> Table:
    true, predicted = error_counts(scene.scores, model)
    counts, totals = Counter[tuple[str, Outcome]](), Counter[str]()
    for name, kind in true + predicted:
        if name and kind in ERROR_KINDS:
            counts[name, kind] = count_of_kind(scene.scores, model, kind, name)
            totals[name] += counts[name, kind]

    def cell(name: str, kind: Outcome) -> Cell:
        if not (count := counts[name, kind]):
            return Cell(0, "·", style="faint")
        return Cell(
            count,
            link=scene.link("errors#cases", model=str(model), kind=str(kind), type=name),
            hint=f"They involve {true[name, kind]:,} true and {predicted[name, kind]:,} predicted segments.",
            shade=count / max(counts.values()),
        )

    return Table(
        "Errors by type",
        [
            text_column("Type"),
            *(Column(str(kind).capitalize(), hint=why) for kind, why in ERROR_KINDS.items()),
        ],
        sorted(totals, key=lambda name: (-totals[name], name)),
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


def case_excerpts(
    scene: Scene[SplitScores], cases: Sequence[Case], models: Sequence[ModelId], right: Sequence[ModelId] = ()
) -> Markup:
    """`right` are the models that get the cases right. Cases that show on one page share an excerpt."""
    captions, wrong = defaultdict(list), [model for model in models if model not in right]
    for case in cases:
        caption = f"{'True' if case.is_true else 'Predicted'}: {described(case.segment)}."
        captions[case.document, first_differing_page(scene.scores, case, wrong, right)].append(caption)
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
            Cell(", ".join(map(scene.scores.label, suspect.backers))),
            share_cell(suspect.doubt),
        ]

    columns = [
        text_column(title) for title in ("Document", "Pages", "The truth says", "Proposed", "Proposed by")
    ]
    return with_correction_links(
        Table("Suspect labels", [*columns, Column("Doubt")], suspects(scene.scores), row),
        lambda suspect: scene.review_link(
            doc=scene.scores.item_name(suspect.document), page=suspect.pages[0]
        ),
    )


def suspect_excerpts(scene: Scene[SplitScores], shown: Sequence[Suspect]) -> Markup:
    def draw(suspect: Suspect) -> Markup:
        caption = f"The truth says: {suspect.truth_says}. Proposed: {suspect.models_say}."
        return excerpt(scene, suspect.document, scene.scores.standings(), suspect.pages[0], caption)

    return _with_legend([draw(suspect) for suspect in shown])


def _with_legend(excerpts: list[Markup]) -> Markup:
    return Markup().join([*excerpts, legend()] if excerpts else [])
