"""Searching embeddings: cold starts, blank pages, a large K and PCA sizes. `python benchmarks/retrieval.py`

The rows on rvl-cdip need `PAGELENS_REAL_DATA`.
"""

import asyncio
import json
import os
import shutil
import sys
from dataclasses import replace
from pathlib import Path
from statistics import median
from unittest.mock import patch

import psutil
from playwright.sync_api import Browser

from pagelens import scoring
from pagelens.scoring.analysis.sensitivity import against_pca, pca_sweep_seconds
from pagelens.scoring.images.embeddings.pca import Pca

import synthetic
from browsing import new_visitor, seconds_until
from harness import HERE, PAGELENS, Run, report, run, scratch, timed
from protocol import click, visitor
from support.app import chromium, free_port, running, serving, view_command


def empty_cache() -> None:
    shutil.rmtree(os.environ["PAGELENS_CACHE_DIR"], ignore_errors=True)


def cold_score(folder: Path) -> Run:
    empty_cache()
    return run([*PAGELENS, "score", folder, "--json"])


def cold_page(browser: Browser, images: Path, scan: Path) -> None:
    def first_picture(folder: Path, route: str, selector: str) -> float:
        empty_cache()
        with new_visitor(browser) as page, serving(folder) as url:  # from when the server first answers
            return timed(
                lambda: (page.goto(f"{url}/{route}", wait_until="commit"), seconds_until(page, "", selector))
            )

    pairs = [
        (first_picture(images, "retrieval", ".pl-ranks img"), first_picture(scan, "document", ".pl-page img"))
        for _ in range(5)
    ]
    grid, strip = map(median, zip(*pairs, strict=True))
    report(
        "Cold /retrieval on rvl-cdip",
        f"{grid:.2f} s, {grid / strip:.2f}× a cold strip",
        "1.5×",
        grid <= 1.5 * strip,
    )


def beside_scikit_learn(folder: Path) -> None:
    ours = sorted(cold_score(folder) for _ in range(3))[1]
    theirs = sorted(run([sys.executable, HERE / "peers" / "sklearn_search.py", folder]) for _ in range(3))[1]
    expected = json.loads(theirs.output)
    models = json.loads(ours.output.splitlines()[-1])["models"]
    gap = max(abs(model["metrics"]["map@10"] - expected[model["model"]]) for model in models)
    ratio = theirs.seconds / ours.seconds
    figures = f"{ours.seconds:.1f} s, {ratio:.1f}× scikit-learn's speed, with figures within {gap:.0e}"
    report(
        "Cold `pagelens score` on rvl-cdip",
        figures,
        "2.5×, and the same figures",
        ratio >= 2.5 and gap < 5e-5,
    )


def large_k(folder: Path) -> None:
    async def sizes(url: str, server: psutil.Process) -> list[int]:
        found = []
        async with visitor(url) as socket:
            for k in (10, 1000, 990, 980, 970, 960, 950, 940, 930):
                await click(socket, f"?k={k}")
                found.append(server.memory_info().rss // 2**20)
                searches.append(len(list(Path(os.environ["PAGELENS_CACHE_DIR"]).glob("neighbours/*/*"))))
        return found

    empty_cache()
    port, searches = free_port(), list[int]()
    with running(view_command(port, folder), port) as (url, process):
        start, *grown = asyncio.run(sizes(url, psutil.Process(process.pid)))
    again = searches[-1] - searches[1]
    figures = f"{start} MB grows to {grown[3]} MB after four and {grown[-1]} MB after eight, "
    figures += f"with {again} more searches"
    report(
        "Changes of a K near 1,000", figures, "bounded, and none", grown[-1] < 1.15 * grown[3] and not again
    )


def blank_pages(root: Path) -> None:
    folders = [
        synthetic.embedding_folder(root / f"blank {share}", 50_000, 10_000, blank=share) for share in (0, 0.1)
    ]
    plain, blank = (min(cold_score(folder) for _ in range(2)).seconds for folder in folders)
    report(
        "10% identical vectors",
        f"{blank:.1f} s, {blank / plain:.2f}× the time without",
        "1.5×",
        blank <= 1.5 * plain,
    )


def pca_sizes(root: Path) -> None:
    scores = scoring.score(synthetic.embedding_folder(root / "long vectors", 5000, 1000, length=4096))
    with patch.object(Pca, "fit", wraps=Pca.fit) as fit:
        seconds = timed(lambda: against_pca(scores, "p"))
    empty_cache()
    one = timed(
        lambda: scoring.score(scores.benchmark.folder, replace(scores.settings, pca=256)).leaderboard()
    )
    figures = f"{fit.call_count} fit, in {seconds:.1f} s, {seconds / one:.1f}× one size"
    report("Sensitivity on 5,000 vectors of 4,096", figures, "one fit", fit.call_count == 1)
    report("  the estimate with which the app asks first", f"{pca_sweep_seconds(scores, 'p'):.0f} s")


if __name__ == "__main__":
    with scratch() as root:
        if real := os.environ.get("PAGELENS_REAL_DATA"):
            with chromium() as started:
                cold_page(started, Path(real, "rvl-cdip"), synthetic.scan_folder(root / "scan", 1000))
            beside_scikit_learn(Path(real, "rvl-cdip"))
            large_k(Path(real, "rvl-cdip"))
        blank_pages(root)
        pca_sizes(root)
