"""The search models by name."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from pagelens.runners.libraries import require_libraries
from pagelens.runners.run import by_folder, located
from pagelens.runners.search.bm25 import bm25_scores
from pagelens.runners.search.encoder import TextEncoder
from pagelens.scoring.core.arrays import Floats
from pagelens.scoring.core.notes import InputError, quoted
from pagelens.scoring.core.run_record import Model, Plan
from pagelens.scoring.images.benchmark import ImageBenchmark
from pagelens.scoring.readers.shapes import read_config

Searcher = Callable[[Sequence[str], Sequence[str], Path], Iterator[Floats]]
"""From queries, pages and a folder for its work to every page's score for each query."""

_CHOICES = "For text queries there are bm25 and text:<name or folder>."


def is_search(benchmark: ImageBenchmark, names: Sequence[str]) -> bool:
    """Whether a run searches with text. Pages that have classes can be given to image models too."""
    if benchmark.catalogue.query_titles and not benchmark.catalogue.classes:
        return True
    stated = names or read_config(benchmark.folder).models.values()
    return any(name == "bm25" or str(name).startswith("text:") for name in stated)


def plan_search(benchmark: ImageBenchmark, names: Sequence[str]) -> Plan:
    stated = {name: name for name in names} or read_config(benchmark.folder).models
    if not stated:
        raise InputError(f"Name a model with --model. {_CHOICES}")
    return Plan(models=by_folder((label, search_model(str(name))) for label, name in stated.items()))


def search_model(name: str) -> Model:
    family, _, encoder = name.partition(":")
    if family == "text" and encoder:
        return Model(name=name, options={"encoder": located(encoder)})
    if name != "bm25":
        raise InputError(f"There is no search model {quoted(name)}. {_CHOICES}")
    return Model(name=name)


def searcher(model: Model) -> Searcher:
    if model.name == "bm25":
        return lambda queries, pages, _: bm25_scores(queries, pages)
    require_libraries(model.name, ["sentence_transformers"])
    return TextEncoder(model.options["encoder"]).scores
