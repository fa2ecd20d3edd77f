"""Ten visitors at once, and what each page sends the browser. `python benchmarks/visitors.py`

Visitors speak Streamlit's protocol directly: ten browsers on one machine would measure the browsers.
"""

import asyncio
import os
import time
from pathlib import Path
from statistics import median

import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

import synthetic
from browsing import peer
from harness import report, scratch
from support.app import free_port, running, serving, view_command

SPLITTING = ("", "document", "compare", "errors", "errors?part=types", "errors?part=suspects", "briefing")
IMAGES = ("", "retrieval", "classification", "compare?show=map@10", "errors", "briefing")


def visitor(url: str) -> connect:
    return connect(f"{url.replace('http', 'ws')}/_stcore/stream", subprotocols=["streamlit"], max_size=None)


async def click(socket: ClientConnection, link: str) -> tuple[float, int]:
    """The seconds until a page has been sent whole, and its bytes."""
    request, started, size = BackMsg(), time.perf_counter(), 0
    request.rerun_script.page_name, _, request.rerun_script.query_string = link.partition("?")
    await socket.send(request.SerializeToString())
    while True:
        size += len(content := await socket.recv())
        message = ForwardMsg.FromString(content)
        assert message.delta.new_element.WhichOneof("type") != "exception", message
        if message.WhichOneof("type") == "script_finished":
            return time.perf_counter() - started, size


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


if __name__ == "__main__":
    with scratch() as root:
        many = synthetic.split_folder(root / "5,000 documents", 5000, 30)
        ten_visitors(many)
        real, few = os.environ.get("PAGELENS_REAL_DATA"), synthetic.split_folder(root / "few", 30, 30)
        for folder in [Path(real, name) for name in ("tabme", "openpss-long")] if real else [many]:
            payloads(folder, SPLITTING, few)
        ids = synthetic.ranking_folder(root / "400,000 image ids", 320_000, 40_000, 40_000)
        payloads(ids, IMAGES, synthetic.ranking_folder(root / "few images", 400, 200))
