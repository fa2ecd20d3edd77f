"""Finding copies among ten times the images, and opening a map that is cached."""

import io
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import Page

from pagelens.components.server.launch import BUNDLED

from browsing import new_visitor
from harness import report, run, scratch, timed
from support.app import chromium, serving, settle
from support.commands import PAGELENS
from support.folders import npz, table, write

FEW, MANY, COPIED_EVERY = 1000, 10_000, 50


def scans(folder: Path, count: int) -> Path:
    """Synthetic pages, each made of two bundled ones. One in fifty is a shrunk copy of the one before."""
    pages = [
        np.asarray(Image.open(path).convert("L").resize((240, 320)))
        for path in (BUNDLED[1] / "images").iterdir()
    ]
    chance, files = np.random.default_rng(0), {}
    for number in range(count):
        if number % COPIED_EVERY != 1:
            top, bottom = chance.integers(len(pages), size=2)
            picture = Image.fromarray(
                np.roll(np.vstack([pages[top][:160], pages[bottom][160:]]), chance.integers(240), 1)
            )
        else:
            picture = picture.resize((144, 192))
        picture.save(content := io.BytesIO(), "JPEG", quality=70)
        files[f"images/{number}.jpg"] = content.getvalue()
    labels = table("id,label,path", [(number, number % 16, name) for number, name in enumerate(files)])
    vectors = npz(
        [str(number) for number in range(count)], chance.normal(size=(count, 64)).astype(np.float32)
    )
    return write(folder, files | {"labels.csv": labels, "vectors.npz": vectors})


def open_map(page: Page) -> None:
    page.get_by_role("link", name="Similarity").click()
    page.locator(".pl-chart path[d]").first.wait_for()


def main() -> None:
    with scratch() as root:
        few, many = (scans(root / str(count), count) for count in (FEW, MANY))
        short, long = (run([*PAGELENS, "duplicates", folder, "--no-cache"]) for folder in (few, many))
        figures = f"{long.seconds:.1f} s, {long.seconds / short.seconds:.1f}× the time for {FEW:,}"
        report(f"Copies among {MANY:,} images", figures, "at most 12×", long.seconds <= 12 * short.seconds)

        (many / "results/s/m").mkdir(parents=True)
        (many / "vectors.npz").rename(many / "results/s/m/embeddings.npz")
        with chromium() as browser:
            for state in ("computed", "cached on disk"):
                with serving(many) as url:
                    page = new_visitor(browser)
                    page.goto(f"{url}/metrics")
                    settle(page)
                    seconds = timed(partial(open_map, page))
                    target = "within 1 s" if state != "computed" else ""
                    report(f"A map of 3,000 images, {state}", f"{seconds:.2f} s", target, seconds <= 1)


if __name__ == "__main__":
    main()
