"""Where the uploads lie, and when they go."""

import hashlib
import time
from contextlib import suppress
from pathlib import Path

from pagelens import storage
from pagelens.folders.check import PageCounter
from pagelens.folders.uploads.workspace import Workspace
from pagelens.scoring.core import limits
from pagelens.scoring.core.notes import InputError
from pagelens.scoring.readers.formats.files import children

_IDLE_SECONDS = limits.UPLOAD_IDLE_DAYS * 24 * 3600


def uploads_folder() -> Path:
    return storage.cache().root.resolve() / "uploads"


def home_of(token: str) -> Path:
    """It is named by a hash, so that no path gives a token away."""
    return uploads_folder() / hashlib.sha256(token.encode()).hexdigest()[:32]


def review_home_of(token: str) -> Path:
    """For a browser's reviewer name and private corrections, which stay when it deletes its upload."""
    return home_of(f"{token} review")


def delete_idle(count_pages: PageCounter) -> None:
    """It goes by the files' times, so it also finds what a killed server left."""
    with suppress(InputError):  # a folder that cannot be listed holds no upload of ours
        for home in filter(Path.is_dir, children(uploads_folder())):
            workspace = Workspace(home, count_pages)
            with suppress(OSError), workspace.lock:
                if time.time() - workspace.last_used() > _IDLE_SECONDS:
                    workspace.delete()
