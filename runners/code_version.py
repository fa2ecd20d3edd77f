"""Which version of the user's code a run calls. The code is not imported for this."""

import re
import subprocess
import sys
from importlib.machinery import PathFinder
from importlib.util import find_spec
from pathlib import Path

from pagelens.scoring.core.run_record import Code
from pagelens.storage import digest


def code_version(function: str) -> Code:
    """The version of the source of `package.module:function`."""
    if not (sources := _sources(re.split("[.:]", function)[0])):
        return Code()
    contents = [path.read_bytes() for path in sources]
    folder, name = sources[0].parent, sources[0].name
    commit = _git(folder, "rev-parse", "--verify", "HEAD")
    if commit is None or _git(folder, "check-ignore", "--", name) is not None:  # as a virtual environment is
        return Code(digest=digest(*contents))
    changes = _git(folder, "diff", "--no-ext-diff", "HEAD") or b""
    is_untracked = _git(folder, "ls-files", "--error-unmatch", "--", name) is None
    return Code(
        digest=digest(commit, changes, *contents),
        commit=commit.decode().strip(),
        has_uncommitted_changes=bool(changes) or is_untracked,
    )


def _sources(top_level: str) -> list[Path]:
    """The files of a package, or a single module and then those beside it, which it may import."""
    if not top_level.isidentifier() or top_level == "__main__":
        return []
    spec = find_spec(top_level) or PathFinder.find_spec(top_level, [*sys.path, str(Path.cwd())])
    if spec and spec.submodule_search_locations:
        found = [
            path for folder in spec.submodule_search_locations for path in sorted(Path(folder).rglob("*.py"))
        ]
    elif spec and spec.has_location and spec.origin:
        found = [Path(spec.origin), *sorted(Path(spec.origin).parent.glob("*.py"))]
    else:
        return []
    return [path for path in found if path.is_file()]


def _git(folder: Path, *arguments: str) -> bytes | None:
    """A command's output, or None if it fails or Git is not installed."""
    try:
        return subprocess.run(["git", *arguments], cwd=folder, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        return None
