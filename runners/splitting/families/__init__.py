"""The kinds of splitter, and which of them a model belongs to."""

from pagelens.runners.splitting.chat.family import Chat
from pagelens.runners.splitting.families.function import Function, is_own_module
from pagelens.runners.splitting.families.rules import Rules
from pagelens.runners.splitting.family import Family
from pagelens.runners.splitting.learned.family import Learned
from pagelens.runners.splitting.retab.family import Retab
from pagelens.runners.splitting.rules import SPLITTERS
from pagelens.scoring.core.notes import InputError, quoted
from pagelens.scoring.core.run_record import Model

RULES, RETAB, FUNCTION = Rules(), Retab(), Function()
FAMILIES: tuple[Family, ...] = (RULES, RETAB, Chat(), Learned(), FUNCTION)


def family_named(name: str) -> Family:
    """The family of a model that is being planned. A user's own module keeps its name, even `learned`."""
    prefix, colon, _ = name.partition(":")
    for family in FAMILIES:
        if colon and prefix and prefix == family.prefix and not is_own_module(prefix, family.libraries):
            return family
    return family_of(Model(name=name))


def family_of(model: Model) -> Family:
    """The family of a planned model, which is the same from whichever folder the run is resumed."""
    if not model.family:
        return RULES if model.name in SPLITTERS else FUNCTION if ":" in model.name else RETAB
    for family in FAMILIES:
        if family.prefix == model.family:
            return family
    raise InputError(f"This version of pagelens cannot run {quoted(model.name)}.")
