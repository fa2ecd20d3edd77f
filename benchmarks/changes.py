"""The app while files change. `python benchmarks/changes.py`"""

import asyncio
import random
import sys
import threading
import time
from pathlib import Path
from statistics import median

from pagelens import scoring
from pagelens.components.state.benchmarks import OpenFolder
from pagelens.scoring.readers.result_sets import Shown

import synthetic
from harness import report, scratch, timed
from protocol import click, visitor
from support.app import serving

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

    async def clicks(url: str, link: str) -> list[float]:
        async with visitor(url) as socket:
            await click(socket, link)
            waits = []
            for number in range(10):
                await asyncio.sleep(1.1)  # so that every click follows a change
                waits.append((await click(socket, f"{link}&doc=d{number}"))[0])
            return waits

    views = {
        "another set": f"document?sets={runs[0]}",
        "the run": f"document?sets={runs[-1]}",
        "History": "history?",
    }
    with serving(folder) as url:
        for name, link in views.items():
            at_rest = median(asyncio.run(clicks(url, link)))
            writer = threading.Thread(target=write, args=(stop := threading.Event(),))
            writer.start()
            busy = median(asyncio.run(clicks(url, link)))
            stop.set()
            writer.join()
            figures = f"{busy:.2f} s, {busy / at_rest:.1f}× the {at_rest:.2f} s at rest"
            report(f"A click on {name} while a run writes, with 200 sets", figures, "3×", busy <= 3 * at_rest)


def one_change(folder: Path) -> None:
    truth = synthetic.response_folder(folder, 10_000, 30, ["a/m0", "a/m1", "a/m2", "unselected/m"])
    opened, shown = OpenFolder(folder), Shown(frozenset(["a"]))
    whole = timed(lambda: scoring.open_benchmark(folder, results="a"))
    _opened.clear()
    opened.load(shown)
    unselected = sum("unselected" in path for path in _opened)
    report("Files read of a set that is not selected", str(unselected), "none", not unselected)
    changes = {"results/a/m1/d7.json": synthetic.response(truth["d7"]), "run.log": "Done"}
    for name, content in changes.items():
        before = opened.version(shown)
        (folder / name).write_text(content)
        time.sleep(6)  # the longest that a version is trusted here
        _opened.clear()
        seconds = timed(lambda: opened.load(shown))
        read = [path for path in _opened if path.startswith(str(folder))]
        expected = [str(folder / name)] if name.endswith(".json") else []
        figures = f"{len(read)} read, in {seconds:.2f} s, {seconds / whole:.2f}× a whole reading"
        met = read == expected and (opened.version(shown) != before) == bool(expected)
        report(f"{name} changes among 10,000 documents × 3 models", figures, "no other file", met)


if __name__ == "__main__":
    sys.addaudithook(lambda event, arguments: _opened.append(str(arguments[0])) if event == "open" else None)
    with scratch() as root:
        clicks_during_a_run(root / "runs")
        one_change(root.resolve() / "large")
