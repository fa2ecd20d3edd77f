"""Finding copies among ten times the images and among pages of one template, and opening a cached map."""

import io
import json
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw
from playwright.sync_api import Page

from pagelens.components.server.launch import BUNDLED

from browsing import new_visitor
from harness import report, run, scratch, timed
from support.app import chromium, serving, settle
from support.commands import PAGELENS
from support.folders import npz, table, write

FEW, MANY, COPIED_EVERY = 1000, 10_000, 50
TYPED = 2000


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


def typed_pages(folder: Path, *, one_template: bool) -> Path:
    """Synthetic numbered pages at 100 dpi. One in fifty is a shrunk copy of the one before."""
    chance, files = np.random.default_rng(0), {}
    for number in range(TYPED):
        if number % COPIED_EVERY != 1:
            page = Image.new("L", (850, 1100), 255)
            draw = ImageDraw.Draw(page)
            for place in [(200, 520)] if one_template else chance.integers((400, 1000), size=(5, 2)).tolist():
                draw.text(place, "This page intentionally left blank", font_size=28)
            draw.text((700, 1050), str(4_200_000 + number), font_size=14)
        else:
            page = page.resize((510, 660))
        page.save(content := io.BytesIO(), "JPEG", quality=70)
        files[f"{number}.jpg"] = content.getvalue()
    return write(folder, files | {"labels.csv": table("path,label", [(name, "page") for name in files])})


def compare_template(root: Path) -> None:
    folders = typed_pages(root / "varied", one_template=False), typed_pages(root / "alike", one_template=True)
    varied, alike = (run([*PAGELENS, "duplicates", folder, "--no-cache", "--json"]) for folder in folders)
    found = json.loads(alike.output[alike.output.index("{") : alike.output.rindex("}") + 1])  # amid progress
    groups = {tuple(group["ids"]) for group in found["groups"]}
    planted = {(f"{number}.jpg", f"{number + 1}.jpg") for number in range(0, TYPED, COPIED_EVERY)}
    ratio = alike.processor_seconds / varied.processor_seconds
    figures = (
        f"{alike.processor_seconds:.1f} s of processor time, {ratio:.1f}× that for varied pages. "
        f"It finds {len(groups & planted)} of {len(planted)} copies, and {len(groups - planted)} wrong groups"
    )
    report(f"Copies among {TYPED:,} pages of one template", figures, "at most 3×", ratio <= 3)


def open_map(page: Page) -> None:
    page.get_by_role("link", name="Similarity").click()
    page.locator(".pl-chart path[d]").first.wait_for()


def main() -> None:
    with scratch() as root:
        compare_template(root)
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
                    page.goto(f"{url}/retrieval")
                    settle(page)
                    seconds = timed(partial(open_map, page))
                    target = "within 1 s" if state != "computed" else ""
                    report(f"A map of 3,000 images, {state}", f"{seconds:.2f} s", target, seconds <= 1)


if __name__ == "__main__":
    main()
