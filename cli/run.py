"""`pagelens run`"""

import sys
from typing import Annotated, assert_never

import typer

from pagelens.cli.options import Folder, Where
from pagelens.cli.terminal import FAILED
from pagelens.scoring.images.benchmark import ImageBenchmark
from pagelens.scoring.readers.folder import open_truth
from pagelens.scoring.splitting.benchmark import SplitBenchmark


def run(
    folder: Folder,
    model: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A model to run. Without one, the config's.")
    ] = None,
    name: Annotated[
        str | None, typer.Option("--name", metavar="NAME", help="The run's name. By default, the time.")
    ] = None,
    note: Annotated[str | None, typer.Option(metavar="TEXT", help="What this run tries.")] = None,
    resume: Annotated[str | None, typer.Option(metavar="NAME", help="Finish an earlier run.")] = None,
    document: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Only these documents.")] = None,
    where: Where = None,
    train_where: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=VALUE", help="Train only on the documents with this attribute."),
    ] = None,
    param: Annotated[
        list[str] | None, typer.Option(metavar="KEY=VALUE", help="A parameter of the model. Repeatable.")
    ] = None,
    timeout: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", help="How long a splitter gets for one answer. By default, 1800."),
    ] = None,
    fine_tune: Annotated[bool, typer.Option("--fine-tune", help="Train the cnn- models' networks.")] = False,
    partition: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only these partitions of the images.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="List the work, and do none of it.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask before paid calls.")] = False,
    jobs: Annotated[int, typer.Option(min=1, max=32, help="How many paid calls run at a time.")] = 4,
    backbone: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The network of the cnn- models, in place of ResNet-50."),
    ] = None,
) -> None:
    """Run models, and save their results as the set live/NAME."""
    from pagelens.cli.running.images import run_on_images
    from pagelens.cli.running.outcome import print_outcome
    from pagelens.cli.running.session import Session
    from pagelens.cli.running.splitting import run_splitters
    from pagelens.runners.run import Run

    benchmark = open_truth(folder)
    session = Session(
        folder=benchmark.folder,
        earlier=Run.find(benchmark.folder, resume) if resume else None,
        name=name,
        note=note,
        timeout=timeout,
        fine_tune=fine_tune,
        partitions=partition or [],
        models=model or [],
        documents=document or [],
        where=where or [],
        train_where=train_where or [],
        params=param or [],
        backbone=backbone,
        dry_run=dry_run,
        ask=not yes and sys.stdin.isatty(),
        jobs=jobs,
    )
    match benchmark:
        case SplitBenchmark() as splitting:
            failures = run_splitters(splitting, session)
        case ImageBenchmark() as images:
            failures = run_on_images(images, session)
        case _:
            assert_never(benchmark)
    if session.run:
        print_outcome(session.run)
    if failures:
        raise typer.Exit(FAILED)
