"""Telling a page's type from the words that it shares with the taxonomy."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise
from statistics import median

from pagelens.runners.splitting.rules.text import Line

_FILLERS = frozenset({"and", "any", "for", "from", "not", "other", "page", "that", "the", "with"})
_NAME_WEIGHT = 2
_HEAD_DEPTH = 0.3


class Vocabulary:
    def __init__(self, taxonomy: Mapping[str, str]) -> None:
        weights = {
            name: dict.fromkeys(_terms(description), 1) | dict.fromkeys(_terms(name), _NAME_WEIGHT)
            for name, description in taxonomy.items()
        }
        types_using = Counter(term for terms in weights.values() for term in terms)
        self._weights = {
            name: {term: weight / types_using[term] for term, weight in terms.items()}
            for name, terms in weights.items()
        }

    @property
    def first_type(self) -> str | None:
        return next(iter(self._weights), None)

    def best_type(self, lines: Sequence[Line]) -> str | None:
        """The type whose words are most prominent in the lines, or None if none of them occurs."""
        if not lines:
            return None
        usual_size = median(line.size for line in lines) or 1
        prominence: dict[str, float] = {}
        for line in lines:
            weight = (line.size / usual_size) ** 2 * (3 if line.depth < _HEAD_DEPTH else 1)
            for term in _terms(line.text):
                prominence[term] = max(prominence.get(term, 0), weight)
        scores = {
            name: sum(weight * prominence.get(term, 0) for term, weight in terms.items())
            for name, terms in self._weights.items()
        }
        return max((name for name in scores if scores[name] > 0), key=scores.__getitem__, default=None)


def _terms(text: str) -> list[str]:
    """Words and pairs of words. Only as a pair does "Schedule A" differ from "Schedule B"."""
    words = [word.removesuffix("s") or word for word in re.findall(r"[^\W_]+", text.casefold())]
    singles = [word for word in words if len(word) > 2 and word not in _FILLERS]
    return singles + [f"{first} {second}" for first, second in pairwise(words) if first in singles]
