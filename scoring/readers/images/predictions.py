"""`predictions.csv`: a label for each image, or a score for each class."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from pagelens.scoring.core.arrays import Floats, Ints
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
from pagelens.scoring.readers.images.ids import ImageIds
from pagelens.scoring.readers.images.labels import (
    FILE_SPELLINGS,
    ID_SPELLINGS,
    LABEL_SPELLINGS,
    encode,
    id_column,
)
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
_SCORE_PREFIXES = ("", "score", "prob", "probability", "p", "logit")
_TRUTH_VALUES = {"1": True, "true": True, "0": False, "false": False}


def read_predictions(path: Path, ids: ImageIds, notes: list[Note]) -> Predictions:
    table, known = read_table(path, PREDICTIONS, role="result"), ids.catalogue.classes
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
    last_label = np.full(len(ids.catalogue) + len(unknown_ids), NOTHING)
    last_label[images] = labels
    if len(torn := np.flatnonzero(last_label[images] != labels)):
        twice = examples(list(dict.fromkeys(id_column(table)[row] for row in torn.tolist())))
        notes.append(
            Note(str(path), f"{table.place(torn[0])}: two different predictions count as none: {twice}.")
        )
    kept = (images < len(ids.catalogue)) & (labels != NOTHING) & ~np.isin(images, images[torn])
    rows = np.flatnonzero(kept).tolist() if amounts else []
    return Predictions(
        images[kept],
        labels[kept],
        confidence[kept],
        classes,
        None if scores is None else scores[kept],
        {int(images[row]): spend_of_row(amounts, row) for row in rows},
    )


def _encoded(names: Sequence[str], known: Sequence[str]) -> tuple[Sequence[str], Ints]:
    meant = numbered_classes(known) or _truth_values(names, known)
    return encode([meant.get(name, name) for name in names] if meant else names, known)


def _truth_values(names: Sequence[str], known: Sequence[str]) -> dict[str, str]:
    """Where the classes are 0 and 1, or false and true: the class that each spelling of these means."""
    classes = {_TRUTH_VALUES.get(name.lower()): name for name in known}
    if None in classes or len(classes) < len(known):
        return {}
    return {name: classes.get(_TRUTH_VALUES.get(name.lower()), name) for name in set(names)}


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
    confidence = _numbers(written)
    if odd := [row for row in np.flatnonzero(np.isnan(confidence)).tolist() if written[row]]:
        problem = f"the confidence {quoted(written[odd[0]])} is no number"
        notes.append(Note(str(table.path), f"{table.place(odd[0])}: {problem}. The label still counts."))
    if "label" not in table.predicted and len(score_columns) == len(classes) > 1:
        best, confidence = _best_scores(table, score_columns, notes)
        for row, name in enumerate(map(composed, table["label"])):
            if name in score_columns and real_number(score_columns[name][row]) < confidence[row]:
                problem = f"the label is {quoted(name)}, but {quoted(best[row])} scores higher"
                raise table.error(row, f"{problem}. Remove either the label column or the scores.")
    scores = _by_class(score_columns, classes) if len(score_columns) == len(classes) > 1 else None
    return table["label"], confidence, None if scores is None or np.isnan(scores).any() else scores


def _by_class(columns: dict[str, Sequence[str]], classes: Sequence[str]) -> Floats:
    """A column for each class, with NaN for one that the file lacks."""
    lacking = [""] * len(next(iter(columns.values())))
    return np.column_stack([_numbers(columns.get(name, lacking)).astype(np.float32) for name in classes])


def class_scores(table: Table, classes: Sequence[str]) -> dict[str, Sequence[str]]:
    """By class: the column headed with its name, as in `memo` or `prob_memo`."""
    spellings = {prefix + plain(name): name for prefix in _SCORE_PREFIXES[::-1] for name in classes}
    spellings |= numbered_classes(classes)
    found = {}
    for written, cells in table.others.items():
        header = composed(written)
        if name := header if header in classes else spellings.get(plain(header)):
            if name in found:
                raise InputError(f"Two columns hold scores for {quoted(name)}. Keep one.", table.path)
            found[name] = cells
    return found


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
        notes.append(
            Note(str(table.path), f"Not read, since they name no class: the columns {examples(unread)}.")
        )
    scores = np.column_stack([_numbers(cells) for cells in columns.values()])
    broken = np.isnan(scores).any(axis=1)
    if broken.any():
        count = counted(int(broken.sum()), "such row counts", "such rows count")
        place = table.place(int(broken.argmax()))
        notes.append(Note(str(table.path), f"{place}: a score is no number. {count} as no prediction."))
    names = [*columns, ""]
    return [names[best] for best in np.where(broken, -1, scores.argmax(axis=1)).tolist()], scores.max(axis=1)


def _numbers(cells: Sequence[str]) -> Floats:
    if not any(cells):
        return np.full(len(cells), np.nan)
    return np.fromiter(map(real_number, cells), float, len(cells))
