"""`pagelens cache`"""

from typing import Annotated

import typer

from pagelens import storage
from pagelens.cli.terminal import print_table, say
from pagelens.scoring.core.limits import MB


def cache(clear: Annotated[bool, typer.Option("--clear", help="Delete all of it.")] = False) -> None:
    """Say what is cached on disk, or clear it."""
    disk = storage.cache()
    rows = [["kept", "files", "MB"]]
    for shelf in storage.SHELVES:
        if clear:
            disk.clear(shelf)
        sizes = [size for _, size, _ in disk.entries(shelf)]
        rows.append([shelf, f"{len(sizes):,}", f"{sum(sizes) / MB:,.1f}"])
    say(f"The cache is {disk.root}, and holds at most {disk.limit_bytes // MB:,} MB.")
    print_table(rows)
