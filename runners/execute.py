"""Running models on a benchmark, for `pagelens run` and for the library."""

import shlex
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, as_completed, wait
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple, assert_never

from pagelens.media.sources import PictureError
from pagelens.runners.derived import DerivedWork, is_derived
from pagelens.runners.images.work import ImageWork
from pagelens.runners.run import CallError, Run, check_name
from pagelens.runners.search.work import SearchWork, is_search
from pagelens.runners.service import StoppedError
from pagelens.runners.splitting.work import SplitWork
from pagelens.runners.sweep import SweepWork
from pagelens.runners.work import Console, Order, Step, Work
from pagelens.scoring.core.notes import InputError, counted
from pagelens.scoring.core.progress import advance
from pagelens.scoring.images.benchmark import ImageBenchmark
from pagelens.scoring.readers.folder import open_truth
from pagelens.scoring.readers.versions import Memory, remembering
from pagelens.scoring.splitting.benchmark import SplitBenchmark

_LONGEST_TIMEOUT = 1_000_000
_SILENT_SECONDS = 1
_LEFT_OUT_SHOWN = 10


class Outcome(NamedTuple):
    run: Run | None
    """None after a dry run."""
    failures: list[str]
    """A sentence for each call that failed, and each page that was left out."""


def run_models(
    folder: str | Path,
    models: str | Sequence[str] = (),
    *,
    name: str | None = None,
    note: str | None = None,
    resume: str | None = None,
    params: str | Sequence[str] = (),
    sweep: str | None = None,
    documents: str | Sequence[str] = (),
    where: str | Sequence[str] = (),
    train_where: str | Sequence[str] = (),
    partitions: str | Sequence[str] = (),
    fine_tune: bool = False,
    backbone: str | None = None,
    timeout: float | None = None,
    dry_run: bool = False,
    yes: bool = False,
    jobs: int = 4,
    console: Console | None = None,
) -> Outcome:
    """Run models, and save their results as the set live/NAME.

    The arguments are the options of `pagelens run`, written alike: `params=["window=10"]`.
    No paid call is made without `yes`, unless the `console` gets the user's consent.
    """
    if timeout is not None and not 0 < timeout <= _LONGEST_TIMEOUT:
        raise InputError(f"--timeout must be above 0, and at most {_LONGEST_TIMEOUT:,} seconds.")
    read: Memory = {}  # a model made from saved answers opens the folder again, with its results
    console = console or Console()
    with remembering(read), console.showing_progress():
        benchmark = open_truth(Path(folder))
    order = Order(
        folder=benchmark.folder,
        earlier=_run_to_resume(benchmark.folder, resume, name),
        models=_as_list(models),
        params=_as_list(params),
        documents=_as_list(documents),
        where=_as_list(where),
        train_where=_as_list(train_where),
        partitions=_as_list(partitions),
        fine_tune=fine_tune,
        backbone=backbone,
        note=note,
        timeout=timeout,
    )
    make = partial(_work, benchmark, console=console)
    is_sweep = sweep is not None or (order.earlier and order.earlier.plan.sweep)
    if is_sweep and not benchmark.progress.reviewed:
        raise InputError("--sweep chooses a value by the truth, and there is none yet.", benchmark.folder)
    with remembering(read), console.showing_progress():
        work = SweepWork(order, sweep, name, console, make) if is_sweep else make(order)
    if dry_run:
        work.describe()
        return Outcome(None, [])
    with work.loaded():
        if work.cost:
            (console.warn if yes else console.confirm)(f"This makes {work.cost}.")
        run = order.earlier or Run.start(order.folder, work.plan, name)
        return _take_stages(work, run, jobs, console)


def _take_stages(work: Work, run: Run, jobs: int, console: Console) -> Outcome:
    failures, left_out = [], []
    with _running(run, console), closing(work.stages(run)) as stages:
        for stage, own in stages:
            plan = stage.plan.model_copy(update={"started": own.plan.started})
            own.recorded(plan, is_unfinished=True)
            with stage.steps(own.folder) as steps:
                failures += _take_steps(steps, stage, jobs, console)
            run = own.recorded(plan, is_unfinished=False)  # the last stage is saved in the run itself
            left_out += [f"{page} was left out: {reason}" for page, reason in stage.left_out.items()]
    left_out = list(dict.fromkeys(left_out))
    for sentence in left_out[:_LEFT_OUT_SHOWN]:
        console.warn(sentence)
    if failures := failures + left_out:
        console.warn(f"{counted(len(failures), work.noun)} failed. To try again: {_resume_command(run)}")
    return Outcome(run, failures)


def _as_list(texts: str | Sequence[str]) -> list[str]:
    return [texts] if isinstance(texts, str) else list(texts)


def _run_to_resume(folder: Path, resume: str | None, name: str | None) -> Run | None:
    """None for a new run, whose name must then be free."""
    if not resume:
        if name is not None:
            check_name(folder, name)
        return None
    earlier = Run.find(folder, resume)
    if name not in (None, earlier.folder.name):
        raise InputError("A resumed run keeps its name. Leave out --name, or rename the run's folder.")
    return earlier


def _work(benchmark: SplitBenchmark | ImageBenchmark, order: Order, console: Console) -> Work:
    if is_derived(order):
        return DerivedWork(order, console)
    match benchmark:
        case SplitBenchmark():
            return SplitWork(benchmark, order, console)
        case ImageBenchmark():
            return (SearchWork if is_search(benchmark, order) else ImageWork)(benchmark, order, console)
        case _:
            assert_never(benchmark)


@contextmanager
def _running(run: Run, console: Console) -> Iterator[None]:
    console.say(f"Run {run.folder.name}, in {run.folder}")
    sys.stdout.flush()
    try:
        with run.exclusive(), console.showing_progress():
            yield
    except KeyboardInterrupt:
        console.warn(f"Stopped, and nothing is lost. To go on: {_resume_command(run)}")
        raise
    except (InputError, OSError):
        console.warn(f"To continue after fixing this, run: {_resume_command(run)}")
        raise
    console.say(f"Saved as the result set {run.result_set}.")


def _resume_command(run: Run) -> str:
    return shlex.join(["pagelens", "run", str(run.folder.parents[2]), "--resume", run.folder.name])


def _take_steps(steps: Sequence[Step], work: Work, at_once: int, console: Console) -> list[str]:
    """Take local steps in turn, and paid ones a few at a time. Returns the failures, which it has told of."""
    endings: list[str] = []

    def count(failure: str) -> None:
        endings.append(failure)
        if failure:
            console.warn(failure)
        advance(work.task, len(endings), len(steps))

    advance(work.task, 0, len(steps))
    pool, paid = ThreadPoolExecutor(at_once), list[Future[str]]()
    try:
        for step in steps:
            if not step.is_paid:
                count(_attempt(step))
        paid = [pool.submit(_attempt, step) for step in steps if step.is_paid]
        for future in as_completed(paid):
            with suppress(StoppedError):  # the step that stopped the run raises too
                count(future.result())
    finally:
        # Requests that are on their way are waited for, so that their answers are written down.
        work.stop()
        if wait([future for future in paid if future.running()], _SILENT_SECONDS).not_done:
            console.warn("Waiting for the requests that are on their way, since they are paid for.")
        pool.shutdown(cancel_futures=True)
    return list(filter(None, endings))


def _attempt(step: Step) -> str:
    """Returns the reason if the step failed."""
    try:
        step.do()
    except (CallError, PictureError) as error:
        return f"{step.label} failed on {step.subject}: {error}"
    return ""
