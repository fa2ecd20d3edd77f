"""A classifier's answers, class by class."""

import numpy as np

from pagelens.scoring.benchmark import ModelId
from pagelens.scoring.common.arrays import Ints
from pagelens.scoring.images.records import NOTHING
from pagelens.scoring.images.scores import ImageScores
from pagelens.scoring.notes import counted, quoted
from pagelens.views.elements.colours import type_colour
from pagelens.views.elements.confusion import confusion_matrix, pair_counts
from pagelens.views.elements.numbers import percent
from pagelens.views.elements.tables import Cell, Table, group_table
from pagelens.views.scene import Scene
from pagelens.views.sentences import in_partition


def class_confusion(scene: Scene[ImageScores], model: ModelId) -> Table:
    answers = scene.scores.classification(model, scene.partition)
    return confusion_matrix(
        pair_counts(answers.true, answers.predicted),
        answers.classes,
        lambda true, predicted: images_link(scene, model, true, predicted),
    )


def class_table(scene: Scene[ImageScores], model: ModelId) -> Table:
    classes = scene.scores.classification(model, scene.partition).classes

    def head(name: str) -> Cell:
        link = images_link(scene, model, name)
        return Cell(name, link=link, colour=type_colour(classes.index(name)))

    return group_table("class", "images", scene.scores.class_f1(model, scene.partition), head)


def images_link(scene: Scene[ImageScores], model: ModelId, true: str, predicted: str | None = None) -> str:
    return scene.link("classification#images", model=str(model), true=true, predicted=predicted)


def classification_summary(scene: Scene[ImageScores], model: ModelId) -> str:
    scores, right = scene.scores, scene.scores.classification(model, scene.partition).right
    share = percent(scores.value_in(model, scores.metric("accuracy"), scene.partition))
    return (
        f"{scores.label(model)} labels {right.sum():,} of {counted(len(right), 'test image')} correctly "
        f"({share}){in_partition(scores, scene.partition)}."
    )


def images_of(scene: Scene[ImageScores], model: ModelId, true: str, predicted: str) -> tuple[Ints, str]:
    """The test images of a true and a predicted class, or else the mistakes, and a sentence about them."""
    answers = scene.scores.classification(model, scene.partition)
    codes = {name: code for code, name in enumerate(answers.classes)}
    chosen = np.ones(len(answers.images), dtype=bool) if true or predicted else ~answers.right
    for name, side in ((true, answers.true), (predicted, answers.predicted)):
        if name:
            chosen &= side == codes.get(name, NOTHING)
    order = np.lexsort((-np.nan_to_num(answers.confidence, nan=-np.inf), answers.right))
    facts = [f"of the class {quoted(true)}"] * bool(true) + [f"taken for {quoted(predicted)}"] * bool(
        predicted
    )
    description = (
        f"{counted(int(chosen.sum()), 'image')} {' '.join(facts) or 'labelled wrongly'}, the most confident "
        "mistakes first. Under each stand its true class and the prediction."
    )
    return answers.images[order[chosen[order]]], description
