"""A type or a model keeps its colour everywhere. A name always stands with the colour."""

from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.base.scores import Scores

# Pale enough for dark text in either theme. None is red, which marks errors.
_TYPES = (
    *("#9ecae9", "#f0dc82", "#a5d9b6", "#cdb8e8", "#f8c89a", "#99e2e6"),
    *("#d3e08f", "#f0c4e0", "#b7bff2", "#d9c7ae", "#cfe8ff", "#e2f3d3"),
)
NO_TYPE = "#d5d9df"

# Told apart with any kind of colour blindness, and visible on white and on near-black.
_MODELS = ("#2f7fd0", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#8d7be0", "#8c8c8c")
_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "cross", "x", "triangle-down", "star", "pentagon")


def type_colour(code: int) -> str:
    return _TYPES[code % len(_TYPES)] if code >= 0 else NO_TYPE


def model_colour(scores: Scores, model: ModelId) -> str:
    return _MODELS[scores.benchmark.every_model[model] % len(_MODELS)]


def model_symbol(scores: Scores, model: ModelId) -> str:
    return _SYMBOLS[scores.benchmark.every_model[model] % len(_SYMBOLS)]
