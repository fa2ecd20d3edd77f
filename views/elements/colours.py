"""A type or a model keeps its colour everywhere. A name always stands with the colour."""

from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.base.model_choice import default_sets
from pagelens.scoring.base.scores import Scores
from pagelens.scoring.core.memo import memoised

# Pale enough for dark text in either theme. None is red, which marks errors.
_TYPES = (
    *("#9ecae9", "#f0dc82", "#a5d9b6", "#cdb8e8", "#f8c89a", "#99e2e6"),
    *("#d3e08f", "#f0c4e0", "#b7bff2", "#d9c7ae", "#cfe8ff", "#e2f3d3"),
)
NO_TYPE = "#d5d9df"

# Blue, gold, green, pink, cyan, brown, purple and slate. They differ in lightness too, which tells them apart
# with red-green colour blindness. All are visible on white and on near-black.
_MODELS = ("#275ef1", "#d2a819", "#0e9e5b", "#ed8fa2", "#30c0dc", "#995512", "#a22fa4", "#8580a7")
_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "cross", "x", "triangle-down", "star")


def type_colour(code: int) -> str:
    return _TYPES[code % len(_TYPES)] if code >= 0 else NO_TYPE


def model_colour(scores: Scores, model: ModelId) -> str:
    return _MODELS[_slots(scores)[model]]


def model_symbol(scores: Scores, model: ModelId) -> str:
    return _SYMBOLS[_slots(scores)[model]]


@memoised
def _slots(scores: Scores) -> dict[ModelId, int]:
    """A model keeps its colour, unless another that is shown has the same and one is still free."""
    benchmark = scores.benchmark
    slots = {model: place % len(_MODELS) for model, place in benchmark.every_model.items()}
    opened = default_sets(benchmark.every_set, benchmark.runs)
    # The default models are settled first, so that any few of them look as they do all together.
    for models in ([model for model in slots if model.results in opened], scores.models):
        free = sorted(set(range(len(_MODELS))) - {slots[model] for model in models}, reverse=True)
        taken = set()
        for model in sorted(models, key=benchmark.every_model.__getitem__):
            if slots[model] in taken and free:
                slots[model] = free.pop()
            taken.add(slots[model])
    return slots
