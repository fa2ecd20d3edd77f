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
    """By column: the header that it has in this table."""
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
    is_predicted, is_true = not _PREDICTED.isdisjoint(words), not _TRUE.isdisjoint(words)
    column, rest_words = _named_column([w for w in words if w not in _PREDICTED | _TRUE | _FILLERS], schema)
    is_doubtful = any(map(_ANOTHER_FORM.fullmatch, rest_words))
    if any(map(_ABOUT_AN_ANSWER.fullmatch, rest_words)) and (is_true or is_predicted):
        return None
    if is_true:
        is_truth = not is_predicted and not is_doubtful and (column or not rest_words)
        return _answer(column, "truth", "", schema) if is_truth else None
    if column in (None, schema.answers[0], CONFIDENCE) and (
        column == CONFIDENCE or not _CONFIDENCE_WORDS.isdisjoint(rest_words)
    ):
        model = "_".join(word for word in rest_words if word not in _CONFIDENCE_WORDS)
        is_usable = CONFIDENCE in schema.spellings and (is_predicted or model)
        return Meaning(CONFIDENCE, "result", "" if model == "model" else model) if is_usable else None
    if is_predicted and is_doubtful:
        return Meaning(schema.answers[0], "result", is_doubtful=True)
    if is_predicted:
        return _answer(column, "result", "" if rest_words == ["model"] else "_".join(rest_words), schema)
    if column is None and rest_words in (["model", "output"], ["model", "answer"], ["guess"]):
        return _answer(None, "result", "", schema)
    if column and len(rest_words) == 1 and rest_words[0] in _WEAK_MARKS:
        return _answer(column, _WEAK_MARKS[rest_words[0]], "", schema)
    return None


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
    meanings = {at: meant for at, cell in enumerate(header) if cell and (meant := meaning(cell, schema))}
    of_truth = set(map(plain, choices.truth_headers))
    for at, cell in enumerate(header):
        if of_truth and plain(cell) in of_truth:
            meanings[at] = meanings.get(at, Meaning(""))._replace(side="truth")
    barred = {at for at, found in meanings.items() if role and found.side not in (None, role)}
    chosen = {
        name: positions
        for name, given in choices.columns.items()
        if name in schema.spellings and (positions := _positions_of(given, header, barred))
    }
    taken = {at for positions in chosen.values() for at in positions}
    found = {
        name: chosen.get(name)
        or [at for at, meant in meanings.items() if meant.column == name and at not in barred | taken]
        for name in schema.spellings
    }
    if role and schema.answers:
        _keep_one_side(found, meanings, chosen, schema)
    return {name: positions for name, positions in found.items() if positions}


def _positions_of(given: str, header: Sequence[str], barred: Collection[int]) -> list[int]:
    alike = [
        at for at, cell in enumerate(header) if cell and plain(cell) == plain(given) and at not in barred
    ]
    return [at for at in alike if header[at] == given] or alike


def _keep_one_side(
    found: dict[str, list[int]], meanings: Mapping[int, Meaning], chosen: Collection[str], schema: Schema
) -> None:
    """Beside a marked column, a plain one belongs to the other side, and so do other models' columns."""

    def meant(at: int) -> Meaning:
        return meanings.get(at, Meaning(""))

    def keep_models(name: str, models: Collection[str]) -> None:
        own = [at for at in found[name] if meant(at).model in models]
        found[name] = own or [at for at in found[name] if not meant(at).model]

    kind, *places = schema.answers
    open_columns = [name for name in schema.answers if name not in chosen]
    if models := {meant(at).model for name in schema.answers if name in chosen for at in found[name]}:
        for name in open_columns:
            keep_models(name, models)
    place_sides = {meant(at).side for name in places for at in found[name]}
    for name in open_columns:
        marked = [at for at in found[name] if meant(at).side and not meant(at).is_doubtful]
        has_plain = any(not meant(at).side for at in found[name])
        if marked or not has_plain or (len(place_sides) > 1 if name == kind else any(place_sides)):
            found[name] = marked
    if CONFIDENCE in found and CONFIDENCE not in chosen:
        keep_models(CONFIDENCE, {meant(at).model for name in schema.answers for at in found[name]})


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
