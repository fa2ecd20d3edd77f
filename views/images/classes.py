"""A classifier's answers, class by class."""

from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.core.arrays import Ints
from pagelens.scoring.core.metric import AnyMetric
from pagelens.scoring.core.notes import counted, quoted
from pagelens.scoring.images.findings.cases import chosen_images, has_confidences
from pagelens.scoring.images.scores import ImageScores
from pagelens.scoring.wording.numbers import percent, shown
from pagelens.scoring.wording.sentences import in_partition
from pagelens.views.elements.colours import type_colour
from pagelens.views.elements.confusion import confusion_matrix, pair_counts
from pagelens.views.elements.tables import Cell, Table, group_table
from pagelens.views.scene import Scene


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
    images = chosen_images(scene.scores, model, scene.partition, true, predicted)
    what = counted(len(images), "image" if true or predicted else "mistake")
    if true:
        what += f" of the class {quoted(true)}"
    if predicted:
        what += f" predicted as {quoted(predicted)}"
    if not (true or predicted) and has_confidences(scene.scores, model, scene.partition):
        what += ", the most confident first"
    return images, what


def figure_and_median(
    scene: Scene[ImageScores], model: ModelId, usual: AnyMetric, class_name: str, linked_key: str
) -> str:
    """A score in the partition shown. A reader who came by a link also gets the median that it showed."""
    scores, partition = scene.scores, scene.partition
    metric = next((metric for metric in scores.metrics if metric.key == linked_key), usual)
    if not scores.has_score(model, metric):
        return ""
    here = (
        scores.group_values(model, metric, partition).get(class_name)
        if class_name
        else scores.value_in(model, metric, partition)
    )
    subject = f"{metric.title} of {scores.label(model)}" + (f" on {quoted(class_name)}" if class_name else "")
    value = "not scored" if here is None else shown(metric, here)
    said = f"{subject} is {value}{in_partition(scores, partition)}."
    if len(scores.partitions) < 2 or not linked_key:
        return said
    overall = (
        scores.class_medians(model, metric).get(class_name) if class_name else scores.value(model, metric)
    )
    return f"{said} The Overview shows the median of all partitions, which is {shown(metric, overall)}."
