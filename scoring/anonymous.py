"""The same benchmark under other names, so that nothing drawn from it can give a name away."""

from dataclasses import replace
from pathlib import Path
from string import ascii_uppercase

from pagelens.scoring.benchmark import ModelId
from pagelens.scoring.config import Config
from pagelens.scoring.discovery import AnyScores
from pagelens.scoring.images.records import ImageBenchmark, ImageResults
from pagelens.scoring.images.scores import ImageScores
from pagelens.scoring.notes import Note
from pagelens.scoring.splitting.records import Document, SplitBenchmark, SplitResults
from pagelens.scoring.splitting.scores import SplitScores

Names = dict[ModelId, ModelId]


def aliases(scores: AnyScores) -> Names:
    """The leader is Model A."""
    models = dict.fromkeys([*scores.standings(), *scores.benchmark.results])
    sets = scores.benchmark.result_sets
    return {
        model: ModelId(f"Set {sets.index(model.results) + 1}", f"Model {_letters(place)}")
        for place, model in enumerate(models)
    }


def anonymised(scores: AnyScores) -> AnyScores:
    """Types and classes keep their names. The title, description and notes may hold any name, and go."""
    names, config = aliases(scores), scores.benchmark.config
    models = [names[model] for model in scores.models]
    common = {
        "folder": Path(),
        "config": Config(name="Benchmark", synthetic=config.synthetic, subdocuments=config.subdocuments),
        "notes": tuple(
            Note("", "Withheld, since it may hold a name.", note.problem) for note in scores.notes
        ),
    }
    if isinstance(scores, SplitScores):
        return SplitScores(replace(_packets(scores.benchmark, names), **common), models, scores.settings)  # type: ignore[arg-type]
    return ImageScores(replace(_images(scores.benchmark, names), **common), models, scores.settings)  # type: ignore[arg-type]


def _packets(benchmark: SplitBenchmark, names: Names) -> SplitBenchmark:
    alias = {
        document.name: f"Document {number}" for number, document in enumerate(benchmark.documents, start=1)
    }
    return replace(
        benchmark,
        documents=tuple(
            Document(alias[d.name], d.page_count, d.truth, ignored=d.ignored) for d in benchmark.documents
        ),
        left_out=("",) * len(benchmark.left_out),
        label_map={},
        results={
            names[model]: SplitResults(
                source="",
                predictions={alias[name]: split for name, split in saved.predictions.items()},
                costs={alias[name]: cost for name, cost in saved.costs.items()},
            )
            for model, saved in benchmark.results.items()
        },
    )


def _images(benchmark: ImageBenchmark, names: Names) -> ImageBenchmark:
    ids = [f"Image {number + 1}" for number in range(len(benchmark.catalogue))]
    return replace(
        benchmark,
        catalogue=replace(benchmark.catalogue, ids=ids, paths=()),
        results={
            names[model]: ImageResults(
                source="",
                predictions=saved.predictions,
                retrievals={
                    partition: replace(found, unknown_ids=["Unknown image"] * len(found.unknown_ids))
                    for partition, found in saved.retrievals.items()
                },
            )
            for model, saved in benchmark.results.items()
        },
    )


def _letters(place: int) -> str:
    rounds, letter = divmod(place, len(ascii_uppercase))
    return ascii_uppercase[letter] + str(rounds + 1) * bool(rounds)
