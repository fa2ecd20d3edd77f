"""The steps in order. Every sentence is computed from the scores."""

from collections.abc import Mapping

from markupsafe import Markup

from pagelens.scoring.analysis.comparison import against_leader
from pagelens.scoring.analysis.costs import Terms
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.analysis.recommendation import Recommendation, recommend
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.core.notes import counted
from pagelens.scoring.wording import sentences, verdicts
from pagelens.scoring.wording.advice import worded
from pagelens.scoring.wording.numbers import arrow, money
from pagelens.views.agreement import summary
from pagelens.views.briefing.steps import Example, Role, Step
from pagelens.views.decision import costs
from pagelens.views.decision.recommendation import advice_html
from pagelens.views.elements.colours import model_colour
from pagelens.views.elements.markup import render
from pagelens.views.elements.tables import Bar, Cell, Column, Table, model_cell, score_cell, text_column
from pagelens.views.kinds import views_of
from pagelens.views.requirements import briefing_step
from pagelens.views.scene import Scene

Choices = Mapping[Role, int]
"""The presenter's own examples."""

_MODELS_SHOWN = 8
_PLAINLY = {
    "typed_iou_f1": "It rises with each segment found, and falls with each one missed or made up.",
    "boundary_f1": "It rises with each boundary found, and falls with each one missed or made up.",
    "map": "It is high when right results come first.",
}


def examples(scene: Scene[AnyScores]) -> list[Example]:
    found = views_of(scene).briefing_examples() if scene.scores.progress.reviewed else []
    return [example for example in found if example.candidates]


def steps(scene: Scene[AnyScores], choices: Choices, terms: Terms | None = None) -> list[Step]:
    """The answer first, and then the evidence. `terms` are those that the presenter typed."""
    scores = scene.scores
    shown = {example.role: example.step(choices.get(example.role)) for example in examples(scene)}
    decision = recommend(scores, terms)
    found = [_recommendation(decision)] if scores.ranked() else []
    found += filter(None, [_who_leads(scene), briefing_step(scene), _cost(scene, decision)])
    found += filter(None, map(views_of(scene).in_practice, scores.ranked()[:1]))
    return [*found, *shown.values(), _limits(scene)]


def deck(
    scene: Scene[AnyScores], choices: Choices, terms: Terms | None = None, *, stacked: bool = False
) -> Markup:
    """`stacked` steps stand one under another until they are presented."""
    return render(
        "deck", steps=steps(scene, choices, terms), stacked=stacked, name=scene.scores.benchmark.name
    )


def _recommendation(decision: Recommendation) -> Step:
    advice = worded(decision.scores, decision)
    return Step("The recommendation", advice.headline, drawing=advice_html(advice, with_headline=False))


def _cost(scene: Scene[AnyScores], decision: Recommendation) -> Step | None:
    """There is such a step only if the recommended model's cost is known."""
    scores, model = scene.scores, decision.model
    if model is None or (total := costs.total_of(decision, model)) is None:
        return None
    amount = money(scores, total, decision.terms.currency)
    people = ", with the work of people" if costs.counts_people(decision) else ""
    lead = f"{scores.label(model)} costs {amount} for 1,000 {decision.per}{people}."
    bars = costs.cost_table(scene, decision, brief=True).html(slice(_MODELS_SHOWN))
    return Step("The cost", lead, drawing=bars, small_print=costs.assumptions(decision))


def _who_leads(scene: Scene[AnyScores]) -> Step:
    scores, metric, ranked = scene.scores, scene.scores.ranking_metric, scene.scores.ranked()
    if not scores.progress.reviewed:
        more = [summary(scores, views_of(scene).unlabelled().agreement)] if scores.models else []
        return Step("Who leads", sentences.NO_TRUTH, more)
    if not ranked:
        return Step("Who leads", sentences.lead(scores) if scores.models else "There are no results yet.")
    values = {model: scores.value(model, metric) or 0.0 for model in ranked[:_MODELS_SHOWN]}
    own = [other for other in scores.main_metrics()[1:] if scores.is_own(other)]

    def row(model: ModelId) -> list[Cell]:
        bar = Bar.within(
            (0, max(1, *values.values())), values[model], solid=True, colour=model_colour(scores, model)
        )
        beside = [score_cell(other, scores.value(model, other)) for other in own]
        return [
            model_cell(scores, model),
            *beside,
            score_cell(metric, values[model]),
            Cell(None, "", bar=bar),
        ]

    better = Column(f"{'Longer' if metric.higher_is_better else 'Shorter'} is better", numeric=False)
    further = [Column(other.plain or other.title, detail=arrow(other)) for other in own]
    table = Table(
        "Who leads",
        [text_column("Model"), *further, Column(metric.plain or metric.title, detail=metric.title), better],
        list(values),
        row,
        "bars",
    )
    unshown = len(scores.models) - len(values)
    small_print = [
        f"About the score: {_PLAINLY[key]}" if (key := metric.key_without_k) in _PLAINLY else "",
        f"Not drawn: {counted(unshown, 'model')} with a worse score or none." if unshown else "",
    ]
    sureness = verdicts.how_sure(scores)
    return Step(
        "Who leads",
        sentences.lead(scores, plain=True),
        [sureness, *scores.progress.sentences, sentences.left_out_models(scores)],
        table.html(),
        " ".join(small_print).strip(),
    )


def _limits(scene: Scene[AnyScores]) -> Step:
    scores, more = scene.scores, []
    noun = scores.item_noun(scores.ranking_metric)
    if scores.benchmark.config.synthetic:
        more.append(
            "The data is synthetic. It shows how the models fail, not how they would do on real pages."
        )
    for leader in scores.ranked()[:1]:
        more.append(f"The test has {counted(against_leader(scores)[leader].items, *noun)}.")
    if (partitions := len(scores.partitions)) > 1:
        more.append(f"Each score is the median of {partitions} different divisions into training and test.")
    if left_out := len(scores.benchmark.left_out):
        more.append(f"{counted(left_out, *noun)} had unusable labels, and did not count.")
    more += scores.progress.sentences
    if scores.models and scores.progress.reviewed:
        more += [
            verdicts.unanswered(scores) or "Every model answered everything.",
            verdicts.type_warning(scores),
            scores.caveat,
        ]
    if problems := sum(note.problem for note in scores.notes):
        more.append(f"The files have {counted(problems, 'problem')}, which may affect the scores.")
    more.append("The labels were taken as given, and may have mistakes of their own.")
    return Step("The limits", "All this holds only for pages like those that were tested.", more)
