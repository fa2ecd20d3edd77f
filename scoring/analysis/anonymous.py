"""The same benchmark under other names, so that nothing drawn from it can give a name away."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from string import ascii_uppercase

from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.core.attributes import DIGITAL, LENGTH, PDF, SCANNED, described, parse_condition
from pagelens.scoring.core.config import Config
from pagelens.scoring.core.notes import Note

Names = dict[ModelId, ModelId]

_GROUP = "group"
_KEPT = (
    "synthetic",
    "subdocuments",
    "requirements",
    "review_cost",
    "correction_cost",
    "max_error",
    "unit",
    "currency",
    "example_prices",
)
"""The keys of the config that name no document and no model."""


def aliases(scores: AnyScores) -> Names:
    """The leader is Model A."""
    models = dict.fromkeys([*scores.standings(), *scores.benchmark.results])
    sets = scores.benchmark.result_sets
    return {
        model: ModelId(f"Set {sets.index(model.results) + 1}", f"Model {_letters(place)}")
        for place, model in enumerate(models)
    }


def anonymised(scores: AnyScores) -> AnyScores:
    """Types and classes keep their names. The title, description and notes may hold any name, so they go."""
    names, benchmark = aliases(scores), scores.benchmark
    numbered = benchmark.anonymised(names)
    items = dict(zip(benchmark.item_names, numbered.item_names, strict=True))
    nameless = {name: cells for name, cells in benchmark.attributes.items() if _is_nameless(name, cells)}
    hidden = replace(
        numbered,
        corrections=benchmark.corrections.anonymised(
            items, {str(old): str(new) for old, new in names.items()}
        ),
        corrected=("",) * len(scores.reviewed.corrected),
        unfit=frozenset(),
        unread=tuple(ModelId("Other set", f"Unread model {n}") for n in range(1, len(benchmark.unread) + 1)),
        folder=Path(),
        config=_config(scores, names),
        notes=tuple(Note("", "Withheld, since it may hold a name.", note.problem) for note in scores.notes),
        left_out=("",) * len(benchmark.left_out),
        attributes=nameless | _groups(scores),
        narrowed_to=_narrowed_to(scores, nameless),
    )
    # `hidden` is the slice already, and its config has the baseline and the groups.
    whole = scores.with_settings(replace(scores.settings, where=(), baseline=None, group_by=None))
    shown = whole.on(hidden, [names[model] for model in scores.models])
    # The hidden benchmark has no history.
    by_name = {str(model): alias.name for model, alias in names.items()}
    sources = tuple(by_name.get(source, "an earlier model") for source in scores.progress.copied_from)
    shown.progress = scores.progress._replace(copied_from=sources, copied_names=sources)
    shown.correction_count = scores.correction_count
    return shown


def _config(scores: AnyScores, names: Names) -> Config:
    benchmark = scores.benchmark
    return Config(
        name="Benchmark",
        prices={str(alias): price for model, alias in names.items() if (price := benchmark.price(model))},
        baseline=str(names[scores.baseline]) if scores.baseline else "",
        group_by=_GROUP if scores.group_by else "",
        **{key: getattr(benchmark.config, key) for key in _KEPT},
    )


def _groups(scores: AnyScores) -> dict[str, Sequence[str]]:
    """The groups that are resampled together, numbered in their order so that intervals stay the same."""
    cells = scores.benchmark.attributes.get(scores.group_by, ())
    numbers = {cell: f"Group {number:06}" for number, cell in enumerate(sorted(set(cells) - {""}), 1)}
    return {_GROUP: [numbers.get(cell, "") for cell in cells]} if numbers else {}


def _is_nameless(name: str, cells: Sequence[str]) -> bool:
    """Only what pagelens itself derives is sure to hold no name."""
    if name == LENGTH:
        return all(cell.isdecimal() for cell in cells)
    return name == PDF and set(cells) <= {SCANNED, DIGITAL, ""}


def _narrowed_to(scores: AnyScores, nameless: Collection[str]) -> str:
    where = scores.settings.where
    shown = [condition for condition in where if parse_condition(condition)[0] in nameless]
    withheld = ["a withheld condition holds"] if len(shown) < len(where) else []
    return " and ".join(filter(None, [described(shown), *withheld]))


def _letters(place: int) -> str:
    rounds, letter = divmod(place, len(ascii_uppercase))
    return ascii_uppercase[letter] + (str(rounds + 1) if rounds else "")
