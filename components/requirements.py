"""The config's requirements, on the pages that show them."""

from pagelens.components import blocks, pickers
from pagelens.components.state import url
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.analysis.requirements import configured, failed, outcome
from pagelens.scoring.wording import requirements
from pagelens.views.requirements import evidence, panel
from pagelens.views.scene import Scene


def requirements_panel(scene: Scene[AnyScores]) -> None:
    if drawing := panel(scene):
        blocks.show("requirements", drawing)


def requirement_pages(scene: Scene[AnyScores]) -> None:
    """One model on one requirement, with its pages. It opens on the first that the model fails."""
    scores = scene.scores
    by_check = {wanted.check: wanted for wanted in configured(scores)[0]}
    with blocks.row():
        model = pickers.model(scores, scores.standings(), width=280)
        first = next((found.requirement.check for found in failed(scores, model)), next(iter(by_check)))
        check = url.select(
            "Requirement",
            "check",
            list(by_check),
            first,
            shown=lambda check: requirements.stated(by_check[check]),
            held=True,
            width=460,
        )
        pickers.partition(scene, marks_median=False, width=160)
    found = outcome(scores, model, by_check[check])
    title = {True: "Met", False: "Not met", None: "Not checked"}[found.passed]
    said = requirements.sentence(scores, found)
    if found.value is None:
        blocks.section(title, said, key="cases")
        return
    behind = evidence(scene, found)
    blocks.section(title, f"{said} {behind.about}", key="cases")
    blocks.listing("cases", behind.items, behind.per_page, behind.draw)
