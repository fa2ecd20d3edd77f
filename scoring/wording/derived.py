"""What came of a model that was made from saved answers."""

import math

from pagelens.scoring.analysis.comparison import compare_within
from pagelens.scoring.analysis.derived.rules import Derived
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.wording.numbers import percent
from pagelens.scoring.wording.verdicts import who_leads


def deployed(derived: Derived) -> str:
    """The choice on all labels, if one was made."""
    if (choice := derived.choice) is None:
        return ""
    if isinstance(choice, ModelId):
        chosen = derived.scores.label(choice)
    else:
        chosen = "to send everything on" if choice == math.inf else f"the threshold {choice}"
    return (
        "Each labelled item was answered with a choice made without it. "
        f"All labels together choose {chosen}. Unlabelled items got that choice, and it is the one to deploy."
    )


def outcome(derived: Derived) -> list[str]:
    """What was chosen and sent on, and how the model stands against the best of its sources."""
    scores, said = derived.scores, [deployed(derived)]
    if derived.rule == "cascade":
        (_, total), (dear, sent) = derived.calls.items()
        said.append(f"It sends {sent:,} of {total:,} ({percent(sent / total)}) on to {scores.label(dear)}.")
    ranked = scores.ranked()
    if derived.model in ranked and (best := next((m for m in ranked if m != derived.model), None)):
        comparison = compare_within(scores, best, derived.model)
        gain = scores.value(derived.model, scores.ranking_metric), scores.value(best, scores.ranking_metric)
        if derived.rule in ("vote", "recut") and (ranked[0] != derived.model or gain[0] == gain[1]):
            said.append(f"The {derived.rule} does not help.")
        said.append(who_leads(comparison))
    return list(filter(None, said))
