"""How names from different files are compared."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable

NOT_STATED = frozenset({"", "nan", "na", "n/a", "n.a.", "#n/a", "null", "none", "-", "–", "—", "?"})
"""What people and programs write in place of a number, in lower case."""

# Signs that carry meaning are not among them, as in `A+` and `1.2`.
_PUNCTUATION = re.compile(r"(?<!\d)[.,]|[.,](?!\d)|[\s_\-‐‑–—/\\'’\"“”()\[\]:;!?]")


def composed(text: str) -> str:
    """One spelling of what looks alike: macOS writes accents apart, and pasted text has no-break spaces."""
    return unicodedata.normalize("NFC", text).replace("\u00a0", " ").replace("\u202f", " ")


def bare(name: str) -> str:
    """A name without its case and punctuation."""
    return _PUNCTUATION.sub("", name.casefold()) or name


def alike(names: Iterable[str]) -> list[list[str]]:
    """The groups of names that differ only in case or punctuation, each with its most frequent first.

    >>> alike(["w2", "W-2", "W-2", "1099"])
    [['W-2', 'w2']]
    """
    groups = defaultdict(list)
    for name, _ in Counter(names).most_common():
        groups[bare(name)].append(name)
    return [group for group in groups.values() if len(group) > 1]
