"""The models in order, with their scores and coverage, and the figures that others published."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from markupsafe import Markup

from pagelens.scoring.analysis.comparison import against_leader, held_back, item_record
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.analysis.requirements import failed
from pagelens.scoring.analysis.shifts import shifts_of_best
from pagelens.scoring.base.benchmark import Cost, ModelId
from pagelens.scoring.base.model_choice import ALL
from pagelens.scoring.base.scores import Scores
from pagelens.scoring.core.config import Published
from pagelens.scoring.core.metric import AnyMetric
from pagelens.scoring.core.notes import counted
from pagelens.scoring.statistics.ranking import passes_by_not_answering
from pagelens.scoring.wording import numbers, requirements, sentences
from pagelens.scoring.wording.shifts import finding, headline
from pagelens.scoring.wording.verdicts import (
    how_sure,
    is_uneven,
    optimism,
    short_runs,
    unequal_partitions,
)
from pagelens.views.agreement import summary
from pagelens.views.elements.colours import model_colour
from pagelens.views.elements.markup import verdict
from pagelens.views.elements.tables import (
    Bar,
    Cell,
    Column,
    Table,
    metric_column,
    model_cell,
    score_cell,
    text_column,
)
from pagelens.views.kinds import views_of
from pagelens.views.requirements import failure_link
from pagelens.views.scene import Scene


def overall_verdict(scene: Scene[AnyScores]) -> Markup:
    """Who leads, and only what would change that answer, with the way to the pages behind it."""
    scores, progress = scene.scores, scene.scores.progress
    left_out, links = sentences.left_out_models(scores), _links(scene)
    if progress.total and not progress.reviewed:
        agreeing = views_of(scene).unlabelled().agreement
        said = summary(scores, agreeing) if scores.models else sentences.NO_RESULTS
        return verdict(sentences.NO_TRUTH, [said, left_out], links)
    more = _sureness(scores)
    for leader in scores.ranked()[:1]:
        for unmet in failed(scores, leader)[:1]:
            more.append(requirements.sentence(scores, unmet))
            links.append(("See where it fails", failure_link(scene, unmet)))
    if (compared := shifts_of_best(scores)) and compared.found:
        more.append(f"{headline(scores, compared)} {finding(scores, compared, compared.found[0])}")
        links.append((f"See the new {progress.noun}s", scene.link("#new")))
    else:
        more.append(progress.caveat)
    problems = counted(count, "problem") if (count := sum(note.problem for note in scores.notes)) else ""
    flawed = problems and f"The files have {problems}: see the notes at the foot of this page."
    more += [progress.warning, left_out, flawed]
    lead = sentences.lead(scores) if scores.models else sentences.NO_RESULTS
    return verdict(lead, more, links, folded=[] if how_sure(scores) in more else [how_sure(scores)])


def _links(scene: Scene[AnyScores]) -> list[tuple[str, str]]:
    scores, progress, links = scene.scores, scene.scores.progress, []
    if sentences.left_out_models(scores):
        links.append(("Add the models that are left out", scene.link("", models=ALL)))
    if k := min(scores.short_runs(scores.ranking_metric).values(), default=None):
        links.append((f"Set K to {k}", scene.link("", k=k)))
    if rival := scores.rival:
        pair = scene.link("compare", a=str(rival), b=str(scores.ranked()[0]))
        links.append(("See where they differ", pair))
    if waiting := progress.total - progress.reviewed:
        unlabelled = counted(waiting, f"unlabelled {progress.noun}")
        title = f"Review the {unlabelled}" if progress.reviewed else "Start the review"
        links.append((title, views_of(scene).unlabelled().review_link))
    return links


def _sureness(scores: AnyScores) -> list[str]:
    """The items that the leader wins against its rival, where that is a fair count."""
    ranked, rival = scores.ranked(), scores.rival
    is_fair = not scores.progress.is_hand_picked and not is_uneven(scores, ranked) and not held_back(scores)
    record = item_record(scores, rival, ranked[0]) if rival and is_fair else None
    if not rival or not record or len(sentences.leaders(scores)) > 1:
        return [how_sure(scores)]
    items = counted(sum(record), *scores.sample_noun(scores.ranking_metric))
    won = f"all {items}" if record.wins == sum(record) > 1 else f"{record.wins:,} of {items}"
    lost = f", and worse on {record.losses:,}" if record.losses else ""
    standing, doubt = against_leader(scores)[rival], ""
    if standing.p is None:
        doubt = "That is too few to rule out chance."
    elif not standing.differs:
        doubt = "The lead could be chance."
    said = f"{scores.label(ranked[0])} is better on {won}{lost}. {doubt}".strip()
    return [said, unequal_partitions(scores, *ranked), short_runs(scores, ranked), optimism(scores)]


def leaderboard(scene: Scene[AnyScores], metrics: Sequence[AnyMetric], *, with_costs: bool = False) -> Table:
    """The first metric ranks. The file has every column, and the screen those that say something."""
    scores = scene.scores
    best = {metric: _best_models(scores, metric) for metric in metrics}

    def score(model: ModelId, metric: AnyMetric) -> Cell:
        value = scores.value(model, metric)
        link = views_of(scene).worst_link(model, metric) if value is not None else ""
        return score_cell(metric, value, style="best" if model in best[metric] else "", link=link)

    certainty, costs = _certainty(scene), cost_columns(scores)
    incomplete = [m for m in scores.models if (found := scores.coverage(m)).answered < found.total]

    def row(model: ModelId) -> list[Cell]:
        first, *others = (score(model, metric) for metric in metrics)
        today = "in use today" if model == scores.baseline else ""
        remarks = [today, _remark(scores, model), sentences.unknown_types(scores, model)]
        return [
            model_cell(scores, model, " · ".join(filter(None, remarks))),
            first,
            *certainty.row(model),
            *others,
            *costs.row(model),
            Cell(str(scores.coverage(model)), style="wrong" if model in incomplete else ""),
        ]

    first, *others = (_heading(metric, metrics) for metric in metrics)
    priced = [replace(column, only=None if with_costs else "file") for column in costs.columns]
    hint = "Whatever a model left unanswered counts against it."
    answered = Column("Answered", "coverage", hint, only=None if incomplete else "file")
    columns = [text_column("Model"), first, *certainty.columns, *others, *priced, answered]
    return Table("Leaderboard", columns, scores.standings(), row, "compact")


def _heading(metric: AnyMetric, metrics: Sequence[AnyMetric]) -> Column:
    """Once any column is better when lower, those after the first say which way they point."""
    column = metric_column(metric)
    if all(one.higher_is_better for one in metrics) or (metric == metrics[0] and metric.higher_is_better):
        return replace(column, detail="")
    ideal = "↑ ideal 100%" if metric.higher_is_better else "↓ ideal 0%"
    return replace(column, plain="", detail=ideal if metric.unit == "share" else column.detail)


def _best_models(scores: AnyScores, metric: AnyMetric) -> list[ModelId]:
    """The first model on a metric, and those that tie with it by their answers."""
    if len(ranked := scores.ranked(metric)) < 2:
        return []
    first = scores.sample(ranked[0], metric)
    return [
        model
        for model in ranked
        if scores.value(model, metric) == scores.value(ranked[0], metric)
        and not passes_by_not_answering(metric, scores.sample(model, metric), first)
    ]


def _remark(scores: AnyScores, model: ModelId) -> str:
    if model in held_back(scores):
        return "ranked lower for what it did not answer"
    standing = against_leader(scores).get(model)
    if standing is None or standing.p is None or scores.progress.is_hand_picked:
        return ""
    if standing.fails_holm:
        return "among this many models, the gap is not certain"
    return "" if standing.differs else "≈ cannot be told from the leader"


class Columns(NamedTuple):
    columns: list[Column]
    row: Callable[[ModelId], list[Cell]]


def _certainty(scene: Scene[AnyScores]) -> Columns:
    """The ranking metric's interval, and whether a model can be told from the leader."""
    scores, metric = scene.scores, scene.scores.ranking_metric
    if scores.progress.is_hand_picked:
        return Columns([], lambda model: [])
    standings = against_leader(scores)
    ends = [end for standing in standings.values() for end in standing.interval or ()]

    def row(model: ModelId) -> list[Cell]:
        standing = standings.get(model)
        if standing is None or standing.interval is None:
            return [
                Cell(None, "" if standing else None, detail="too few to say" if standing else ""),
                *[Cell(None)] * 4,
            ]
        labels = tuple(numbers.shown(metric, end, with_unit=False) for end in standing.interval)
        test = (
            ""
            if standing.p is None
            else f"Against the leader, {numbers.p_value(standing.p)}. "
            f"With Holm's correction, {numbers.p_value(standing.holm_p or standing.p)}."
        )
        filed = map(Cell, (*standing.interval, standing.p, standing.holm_p))
        if labels[0] == labels[1]:
            return [Cell(None, "", detail=numbers.UNVARIED, hint=test), *filed]
        text, colour = " to ".join(labels), model_colour(scores, model)
        bar = Bar.within((min(ends), max(ends)), standing.value, standing.interval, colour=colour)
        return [Cell(None, text, detail=text, ends=labels, hint=test, bar=bar), *filed]

    hint = f"Where “{metric.title}” would probably lie on more of the same {scores.sample_noun(metric)[1]}."
    columns = [Column("95% interval", hint=hint, numeric=False, only="screen")]
    names = ("low", "high", "p_against_leader", "p_holm")
    return Columns([*columns, *(Column(name, only="file") for name in names)], row)


def cost_columns(scores: AnyScores) -> Columns:
    """Seconds and credits, where any model has them."""
    costs = {model: scores.cost(model) for model in scores.models}
    known = [name for name in Cost._fields if any(getattr(cost, name) is not None for cost in costs.values())]

    def cell(amount: float | None) -> Cell:
        return Cell(amount, None if amount is None else f"{amount:,.{2 if amount < 10 else 0}f}")

    columns = [Column(name.capitalize(), f"{name}_per_document", detail="per document") for name in known]
    return Columns(columns, lambda model: [cell(getattr(costs[model], name)) for name in known])


def published_table(scores: Scores) -> Table:
    """Figures that others published stand apart from computed scores, and are never ranked."""
    entries, known = scores.benchmark.config.published, {metric.key: metric for metric in scores.metrics}
    keys = list(dict.fromkeys(key for entry in entries for key in entry.metrics))

    def cell(key: str, value: float | None) -> Cell:
        return score_cell(known[key], value) if key in known else Cell(value, numbers.percent(value))

    def row(entry: Published) -> list[Cell]:
        return [Cell(entry.name), *(cell(key, entry.metrics.get(key)) for key in keys), Cell(entry.source)]

    columns = [metric_column(known[key]) if key in known else Column(key) for key in keys]
    return Table(
        "Published figures", [text_column("Approach"), *columns, text_column("Source")], entries, row
    )


def caveat(scores: Scores) -> str:
    said = "Copied from their sources, not computed here. Their data and settings may differ."
    if not any(key.startswith("map") for entry in scores.benchmark.config.published for key in entry.metrics):
        return said
    return (
        f"{said} Mean average precision depends on what it divides by: here that is “{scores.settings.ap}”. "
        "Harley et al.'s curves fit “min”, and “hits” gives higher scores that do not compare with theirs."
    )
