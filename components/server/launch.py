"""What `pagelens view` and `pagelens review` tell the server that they start."""

import functools
import os
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import TypeAdapter

from pagelens.scoring.core.settings import Settings

PACKAGE = Path(__file__).resolve().parents[2]
BUNDLED = tuple(PACKAGE / "snapshots" / name for name in ("packets", "pages", "search"))

_VARIABLE = "PAGELENS_LAUNCH"


@dataclass(frozen=True)
class Launch:
    folders: tuple[Path, ...] = ()
    settings: Settings = field(default_factory=Settings)
    """Where the scoring options start."""
    read_only: bool = False
    """Whether there is no Open page, and no editing."""
    keeps_pictures: bool = True
    reviewer: str | None = None
    """The name that corrections start with. Without one, the served folders cannot be edited."""
    models: tuple[str, ...] = ()
    """The models that open until the URL chooses others, named as it does."""

    def environment(self) -> dict[str, str]:
        return {_VARIABLE: TypeAdapter(Launch).dump_json(self).decode()}


@functools.cache
def launch() -> Launch:
    return TypeAdapter(Launch).validate_json(os.environ.get(_VARIABLE, "{}"))
