"""The app while files change. `python benchmarks/changes.py`"""

import asyncio
import gc
import random
import sys
import threading
import time
from pathlib import Path

import psutil

from pagelens import scoring
from pagelens.components.state.benchmarks import OpenFolder
from pagelens.scoring.readers.result_sets import Shown

import synthetic
from harness import processor_seconds, report, scratch
from protocol import click, visitor
from support.app import free_port, running, view_command

CLICKS = 15
_opened: list[str] = []


def clicks_during_a_run(folder: Path) -> None:
    runs = [f"live/{number:03}" for number in range(200)]
    truth = synthetic.response_folder(folder, 100, 30, [f"{run}/m" for run in runs])

    def write(stop: threading.Event) -> None:
        chance = random.Random(0)
        while not stop.wait(1):
            name = chance.choice(list(truth))
            content = synthetic.response(synthetic.noisy_split(truth[name], 0.2, chance))
            (folder / "results" / runs[-1] / "m" / f"{name}.json").write_text(content)

    async def clicks(url: str, link: str, server: psutil.Process) -> float:
        """The server's mean CPU time for a click."""
        async with visitor(url) as socket:
            await click(socket, link)
            started = sum(server.cpu_times()[:2])
            for number in range(CLICKS):
                await asyncio.sleep(1.1)  # so that every click follows a change
                await click(socket, f"{link}&doc=d{number}")
            return (sum(server.cpu_times()[:2]) - started) / CLICKS

    views = {
        "another set": f"document?sets={runs[0]}",
        "the run": f"document?sets={runs[-1]}",
        "History": "history?",
    }
    with running(view_command(port := free_port(), folder), port) as (url, process):
        server = psutil.Process(process.pid)
        for name, link in views.items():
            at_rest = asyncio.run(clicks(url, link, server))
            writer = threading.Thread(target=write, args=(stop := threading.Event(),))
            writer.start()
            busy = asyncio.run(clicks(url, link, server))
            stop.set()
            writer.join()
            figures = f"{busy:.2f} s of CPU, {busy / at_rest:.1f}× the {at_rest:.2f} s at rest"
            report(f"A click on {name} while a run writes, with 200 sets", figures, "2×", busy <= 2 * at_rest)


def one_change(folder: Path) -> None:
    truth = synthetic.response_folder(folder, 10_000, 30, ["a/m0", "a/m1", "a/m2", "unselected/m"])
    opened, shown = OpenFolder(folder), Shown(frozenset(["a"]))
    whole = processor_seconds(lambda: scoring.open_benchmark(folder, results="a"))
    _opened.clear()
    opened.load(shown)
    unselected = sum("unselected" in path for path in _opened)
    report("Files read of a set that is not selected", str(unselected), "none", not unselected)
    changes = {"results/a/m1/d7.json": synthetic.response(truth["d7"]), "run.log": "Done"}
    for name, content in changes.items():
        before = opened.version(shown)
        (folder / name).write_text(content)
        while (seconds := processor_seconds(lambda: opened.version(shown))) < 0.01:
            time.sleep(0.5)  # the last check of the files is still trusted
        _opened.clear()
        seconds += processor_seconds(lambda: opened.load(shown))
        read = [path for path in _opened if path.startswith(str(folder))]
        expected = [str(folder / name)] if name.endswith(".json") else []
        figures = f"{len(read)} read, in {seconds:.2f} s of CPU, {seconds / whole:.2f}× a whole reading"
        met = read == expected and (opened.version(shown) != before) == bool(expected)
        target = "no other file, and 0.5 s"
        report(f"{name} changes among 10,000 documents × 3 models", figures, target, met and seconds < 0.5)


if __name__ == "__main__":
    sys.addaudithook(lambda event, arguments: _opened.append(str(arguments[0])) if event == "open" else None)
    gc.set_threshold(100_000)  # as the server does
    with scratch() as root:
        clicks_during_a_run(root / "runs")
        one_change(root.resolve() / "large")
