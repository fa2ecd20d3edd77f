"""`pagelens run`"""

import shlex
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, assert_never

import typer

from pagelens.cli.options import Folder, Where
from pagelens.cli.process import INTERRUPTED
from pagelens.cli.terminal import FAILED, complain, print_table, say, showing_progress
from pagelens.scoring.discovery import open_truth
from pagelens.scoring.images.records import ImageBenchmark
from pagelens.scoring.notes import InputError, counted, examples
from pagelens.scoring.readers.splitting.drafts import document_name
from pagelens.scoring.slices.selection import narrowed
from pagelens.scoring.splitting.records import SplitBenchmark

if TYPE_CHECKING:
    from pagelens.runners.run import Plan, Run

_FAILURES_SHOWN = 10


def run(
    folder: Folder,
    model: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A model to run. Without one, the config's.")
    ] = None,
    resume: Annotated[str | None, typer.Option(metavar="RUN_ID", help="Finish an earlier run.")] = None,
    document: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Only these documents.")] = None,
    where: Where = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="List the work, and do none of it.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask before paid calls.")] = False,
    jobs: Annotated[int, typer.Option(min=1, max=32, help="How many paid calls run at a time.")] = 4,
    backbone: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The network of the cnn- models, in place of ResNet-50."),
    ] = None,
) -> None:
    """Run models, and save their results as the set live/RUN_ID."""
    from pagelens.runners.images.models import BACKBONE, plan_images
    from pagelens.runners.run import Run
    from pagelens.runners.search.models import is_search, plan_search
    from pagelens.runners.splitting.calls import plan_splitting

    benchmark = open_truth(folder)
    earlier = Run.find(benchmark.folder, resume) if resume else None
    models, documents = model or [], document or []

    def planned(make: Callable[[], "Plan"]) -> "Plan":
        plan = make() if models or not earlier else earlier.plan
        if earlier and (plan != earlier.plan or ((documents or where) and not models)):
            raise InputError(
                "A resumed run keeps its own models and documents. Leave out --model, --document and --where."
            )
        return plan

    match benchmark:
        case SplitBenchmark() as splitting:
            if where:
                documents = _among(narrowed(splitting, tuple(where)), documents)
            plan = planned(lambda: plan_splitting(splitting, models, documents))
            failures = _split(
                splitting, plan, earlier, jobs, dry_run=dry_run, ask=not yes and sys.stdin.isatty()
            )
        case ImageBenchmark() as images:
            if documents:
                raise InputError("--document is for splitting, and this is a benchmark of images.")
            chosen = {"where": where or []}
            if is_search(images, [own.name for own in earlier.plan.models.values()] if earlier else models):
                plan = planned(lambda: plan_search(images, models).model_copy(update=chosen))
                failures = _search(narrowed(images, tuple(plan.where)), plan, earlier, dry_run=dry_run)
            else:
                plan = planned(
                    lambda: plan_images(images, models, backbone or BACKBONE).model_copy(update=chosen)
                )
                failures = _encode(narrowed(images, tuple(plan.where)), plan, earlier, dry_run=dry_run)
        case _:
            assert_never(benchmark)
    if failures:
        raise typer.Exit(FAILED)


def _among(part: SplitBenchmark, named: list[str]) -> list[str]:
    """The documents of a slice, or those of them that are named."""
    if outside := [name for name in named if document_name(name) not in part.positions]:
        raise InputError(f"These are not among the documents where {part.narrowed_to}: {examples(outside)}.")
    return named or list(part.positions)


def _split(
    benchmark: SplitBenchmark, plan: "Plan", earlier: "Run | None", jobs: int, *, dry_run: bool, ask: bool
) -> int:
    from pagelens.runners.splitting.calls import is_paid, pending_calls
    from pagelens.runners.splitting.execute import Caller
    from pagelens.runners.splitting.retab_job import accepted_job, answer_was_lost

    calls = pending_calls(benchmark, plan, _place(benchmark.folder, earlier))
    paid = [call for call in calls if is_paid(call.model) and not accepted_job(call)]
    pages = counted(sum(call.document.page_count for call in paid), "page")
    cost = f"{counted(len(paid), 'paid call')} to Retab, on {pages}"
    for call in filter(answer_was_lost, paid):
        complain(
            f"Retab's answer for {call.label} on {call.document.name} was lost. "
            "When it is sent again, it may be billed twice."
        )
    if dry_run:
        charged = set(map(id, paid))
        rows = [
            [c.label, c.document.name, "yes" if id(c) in charged else "no", str(c.document.page_count)]
            for c in calls
        ]
        print_table([["model", "document", "paid", "pages"], *rows], text_columns=3)
        say(f"That is {counted(len(calls), 'call')}, with {cost}. Nothing was sent.")
        return 0
    caller = Caller(benchmark, calls)
    if paid and ask and not typer.confirm(f"This makes {cost}. Go on?", err=True):
        raise typer.Abort
    with _running(benchmark.folder, plan, earlier) as started:
        caller.call(pending_calls(benchmark, plan, started.folder), jobs, complain)
    if caller.failures:
        complain(f"{counted(caller.failures, 'call')} failed. To try again: {_resume_command(started)}")
    return caller.failures


def _encode(benchmark: ImageBenchmark, plan: "Plan", earlier: "Run | None", *, dry_run: bool) -> int:
    from pagelens.runners.images.execute import write_results
    from pagelens.runners.images.models import method
    from pagelens.runners.images.pages import Pages

    if dry_run:
        size = counted(len(benchmark.catalogue), "image")
        if benchmark.narrowed_to:
            size = f"{counted(len(benchmark.sliced_items), 'test image')} and all training images"
        say(f"This would run {', '.join(plan.models)} on {size}, at no charge.")
        return 0
    pages = Pages(benchmark)
    methods = {label: method(model, pages) for label, model in plan.models.items()}
    with _running(benchmark.folder, plan, earlier) as started:
        pages.work = started.folder / ".features"
        for label, chosen in methods.items():
            write_results(started.folder / label, chosen, pages)
        if not pages.unreadable:
            shutil.rmtree(pages.work, ignore_errors=True)
    if not benchmark.partitions:
        complain(
            "There are no predictions, since those need training images. `pagelens partition` makes some."
        )
    return _left_out(benchmark, pages.unreadable, "image", started)


def _search(benchmark: ImageBenchmark, plan: "Plan", earlier: "Run | None", *, dry_run: bool) -> int:
    from pagelens.runners.run import is_done, mark_done
    from pagelens.runners.search.corpus import read_corpus
    from pagelens.runners.search.execute import write_rankings
    from pagelens.runners.search.models import searcher

    with showing_progress():
        corpus = read_corpus(benchmark)
    for remark in corpus.remarks():
        say(remark)
    if dry_run:
        size = f"{counted(corpus.query_count, 'query', 'queries')} and {counted(len(corpus.texts), 'page')}"
        say(f"This would run {', '.join(plan.models)} on {size}, at no charge.")
        return 0
    searchers = {label: searcher(model) for label, model in plan.models.items()}
    with _running(benchmark.folder, plan, earlier) as started:
        work = started.folder / ".features"
        for label, search in searchers.items():
            if not is_done(started.folder / label, corpus.version):
                write_rankings(started.folder / label, search, corpus, work)
                mark_done(started.folder / label, corpus.version)
        if not corpus.unreadable:
            shutil.rmtree(work, ignore_errors=True)
    return _left_out(benchmark, corpus.unreadable, "page", started)


def _left_out(benchmark: ImageBenchmark, reasons: dict[int, str], noun: str, started: "Run") -> int:
    for image, why in list(reasons.items())[:_FAILURES_SHOWN]:
        complain(f"{benchmark.catalogue.ids[image]} was left out: {why}")
    if reasons:
        complain(f"{counted(len(reasons), noun)} failed. To retry: {_resume_command(started)}")
    return len(reasons)


def _place(folder: Path, earlier: "Run | None") -> Path:
    """The run's folder or, for a run that has not started, a path that does not exist."""
    return earlier.folder if earlier else folder / "results" / ".new"


@contextmanager
def _running(folder: Path, plan: "Plan", earlier: "Run | None") -> Iterator["Run"]:
    from pagelens.runners.run import Run

    started = earlier or Run.start(folder, plan)
    say(f"Run {started.folder.name}, in {started.folder}")
    sys.stdout.flush()
    try:
        with started.exclusive(), showing_progress():
            yield started
    except KeyboardInterrupt:
        complain(f"Stopped, and nothing is lost. To go on: {_resume_command(started)}")
        raise typer.Exit(INTERRUPTED) from None
    except (InputError, OSError):
        complain(f"To continue after fixing this, run: {_resume_command(started)}")
        raise
    say(f"Saved as the result set live/{started.folder.name}.")


def _resume_command(started: "Run") -> str:
    return shlex.join(["pagelens", "run", str(started.folder.parents[2]), "--resume", started.folder.name])
