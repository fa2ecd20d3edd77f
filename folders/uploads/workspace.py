"""An upload on disk, and every change that can be made to it.

contents.json   the list of parts. The time of its last change is the time of the upload's last use.
parts/<id>/     each part's files, as they were dropped
upload/         the benchmark folder. Its path never changes, and what others put at its root stays.
scratch/        work in progress
"""

import hashlib
import os
import secrets
import shutil
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock
from pydantic import TypeAdapter, ValidationError

from pagelens import storage
from pagelens.folders.check import PageCounter
from pagelens.folders.importing.plan import ScanTest
from pagelens.folders.inputs import file_stem, portable
from pagelens.folders.uploads import dropped
from pagelens.folders.uploads.assembly import Assembly
from pagelens.folders.uploads.dropped import Dropped
from pagelens.folders.uploads.parts import Contents, Part, Role
from pagelens.scoring.base.benchmark import folder_name
from pagelens.scoring.core import limits
from pagelens.scoring.core.csv_files import label_map_csv
from pagelens.scoring.core.notes import InputError, LimitError, quoted
from pagelens.scoring.core.spelling import composed
from pagelens.scoring.readers.formats.files import children
from pagelens.scoring.readers.splitting.folder import MAP_FILE, read_label_map
from pagelens.storage import write_atomic

_IDLE_SECONDS = limits.UPLOAD_IDLE_DAYS * 24 * 3600
_LIST = "contents.json"
_CONTENTS = TypeAdapter(Contents)
_LONGEST_NAME = 100


class Workspace:
    """A change that raises `InputError` has changed nothing."""

    def __init__(self, home: Path, count_pages: PageCounter, is_scanned: ScanTest | None = None) -> None:
        self.home, self.count_pages, self.is_scanned = home, count_pages, is_scanned
        self.folder, self._store, self._scratch = home / "upload", home / "parts", home / "scratch"
        self.lock = FileLock(home.with_name(f"{home.name[:2]}.lock"), is_singleton=True)
        """Held during a change. Uploads share a few lock files, so that none has to be deleted."""

    def contents(self) -> Contents:
        """A change that was interrupted is finished first."""
        contents = stored_contents(self.home)
        if contents.parts and not contents.build:
            with self._changing() as contents:
                pass
        return contents

    def touch(self) -> None:
        with suppress(OSError):
            os.utime(self.home / _LIST)

    def last_used(self) -> float:
        path = self.home / _LIST
        return (path if path.exists() else self.home).stat().st_mtime

    def add(self, role: Role, files: Sequence[Dropped]) -> None:
        """A zip of a benchmark folder, given as the truth, adds all its parts."""
        with self._changing() as contents:
            paths = dropped.saved(files, self._scratch, self._room(contents), role)
            if role == "truth":
                parts = dropped.truth_parts(paths[0], self._store)
            elif role == "pages":
                parts = [dropped.pages_part(paths, self._store)]
            elif role == "model":
                parts = dropped.model_parts(paths, self._store)
            else:
                parts = [dropped.label_map_part(paths[0], self._store)]
            if len(contents.parts) + len(parts) > limits.UPLOAD_PARTS:
                raise LimitError(f"An upload can have {limits.UPLOAD_PARTS:,} parts. Remove some first.")
            for part in parts:
                self._take(part, contents)

    def use_label_map(self, content: bytes) -> None:
        """The map that was in use is kept, and returns when this one is removed."""
        with self._changing() as contents:
            part = self._new_map("Edited here", content)
            try:
                is_empty = not read_label_map(part.folder(self._store))
            except InputError as error:
                raise InputError(error.note.message) from error
            if is_empty:
                raise InputError("The map has no row. Add one, or remove the map on the Open page.")
            self._take(part, contents)

    def remove(self, *part_ids: str) -> None:
        with self._changing() as contents:
            parts = [part for part in contents.parts if part.id in part_ids]
            if truth := contents.in_use("truth"):
                truth.removed_columns += [part.column for part in parts if part.column]
            contents.remove(parts)

    def rename(self, part_id: str, name: str) -> None:
        """The label map follows a model."""
        with self._changing() as contents:
            if not (part := contents.find(part_id)):
                raise InputError("This part was removed in the meantime.")
            if not 0 < len(name.strip()) <= _LONGEST_NAME:
                raise InputError(f"A name needs 1 to {_LONGEST_NAME} characters.")
            name = _valid(name)
            if part.role == "model" and name != part.name:
                if contents.is_taken(name, part.result_set, but=part):
                    raise InputError(f"The name {quoted(name)} is taken. Choose another.")
                self._rename_in_maps(contents, part, name)
            part.name = name

    def choose(self, part_id: str, sheet: str | None, headers: Mapping[str, str]) -> None:
        """Say how a part's table is to be read."""
        with self._changing() as contents:
            if part := contents.find(part_id):
                part.sheet, part.headers = sheet, dict(headers)

    def delete(self) -> None:
        with self.lock:
            (self.home / _LIST).unlink(missing_ok=True)
            shutil.rmtree(self.home, ignore_errors=True)

    @contextmanager
    def _changing(self) -> Iterator[Contents]:
        try:
            self.home.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with self.lock:
                contents = stored_contents(self.home)
                shutil.rmtree(self._scratch, ignore_errors=True)
                try:
                    yield contents
                    contents.build = ""
                    self._save(contents)
                    self._build(contents)
                finally:
                    self._clear_up()
        except OSError as error:
            raise InputError(f"The server cannot store the upload: {error.strerror}.") from error

    def _save(self, contents: Contents) -> None:
        write_atomic(self.home / _LIST, _CONTENTS.dump_json(contents))

    def _clear_up(self) -> None:
        listed = {part.id for part in stored_contents(self.home).parts}
        for path in [self._scratch, *(path for path in children(self._store) if path.name not in listed)]:
            shutil.rmtree(path, ignore_errors=True)

    def _room(self, contents: Contents) -> int:
        """How many more bytes this upload may take."""
        of_all = sum(stored_contents(home).size for home in children(self.home.parent) if home.is_dir())
        return max(0, min(limits.UNPACKED_BYTES - contents.size, limits.ALL_UPLOADS_BYTES - of_all))

    def _take(self, part: Part, contents: Contents) -> None:
        if part.role == "pages" and (known := contents.of("pages")):
            dropped.merge(part.folder(self._store), known[0].folder(self._store))
            known[0].measure(self._store)
            return
        if part.role == "model":
            if not part.verbatim:
                part.result_set = contents.first_set
            name = part.name if part.verbatim else _valid(part.name[:_LONGEST_NAME])
            part.name = contents.free_name(name, part.result_set)
        elif part.role == "other":
            contents.remove(other for other in contents.of("other") if other.name == part.name)
        else:
            contents.remove(other for other in contents.of(part.role) if other.refusal)
        part.measure(self._store)
        contents.parts.append(part)

    def _build(self, contents: Contents) -> None:
        staged = self._scratch / "built" / self.folder.name
        Assembly(contents, self._store, staged, self.count_pages, self.is_scanned).build()
        # Results are built anew each time. Other files are placed once, since the app may add to them.
        others = {part.name: part for part in contents.of("other") if part.name != "results"}
        kept = {name: part.id for name, part in others.items() if contents.placed.get(name) == part.id}
        foreign = {path.name for path in children(self.folder)} - contents.placed.keys()
        for name in foreign & others.keys():
            others[name].refusal = "The benchmark has a file of this name already, which is kept."
        new = {path.name: path for path in children(staged) if path.name not in {*kept, *foreign}}
        placed = kept | {name: others[name].id if name in others else "" for name in new}
        outdated = (contents.placed.keys() | new.keys()) - kept.keys()
        contents.placed |= dict.fromkeys(new, "")
        self._save(contents)  # if the server is killed now, the next build knows what to replace
        self.folder.mkdir(exist_ok=True)
        (former := self._scratch / "former").mkdir(parents=True)
        for name in outdated:
            with suppress(FileNotFoundError):
                (self.folder / name).rename(former / name)
        for name, path in new.items():
            path.rename(self.folder / name)
        contents.placed, contents.build = placed, secrets.token_hex(8)
        self._save(contents)

    def _new_map(self, name: str, content: bytes) -> Part:
        part = Part("label_map", name, entry=MAP_FILE)
        write_atomic(part.source(self._store), content)
        part.measure(self._store)
        return part

    def _rename_in_maps(self, contents: Contents, model: Part, name: str) -> None:
        """Also in the earlier maps, which an undo brings back."""
        is_shared = any(other.name == model.name for other in contents.of("model") if other is not model)
        for part in [part for part in contents.of("label_map") if not part.refusal]:
            label_map = read_label_map(part.folder(self._store))
            for key in list(label_map):
                if key == composed(f"{model.result_set}/{model.name}"):
                    new_key, renames = f"{model.result_set}/{name}", label_map.pop(key)
                elif portable(folder_name(key)) == portable(composed(model.name)):
                    new_key, renames = name, label_map[key] if is_shared else label_map.pop(key)
                else:
                    continue
                label_map[new_key] = label_map.get(new_key, {}) | renames
            rows = [(key, *pair) for key, renames in label_map.items() for pair in renames.items()]
            contents.parts[contents.parts.index(part)] = self._new_map(part.name, label_map_csv(rows))


def stored_contents(home: Path) -> Contents:
    try:
        return _CONTENTS.validate_json((home / _LIST).read_bytes())
    except (OSError, ValidationError):
        return Contents()


def _valid(name: str) -> str:
    return file_stem(portable(folder_name(composed(name.strip()))), "name")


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
