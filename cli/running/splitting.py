"""A run of splitters."""

from collections import defaultdict
from collections.abc import Sequence

import typer

from pagelens.cli.running.session import Session, resume_command
from pagelens.cli.terminal import complain, print_table, say
from pagelens.runners.splitting.calls import Call, pending_calls
from pagelens.runners.splitting.execute import check_models, loaded
from pagelens.runners.splitting.families import family_of
from pagelens.runners.splitting.family import TIMEOUT_SECONDS, Workplace
from pagelens.runners.splitting.planning import plan_splitting
from pagelens.scoring.base.selection import narrowed
from pagelens.scoring.core.notes import InputError, counted, examples
from pagelens.scoring.readers.splitting.drafts import document_name
from pagelens.scoring.splitting.benchmark import SplitBenchmark


def run_splitters(benchmark: SplitBenchmark, session: Session) -> int:
    """Returns the number of calls that failed."""
    session.refuse("splitters", fine_tune=session.fine_tune, partition=session.partitions)
    documents = session.documents
    if session.where:
        documents = _among(narrowed(benchmark, tuple(session.where)), documents)
    plan = session.plan(
        lambda: plan_splitting(
            benchmark,
            session.models,
            documents,
            params=session.params,
            train_where=session.train_where,
            has_timeout=bool(session.timeout),
        )
    )
    workplace = Workplace(benchmark, complain, plan.timeout or TIMEOUT_SECONDS)
    calls = pending_calls(benchmark, plan, session.place)
    models = {call.label: call.model for call in calls}
    if session.earlier:
        resumed = {label: family_of(model).resumed(model, workplace) for label, model in models.items()}
        plan = plan.model_copy(update={"models": plan.models | resumed})
    charged = [call for call in calls if family_of(call.model).is_charged(call)]
    for warning in filter(None, (family_of(call.model).warning(call) for call in charged)):
        complain(warning)
    if session.dry_run:
        check_models(workplace, models.values())
        _list(calls, charged)
        return 0
    with loaded(workplace, calls) as caller:
        if charged and not session.ask:
            complain(f"This makes {_cost(charged)}.")
        elif charged and not typer.confirm(f"This makes {_cost(charged)}. Go on?", err=True):
            raise typer.Abort
        with session.running(plan) as started:
            caller.call(pending_calls(benchmark, plan, started.folder), session.jobs)
    if caller.failures:
        complain(f"{counted(caller.failures, 'call')} failed. To try again: {resume_command(started)}")
    return caller.failures


def _among(part: SplitBenchmark, named: list[str]) -> list[str]:
    """The documents of a slice, or those of them that are named."""
    if outside := [name for name in named if document_name(name) not in part.positions]:
        raise InputError(f"These are not among the documents where {part.narrowed_to}: {examples(outside)}.")
    return named or list(part.positions)


def _cost(charged: Sequence[Call]) -> str:
    pages = defaultdict(list)
    for call in charged:
        pages[family_of(call.model).recipient(call.model)].append(call.document.page_count)
    costs = [
        f"{counted(len(counts), 'paid call')} to {recipient}, on {counted(sum(counts), 'page')}"
        for recipient, counts in pages.items()
    ]
    return ", and ".join(costs) or "0 paid calls"


def _list(calls: Sequence[Call], charged: Sequence[Call]) -> None:
    paid = set(map(id, charged))
    rows = [
        [call.label, call.document.name, "yes" if id(call) in paid else "no", str(call.document.page_count)]
        for call in calls
    ]
    print_table([["model", "document", "paid", "pages"], *rows], text_columns=3)
    say(f"That is {counted(len(calls), 'call')}, with {_cost(charged)}. Nothing was sent.")
