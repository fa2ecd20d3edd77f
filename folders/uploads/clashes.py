"""Whether new parts could be meant to replace, or to join, those that an upload has already."""

import filecmp
from pathlib import Path

from pagelens.folders.uploads.parts import Contents, Doubt, Part, Role
from pagelens.scoring.core.notes import InputError, counted, examples, quoted


def clash(box: Role, parts: list[Part], contents: Contents, store: Path) -> Doubt | None:
    """The question to ask before the parts are taken, if there is one."""
    models = [model for model in contents.of("model") if not model.column]
    new = {(part.result_set, part.name.casefold()) for part in parts if part.role == "model"}
    known = [old for old in models if (old.result_set, old.name.casefold()) in new and not old.refusal]
    if [part.role for part in parts] == ["model"]:
        return (
            _of_one_model(box, parts[0], known, store)
            if parts[0].name
            else _whose(box, parts[0], models, store)
        )
    roles = {part.role for part in parts}
    if "truth" in roles and len(parts) > 1 and (truth := contents.in_use("truth")):
        known.insert(0, truth)
    names = [part.name for part in known]
    if changed := _changed_pages(parts, contents, store):
        known += contents.of("pages")
    if not known:
        return None
    text = f"The upload has {examples(names + changed)} already. Should the new files replace what is here?"
    return Doubt(box, text, parts, replaces=[part.id for part in known])


def _of_one_model(box: Role, part: Part, namesakes: list[Part], store: Path) -> Doubt | None:
    if not namesakes:
        return None
    old, files = namesakes[0], counted(part.files, "new file")
    text = f"There is a model {quoted(old.name)} already. What should happen to the {files}?"
    return Doubt(box, text, [part], joins=[old.id] if part.source(store).is_dir() else [], replaces=[old.id])


def _whose(box: Role, companions: Part, models: list[Part], store: Path) -> Doubt:
    """For a `files.csv` or an `ids.txt` that comes by itself."""
    names = examples(companions.file_names(store))
    if not models:
        raise InputError(f"{names} goes with a model's other files. Drop those first.")
    text = f"{names} goes with a model's other files. Which model is it for?"
    return Doubt(box, text, [companions], joins=[model.id for model in models])


def _changed_pages(parts: list[Part], contents: Contents, store: Path) -> list[str]:
    """The names of the PDFs or images that come again with other content."""
    new = next((part for part in parts if part.role == "pages"), None)
    if not (new and (old := contents.in_use("pages"))):
        return []
    shared = sorted(set(new.file_names(store)).intersection(old.file_names(store)))
    return filecmp.cmpfiles(new.root(store), old.root(store), shared, shallow=False)[1]
