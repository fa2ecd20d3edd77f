"""What came of a sweep."""

from pagelens.scoring.analysis.history import Tuning
from pagelens.scoring.wording.numbers import shown


def sweep_summary(tuning: Tuning) -> str:
    """The best-looking score beside the out-of-fold one."""
    (value, best), metric = tuning.best, tuning.history.metric
    looks = f"{tuning.key}={value} looks best, with {shown(metric, best.value)}."
    if tuning.fair is None:
        return f"{looks} The sweep is unfinished, so it has no fair score yet."
    return (
        f"{looks} Out of fold, where no item helps to choose its own value, "
        f"the sweep scores {shown(metric, tuning.fair)}. That is the fair score."
    )
