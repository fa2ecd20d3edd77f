"""`pagelens partition`"""

from typing import Annotated

import typer

from pagelens.cli.options import Folder
from pagelens.cli.terminal import say
from pagelens.scoring.core.notes import counted
from pagelens.scoring.images.benchmark import ImageBenchmark
from pagelens.scoring.readers.folder import open_truth


def partition(
    folder: Folder,
    count: Annotated[int, typer.Option(min=1, max=1000, help="How many partitions.")] = 10,
    train: Annotated[int, typer.Option(min=1, help="Training images in each.")] = 800,
    val: Annotated[
        int, typer.Option(min=0, help="Validation images in each. The rest are test images.")
    ] = 200,
    seed: Annotated[int, typer.Option(min=0, help="The same seed gives the same partitions.")] = 0,
) -> None:
    """Write random partitions of an image benchmark."""
    from pagelens.runners.partitions import write_partitions

    benchmark = open_truth(folder).require(ImageBenchmark, "Making partitions")
    written = write_partitions(benchmark, count=count, train=train, val=val, seed=seed)
    say(f"Wrote {counted(len(written), 'partition')} in {written[0].parent}.")
