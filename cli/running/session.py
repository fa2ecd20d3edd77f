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
from pagelens.runners.run import Plan, Run
from pagelens.scoring.notes import InputError


@dataclass(frozen=True, kw_only=True)
class Session:
    folder: Path
    earlier: Run | None
    """The run to resume."""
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

    @property
    def place(self) -> Path:
        """The run's folder or, for a run that has not started, a path that does not exist."""
        return self.earlier.folder if self.earlier else self.folder / "results" / ".new"

    def plan(self, make: Callable[[], Plan]) -> Plan:
        """A new plan, or that of the resumed run, which the options must not contradict."""
        if not self.earlier:
            return make()
        narrows = self.documents or self.where or self.train_where or self.params
        if make() != self.earlier.plan if self.models else narrows:
            raise InputError(
                "A resumed run keeps its own models and documents. "
                "Leave out --model, --param, --document, --where and --train-where."
            )
        return self.earlier.plan

    @contextmanager
    def running(self, plan: Plan) -> Iterator[Run]:
        started = self.earlier or Run.start(self.folder, plan)
        say(f"Run {started.folder.name}, in {started.folder}")
        sys.stdout.flush()
        try:
            with started.exclusive(), showing_progress():
                yield started
        except KeyboardInterrupt:
            complain(f"Stopped, and nothing is lost. To go on: {resume_command(started)}")
            raise typer.Exit(INTERRUPTED) from None
        except (InputError, OSError):
            complain(f"To continue after fixing this, run: {resume_command(started)}")
            raise
        say(f"Saved as the result set live/{started.folder.name}.")


def resume_command(started: Run) -> str:
    return shlex.join(["pagelens", "run", str(started.folder.parents[2]), "--resume", started.folder.name])
