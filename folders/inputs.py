"""A document's truth as a file in `inputs/`."""

import json
import os
import re
from pathlib import Path, PureWindowsPath

from pagelens.scoring.core.notes import InputError, quoted
from pagelens.scoring.readers.formats.files import is_visible
from pagelens.scoring.readers.splitting.drafts import Draft
from pagelens.scoring.readers.splitting.truth_json import segment_json

_LONGEST_NAME_BYTES = 240
_NO_FILE_NAME = re.compile(r"[/\\\x00-\x1f]")
_NOT_ON_WINDOWS = re.compile(r'[<>:"|?*\\\x00-\x1f]|[. ]$')
_DEVICE = re.compile(r"^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³])(?= *(\.|$))", re.IGNORECASE)


def file_stem(name: str, what: str) -> str:
    """A valid file name for a document: its own name, where that is possible."""
    if (
        not name
        or not is_visible(name)
        or _NO_FILE_NAME.search(name)
        or len(name.encode()) > _LONGEST_NAME_BYTES
    ):
        raise InputError(f"The {what} {quoted(name)} cannot be a file's name. Rename it.")
    return name


def portable(name: str) -> str:
    """A name that Windows accepts too: `a:b` gives `a-b`, `v1.` gives `v1-`, and `aux` gives `aux_`."""
    return _DEVICE.sub(r"\1_", _NOT_ON_WINDOWS.sub("-", name))


def stored_name(name: str, folder: Path, suffix: str = "") -> str:
    """The portable name, unless `folder` holds the name as it is from an earlier version."""
    changed = portable(name + suffix).removesuffix(suffix)
    return name if changed == name or os.path.lexists(folder / (name + suffix)) else changed


def base_name(path: str) -> str:
    return PureWindowsPath(path).name if "/" in path or "\\" in path else path


def input_file(draft: Draft) -> bytes:
    segments = draft.completed(draft.page_count or 0)
    where = {"page_count": draft.page_count, "pdf_path": draft.pdf_path, "pdf_url": draft.pdf_url}
    body = {
        "file_name": draft.file_name or f"{draft.name}.pdf",
        **{key: value for key, value in where.items() if value},
        **({} if draft.unlabelled else {"sub_documents": [segment_json(segment) for segment in segments]}),
    }
    return (json.dumps(body, indent=1, ensure_ascii=False) + "\n").encode()
