"""What came of a sweep."""

from pagelens.scoring.analysis.history import Tuning
from pagelens.scoring.wording.numbers import shown


def sweep_summary(tuning: Tuning) -> str:
    """The best-looking score beside the out-of-fold one."""
    best, metric = tuning.best, tuning.history.metric
    count, total = sum(map(len, tuning.items.values())), tuning.singles[best].total
    items = tuning.history.scores.item_noun(metric)[1]
    scope = f" on the {count:,} of {total:,} {items} that were answered" if count < total else ""
    looks = f"{tuning.key}={best} looks best, with {shown(metric, tuning.values[best])}{scope}."
    if tuning.fair is None:
        return f"{looks} The sweep is unfinished, so it has no fair score yet."
    return (
        f"{looks} Out of fold, where no item helps to choose its own value, "
        f"the sweep scores {shown(metric, tuning.fair)}. That is the fair score."
    )
