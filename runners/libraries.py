"""The optional libraries that some models need."""

from collections.abc import Iterable
from importlib.util import find_spec

from pagelens.scoring.core.notes import InputError


def require_libraries(model: str, modules: Iterable[str], extra: str = "models") -> None:
    if missing := [name for name in modules if not find_spec(name)]:
        raise InputError(
            f"{model} needs {', '.join(missing)}. In the pagelens checkout, run: pip install -e '.[{extra}]'"
        )
