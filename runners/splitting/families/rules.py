"""The built-in rules."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from pagelens.runners.splitting.families.isolated import Isolated
from pagelens.runners.splitting.families.worker import Loader
from pagelens.runners.splitting.rules import SPLITTERS, Entry
from pagelens.scoring.core.run_record import Model


class Rules(Isolated):
    choices = ", ".join(SPLITTERS)

    def loader(self, model: Model) -> Loader:
        taxonomy = {kind["name"]: kind.get("description", "") for kind in model.options["subdocuments"]}
        return partial(_rule, model.name, taxonomy)


def _rule(name: str, taxonomy: Mapping[str, str]) -> Callable[[Path], list[Entry]]:
    return lambda pdf: SPLITTERS[name](pdf, taxonomy)
