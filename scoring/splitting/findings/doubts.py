"""The pages of one document that a reviewer should see first."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.core.segments import Segment
from pagelens.scoring.splitting.findings.drafts import answers_to, start_beliefs
from pagelens.scoring.splitting.scores import SplitScores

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
