"""Finding the pictures that an image truth names, in a folder that lies elsewhere."""

from collections.abc import Sequence
from pathlib import Path, PureWindowsPath

import numpy as np

from pagelens.folders.importing.plan import Files, add_file, place_in
from pagelens.scoring.core.notes import InputError, Note, counted, examples
from pagelens.scoring.images.records import Catalogue
from pagelens.scoring.readers.formats.files import PICTURE_SUFFIXES, files_under, is_visible
from pagelens.scoring.readers.images.class_folders import CLASS_ROOT, NOT_CLASSES
from pagelens.scoring.readers.images.ids import ImageIds


class Pictures:
    """The pictures in and below a folder. No name in the truth leads to a file outside it."""

    def __init__(self, root: Path) -> None:
        if not root.is_dir():
            raise InputError("No such folder.", root)
        self.root = root
        self.paths = [path for path in files_under(root) if path.suffix.lower() in PICTURE_SUFFIXES]
        if not self.paths:
            raise InputError("The folder holds no picture.", root)

    def find(self, names: Sequence[str]) -> list[Path | None]:
        """Each name's file, matched as an id in a result is: by path, or by a unique file name or stem."""
        relative = [path.relative_to(self.root).as_posix() for path in self.paths]
        listing = Catalogue(relative, ["picture"], np.zeros(len(relative), np.int32))
        found, _ = ImageIds(listing).find(names)
        return [self.paths[index] if index < len(self.paths) else None for index in found.tolist()]

    def add(self, picture: Path, stated: str, folder: Path, files: Files) -> str:
        """Plan a picture's copy, and return its path in the benchmark.

        Results may name an image by its path, so the copy keeps the folders of the stated or the real one.
        """
        written = PureWindowsPath(stated)
        if len(written.parts) > 1 and not written.anchor and all(map(is_visible, written.parts)):
            parts = [*written.parts[:-1], picture.name]
        else:
            parts = [self.root.resolve().name, *picture.relative_to(self.root).parts]
        if parts[0].lower() in NOT_CLASSES - {CLASS_ROOT} or not parts[0] or not is_visible(parts[0]):
            parts[0] = CLASS_ROOT
        stored = place_in(folder, Path(*parts))
        add_file(files, stored, picture, picture)
        return stored.relative_to(folder).as_posix()

    def notes(
        self, names: Sequence[str], found: Sequence[Path | None], *, keeps_unused: bool = False
    ) -> list[Note]:
        notes, used = [], set(found)
        if missing := [name for name, path in zip(names, found, strict=True) if path is None]:
            count = counted(len(missing), "image")
            notes.append(
                Note(str(self.root), f"No file, or more than one, fits {count}: {examples(missing)}.")
            )
        if not keeps_unused and (unused := [path.name for path in self.paths if path not in used]):
            message = f"Not copied, since the truth does not name them: {examples(unused)}."
            notes.append(Note(str(self.root), message))
        return notes
