"""Which header of a table means which column, and whether it holds the truth or a prediction."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from pagelens.scoring.core.notes import Role

CONFIDENCE = "confidence"

_PREDICTED = {"pred", "preds", "predict", "predicted", "prediction", "predictions", "ypred", "yhat", "hat"}
_TRUE = {
    "gold",
    "golden",
    "true",
    "truth",
    "actual",
    "expected",
    "gt",
    "groundtruth",
    "ytrue",
    "ytest",
    "target",
}
# Alone, these words may head anything. They mark a side only beside a column's name, as in `model_label`.
_WEAK_MARKS: dict[str, Role] = {
    **dict.fromkeys(("model", "output", "detected", "inferred", "guessed", "estimated"), "result"),
    **dict.fromkeys(("correct", "reference", "ref", "human", "annotated", "real"), "truth"),
}
_FILLERS = {"y", "ground"}
_CONFIDENCE_WORDS = {"confidence", "conf", "score", "prob", "proba", "probability"}
# A header such as `prediction_time` says something about a prediction, and is none.
_ABOUT_AN_ANSWER = re.compile(
    r"time|timestamp|date|at|by|is|ms|seconds|latency|cost|tokens|count|correct|ok|match|error|status"
    r"|reason|reasoning|explanation|version|source|entropy|rank"
)
# One such as `pred_idx` may be the prediction in another form, so a plain `label` beside it is in doubt.
_ANOTHER_FORM = re.compile(r"id|idx|index|raw|logits?|probs|scores|probabilities")


@dataclass(frozen=True)
class Schema:
    """The columns that a kind of table may have."""

    spellings: Mapping[str, str]
    """For each column, the other headers that it may have: lower case, no punctuation, space-separated."""
    required: Sequence[Sequence[str]]
    """A table needs one column of each group."""
    keeps_others: bool = False
    answers: Sequence[str] = ()
    """The columns that a table may hold twice, as the truth and as a prediction.

    The first is the class, which a bare `prediction` or `gold` means. The others place a segment.
    """
    expected: Sequence[Sequence[str]] = ()
    """Groups that a table may lack, but whose loss would change the scores."""

    @cached_property
    def columns_by_spelling(self) -> dict[str, str]:
        return {
            spelling: name
            for name, others in self.spellings.items()
            for spelling in (plain(name), *others.split())
        }


@dataclass(frozen=True)
class TableChoices:
    """The user's choices of sheet and headers, for a table that is ambiguous."""

    sheet: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    """By column: the header that it has in this table, or a blank if the table has no such column."""
    truth_headers: Collection[str] = ()
    """Headers that hold the truth though their words do not say so. No result is read from them."""


NO_CHOICES = TableChoices()


class Meaning(NamedTuple):
    column: str
    side: Role | None = None
    model: str = ""
    """What is left of a predicted column's header, such as `bert` of `pred_bert`."""
    is_doubtful: bool = False


def plain(header: str) -> str:
    return re.sub(r"[\W_]+", "", header.casefold())


def meaning(header: str, schema: Schema) -> Meaning | None:
    known = schema.columns_by_spelling
    if plain(header) in known:
        return Meaning(known[plain(header)])
    if not schema.answers or len(header) > 100:
        return None
    for mark in _PREDICTED | _TRUE:  # written as one word, as in `predlabel`
        rest = plain(header).removeprefix(mark)
        if known.get(rest) in schema.answers:
            return Meaning(known[rest], "result" if mark in _PREDICTED else "truth")
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", header).casefold())
    return _meaning_of_words(words, schema)


def _meaning_of_words(words: list[str], schema: Schema) -> Meaning | None:
    """Of a header that may name a side, a column and a model, as `bert_predicted_label` does."""
    is_predicted, is_true = not _PREDICTED.isdisjoint(words), not _TRUE.isdisjoint(words)
    column, rest = _named_column([w for w in words if w not in _PREDICTED | _TRUE | _FILLERS], schema)
    if (is_true or is_predicted) and any(map(_ABOUT_AN_ANSWER.fullmatch, rest)):
        return None
    is_doubtful = any(map(_ANOTHER_FORM.fullmatch, rest))
    if is_true:
        is_truth = not is_predicted and not is_doubtful and (column or not rest)
        return _answer(column, "truth", "", schema) if is_truth else None
    is_class = column in (None, schema.answers[0])
    if column == CONFIDENCE or (is_class and not _CONFIDENCE_WORDS.isdisjoint(rest)):
        return _confidence(rest, schema, is_predicted=is_predicted)
    if not is_predicted:
        return _weakly_marked(column, rest, schema)
    if is_doubtful:
        return Meaning(schema.answers[0], "result", is_doubtful=True)
    return _answer(column, "result", _model_name(rest), schema)


def _confidence(words: list[str], schema: Schema, *, is_predicted: bool) -> Meaning | None:
    name = [word for word in words if word not in _CONFIDENCE_WORDS]
    is_usable = CONFIDENCE in schema.spellings and (is_predicted or name)
    return Meaning(CONFIDENCE, "result", _model_name(name)) if is_usable else None


def _weakly_marked(column: str | None, words: list[str], schema: Schema) -> Meaning | None:
    if column is None and words in (["model", "output"], ["model", "answer"], ["guess"]):
        return _answer(None, "result", "", schema)
    if column and len(words) == 1 and words[0] in _WEAK_MARKS:
        return _answer(column, _WEAK_MARKS[words[0]], "", schema)
    return None


def _model_name(words: list[str]) -> str:
    return "" if words == ["model"] else "_".join(words)


def _answer(column: str | None, side: Role, model: str, schema: Schema) -> Meaning | None:
    column = column or schema.answers[0]
    return Meaning(column, side, model) if column in schema.answers else None


def _named_column(words: list[str], schema: Schema) -> tuple[str | None, list[str]]:
    """The column that the longest run of the words spells, and the other words."""
    for length in range(len(words), 0, -1):
        runs = {
            start: column
            for start in range(len(words) - length + 1)
            if (column := schema.columns_by_spelling.get("".join(words[start : start + length])))
        }
        if runs:
            start = min(runs, key=lambda start: runs[start] not in schema.answers)
            return runs[start], words[:start] + words[start + length :]
    return None, words


def candidates(
    header: Sequence[str], schema: Schema, choices: TableChoices, role: Role | None
) -> dict[str, list[int]]:
    """By column: the positions whose header could mean it. Without a role, both sides' columns count."""
    meanings = [_meaning_as_chosen(cell, schema, choices) for cell in header]
    barred = {at for at, meant in enumerate(meanings) if role and meant.side not in (None, role)}
    chosen = {
        name: positions
        for name, given in choices.columns.items()
        if name in schema.spellings and (positions := _positions_of(given, header, barred))
    }
    taken = {at for positions in chosen.values() for at in positions}
    found = {
        name: chosen.get(name)
        or [at for at, meant in enumerate(meanings) if meant.column == name and at not in barred | taken]
        for name in schema.spellings
    }
    if role and schema.answers:
        _keep_chosen_model(found, meanings, chosen, schema)
        _keep_one_side(found, meanings, chosen, schema)
    return {name: positions for name, positions in found.items() if positions}


def _meaning_as_chosen(header: str, schema: Schema, choices: TableChoices) -> Meaning:
    """An unknown header means the column with no name."""
    meant = (meaning(header, schema) if header else None) or Meaning("")
    is_truth = any(plain(header) == plain(given) for given in choices.truth_headers)
    return meant._replace(side="truth") if is_truth else meant


def _positions_of(given: str, header: Sequence[str], barred: Collection[int]) -> list[int]:
    alike = [
        at for at, cell in enumerate(header) if cell and plain(cell) == plain(given) and at not in barred
    ]
    return [at for at in alike if header[at] == given] or alike


def _keep_chosen_model(
    found: dict[str, list[int]], meanings: Sequence[Meaning], chosen: Collection[str], schema: Schema
) -> None:
    """The choice of one of a model's columns rules out those of the other models."""
    if models := {meanings[at].model for name in schema.answers if name in chosen for at in found[name]}:
        for name in set(schema.answers).difference(chosen):
            found[name] = _of_models(found[name], meanings, models)


def _keep_one_side(
    found: dict[str, list[int]], meanings: Sequence[Meaning], chosen: Collection[str], schema: Schema
) -> None:
    """Beside a marked column, a plain one belongs to the other side. A confidence goes with its model."""
    kind, *places = schema.answers
    place_sides = {meanings[at].side for name in places for at in found[name]}
    for name in set(schema.answers).difference(chosen):
        marked = [at for at in found[name] if meanings[at].side and not meanings[at].is_doubtful]
        has_both_sides = len(place_sides) > 1 if name == kind else any(place_sides)
        if marked or has_both_sides or all(meanings[at].side for at in found[name]):
            found[name] = marked
    if CONFIDENCE in found and CONFIDENCE not in chosen:
        models = {meanings[at].model for name in schema.answers for at in found[name]}
        found[CONFIDENCE] = _of_models(found[CONFIDENCE], meanings, models)


def _of_models(positions: list[int], meanings: Sequence[Meaning], models: Collection[str]) -> list[int]:
    """The columns of these models, or else those that name no model."""
    own = [at for at in positions if meanings[at].model in models]
    return own or [at for at in positions if not meanings[at].model]


def models_in(header: Sequence[str], schema: Schema) -> dict[str, dict[str, str]]:
    """By model: the header of each predicted column. A model without a name of its own gets its header."""
    meanings = {cell: found for cell in header if (found := meaning(cell, schema)) and found.side == "result"}
    by_model: dict[str, dict[str, str]] = {}
    for cell, found in meanings.items():
        if found.column != CONFIDENCE and not found.is_doubtful:
            is_second = found.column in by_model.get(found.model, {})
            by_model.setdefault(cell if is_second else found.model, {})[found.column] = cell
    for cell, found in meanings.items():
        if found.column == CONFIDENCE and found.model in by_model:
            by_model[found.model].setdefault(CONFIDENCE, cell)
    return {model or next(iter(columns.values())): columns for model, columns in by_model.items()}
