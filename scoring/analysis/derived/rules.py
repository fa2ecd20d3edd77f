"""The four rules. Whatever one chooses from the labels is chosen without the item that it answers."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Annotated, Any, NamedTuple

import numpy as np
from pydantic import Field, FiniteFloat, TypeAdapter, ValidationError

from pagelens.scoring.analysis.costs import priced_spending
from pagelens.scoring.analysis.derived.answers import Labels, Sheet, Splits, sheets_of, with_model
from pagelens.scoring.analysis.derived.choices import fair_best, fair_thresholds
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.base.benchmark import ModelId, Spend
from pagelens.scoring.base.model_names import short_names
from pagelens.scoring.core.arrays import Floats
from pagelens.scoring.core.metric import Tally
from pagelens.scoring.core.notes import InputError, examples, quoted
from pagelens.scoring.images.records import EVERY_PARTITION
from pagelens.scoring.splitting.findings.drafts import cut_at, start_beliefs
from pagelens.scoring.splitting.records import SplitResults
from pagelens.scoring.splitting.scores import SplitScores, document_confidences
from pagelens.scoring.statistics.cascades import MAX_LOSS
from pagelens.scoring.statistics.confidences import LEVELS, comparable, level_of

_CUTS = sorted([0.01, *(step / 20 for step in range(1, 20)), 0.99], key=lambda cut: abs(cut - 0.5))
"""The thresholds that `recut` tries. Of several that tie, it takes the nearest to a half."""


class Made(NamedTuple):
    """What a rule decided."""

    answer: Callable[[Sheet, int], Any]
    """The answer to an item, or None."""
    calls: Callable[[Sheet, int], Sequence[int]]
    """The sources that the answer takes, by their place."""
    choice: float | str | ModelId | None = None
    """The threshold or the model that all labels choose. None if no label was used."""


def _vote(scores: AnyScores) -> Made:
    return Made(lambda sheet, item: sheet.vote(scores, item), lambda *_: range(len(scores.models)))


def _best(scores: AnyScores) -> Made:
    picks, pick = fair_best(scores, [scores.sample(m, scores.ranking_metric) for m in scores.models])
    return Made(
        lambda sheet, item: sheet.given[picks[item]].get(item),
        lambda _, item: [picks[item]],
        scores.models[pick],
    )


def _recut(scores: AnyScores, threshold: float | None = None) -> Made:
    model = scores.models[0]
    if not (
        isinstance(scores, SplitScores) and (saved := scores.benchmark.results[model]).start_probabilities
    ):
        raise InputError(
            f"recut: needs a splitter's start probabilities, and {scores.label(model)} saved none."
        )
    documents = {scores.benchmark.positions[name] for name in saved.start_probabilities}
    cuts, choice = [threshold] * len(scores.benchmark.documents), None
    if threshold is None:
        beliefs = {item: start_beliefs(scores, item) for item in documents if scores.in_scope[item]}

        def sample_at(cut: float) -> list[Tally]:
            answers = {
                scores.item_name(item): cut_at(scores, item, own, cut) for item, own in beliefs.items()
            }
            results = SplitResults(source="", predictions={**saved.predictions, **answers})
            tried = replace(scores.benchmark, results={model: results})
            settings = replace(
                scores.settings, where=(), original_truth=False, metric=scores.ranking_metric.key
            )
            return SplitScores(tried, [model], settings, scores.own_metrics).sample(
                model, scores.ranking_metric
            )

        picks, pick = fair_best(scores, [sample_at(cut) for cut in _CUTS])
        cuts, choice = [_CUTS[own] for own in picks], _CUTS[pick]

    def answer(sheet: Any, item: int) -> Any:
        return sheet.vote(scores, item, cuts[item]) if item in documents else sheet.given[0][item]

    return Made(answer, lambda *_: [0], choice)


def _cascade(scores: AnyScores, threshold: float | str | None = None, max_loss: float | None = None) -> Made:
    cheap, name = scores.models[0], scores.label(scores.models[0])
    in_words, choice = (
        isinstance(scores, SplitScores) and scores.confidences(cheap, "document").in_words,
        None,
    )
    sureness = {sheet.partition: _sureness(scores, sheet) for sheet in sheets_of(scores, with_searches=False)}
    if all(np.isnan(values).all() for values in sureness.values()):
        raise InputError(f"cascade: needs the confidences of its first model, and {name} saved none.")
    if threshold is None:
        unsure = np.full(len(scores.benchmark.item_names), np.nan)
        confidence = [
            sureness.get(partition, sureness.get(EVERY_PARTITION, unsure))[tally.items]
            for partition in scores.partitions
            if (tally := scores.tally(cheap, scores.ranking_metric, partition))
        ]
        loss = MAX_LOSS if max_loss is None else max_loss
        limits, limit = fair_thresholds(scores, scores.models, np.concatenate([[], *confidence]), loss)
        choice = LEVELS[int(limit)] if in_words and np.isfinite(limit) else limit
    elif max_loss is not None:
        raise InputError("max_loss chooses the threshold. Give only one of the two.")
    else:
        limits = [_on_scale(threshold, in_words, name)] * len(scores.benchmark.item_names)

    def calls(sheet: Sheet, item: int) -> list[int]:
        return [0] if sureness[sheet.partition][item] >= limits[item] else [0, 1]

    return Made(lambda sheet, item: sheet.given[calls(sheet, item)[-1]].get(item), calls, choice)


def _sureness(scores: AnyScores, sheet: Sheet) -> Floats:
    """The first model's confidence in each item, or NaN."""
    every = np.arange(len(scores.benchmark.item_names))
    if isinstance(scores, SplitScores):
        return document_confidences(scores.matches(scores.models[0]), every).values
    labels = sheet.given[0]
    return comparable(np.array([labels[i].confidence if i in labels else np.nan for i in every.tolist()]))


def _on_scale(threshold: float | str, in_words: bool, model: str) -> float:
    value = level_of(threshold) if isinstance(threshold, str) else threshold
    if in_words != isinstance(threshold, str) or np.isnan(value):
        wanted = f"one of {examples(LEVELS, 5)}" if in_words else "a number"
        raise InputError(f"As {model} states its confidences, the threshold is {wanted}.")
    return value


class Rule(NamedTuple):
    make: Callable[..., Made]
    form: str
    sources: range
    """How many models it takes."""
    parameters: Mapping[str, Any] = {}
    """Their types. `metric` is what a choice is made by."""


_SEVERAL = range(2, 1000)
_SHARE = Annotated[FiniteFloat, Field(ge=0, le=1)]
_THRESHOLD = Annotated[FiniteFloat | str, Field(union_mode="left_to_right")]
RULES = {
    "vote": Rule(_vote, "vote:A+B+C", _SEVERAL),
    "cascade": Rule(
        _cascade,
        "cascade:CHEAP+DEAR",
        range(2, 3),
        {"threshold": _THRESHOLD, "max_loss": Annotated[FiniteFloat, Field(ge=0)], "metric": str},
    ),
    "recut": Rule(_recut, "recut:A", range(1, 2), {"threshold": _SHARE, "metric": str}),
    "best": Rule(_best, "best:A+B+C", _SEVERAL, {"metric": str}),
}


NEW = "new"
"""The result set of a model that is not saved yet."""


class Derived(NamedTuple):
    model: ModelId
    scores: AnyScores
    """Of the new model and its sources."""
    rule: str
    choice: float | str | ModelId | None
    """What all labels choose, which is the one to deploy. None if no label was used."""
    calls: dict[ModelId, int]
    """By source: how many of the answers take it."""
    shares: dict[ModelId, float]
    """The same, as a share of the pages."""

    def saved_in(self, result_set: str) -> "Derived":
        """With the name that the model has once it is saved."""
        model, benchmark = self.model._replace(results=result_set), self.scores.reviewed
        names = benchmark.config.names
        name = short_names({*benchmark.every_model, model} - {self.model}, names)[model]
        config = benchmark.config.model_copy(update={"names": {**names, str(self.model): name}})
        return self._replace(scores=self.scores.on(replace(benchmark, config=config), self.scores.models))


def parsed(scores: AnyScores, name: str) -> tuple[str, list[ModelId]]:
    """The rule and the sources of a name such as `vote:a+b`. A source's own name may hold a plus."""
    rule, _, rest = name.partition(":")
    if rule not in RULES:
        raise InputError(f"{quoted(name)} is none of {examples([own.form for own in RULES.values()], 4)}.")
    parts, sources = rest.split("+"), []
    while parts:
        joined = ("+".join(parts[:count]).strip() for count in range(len(parts), 0, -1))
        first = next(filter(scores.reviewed.models_called, joined), parts[0].strip())
        sources.append(scores.reviewed.find_model(first))
        del parts[: first.count("+") + 1]
    if len(set(sources)) != len(sources) or len(sources) not in RULES[rule].sources:
        raise InputError(f"{quoted(name)} must have the form {RULES[rule].form}, with each model once.")
    return rule, sources


def derive(
    scores: AnyScores, rule: str, sources: Sequence[ModelId], params: Mapping[str, Any], name: str
) -> Derived:
    """Make a model from the answers of any of the benchmark's models, under the settings of `scores`."""
    params = {key: _checked(RULES[rule], key, value) for key, value in params.items()}
    settings = replace(scores.settings, metric=params.get("metric", scores.settings.metric), common=False)
    scores = type(scores)(scores.reviewed, sources, settings, scores.own_metrics)  # type: ignore[arg-type]
    if not (sheets := sheets_of(scores, with_searches=rule != "cascade")):
        needed = "classifiers" if rule == "cascade" else "classifiers, or all retrievers"
        raise InputError(f"The models of {RULES[rule].form} must all be {needed}.")
    made = RULES[rule].make(scores, **{key: value for key, value in params.items() if key != "metric"})
    calls, pages = np.zeros(len(sources), dtype=int), np.zeros(len(sources) + 1)
    for sheet in sheets:
        items = sheet.items
        spent = [priced_spending(scores, source, sheet.partition, items) for source in sources]
        calling = [list(made.calls(sheet, item)) for item in items]
        unknown = _unknown([spent[source] for source in set(chain.from_iterable(calling))])
        for row, (item, called) in enumerate(zip(items, calling, strict=True)):
            if (answer := made.answer(sheet, item)) is not None:
                sheet.made[item] = answer
                if isinstance(sheet, Splits | Labels):
                    sheet.spends[item] = _added([spent[source][row][1] for source in called], unknown)
            if type(sheet) is type(sheets[0]):
                calls[called] += 1
                pages[[*called, -1]] += spent[0][row][0]
    if not any(sheet.made for sheet in sheets):
        raise InputError("These models have no answers to make one from.")
    model = ModelId(NEW, name)
    return Derived(
        model,
        scores.on(with_model(scores, model, sheets), [*sources, model]),
        rule,
        made.choice,
        dict(zip(sources, calls.tolist(), strict=True)),
        dict(zip(sources, (pages[:-1] / pages[-1]).tolist(), strict=True)),
    )


def _checked(rule: Rule, key: str, value: object) -> Any:
    if key not in rule.parameters:
        known = examples(rule.parameters) or "none"
        raise InputError(f"{rule.form} has no parameter {quoted(key)}. It takes {known}.")
    try:
        return TypeAdapter(rule.parameters[key]).validate_python(value)
    except ValidationError as error:
        raise InputError(f"{key}={value}: {error.errors()[0]['msg']}.") from error


def _unknown(spent: Sequence[Sequence[tuple[int, Spend]]]) -> set[str]:
    """The amounts that some source never states. The items that do without it would be no fair sample."""
    return {
        name
        for name in Spend._fields
        if any(all(getattr(spend, name) is None for _, spend in rows) for rows in spent)
    }


def _added(spends: Sequence[Spend], unknown: Collection[str]) -> Spend:
    """A sum is unknown if a part is. Credits and tokens of different models do not add up."""

    def total(name: str) -> float | None:
        amounts = [getattr(spend, name) for spend in spends]
        return None if name in unknown or None in amounts else round(sum(amounts), 12)

    return Spend(seconds=total("seconds"), cost=total("cost"))
