"""What the command asks for, and the start and end of the run that does it."""

import shlex
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import typer

from pagelens.cli.process import INTERRUPTED
from pagelens.cli.terminal import complain, say, showing_progress
from pagelens.runners.run import Run, check_name
from pagelens.scoring.core.notes import InputError
from pagelens.scoring.core.run_record import Plan

_LONGEST_TIMEOUT = 1_000_000


@dataclass(kw_only=True)
class Session:
    folder: Path
    earlier: Run | None
    """The run to resume."""
    name: str | None
    note: str | None
    timeout: float | None
    fine_tune: bool
    partitions: list[str]
    models: list[str]
    documents: list[str]
    where: list[str]
    train_where: list[str]
    params: list[str]
    backbone: str | None
    dry_run: bool
    ask: bool
    """Whether paid calls need the user's consent."""
    jobs: int
    run: Run | None = None
    """The run, once it has started."""

    def __post_init__(self) -> None:
        if self.timeout is not None and not 0 < self.timeout <= _LONGEST_TIMEOUT:
            raise InputError(f"--timeout must be above 0, and at most {_LONGEST_TIMEOUT:,} seconds.")
        if self.name is None:
            return
        if not self.earlier:
            check_name(self.folder, self.name)
        elif self.name != self.earlier.folder.name:
            raise InputError("A resumed run keeps its name. Leave out --name, or rename the run's folder.")

    def refuse(self, kind: str, **given: object) -> None:
        """Raise `InputError` if one of these options was given, since it is not for this kind of run."""
        for option, value in given.items():
            if value:
                raise InputError(f"--{option.replace('_', '-')} does not apply to {kind}.")

    @property
    def place(self) -> Path:
        """The run's folder or, for a run that has not started, a path that does not exist."""
        return self.earlier.folder if self.earlier else self.folder / "results" / ".new"

    def plan(self, make: Callable[[], Plan]) -> Plan:
        """A new plan, or that of the resumed run, which the options must not contradict."""
        plan = self.earlier.plan if self.earlier else make()
        narrows = self.documents or self.where or self.train_where or self.params or self.partitions
        if self.earlier and (make().work != plan.work if self.models else narrows):
            raise InputError(
                "A resumed run keeps its own models and documents. "
                "Leave out --model, --param, --document, --partition, --where and --train-where."
            )
        stated = {"note": self.note, "timeout": self.timeout}
        return plan.model_copy(update={key: value for key, value in stated.items() if value is not None})

    @contextmanager
    def running(self, plan: Plan) -> Iterator[Run]:
        self.run = started = self.earlier or Run.start(self.folder, plan, self.name)
        say(f"Run {started.folder.name}, in {started.folder}")
        sys.stdout.flush()
        try:
            with started.exclusive(), showing_progress():
                if self.earlier and plan != self.earlier.plan:
                    started.recorded(plan)
                yield started
        except KeyboardInterrupt:
            complain(f"Stopped, and nothing is lost. To go on: {resume_command(started)}")
            raise typer.Exit(INTERRUPTED) from None
        except (InputError, OSError):
            complain(f"To continue after fixing this, run: {resume_command(started)}")
            raise
        say(f"Saved as the result set {started.result_set}.")


def resume_command(started: Run) -> str:
    return shlex.join(["pagelens", "run", str(started.folder.parents[2]), "--resume", started.folder.name])
