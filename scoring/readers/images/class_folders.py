"""A folder of images for each class, as Tobacco3482 ships."""

from pathlib import Path

from pagelens.scoring.core.notes import Note, counted, examples
from pagelens.scoring.core.readings import report
from pagelens.scoring.images.records import Catalogue
from pagelens.scoring.readers.formats.files import PICTURE_SUFFIXES, children
from pagelens.scoring.readers.images.labels import encode

CLASS_ROOT = "images"
NOT_CLASSES = frozenset(
    {
        "results",
        "partitions",
        "labels",
        "metrics",
        "inputs",
        "pdfs",
        "huggingface",
        "reports",
        "docs",
        "qrels",
        "images",
    }
)


def read_class_folders(folder: Path, notes: list[Note]) -> Catalogue | None:
    """The classes lie in the folder itself, or in its `images/`. An id is the path from there."""
    for root in (folder, folder / CLASS_ROOT):
        entries = [
            path
            for class_folder in children(root)
            if class_folder.name.lower() not in NOT_CLASSES
            for path in children(class_folder)
        ]
        pictures = [path for path in entries if path.suffix.lower() in PICTURE_SUFFIXES]
        names = [path.parent.name for path in pictures]
        if len(set(names)) > 1:
            report(root, "a folder for each class")
            if skipped := [
                path.relative_to(root).as_posix()
                for path in entries
                if path.suffix.lower() not in PICTURE_SUFFIXES
            ]:
                count = counted(len(skipped), "file or folder", "files or folders")
                message = (
                    f"Left out of the classes: {count}, {examples(skipped)}. A picture must lie directly "
                    "in its class's folder, as JPEG, PNG, TIFF, JPEG 2000, AVIF, WebP, BMP, GIF, PNM or PDF."
                )
                notes.append(Note(str(root) if root != folder else "", message))
            ids = [path.relative_to(root).as_posix() for path in pictures]
            return Catalogue(ids, *encode(names), [path.relative_to(folder).as_posix() for path in pictures])
    return None
