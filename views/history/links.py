"""Links from the history to pages that show the same numbers."""

from dataclasses import replace

from pagelens.scoring.analysis.history import Entry
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.core.metric import AnyMetric
from pagelens.views.scene import Scene


def of_runs(scene: Scene[AnyScores], *models: ModelId) -> Scene[AnyScores]:
    """The scene whose links select just these runs, whatever the sidebar has chosen."""
    if scene.selection is None:
        return scene
    selection = {
        **scene.selection,
        "sets": list(dict.fromkeys(model.results for model in models)),
        "models": list(dict.fromkeys(map(str, models))),
    }
    selection |= {"partition": [scene.partition]} if len(scene.scores.partitions) > 1 else {}
    return replace(scene, selection=selection)


def score_link(scene: Scene[AnyScores], metric: AnyMetric, entry: Entry) -> str:
    return of_runs(scene, entry.model).link("", metric=metric.key_without_k, common=0)


def compare_link(scene: Scene[AnyScores], metric: AnyMetric, a: Entry, b: Entry) -> str:
    common = int(not (a.is_whole and b.is_whole))
    pair = of_runs(scene, a.model, b.model)
    return pair.link("compare", a=str(a.model), b=str(b.model), metric=metric.key_without_k, common=common)
