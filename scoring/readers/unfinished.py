"""The mark of a folder that is being added to. `folders/new_files.py` sets it."""

from pathlib import Path

from pagelens.scoring.notes import InputError

STAGING = ".pagelens-*.partial"
MOVING = "moving"
"""In a staging folder, for as long as only some of its files have been moved into the benchmark."""


def require_finished(folder: Path) -> None:
    if any(folder.glob(f"{STAGING}/{MOVING}")):
        raise InputError(
            "Only some of the files that `pagelens init` or `fetch` was adding are in place. "
            "If that command was stopped, run it again. Nothing is lost.",
            folder,
        )
