"""The steps in order. Every sentence is computed from the scores."""

from collections.abc import Mapping

from markupsafe import Markup

from pagelens.scoring.benchmark import ModelId
from pagelens.scoring.discovery import AnyScores
from pagelens.scoring.images.scores import is_classification
from pagelens.scoring.notes import counted
from pagelens.scoring.splitting.scores import SplitScores
from pagelens.views import sentences, verdicts
from pagelens.views.briefing import images, splitting
from pagelens.views.briefing.steps import Example, Role, Step
from pagelens.views.elements.colours import model_colour
from pagelens.views.elements.markup import render
from pagelens.views.elements.tables import Bar, Cell, Column, Table, model_cell, score_cell, text_column
from pagelens.views.scene import Scene

Choices = Mapping[Role, int]
"""The presenter's own examples."""

_MODELS_SHOWN = 8
_PLAINLY = {
    "typed_iou_f1": "It rises with each one found nearly whole, and falls with each one missed or made up.",
    "boundary_f1": "It rises with each cut at or near a true one, and falls with each cut missed or made up.",
    "map": "It is high when right results come first.",
}


def examples(scene: Scene[AnyScores]) -> list[Example]:
    scores, leader = scene.scores, scene.scores.ranked()[:1]
    if isinstance(scores, SplitScores):
        packets = scene.of(scores)
        found = [
            splitting.task(packets),
            *(e for model in leader for e in splitting.examples(packets, model)),
        ]
    else:
        pages = scene.of(scores)
        found = [images.task(pages), *(e for model in leader for e in images.examples(pages, model))]
    return [example for example in found if example.candidates]


def steps(scene: Scene[AnyScores], choices: Choices) -> list[Step]:
    scores = scene.scores
    shown = {example.role: example.step(choices.get(example.role)) for example in examples(scene)}
    found = [*filter(None, [shown.pop("task", None)]), _who_leads(scene)]
    for leader in scores.ranked()[:1]:
        if isinstance(scores, SplitScores):
            found.append(splitting.in_work(scene.of(scores), leader))
        else:
            found.append(images.in_work(scene.of(scores), leader))
    return [*found, *shown.values(), _limits(scene)]


def deck(scene: Scene[AnyScores], choices: Choices, *, stacked: bool = False) -> Markup:
    """`stacked` steps stand one under another until they are presented."""
    return render("deck", steps=steps(scene, choices), stacked=stacked, name=scene.scores.benchmark.name)


def _who_leads(scene: Scene[AnyScores]) -> Step:
    scores, metric, ranked = scene.scores, scene.scores.ranking_metric, scene.scores.ranked()
    if not ranked:
        return Step("Who leads", sentences.lead(scores) if scores.models else "There are no results yet.")
    values = {model: scores.value(model, metric) or 0.0 for model in ranked[:_MODELS_SHOWN]}

    def row(model: ModelId) -> list[Cell]:
        bar = Bar.within(
            (0, max(1, *values.values())), values[model], solid=True, colour=model_colour(scores, model)
        )
        return [model_cell(scores, model), score_cell(metric, values[model]), Cell(None, "", bar=bar)]

    better = Column(f"{'Longer' if metric.higher_is_better else 'Shorter'} is better", numeric=False)
    table = Table(
        "Who leads", [text_column("Model"), Column(metric.title), better], list(values), row, "bars"
    )
    unshown = len(scores.models) - len(values)
    small_print = [
        f"About the score: {_PLAINLY[key]}" if (key := metric.key.partition("@")[0]) in _PLAINLY else "",
        f"Not drawn: {counted(unshown, 'model')} with a worse score or none." * bool(unshown),
    ]
    sureness = verdicts.how_sure(scores, scene.partition, _noun(scores))
    return Step("Who leads", sentences.lead(scores), [sureness], table.html(), " ".join(small_print).strip())


def _limits(scene: Scene[AnyScores]) -> Step:
    scores = scene.scores
    left_out = len(scores.benchmark.left_out) if isinstance(scores, SplitScores) else 0
    problems = sum(note.problem for note in scores.notes)
    tallies = [scores.tally(model, scores.ranking_metric, scene.partition) for model in scores.ranked()[:1]]
    sizes = [counted(len(t.items), *_noun(scores)) for t in tallies if t]
    more = [
        "The data is synthetic. It shows how the models fail, not how they would do on real pages."
        * scores.benchmark.config.synthetic,
        *(f"The scores rest on {size}{sentences.in_partition(scores, scene.partition)}." for size in sizes),
        f"Each headline is the middle of {len(scores.partitions)} different divisions into training and test."
        * (len(scores.partitions) > 1),
        f"{counted(left_out, 'packet')} had unusable right answers, and did not count." * bool(left_out),
        verdicts.unanswered(scores) or "Every model answered everything." * bool(scores.models),
        verdicts.type_warning(scores),
        f"The files have {counted(problems, 'problem')}, which may bear on the scores." * bool(problems),
        "The right answers were taken as given, and may have mistakes of their own.",
    ]
    return Step("The limits", "All this holds only for pages like those that were tested.", more)


def _noun(scores: AnyScores) -> tuple[str, str]:
    """What the ranking metric counts, in the briefing's words."""
    if isinstance(scores, SplitScores):
        return "packet", "packets"
    return ("test page", "test pages") if is_classification(scores.ranking_metric) else ("search", "searches")
