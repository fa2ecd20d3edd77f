"""Ten visitors at once, and what each page sends the browser. `python benchmarks/visitors.py`

Visitors speak Streamlit's protocol directly: ten browsers on one machine would measure the browsers.
"""

import asyncio
import os
from pathlib import Path
from statistics import median

import pandas as pd
import psutil

import synthetic
from browsing import let_start, peer
from harness import median_seconds, report, scratch
from protocol import click, visitor
from support.app import free_port, running, serving, view_command
from support.folders import PACKETS

SPLITTING = ("", "document", "compare", "errors", "errors?part=types", "errors?part=suspects", "briefing")
IMAGES = ("", "retrieval", "classification", "compare?show=map@10", "errors", "briefing")


async def crowd(
    url: str, links: list[list[str]], server: psutil.Process | None = None
) -> tuple[list[float], int]:
    """Everyone clicks at the same instant, round after round. Gives the waits and the server's MB."""
    sockets, waits = [await visitor(url) for _ in links], []
    for round_of_links in zip(*links, strict=True):
        waits += [seconds for seconds, _ in await asyncio.gather(*map(click, sockets, round_of_links))]
    memory = server.memory_info().rss // 2**20 if server else 0
    await asyncio.gather(*(socket.close() for socket in sockets))
    return waits, memory


def ten_visitors(folder: Path) -> None:
    def tour(number: int) -> list[str]:
        stops = ["", "compare", "errors", *(f"document?doc=d{10 * number + step}" for step in range(3))]
        return stops[number % 6 :] + stops[: number % 6]

    port = free_port()
    with running(view_command(port, folder), port) as (url, process):
        server = psutil.Process(process.pid)
        _, one = asyncio.run(crowd(url, [tour(0)], server))
        waits, ten = asyncio.run(crowd(url, [tour(number) for number in range(1, 11)], server))
    with peer("empty_page.py") as url:
        empty, _ = asyncio.run(crowd(url, [[""] * 7] * 10))
    figures = (
        f"{median(waits):.2f} s, at worst {max(waits):.2f} s, and an empty page {median(empty[10:]):.2f} s"
    )
    report("Ten visitors' clicks on 5,000 documents", figures, "within 1 s", max(waits) < 1)
    report(
        "  the server's memory",
        f"{ten} MB, {ten / one:.2f}× that with one visitor",
        "one copy",
        ten < 1.25 * one,
    )


def payloads(folder: Path, links: tuple[str, ...], small: Path) -> None:
    async def largest(url: str, name: str) -> tuple[int, float]:
        async with visitor(url) as socket:
            sent = [
                await click(socket, f"{link}{'&' if '?' in link else '?'}benchmark={name}") for link in links
            ]
        return max(size for _, size in sent), max(seconds for seconds, _ in sent)

    with serving(small, folder) as url:
        (size, seconds), (small_size, _) = (asyncio.run(largest(url, path.name)) for path in (folder, small))
    report(
        f"The largest page of {folder.name}", f"{size / 1000:.0f} kB, {size / small_size:.1f}× a small one's"
    )
    report("  the slowest first view", f"{seconds:.1f} s")


def first_view(folder: Path) -> None:
    """The peer reads the same tables with pandas, and matches and scores nothing."""

    async def overview(url: str) -> float:
        async with visitor(url) as socket:
            return (await click(socket, f"?benchmark={folder.name}"))[0]

    times = []
    for _ in range(3):
        with serving(PACKETS, folder) as url:  # the first folder is read at start-up
            let_start()
            times.append(asyncio.run(overview(url)))
    tables = median_seconds(lambda: [pd.read_csv(path, dtype=str) for path in folder.rglob("*.csv")], 3)
    figures = f"{median(times):.1f} s, {median(times) / tables:.1f}× what pandas takes to read its tables"
    report(f"The first view of {folder.name}", figures, "3.5 s", median(times) <= 3.5)


if __name__ == "__main__":
    with scratch() as root:
        many = synthetic.split_folder(root / "5,000 documents", 5000, 30)
        ten_visitors(many)
        real, few = os.environ.get("PAGELENS_REAL_DATA"), synthetic.split_folder(root / "few", 30, 30)
        for folder in [Path(real, name) for name in ("tabme", "openpss-long")] if real else [many]:
            payloads(folder, SPLITTING, few)
        ids = synthetic.ranking_folder(root / "400,000 image ids", 320_000, 40_000, 40_000)
        first_view(ids)
        payloads(ids, IMAGES, synthetic.ranking_folder(root / "few images", 400, 200))
