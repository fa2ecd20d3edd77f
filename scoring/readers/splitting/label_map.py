"""Reading `label_map.csv`."""

import re
from pathlib import Path

from pagelens.scoring.common.spelling import composed
from pagelens.scoring.notes import quoted
from pagelens.scoring.readers.formats.table import Schema, find_table, read_table
from pagelens.scoring.splitting.records import TRUTH

MAP_FILE = "label_map.csv"

_SCHEMA = Schema(
    {"from": "source old original fromtype fromlabel", "to": "target new totype tolabel", "model": "vendor"},
    required=[["from"], ["to"]],
)
# Our exports put an apostrophe before a name that a spreadsheet would run as a formula.
_FORMULA_GUARD = re.compile(r"^'(?=[=+\-@])")


def read_label_map(folder: Path) -> dict[str, dict[str, str]]:
    """The renames for each model, as the file names it.

    A broken map raises `InputError`, because the scores would be wrong without it.
    """
    label_map: dict[str, dict[str, str]] = {}
    if path := find_table(folder, "label_map"):
        table = read_table(path, _SCHEMA)
        for index, cells in enumerate(zip(table["model"], table.filled("from"), table["to"], strict=True)):
            model, old, new = (composed(_FORMULA_GUARD.sub("", cell)) for cell in cells)
            renames = label_map.setdefault(TRUTH if model.lower() == TRUTH else model, {})
            if renames.setdefault(old, new) != new:
                raise table.error(
                    index, f"{quoted(old)} was mapped to {quoted(renames[old])} above. Keep one row."
                )
    return label_map


def map_file_name(folder: Path) -> str:
    return (find_table(folder, "label_map") or Path(MAP_FILE)).name
