"""How the commands and the Overview grow with ten times the input. `python benchmarks/growth.py`"""

import asyncio
import os
import shutil
from collections.abc import Callable
from pathlib import Path

import synthetic
from browsing import let_start
from harness import HERE, PAGELENS, report, run, scratch
from protocol import click, visitor
from support.app import serving


def growth(what: str, largest: int, make: Callable[[int], Path], measure: Callable[[Path], float]) -> None:
    """Net of what the smallest input takes, which would hide the growth."""
    folders = [make(size) for size in (2, largest // 10, largest)]
    least, small, large = (min(measure(folder) for _ in range(2)) for folder in folders)
    ratio = (large - least) / (small - least)
    report(
        f"{what}, to {largest:,}",
        f"{large:.1f} s, {large / small:.1f}× a tenth's time, or {ratio:.1f}× net",
        "at most 12×",
        ratio <= 12,
    )


def documents(folder: Path, count: int, every: int) -> Path:
    """One document in `every` has a PDF."""
    if not folder.exists():
        synthetic.split_folder(folder, count, 2)
        synthetic.with_pdfs(folder, (f"d{number}" for number in range(0, count, every)), 2)
    return folder


def runs(folder: Path, count: int) -> Path:
    synthetic.response_folder(folder, 30, 30, [f"live/{number:03}/m" for number in range(count)])
    return folder


def overview(folder: Path) -> float:
    async def visit(url: str) -> float:
        async with visitor(url) as socket:
            return (await click(socket, ""))[0]

    with serving(folder) as url:
        let_start()
        return asyncio.run(visit(url))


def run_splitter(folder: Path) -> float:
    shutil.rmtree(folder / "results", ignore_errors=True)
    return run([*PAGELENS, "run", folder, "--model=instant_splitter:split"]).seconds


if __name__ == "__main__":
    os.environ["PYTHONPATH"] = str(HERE / "peers")
    with scratch() as root:

        def half_missing(count: int) -> Path:
            return documents(root / f"half {count}", count, 2)

        growth(
            "`check` with half the PDFs missing",
            30_000,
            half_missing,
            lambda at: run([*PAGELENS, "check", at], 1).seconds,
        )
        growth("The Overview with half the PDFs missing", 3000, half_missing, overview)
        growth(
            "`run` on documents",
            10_000,
            lambda count: documents(root / f"all {count}", count, 1),
            run_splitter,
        )
        growth(
            "`report` on runs",
            200,
            lambda count: runs(root / f"runs {count}", count),
            lambda at: run([*PAGELENS, "report", at, "--out", root / "report.html"]).seconds,
        )
