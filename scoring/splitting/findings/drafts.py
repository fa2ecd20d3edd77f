"""A first guess at a document's segments, from what the models agree on, and the pages in most doubt.

A draft is never scored.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.base.corrections import AGREEMENT, BLANK
from pagelens.scoring.core.segments import Segment, is_same_split
from pagelens.scoring.splitting.scores import SplitScores


class Draft(NamedTuple):
    segments: tuple[Segment, ...]
    """They cover every page once, in order."""
    source: str
    """The model whose answer it equals, as `SET/MODEL`, or else `AGREEMENT` or `BLANK`."""


def draft(scores: SplitScores, position: int) -> Draft:
    """A boundary stands where the answering models' mean belief is at least a half.

    A tie gives a boundary, since a reviewer sees an extra one sooner than a missed one.
    """
    document, answers = scores.benchmark.documents[position], answers_to(scores, position)
    if not answers:
        return Draft((Segment(None, range(1, document.page_count + 1)),), BLANK)
    segments = cut_at(scores, position, start_beliefs(scores, position))
    same = (model for model, answer in answers.items() if is_same_split(segments, answer))
    return Draft(segments, str(next(same, AGREEMENT)))


def cut_at(
    scores: SplitScores, position: int, beliefs: Sequence[float], threshold: float = 0.5
) -> tuple[Segment, ...]:
    """A segment from each page whose belief reaches the threshold, with the type that the models favour."""
    starts = [page for page, belief in enumerate(beliefs, start=1) if belief >= threshold]
    ranges = [range(*ends) for ends in pairwise([*starts, len(beliefs) + 1])]
    # One typed document in a truth without types would make all the others count as wrong.
    if not scores.benchmark.types and scores.benchmark.labelled.any():
        return tuple(Segment(None, pages) for pages in ranges)
    votes = _type_votes(list(answers_to(scores, position).values()))
    return tuple(Segment(_likeliest_type(votes, pages), pages) for pages in ranges)


def answers_to(scores: SplitScores, position: int) -> dict[ModelId, tuple[Segment, ...]]:
    """The segments of each chosen model that gave some for a document."""
    name, results = scores.item_name(position), scores.benchmark.results
    return {model: answer for model in scores.models if (answer := results[model].predictions.get(name))}


def start_beliefs(scores: SplitScores, position: int) -> list[float]:
    """For each page, the answering models' mean belief that it starts a segment. The first page has 1."""
    document = scores.benchmark.documents[position]
    by_model = [
        _beliefs(answer, scores.benchmark.results[model].start_probabilities.get(document.name, {}))
        for model, answer in answers_to(scores, position).items()
    ]
    sums = [0.0] * document.page_count
    for page, belief in (entry for beliefs in by_model for entry in beliefs.items()):
        sums[page - 1] += belief
    return [1.0, *(round(total / len(by_model), 12) if total else 0.0 for total in sums[1:])]


def _beliefs(answer: Sequence[Segment], probabilities: Mapping[int, float]) -> dict[int, float]:
    """By page. However low its confidence, a model believes in its own boundary by at least a half."""
    return {segment.pages[0]: (1 + _weight(segment)) / 2 for segment in answer} | dict(probabilities)


def _weight(segment: Segment) -> float:
    confidence = segment.confidence
    return min(max(confidence, 0.0), 1.0) if isinstance(confidence, int | float) else 1.0


def _type_votes(answers: Sequence[Sequence[Segment]]) -> dict[int, list[tuple[str, float]]]:
    """By page: each type that a model gave it, with that model's confidence."""
    votes = defaultdict(list)
    for segment in (segment for answer in answers for segment in answer):
        if segment.type:
            vote = segment.type, _weight(segment)
            for page in segment.pages:
                votes[page].append(vote)
    return votes


def _likeliest_type(votes: Mapping[int, Sequence[tuple[str, float]]], pages: range) -> str | None:
    totals: dict[str, float] = defaultdict(float)
    for name, weight in (vote for page in pages for vote in votes.get(page, ())):
        totals[name] += weight
    return max(totals, key=totals.__getitem__, default=None)


LEAST_DOUBT = 0.2


class Doubt(NamedTuple):
    page: int
    doubt: float
    """From 0 to 1: how much the models believe in something other than the segments under review."""
    dissenters: tuple[ModelId, ...]
    """The models that say otherwise. With none, the models agree and are unsure."""
    about_type: bool = False


def doubts(scores: SplitScores, position: int, segments: Sequence[Segment]) -> list[Doubt]:
    """The doubtful boundaries and types of a truth or a draft, most doubtful first, each page once."""
    answers = answers_to(scores, position)
    if not answers:
        return []
    starts, ignored = _starts(segments), scores.benchmark.documents[position].ignored
    said = {model: _starts(answer) for model, answer in answers.items()}
    hesitant = {s.pages[0] for answer in answers.values() for s in answer if s.confidence == "low"}
    found = {doubt.page: doubt for doubt in _type_doubts(segments, answers)}
    for page, belief in enumerate(start_beliefs(scores, position)[1:], start=2):
        dissenters = tuple(model for model, own in said.items() if (page in own) != (page in starts))
        doubt = max(1 - belief if page in starts else belief, LEAST_DOUBT if page in hesitant else 0)
        is_listed = page not in ignored and (dissenters or doubt >= LEAST_DOUBT)
        if is_listed and (page not in found or doubt >= found[page].doubt):
            found[page] = Doubt(page, doubt, dissenters)
    return sorted(found.values(), key=lambda doubt: (-doubt.doubt, doubt.page))


def _starts(segments: Sequence[Segment]) -> set[int]:
    return {segment.pages[0] for segment in segments}


def _type_doubts(segments: Sequence[Segment], answers: Mapping[ModelId, Sequence[Segment]]) -> list[Doubt]:
    """A segment's type is judged at its first page, by the models that give that page one."""
    types = {
        model: {page: segment.type for segment in answer if segment.type for page in segment.pages}
        for model, answer in answers.items()
    }
    found = []
    for segment in segments:
        page = segment.pages[0]
        heard = [model for model in types if page in types[model]]
        if segment.type and (dissenters := tuple(m for m in heard if types[m][page] != segment.type)):
            found.append(Doubt(page, len(dissenters) / len(heard), dissenters, about_type=True))
    return found
