"""The images without a label, each with what the classifiers say."""

from collections.abc import Sequence

from markupsafe import Markup

from pagelens.scoring.images.findings.agreement import agreement, unlabelled_answers
from pagelens.scoring.images.scores import ImageScores
from pagelens.views.agreement import Unlabelled
from pagelens.views.elements.markup import render
from pagelens.views.images.tiles import Line, image_tile
from pagelens.views.scene import Scene

_MEASURE = "The share of images to which two models give the same class, of those that both answered."


def unlabelled(scene: Scene[ImageScores]) -> Unlabelled:
    scores, found = scene.scores, agreement(scene.scores)

    def lines(image: int) -> list[Line]:
        said = {model: unlabelled_answers(scores, model).get(image, "no answer") for model in found.models}
        return [Line(f"{scores.label(model)}: {name}") for model, name in said.items()]

    def draw(images: Sequence[int]) -> Markup:
        return render(
            "gallery", tiles=[image_tile(scene, image, lines(image)) for image in images], wide=True
        )

    return Unlabelled(found, _MEASURE, draw, 12, scene.link("review"))
