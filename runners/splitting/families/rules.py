"""The built-in rules."""

from contextlib import AbstractContextManager, nullcontext

from pagelens.runners.run import Model
from pagelens.runners.splitting.family import Family, Splitter, Workplace
from pagelens.runners.splitting.local import in_this_process
from pagelens.runners.splitting.rules import SPLITTERS


class Rules(Family):
    choices = ", ".join(SPLITTERS)

    def open(self, model: Model, workplace: Workplace) -> AbstractContextManager[Splitter]:
        taxonomy = {kind["name"]: kind.get("description", "") for kind in model.options["subdocuments"]}
        rule = SPLITTERS[model.name]
        return nullcontext(in_this_process(lambda pdf: rule(pdf, taxonomy), workplace.benchmark.folder))
