"""The strip on a running server: a click, a cold start and a jump. `python benchmarks/strip.py`"""

import shutil
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser

import synthetic
from browsing import let_start, new_visitor, peer, seconds_until
from harness import report, scratch, timed
from support.app import chromium, serving, wait_for_pictures

CLICKED = range(2, 9)
BUTTONS = "[...document.querySelectorAll('button')]"
PAGE_BOX = "document.querySelector('.pl-strip input')"


def clicks(browser: Browser, folder: Path) -> None:
    """Each side is timed until the sharp picture of the clicked page has come, for the first time."""
    with serving(folder) as url, new_visitor(browser) as page:
        page.goto(f"{url}/document")
        wait_for_pictures(page, ".pl-page img", 12)
        times = []
        for number in CLICKED:
            click = f"document.querySelector('[data-page=\"{number}\"]').click()"
            times.append(seconds_until(page, click, f"dialog img[src$='/{number}/1200']"))
            page.keyboard.press("Escape")
            page.wait_for_timeout(300)
    ours = median(times)
    report("A click on a 300-page scan", f"{ours:.3f} s", "within 0.3 s", ours < 0.3)

    for mode, factor in (("plain", 30), ("cached", 3)):
        with peer("image_page.py", folder / "pdfs" / "d0.pdf", mode) as url, new_visitor(browser) as page:
            page.goto(url)
            wait_for_pictures(page, ".st-key-enlarged-1 img", 1)
            times = []
            for number in CLICKED[: 3 if mode == "plain" else None]:
                click = f"{BUTTONS}.find((button) => button.innerText.trim() === 'Page {number}').click()"
                times.append(seconds_until(page, click, f".st-key-enlarged-{number} [data-stale=false] img"))
                page.wait_for_timeout(300)
        ratio = median(times) / ours
        report(
            f"  a {mode} st.image page",
            f"{median(times):.2f} s, {ratio:.0f}× as long",
            f"{factor}×",
            ratio >= factor,
        )


def cold_start(browser: Browser, folder: Path, cache: Path) -> None:
    """A new server, an empty cache and a new browser profile each time."""
    empty, ours, jumps = [], [], []
    for attempt in range(9):
        with peer("empty_page.py") as url, new_visitor(browser) as page:
            let_start()
            empty.append(timed(lambda: (page.goto(url, wait_until="commit"), seconds_until(page, "", "h1"))))
        shutil.rmtree(cache, ignore_errors=True)
        with serving(folder) as url, new_visitor(browser) as page:
            let_start()
            opening = timed(lambda: page.goto(f"{url}/document", wait_until="commit"))
            ours.append(opening + seconds_until(page, "", ".pl-page img"))
            wait_for_pictures(page, ".pl-page img", 12)
            for number in (987 - attempt, 250, 613):
                typed = f"Object.assign({PAGE_BOX}, {{value: {number}}}).onchange()"
                jumps.append(seconds_until(page, typed, f"[data-page='{number}'] img"))
                page.wait_for_timeout(500)
    extra = median(ours) - median(empty)
    figures = f"{median(ours):.2f} s, and an empty Streamlit page {median(empty):.2f} s"
    report(
        "First thumbnail of a 1,000-page scan, cold",
        figures,
        "within 1 s more, and 2 s",
        extra < 1 and median(ours) < 2,
    )
    report(
        "A jump to another page",
        f"{median(jumps):.2f} s, at worst {max(jumps):.2f} s",
        "within 0.7 s",
        max(jumps) < 0.7,
    )


if __name__ == "__main__":
    with scratch() as root, chromium() as started:
        cold_start(started, synthetic.scan_folder(root / "long", 1000), root / "cache")
        clicks(started, synthetic.scan_folder(root / "short", 300))
