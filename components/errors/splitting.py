"""The parts of the Errors page for splitting."""

from pagelens.components import blocks, pickers
from pagelens.components.errors import sensitivity
from pagelens.components.parts import Part
from pagelens.components.state import url
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.splitting.findings.cases import cases_of_kind, confused_pages, kinds_by_count
from pagelens.scoring.splitting.findings.errors import ERROR_KINDS
from pagelens.scoring.splitting.scores import SplitScores
from pagelens.scoring.wording.sentences import NO_SUSPECTS, SUSPECTS
from pagelens.views.elements.confusion import NO_ANSWER
from pagelens.views.scene import Scene
from pagelens.views.splitting import errors

_EXCERPTS = 5


def typed_models(scores: SplitScores) -> list[ModelId]:
    return [model for model in scores.standings() if scores.matches(model).alignment.typed]


def kinds(scene: Scene[SplitScores]) -> None:
    scores = scene.scores
    model = pickers.model(scores, scores.standings(), width=320)
    blocks.section("By kind", errors.reconciliation(scores, model))
    blocks.table("kinds", errors.kind_table(scene, model))
    if (by_type := errors.kind_by_type_table(scene, model)).items:
        blocks.section(
            "By type", "The errors that involve a segment of each type. Click a count to see its pages."
        )
        blocks.table("by-type", by_type, 10)

    with blocks.row():
        blocks.section("The pages", "An error that spans several segments is listed once.", key="cases")
        usual = next(iter(kinds_by_count(scores, model)))
        kind = url.select("Kind", "kind", list(ERROR_KINDS), usual, width=190)
        name = pickers.one_or_all("Type", "type", sorted(by_type.items), width=240) if by_type.items else ""
    blocks.listing(
        "cases",
        cases_of_kind(scores, model, kind, name),
        _EXCERPTS,
        lambda cases: errors.case_excerpts(scene, cases, [model]),
        "This model makes no such error.",
    )


def page_types(scene: Scene[SplitScores]) -> None:
    scores = scene.scores
    model = pickers.model(scores, typed_models(scores), width=320)
    matrix = errors.page_confusion(scene, model)
    blocks.section(
        matrix.name,
        "The counts are pages, and those on the diagonal are right. Click a count to see its pages.",
        key="matrix",
    )
    blocks.table("matrix", matrix)

    with blocks.row():
        blocks.section("The pages", "The longest run of pages is first.", key="cases")
        names = [*scores.benchmark.all_types, NO_ANSWER]
        true = pickers.one_or_all("True type", "true", names, width=230)
        predicted = pickers.one_or_all("Predicted type", "predicted", names, width=230)
    blocks.listing(
        "cases",
        confused_pages(scores, model, true, predicted),
        _EXCERPTS,
        lambda stretches: errors.stretch_excerpts(scene, stretches, model),
        "There is no such page.",
    )


def suspect_labels(scene: Scene[SplitScores]) -> None:
    table = errors.suspect_table(scene)
    blocks.section("Suspect labels", SUSPECTS)
    if not table.items:
        blocks.text("none", NO_SUSPECTS)
        return
    shown = blocks.table("suspects", table, _EXCERPTS)
    blocks.show("suspect pages", errors.suspect_excerpts(scene, shown))


def parts(scores: SplitScores) -> dict[str, Part]:
    """The parts that apply, by their name in the URL."""
    offered = {"kinds": Part("Kinds of error", kinds)}
    if typed_models(scores):
        offered["types"] = Part("Page types", page_types)
    offered["suspects"] = Part("Suspect labels", suspect_labels)
    return offered | {"sensitivity": Part("Sensitivity", sensitivity.of_splitters)}
