"""Each model's score by document, class or attribute. Each cell opens its pages."""

from dataclasses import replace
from typing import cast

import numpy as np

from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.analysis.slices import Slice, slices_of
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.core.arrays import Floats, ratio
from pagelens.scoring.core.metric import AnyMetric
from pagelens.scoring.core.notes import counted, examples, quoted
from pagelens.scoring.statistics.resampling import FEWEST_ITEMS
from pagelens.scoring.wording import numbers
from pagelens.views.elements.tables import Cell, Column, Table, model_column, score_cell, text_column
from pagelens.views.kinds import views_of
from pagelens.views.scene import Scene

_NAMED_WINS = 3


def heat_map(scene: Scene[AnyScores], metric: AnyMetric) -> Table:
    scores, models = scene.scores, scene.scores.ranked(metric)
    noun, names, values, link, unanswered = views_of(scene).heat_rows(metric, models)
    if unanswered is None:
        unanswered = np.zeros(values.shape, dtype=bool)
    badness = np.where(unanswered, 1.0, _badness(metric, values))

    def cell(index: int, column: int) -> Cell:
        value, target = float(values[index, column]), link(names[index], models[column])
        if unanswered[index, column]:
            return Cell(None, "no answer", shade=1.0, link=target)
        return (
            Cell(None)
            if np.isnan(value)
            else score_cell(metric, value, shade=badness[index, column], link=target)
        )

    def row(index: int) -> list[Cell]:
        name = Cell(names[index], link=link(names[index], models[0]))
        return [name, *(cell(index, column) for column in range(len(models)))]

    columns = [text_column(noun.capitalize()), *(model_column(scores, model) for model in models)]
    order = np.argsort(-badness.sum(axis=1), kind="stable").tolist()
    return Table(f"{metric.title} by {noun}", columns, order, row, "heat")


def _badness(metric: AnyMetric, values: Floats) -> Floats:
    """From 0 for a perfect score to 1."""
    if metric.higher_is_better:
        return np.asarray(np.nan_to_num(1 - np.maximum(values, 0)))
    return ratio(np.nan_to_num(values), np.array(np.nanmax(values, initial=1.0)))


def slice_table(scene: Scene[AnyScores], name: str) -> Table:
    scores, metric, models = scene.scores, scene.scores.ranking_metric, scene.scores.ranked()
    has_rivals = any(one.rival for one in slices_of(scores, name))

    def cells(one: Slice, within: Scene[AnyScores], model: ModelId) -> list[Cell]:
        if (value := one.scores.value(model, one.metric)) is None:
            return [Cell(None)] * 3
        low, high = one.intervals.get(model) or (None, None)
        spread = numbers.span(metric, one.intervals.get(model))
        link = views_of(within).worst_link(model, one.metric)
        is_best = len(models) > 1 and model == (one.rival or models[0])
        score = score_cell(metric, value, detail=spread, link=link, style="best" if is_best else "")
        return [score, Cell(low), Cell(high)]

    def row(one: Slice) -> list[Cell]:
        selection = scene.selection and {**scene.selection, "where": list(one.where)}
        within = replace(scene, scores=cast(AnyScores, one.scores), selection=selection)
        found = [cell for model in models for cell in cells(one, within, model)]
        lead = [Cell(rival_phrase(scores, one), style="" if one.rival_wins else "faint")]
        head = [Cell(one.value, link=within.link("")), Cell(one.count)]
        return [*head, *found, *(lead if has_rivals else [])]

    columns = [text_column(name), Column(scores.item_noun(metric)[1].capitalize())]
    for model in models:
        ends = [Column(f"{scores.label(model)} {end}", only="file") for end in ("low", "high")]
        columns += [model_column(scores, model), *ends]
    columns += [text_column("Another model ahead")] if has_rivals else []
    return Table(f"{metric.title} by {name}", columns, slices_of(scores, name), row)


def rival_phrase(scores: AnyScores, one: Slice) -> str:
    if one.rival is None:
        return ""
    if one.p is None:
        return f"{scores.label(one.rival)}, too few to tell"
    return (
        f"{scores.label(one.rival)} wins" if one.rival_wins else f"{scores.label(one.rival)}, could be chance"
    )


def slice_verdict(scores: AnyScores, name: str) -> str:
    """Where another model beats the leader by more than chance. It is empty with one model."""
    slices, ranked = slices_of(scores, name), scores.ranked()
    if len(ranked) < 2 or not any(one.is_sample for one in slices):
        return ""
    if not any(one.is_testable for one in slices):
        noun = scores.sample_noun(scores.ranking_metric)[1]
        return f"No value has the {FEWEST_ITEMS} {noun} that an interval or a test needs."
    wins: dict[str, list[str]] = {}
    for one in slices:
        if one.rival and one.rival_wins:
            wins.setdefault(scores.label(one.rival), []).append(one.value)
    leader, allowing = scores.label(ranked[0]), f"The test is corrected for {counted(len(slices), 'slice')}."
    if not wins:
        return f"No model beats {leader} by more than chance for any value of {quoted(name)}. {allowing}"
    found = (f"{m} beats {leader} where {name} is {examples(own, _NAMED_WINS)}." for m, own in wins.items())
    return " ".join([*found, allowing])
