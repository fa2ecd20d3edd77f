"""What to fix first: the kinds of error, each with what its repair would gain."""

from collections.abc import Sequence

from markupsafe import Markup

from pagelens.scoring.analysis.gains import NO_RESULTS, NOT_FOUND, PARTLY_FOUND, RANKED_LOW, Gain
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.core.metric import AnyMetric
from pagelens.scoring.core.notes import counted, quoted
from pagelens.scoring.splitting.findings.errors import Outcome
from pagelens.scoring.wording.numbers import difference_unit, shown, signed
from pagelens.scoring.wording.sentences import in_partition
from pagelens.views.elements.markup import render
from pagelens.views.elements.tables import Cell, Column, Table, text_column
from pagelens.views.scene import Scene

CARDS = 6
_LEAST_GAIN = 0.0005
"""A smaller one would read as 0.0 points."""
_IN_A_SENTENCE = {
    str(Outcome.MERGED): "the merged segments",
    str(Outcome.CUT_IN_PIECES): "the segments cut in pieces",
    str(Outcome.BOUNDARY_SHIFTED): "the shifted boundaries",
    str(Outcome.WRONG_TYPE): "the wrong types",
    str(Outcome.MISSED): "the missed segments",
    str(Outcome.SPURIOUS): "the spurious segments",
    RANKED_LOW: "the order of the results",
    PARTLY_FOUND: "the partly answered queries",
    NOT_FOUND: "the queries that find nothing",
    NO_RESULTS: "the unanswered queries",
}
METHOD = (
    "A gain is the change in the score when only the errors of that kind are put right. "
    "The gains need not add up."
)


def first_fix(scene: Scene[AnyScores], model: ModelId, metric: AnyMetric, fixes: Sequence[Gain]) -> str:
    before = scene.scores.value_in(model, metric, scene.partition)
    if before is None:
        return "Nothing is scored for this model."
    if not fixes:
        return "This model makes no errors here."
    if metric.sign * fixes[0].gain <= 0:
        return f"No single kind of fix would improve {metric.title}."
    what = _IN_A_SENTENCE.get(fixes[0].kind) or quoted(fixes[0].kind)
    return (
        f"Fix {what} first: {metric.title} would go from {shown(metric, before)} "
        f"to {shown(metric, before + fixes[0].gain)}{in_partition(scene.scores, scene.partition)}."
    )


def gain_cards(
    scene: Scene[AnyScores], model: ModelId, metric: AnyMetric, fixes: Sequence[Gain], chosen: Gain
) -> Markup:
    """The best fixes that gain something. A chosen one that is not among them takes the last place."""
    best = metric.sign * fixes[0].gain
    noun = ("query", "queries") if metric.task == "retrieval" else ("error", "errors")
    listed = [fix for fix in fixes[:CARDS] if metric.sign * fix.gain >= _LEAST_GAIN] or fixes[:CARDS]
    cards = [
        {
            "title": _title(fix),
            "gain": signed(metric, fix.gain),
            "count": counted(fix.errors, *noun),
            "length": round(100 * max(metric.sign * fix.gain, 0) / best) if best > 0 else 0,
            "link": _link(scene, model, fix),
            "chosen": fix == chosen,
        }
        for fix in (listed if chosen in listed else [*listed[: CARDS - 1], chosen])
    ]
    return render("gains", cards=cards, unit=difference_unit(metric))


def gain_table(scene: Scene[AnyScores], model: ModelId, metric: AnyMetric, fixes: Sequence[Gain]) -> Table:
    def row(fix: Gain) -> list[Cell]:
        name = Cell(_title(fix), link=_link(scene, model, fix))
        return [name, Cell(fix.errors), Cell(fix.gain, signed(metric, fix.gain))]

    columns = [text_column("Kind"), Column("Errors"), Column("Gain", detail=difference_unit(metric))]
    return Table("What a fix would gain", columns, fixes, row)


def _title(fix: Gain) -> str:
    return fix.kind if fix.classes else fix.kind.capitalize()


def _link(scene: Scene[AnyScores], model: ModelId, fix: Gain) -> str:
    return scene.link("errors", model=str(model), kind=fix.kind)
