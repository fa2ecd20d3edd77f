"""An upload on disk, and every change that can be made to it.

contents.json   the list of parts. The time of its last change is the time of the upload's last use.
parts/<id>/     each part's files, as they were dropped
upload/         the benchmark folder. Its path never changes, and what others put at its root stays.
scratch/        work in progress
"""

import hashlib
import json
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
from pagelens.folders.uploads.assembly import Assembly, link
from pagelens.folders.uploads.clashes import clash
from pagelens.folders.uploads.dropped import Dropped, Sorting
from pagelens.folders.uploads.parts import Contents, Doubt, Part, Role, every_file
from pagelens.folders.uploads.recognise import is_pdf, pdf_fault
from pagelens.scoring.base.benchmark import folder_name
from pagelens.scoring.core import limits
from pagelens.scoring.core.config import CONFIG_FILE
from pagelens.scoring.core.csv_files import label_map_csv
from pagelens.scoring.core.notes import InputError, LimitError, examples, quoted
from pagelens.scoring.core.spelling import composed
from pagelens.scoring.readers.formats.files import children
from pagelens.scoring.readers.shapes import json_or_none
from pagelens.scoring.readers.splitting.folder import MAP_FILE, read_label_map
from pagelens.scoring.splitting.label_map import map_rows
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
        """A zip of a benchmark folder or of a working folder adds all its parts."""
        with self._changing() as contents:
            sorting = Sorting(role, self._store)
            sorting.sort(dropped.saved(files, self._scratch, self._room(contents), role))
            self._admit(sorting, contents)

    def add_to(self, part_id: str, files: Sequence[Dropped]) -> None:
        """Each file replaces the model's file of its name."""
        with self._changing() as contents:
            model = _existing(contents, part_id)
            paths = dropped.saved(files, self._scratch, self._room(contents), "other")
            for path in paths:
                if seen := dropped.misplaced(path, "model"):
                    raise InputError(f"This is {seen.what}, so it belongs in another box.", path.name)
            self._join(dropped.pages_part(paths, self._store), model)

    def file_names(self, part: Part) -> list[str]:
        return part.file_names(self._store)

    def remove_file(self, part_id: str, name: str) -> None:
        """A part goes with its last file."""
        with self._changing() as contents:
            part = _existing(contents, part_id)
            if name in self.file_names(part):
                (part.root(self._store) / name).unlink()
            part.measure(self._store)
            if not part.files:
                contents.remove([part])

    def answer(self, doubt_id: str, answer: str) -> None:
        """With one of the doubt's `boxes` or `joins`, or with "replace", "both" or "discard"."""
        with self._changing() as contents:
            if not (doubt := next((one for one in contents.doubts if one.id == doubt_id), None)):
                return
            contents.doubts.remove(doubt)
            if box := next((box for box in doubt.boxes if box == answer), None):
                paths = [self._scratch / part.id / part.entry for part in doubt.parts]
                for part, path in zip(doubt.parts, paths, strict=True):
                    link(part.source(self._store), path)
                sorting = Sorting(box, self._store)
                sorting.use(box, paths if box in ("pages", "model") else paths[:1])
                self._admit(sorting, contents)
                if box in ("truth", "label_map") and (rest := doubt.parts[1:]):
                    text = f"What should happen to {examples([part.name for part in rest])}?"
                    contents.doubts.append(Doubt(doubt.box, text, rest, doubt.boxes))
            elif answer in doubt.joins:
                self._join(doubt.parts[0], _existing(contents, answer))
            elif answer in ("replace", "both"):
                if answer == "replace":  # a truth gives way by itself, and PDFs are replaced file by file
                    contents.remove(part for part in contents.of("model") if part.id in doubt.replaces)
                for part in doubt.parts:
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
            part = _existing(contents, part_id)
            if not 0 < len(name.strip()) <= _LONGEST_NAME:
                raise InputError(f"A name needs 1 to {_LONGEST_NAME} characters.")
            name = _valid(name)
            if part.role == "model" and name != part.name:
                if contents.is_taken(name, part.result_set, but=part):
                    raise InputError(f"The name {quoted(name)} is taken. Choose another.")
                self._rename_in_maps(contents, part, name)
            part.name = name
            if part.role == "truth":
                contents.name = name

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
        listed = {part.id for part in stored_contents(self.home).stored}
        for path in [self._scratch, *(path for path in children(self._store) if path.name not in listed)]:
            shutil.rmtree(path, ignore_errors=True)

    def _room(self, contents: Contents) -> int:
        """How many more bytes this upload may take."""
        of_all = sum(stored_contents(home).size for home in children(self.home.parent) if home.is_dir())
        return max(0, min(limits.UNPACKED_BYTES - contents.size, limits.ALL_UPLOADS_BYTES - of_all))

    def _admit(self, sorting: Sorting, contents: Contents) -> None:
        """Take the new parts, unless they could be meant to replace or to join those that are here."""
        doubts = sorting.doubts
        for part in sorting.parts:
            if part.role == "pages":
                doubts += self._without_false_pdfs(part, sorting.box)
            elif part.role == "model" and part.name and not part.verbatim:
                part.name, part.result_set = _valid(part.name[:_LONGEST_NAME]), contents.first_set
            part.measure(self._store)
        parts = [part for part in sorting.parts if part.files]
        if doubt := clash(sorting.box, parts, contents, self._store):
            doubts.insert(0, doubt)
        else:
            for part in parts:
                self._take(part, contents)
        # A remark that asks nothing lasts until the next drop on its box.
        contents.doubts = [old for old in contents.doubts if old.parts or old.box != sorting.box] + doubts
        for part in (part for doubt in doubts for part in doubt.parts):
            part.measure(self._store)
        if len(contents.stored) > limits.UPLOAD_PARTS:
            raise LimitError(f"An upload can have {limits.UPLOAD_PARTS:,} parts. Remove some first.")

    def _without_false_pdfs(self, pages: Part, box: Role) -> list[Doubt]:
        names: dict[str, list[str]] = {}
        for path in filter(is_pdf, sorted(every_file(pages.folder(self._store)))):
            if fault := pdf_fault(path, self.count_pages):
                names.setdefault(fault.replace(f"{path.parent}{os.sep}", ""), []).append(path.name)
                path.unlink()
        return [
            Doubt(box, f"Left out: {examples(alike)}. {fault} Get the PDF again, and drop it here.")
            for fault, alike in names.items()
        ]

    def _join(self, new: Part, part: Part) -> None:
        dropped.merge(new.root(self._store), part.root(self._store))
        part.measure(self._store)
        # An array finds the `ids.txt` beside it. Other files are read as one folder.
        if part.files > 1 and part.source(self._store).is_file() and not part.entry.lower().endswith(".npy"):
            part.entry = "."

    def _take(self, part: Part, contents: Contents) -> None:
        if part.role == "pages" and (known := contents.of("pages")):
            self._join(part, known[0])
            return
        if part.role == "truth" and part.name != part.entry:
            contents.name = ""  # a zip brings its own name
        if part.role == "model":
            namesakes = [old for old in contents.of("model") if old.name == part.name]
            contents.remove(old for old in namesakes if old.refusal)
            part.name = contents.free_name(part.name, part.result_set)
        elif part.role == "other":
            contents.remove(other for other in contents.of("other") if other.name == part.name)
        else:
            contents.remove(other for other in contents.of(part.role) if other.refusal)
        part.measure(self._store)
        contents.parts.append(part)

    def _build(self, contents: Contents) -> None:
        staged = self._scratch / "built" / self.folder.name
        Assembly(contents, self._store, staged, self.count_pages, self.is_scanned).build()
        self._question_misplaced_truth(contents)
        # Results are built anew each time. Other files are placed once, since the app may add to them.
        others = {part.name: part for part in contents.of("other") if part.name != "results"}
        kept = {name: part.id for name, part in others.items() if contents.placed.get(name) == part.id}
        foreign = {path.name for path in children(self.folder)} - contents.placed.keys()
        foreign -= others.keys() & {CONFIG_FILE}  # the one that was written here for its name gives way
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
        if contents.basis:
            self._name_benchmark(contents.title)
        contents.placed, contents.build = placed, secrets.token_hex(8)
        self._save(contents)

    def _question_misplaced_truth(self, contents: Contents) -> None:
        for part in contents.of("truth"):
            if (
                part.refusal
                and not part.verbatim
                and (seen := dropped.misplaced(part.source(self._store), "truth"))
            ):
                contents.remove([part])
                contents.doubts.append(dropped.wrong_box("truth", seen, [part]))

    def _name_benchmark(self, name: str) -> None:
        """In the config, where the pages, the report and a downloaded folder all find it."""
        path = self.folder / CONFIG_FILE
        config = json_or_none(path) if path.exists() else {}
        if isinstance(config, dict) and config.get("name") != name:
            write_atomic(path, json.dumps(config | {"name": name}, indent=1, ensure_ascii=False).encode())

    def _new_map(self, name: str, content: bytes) -> Part:
        part = Part("label_map", name, entry=MAP_FILE)
        write_atomic(part.source(self._store), content)
        part.measure(self._store)
        return part

    def _rename_in_maps(self, contents: Contents, model: Part, name: str) -> None:
        """Also in the earlier maps, which an undo brings back."""
        is_shared = any(other.name == model.name for other in contents.of("model") if other is not model)
        for part in [part for part in contents.of("label_map") if not part.refusal]:
            label_map = read_label_map(part.folder(self._store), part.choices)
            for key in list(label_map):
                if key == composed(f"{model.result_set}/{model.name}"):
                    new_key, renames = f"{model.result_set}/{name}", label_map.pop(key)
                elif portable(folder_name(key)) == portable(composed(model.name)):
                    new_key, renames = name, label_map[key] if is_shared else label_map.pop(key)
                else:
                    continue
                label_map[new_key] = label_map.get(new_key, {}) | renames
            content = label_map_csv(map_rows(label_map))
            contents.parts[contents.parts.index(part)] = self._new_map(part.name, content)


def stored_contents(home: Path) -> Contents:
    try:
        return _CONTENTS.validate_json((home / _LIST).read_bytes())
    except (OSError, ValidationError):
        return Contents()


def _existing(contents: Contents, part_id: str) -> Part:
    if not (part := contents.find(part_id)):
        raise InputError("This part was removed in the meantime.")
    return part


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
