"""Retab's models."""

from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from typing import Any, ClassVar

from pagelens.runners.splitting.calls import Call
from pagelens.runners.splitting.family import Family, Splitter, Workplace
from pagelens.runners.splitting.retab.api import RetabApi
from pagelens.runners.splitting.retab.job import accepted_job, answer_was_lost, split_with_retab
from pagelens.runners.work import Order
from pagelens.scoring.core.config import CONFIG_FILE
from pagelens.scoring.core.notes import InputError
from pagelens.scoring.core.run_record import Model


class Retab(Family):
    choices = "Retab's (such as retab-small)"
    parameters: ClassVar[Mapping[str, Any]] = {"n_consensus": int, "bust_cache": bool, "instructions": str}
    is_paid = True

    def plan(self, model: Model, order: Order) -> Model:
        if not model.options["subdocuments"]:
            raise InputError(
                f"Retab needs the types to look for. List them under `subdocuments` in {CONFIG_FILE}."
            )
        return super().plan(model, order)

    def open(self, model: Model, workplace: Workplace) -> AbstractContextManager[Splitter]:
        api = RetabApi(workplace.stop, workplace.timeout)
        return nullcontext(lambda call: split_with_retab(call, api, workplace.benchmark.folder))

    def recipient(self, model: Model) -> str:
        return "Retab"

    def is_charged(self, call: Call) -> bool:
        return not accepted_job(call)

    def warning(self, call: Call) -> str:
        if not answer_was_lost(call):
            return ""
        return (
            f"Retab's answer for {call.label} on {call.document.name} was lost. "
            "When it is sent again, it may be billed twice."
        )
