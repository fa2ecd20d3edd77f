"""The slides in order, as the presenter chose them."""

from collections.abc import Iterator

from pagelens.scoring.analysis.costs import Terms
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.analysis.recommendation import recommend
from pagelens.scoring.wording import sentences
from pagelens.views.briefing.examples import Example, Places
from pagelens.views.briefing.slides import TITLES, Choices, Deck, Slide
from pagelens.views.briefing.story import (
    cost_slide,
    no_result_slide,
    recommendation_slide,
    requirements_slide,
    result_slide,
    story_of,
)
from pagelens.views.kinds import views_of
from pagelens.views.scene import Scene
from pagelens.views.splitting.conditions import conditions_slide


def build_deck(scene: Scene[AnyScores], choices: Choices, terms: Terms | None = None) -> Deck:
    """`terms` are those that the presenter typed."""
    scores, decision = scene.scores, recommend(scene.scores, terms)
    conclusion = scores.benchmark.config.conclusion if choices.conclusion is None else choices.conclusion
    slides = list(_with_pages(scene, examples(scene, terms), choices))
    if story := story_of(decision):
        conditions = conditions_slide(scores, story.model)
        slides += filter(
            None, [result_slide(story), conditions, requirements_slide(story), cost_slide(story)]
        )
    else:
        slides.append(no_result_slide(scene))
    slides.append(recommendation_slide(decision, story, conclusion.strip()))
    by_key = {slide.key: slide for slide in slides if slide.key not in choices.hidden}
    pair = (story.rival, story.model) if story and story.rival else None
    return Deck(scores.benchmark.name, _footer(scores), [by_key[k] for k in TITLES if k in by_key], pair)


def examples(scene: Scene[AnyScores], terms: Terms | None = None) -> dict[str, Example]:
    """By key: what the slides with pages can show."""
    if not scene.scores.progress.reviewed:
        return {}
    story = story_of(recommend(scene.scores, terms))
    found = views_of(scene).briefing_examples(*((story.model, story.rival) if story else (None, None)))
    return {key: example for key, example in found.items() if example.candidates}


def _with_pages(scene: Scene[AnyScores], found: dict[str, Example], choices: Choices) -> Iterator[Slide]:
    """No page is shown twice. Any pages can show the task, so it chooses last."""
    taken: Places = set()
    for key, example in reversed(found.items()):
        chosen, seen = choices.examples.get(key), {item for item, _ in taken}
        for item in sorted(example.candidates, key=lambda item: (item != chosen, item in seen)):
            if shown := example.show(item, taken):
                taken |= shown.places
                how = "by the presenter" if item == chosen else f"by rule: {example.rule}"
                where = sentences.in_partition(scene.scores, scene.partition)
                notes = [f"It shows {scene.scores.item_title(item)}{where}.", f"Chosen {how}."]
                counted_in = f" This is one of {len(scene.scores.partitions)} test sets."
                detail = shown.detail + (counted_in if where and key != "task" else "")
                title = "What works" if key == "success" and len(scene.scores.ranked()) == 1 else TITLES[key]
                yield Slide(key, title, shown.claim, shown.figure, detail.strip(), notes)
                break


def _footer(scores: AnyScores) -> str:
    benchmark = scores.benchmark
    is_unsaid = benchmark.config.synthetic and "synthetic" not in benchmark.name.lower()
    parts = [
        "Synthetic data" * is_unsaid,
        benchmark.narrowed_to and f"Only where {benchmark.narrowed_to}",
        scores.progress.phrase,
    ]
    return " · ".join(filter(None, parts))
