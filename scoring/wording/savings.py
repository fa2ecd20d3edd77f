"""A cascade that is worth its while, in a sentence, and the command that saves it."""

import shlex

from pagelens.scoring.analysis.acceptance import as_stated, confidences_of
from pagelens.scoring.analysis.savings import Saving
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.wording.numbers import gap


def sentence(saving: Saving) -> str:
    found, point, metric = saving.found, saving.saved, saving.found.scores.ranking_metric
    scores, model = found.scores, found.model or saving.dear
    cheap, dear, rival = map(scores.label, (saving.cheap, saving.dear, model))
    saved = 1 - point.cost / (found.cost(model) or 1.0)
    change = metric.sign * (point.score - (scores.value(model, metric) or 0.0))
    outcome = f"{'gains' if change > 0 else 'loses'} {gap(metric, change)}"
    return (
        f"Sending {dear} the {point.sent:.0%} of {scores.item_noun(metric)[1]} that {cheap} is least sure of "
        f"costs {saved:.0%} less{' in all' * found.counts_people} than {rival} alone, "
        f"and {outcome if abs(change) > 1e-9 else 'scores the same'}."
    )


def invitation(saving: Saving) -> str:
    has_requirements = bool(saving.found.scores.benchmark.config.requirements)
    return f"To save it as a run{', which must still meet the requirements' * has_requirements}:"


def command(saving: Saving, folder: str = "FOLDER") -> str:
    scores = saving.found.scores

    def name(model: ModelId) -> str:
        return model.name if list(scores.benchmark.models_called(model.name)) == [model] else str(model)

    words = ["pagelens", "run", folder, "--model", f"cascade:{name(saving.cheap)}+{name(saving.dear)}"]
    if saving.threshold is not None:
        own = confidences_of(scores, saving.cheap)
        words += ["--param", f"threshold={as_stated(own, saving.threshold) if own else saving.threshold}"]
    elif scores.settings.metric or scores.ranking_metric.key != scores.ranking_keys[0]:
        words += ["--param", f"metric={scores.ranking_metric.key}"]
    return shlex.join([*words, *(word for rule in scores.settings.where for word in ("--where", rule))])
