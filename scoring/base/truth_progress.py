"""A truth that is not complete: how much there is, and whether it stands for the rest."""

import hashlib
import math
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from pagelens.scoring.base.corrections import AGREEMENT, BLANK, Correction
from pagelens.scoring.base.model_names import ModelId
from pagelens.scoring.core.notes import counted

_SEED = b"pagelens review"


def random_rank(name: str) -> bytes:
    """A sort key that shuffles items. It rests on the name alone, so it is the same in every slice."""
    return hashlib.blake2b(name.encode(errors="surrogatepass"), digest_size=8, key=_SEED).digest()


def _passed_over(labelled: Collection[str], waiting: Iterable[str], batches: Mapping[str, str]) -> int:
    """How many waiting items come so early in their batch's random order that they should have a label."""
    if not labelled or not (rest := set(waiting)):
        return 0
    places, passed = Counter(map(batches.get, labelled)), 0
    for name in sorted([*labelled, *rest], key=random_rank):
        places[batches.get(name)] -= 1
        passed += places[batches.get(name)] >= 0 and name in rest
    return passed


class Progress(NamedTuple):
    noun: str
    reviewed: int
    """The items that have a truth, from the truth files or from a reviewer."""
    total: int
    began_unlabelled: bool = False
    """Whether the truth files leave some items without a truth."""
    has_filed_truth: bool = False
    """Whether the truth files give some of the truth, which no reviewer need have seen."""
    copied_from: tuple[str, ...] = ()
    """The models, as `SET/MODEL`, whose answers equal most of the `copied` items."""
    copied_names: tuple[str, ...] = ()
    """What those models are called on screen."""
    copied: int = 0
    """The items whose draft was taken unchanged, if they are most of the truth."""
    is_vote: bool = False
    """Whether no single model gave all of the `copied` drafts."""
    is_random: bool = True
    """Whether the items with a truth are known to be a random sample of all."""
    is_hand_picked: bool = False
    """Whether the review left its random order. Nothing is then claimed beyond the labelled items."""

    @property
    def phrase(self) -> str:
        """Empty where the truth files cover every item."""
        how = "labelled" if self.has_filed_truth else "reviewed"
        return f"{self.reviewed:,} of {self.total:,} {how}" if self.began_unlabelled else ""

    @property
    def warning(self) -> str:
        if not self.copied:
            return ""
        names = " and ".join(self.copied_names)
        start = f"Most of the truth ({self.copied:,} of {counted(self.reviewed, self.noun)}) is"
        if self.is_vote:
            most = f", most of all for {names}" if names else ""
            return f"{start} the models' draft, accepted unchanged. This flatters their scores{most}."
        whose = "its" if len(self.copied_from) == 1 else "their"
        return f"{start} the output of {names}, unchanged. This flatters {whose} scores."

    @property
    def caveat(self) -> str:
        """Empty where the scores stand for the unlabelled items too."""
        if self.is_random:
            return ""
        how = "were not picked at random" if self.is_hand_picked else "are not known to be a random sample"
        rest = f"the other {self.total - self.reviewed:,}"
        return f"The labelled {self.noun}s {how}, so the scores say nothing about {rest}."

    @property
    def sentences(self) -> list[str]:
        """What must stand beside a score."""
        scope = f"{self.phrase}: only those are scored." if self.reviewed < self.total else f"{self.phrase}."
        return list(filter(None, [scope if self.phrase else "", self.caveat, self.warning]))

    def to_json(self) -> dict[str, object]:
        copied = {"models": list(self.copied_from), "count": self.copied} if self.copied else None
        return {"reviewed": self.reviewed, "total": self.total, "unchanged_output": copied}


def with_sample(
    progress: Progress,
    labelled: Collection[str],
    first_labels: Collection[str],
    waiting: Collection[str],
    batches: Mapping[str, str],
) -> Progress:
    """A random sample may pass over a few items, and a review may take one batch at a time.

    The few can move a share of n scored items by at most 1 / (2 √n), its largest standard error.
    """
    few = math.sqrt(len(labelled)) / 2
    if _passed_over(labelled, waiting, {}) <= few:
        return progress
    is_hand_picked = _passed_over(first_labels, waiting, batches) > few
    return progress._replace(is_random=False, is_hand_picked=is_hand_picked)


def is_unchanged_draft(line: Correction) -> bool:
    """A first label that a reviewer made is their own, however many models agree with it."""
    return line.draft_source != BLANK and (line.confirmed or line.draft == (line.segments or line.label))


def draft_origins(line: Correction, agreeing: Iterable[str]) -> set[str]:
    """The models whose output a draft is. The log still knows one that has since changed or gone."""
    return {*agreeing, line.draft_source} - {"", AGREEMENT}


def with_origins(progress: Progress, origins: Sequence[set[str]], labels: Mapping[ModelId, str]) -> Progress:
    """`origins` has an entry for each draft that was taken unchanged."""
    if 2 * len(origins) <= progress.reviewed:
        return progress
    counts = Counter(model for models in origins for model in models)
    most = max(counts.values(), default=0)
    sources = tuple(sorted(model for model in counts if counts[model] == most))
    known = {str(model): label for model, label in labels.items()}
    names = tuple(known.get(source) or source.rpartition("/")[2] for source in sources)
    return progress._replace(
        copied_from=sources, copied_names=names, copied=len(origins), is_vote=most < len(origins)
    )
