"""`predictions.csv`: a label for each image, or a score for each class."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from pagelens.scoring.core.arrays import Floats, Ints, Mask
from pagelens.scoring.core.notes import InputError, Note, counted, examples, quoted
from pagelens.scoring.core.spelling import composed
from pagelens.scoring.images.records import NOTHING, Catalogue, Predictions
from pagelens.scoring.readers.formats.numbers import real_number
from pagelens.scoring.readers.formats.table import (
    Schema,
    Table,
    plain,
    read_table,
    report_table,
    rival_columns,
)
from pagelens.scoring.readers.images.class_scores import class_scores, numbers
from pagelens.scoring.readers.images.ids import ImageIds
from pagelens.scoring.readers.images.labels import (
    FILE_SPELLINGS,
    ID_SPELLINGS,
    LABEL_SPELLINGS,
    encode,
    id_column,
    without_point_zero,
)
from pagelens.scoring.readers.images.page_labels import as_images, names_pages, page_rows
from pagelens.scoring.readers.images.rvl_cdip import numbered_classes
from pagelens.scoring.readers.spending import spend_of_row, take_amounts

PREDICTIONS = Schema(
    {
        "id": ID_SPELLINGS,
        "path": FILE_SPELLINGS,
        "label": LABEL_SPELLINGS,
        "confidence": "conf score probability prob",
    },
    required=[["id", "path"]],
    keeps_others=True,
    answers=["label"],
)
_ROWS_THAT_SHOW_A_PATTERN = 10
_TRUTH_VALUES = {"1": True, "true": True, "0": False, "false": False}


def read_predictions(path: Path, ids: ImageIds, notes: list[Note]) -> Predictions:
    by_page = page_rows(path, "result") if names_pages(ids.catalogue) else None
    table = as_images(by_page) if by_page else read_table(path, PREDICTIONS, role="result")
    known = ids.catalogue.classes
    table, amounts = take_amounts(table, notes, known)
    report_table(table)
    names, confidence, scores = _predicted_classes(table, known, notes)
    classes, labels = _encoded(names, known)
    if known and (foreign := classes[len(known) :]):
        notes.append(
            Note(str(path), f"Predicted, but no class of the labels, so wrong: {examples(foreign)}.")
        )

    images, unknown_ids = ids.find(id_column(table))
    if unknown_ids:
        notes.append(
            Note(str(path), f"{counted(len(unknown_ids), 'id')} matched no label: {examples(unknown_ids)}.")
        )
    if "label" in table.rivals:
        notes.append(_doubt_about_label(table, images, ids.catalogue))
    answers = _answer_rows(table, images, labels, confidence, notes)
    if len(classes) == 2 and scores is None and "confidence" in table.columns and answers.all():
        confidence = _of_predicted_class(table, classes, labels, confidence, notes)
    last_label = np.full(len(ids.catalogue) + len(unknown_ids), NOTHING)
    last_label[images[answers]] = labels[answers]
    if len(torn := np.flatnonzero(answers & (last_label[images] != labels))):
        twice = examples(list(dict.fromkeys(id_column(table)[row] for row in torn.tolist())))
        notes.append(
            Note(str(path), f"{table.place(torn[0])}: two different predictions count as none: {twice}.")
        )
    kept = answers & (images < len(ids.catalogue)) & (labels != NOTHING) & ~np.isin(images, images[torn])
    rows = np.flatnonzero(kept).tolist() if amounts else []
    return Predictions(
        images[kept],
        labels[kept],
        confidence[kept],
        classes,
        None if scores is None else scores[kept],
        {int(images[row]): spend_of_row(amounts, row) for row in rows},
    )


def rank_column(table: Table) -> dict[str, Sequence[str]]:
    """By header: the column that orders an image's rows, if there is one."""
    return {header: cells for header, cells in table.others.items() if plain(header) == "rank"}


def states_confidence(table: Table) -> bool:
    """Whether the header says that the number is a confidence, as `score` and `probability` do not."""
    return "conf" in table.headers.get("confidence", "").lower()


def _answer_rows(table: Table, images: Ints, labels: Ints, confidence: Floats, notes: list[Note]) -> Mask:
    """Where an image has a row for each of its likeliest classes, only the best of them is its answer."""
    every = np.ones(len(table), bool)
    if "label" not in table.columns or np.bincount(images).max(initial=0) < 2:
        return every
    ranks = next(iter(rank_column(table).values()), None)
    merit = confidence if ranks is None else -numbers(ranks)
    rated = np.unique(np.column_stack([images, labels, merit])[~np.isnan(merit)], axis=0)
    if len(np.unique(rated[:, :2], axis=0)) < len(rated):  # a class is rated twice, as by two models
        return every
    best = np.full(images.max() + 1, -np.inf)
    with np.errstate(invalid="ignore"):  # a row with no number leaves its image with no best row
        np.maximum.at(best, images, merit)
    if (beaten := merit < best[images]).any():
        count = counted(len(np.unique(images[beaten])), "id has", "ids have")
        order = "highest score" if ranks is None else "first rank"
        message = f"{count} rows for several classes. The row with the {order} is the prediction."
        notes.append(Note(str(table.path), message, problem=False))
    return ~beaten


def _of_predicted_class(
    table: Table, classes: Sequence[str], labels: Ints, stated: Floats, notes: list[Note]
) -> Floats:
    """The confidences of a model with two classes, which often saves the probability of one of them.

    That shows in the numbers: a threshold on them gives the predictions, and some are below one half.
    """
    if (stated < 0).any() or (stated > 1).any():
        return stated
    for positive, name in enumerate(classes):
        low, high = (stated[(labels == code) & ~np.isnan(stated)] for code in (1 - positive, positive))
        threshold = high.min() if len(high) else 0.5
        if not len(low) or low.max() > threshold or low.min() >= min(threshold, 0.5):
            continue
        column, meant = quoted(table.headers["confidence"]), f"the probability of the class {quoted(name)}"
        if not states_confidence(table):
            message = (
                f"{column} is read as {meant}, so the confidence in the other class is 1 minus it. "
                "If it is the confidence in each prediction, head it “confidence”."
            )
            notes.append(Note(str(table.path), message, problem=False))
            return np.where(labels == positive, stated, 1 - stated)
        if min(len(low), len(high)) >= _ROWS_THAT_SHOW_A_PATTERN:
            message = f"{column} looks like {meant}. If it is, head it “probability”."
            notes.append(Note(str(table.path), message))
    return stated


def _encoded(names: Sequence[str], known: Sequence[str]) -> tuple[Sequence[str], Ints]:
    if by_value := numbered_classes(known) or _truth_values(known):
        meant = {name: by_value.get(without_point_zero(name).lower(), name) for name in set(names)}
        names = [meant[name] for name in names]
    return encode(names, known)


def _truth_values(known: Sequence[str]) -> dict[str, str]:
    """Where the classes are 0 and 1, or false and true: the class that each spelling of these means."""
    classes = {_TRUTH_VALUES.get(without_point_zero(name).lower()): name for name in known}
    if None in classes or len(classes) < len(known):
        return {}
    return {spelling: classes[value] for spelling, value in _TRUTH_VALUES.items() if value in classes}


def _doubt_about_label(table: Table, images: Ints, catalogue: Catalogue) -> Note:
    """`label` is our name for the prediction, and most people's for the truth. The cells show which it is.

    Raises `InputError` if it repeats the truth and a rival differs. Otherwise the note is a problem only
    if a rival could be the prediction too: it names classes, and is neither the truth nor the same.
    """
    listed = images < len(catalogue)
    true = catalogue.labels[images[listed]]

    def codes(cells: Sequence[str]) -> Ints:
        return np.asarray(_encoded(cells, catalogue.classes)[1][listed])

    def repeats_truth(stated: Ints) -> bool:
        both = (true != NOTHING) & (stated != NOTHING)
        return bool(both.any()) and np.array_equal(true[both], stated[both])

    rivals = table.rivals["label"]
    others = [header for header in rivals if header != "label"]
    differing = [codes(table.others[header]) for header in others if table.others[header] != table["label"]]
    if differing and repeats_truth(codes(table["label"])):
        raise rival_columns(table.path, "label", rivals, PREDICTIONS, "result")
    return Note(
        str(table.path),
        f"The prediction is read from “label”, and not from {examples(others)}. "
        "Keep only the column that holds the prediction.",
        problem=any(
            np.isin(stated, range(len(catalogue.classes))).any() and not repeats_truth(stated)
            for stated in differing
        ),
    )


def _predicted_classes(
    table: Table, classes: Sequence[str], notes: list[Note]
) -> tuple[Sequence[str], Floats, Floats | None]:
    """The predicted class and the confidence of each row, and its score for each class if it has those."""
    score_columns = class_scores(table, classes)
    if "label" not in table.columns:
        return *_best_scores(table, score_columns, notes), _by_class(score_columns, classes)
    written = table["confidence"]
    confidence = numbers(written)
    if odd := [row for row in np.flatnonzero(np.isnan(confidence)).tolist() if written[row]]:
        problem = f"the confidence {quoted(written[odd[0]])} is no number"
        notes.append(Note(str(table.path), f"{table.place(odd[0])}: {problem}. The label still counts."))
    scores_every_class = len(score_columns) > 1 and score_columns.keys() >= set(classes)
    if "label" not in table.predicted and scores_every_class:
        best, confidence = _best_scores(table, score_columns, notes)
        for row, name in enumerate(map(composed, table["label"])):
            if name in score_columns and real_number(score_columns[name][row]) < confidence[row]:
                problem = f"the label is {quoted(name)}, but {quoted(best[row])} scores higher"
                raise table.error(row, f"{problem}. Remove either the label column or the scores.")
    scores = _by_class(score_columns, classes) if scores_every_class else None
    return table["label"], confidence, None if scores is None or np.isnan(scores).any() else scores


def _by_class(columns: dict[str, Sequence[str]], classes: Sequence[str]) -> Floats:
    """A column for each class, with NaN for one that the file lacks."""
    lacking = [""] * len(next(iter(columns.values())))
    return np.column_stack([numbers(columns.get(name, lacking)).astype(np.float32) for name in classes])


def _best_scores(
    table: Table, columns: dict[str, Sequence[str]], notes: list[Note]
) -> tuple[list[str], Floats]:
    if len(columns) < 2:
        raise InputError(
            "It needs a label column, or a column of scores headed with each class's name. "
            f"Beside the ids it has {examples(table.others, 6) or 'nothing'}.",
            table.path,
        )
    used = {id(cells): f"score of {name}" for name, cells in columns.items()}
    scored = {header: used[id(cells)] for header, cells in table.others.items() if id(cells) in used}
    report_table(table, used={header: name for name, header in table.headers.items()} | scored)
    if unread := [header for header, cells in table.others.items() if id(cells) not in used]:
        message = f"Not read, since they name no class of the labels: the columns {examples(unread)}."
        if any(not np.isnan(numbers(table.others[header])).any() for header in unread):
            message += " If one holds a class's scores, begin the header of every class with “score_”."
        notes.append(Note(str(table.path), message))
    scores = np.column_stack([numbers(cells) for cells in columns.values()])
    broken = np.isnan(scores).any(axis=1)
    if broken.any():
        count = counted(int(broken.sum()), "such row counts", "such rows count")
        place = table.place(int(broken.argmax()))
        notes.append(Note(str(table.path), f"{place}: a score is no number. {count} as no prediction."))
    names = [*columns, ""]
    return [names[best] for best in np.where(broken, -1, scores.argmax(axis=1)).tolist()], scores.max(axis=1)
