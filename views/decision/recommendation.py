"""The recommendation as the app and the briefing draw it."""

from markupsafe import Markup

from pagelens.scoring.analysis.acceptance import DEFAULT_MAX_ERROR
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.analysis.recommendation import Recommendation, recommend
from pagelens.scoring.wording import advice as wording
from pagelens.views.decision.money import typed_costs
from pagelens.views.elements.markup import render
from pagelens.views.scene import Scene


class Advice(wording.Advice):
    def html(self, *, with_headline: bool = True) -> Markup:
        return render("recommendation", advice=self, with_headline=with_headline)


def advice(scene: Scene[AnyScores], max_error: float = DEFAULT_MAX_ERROR) -> Advice:
    """The recommendation for a scene, with the costs that its reader typed."""
    return worded(scene.scores, recommend(scene.scores, typed_costs(scene), max_error))


def worded(scores: AnyScores, found: Recommendation) -> Advice:
    return Advice(*wording.worded(scores, found))
