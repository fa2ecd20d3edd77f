"""Takes the pictures of the README and the guide from the bundled benchmarks."""

import io
import sys
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parents[1] / "tests"))

from support.app import chromium, serving, settle  # noqa: E402

ROUTES = {
    "overview": "",
    "document": "document?doc=loan-file-01&page=35",
    "errors": "errors",
    "review": "review",
    "compare": "compare",
    "decision": "decision",
    "slide": "briefing?step=2",
    "retrieval": "retrieval?order=listed",
}
TOUR = ("overview", "document", "compare", "decision", "slide")
MILLISECONDS_A_PAGE = 2000


def picture(page: Page, url: str) -> Image.Image:
    page.goto(url)
    settle(page)
    page.wait_for_function("() => !document.querySelector('[data-testid=stSkeleton]')")
    page.wait_for_load_state("networkidle")
    page.wait_for_timeout(1000)  # for the last pictures to be painted
    return Image.open(io.BytesIO(page.screenshot(animations="disabled")))


with serving() as url, chromium() as browser:
    page = browser.new_page(viewport={"width": 1440, "height": 860})
    page.set_default_timeout(120_000)
    pictures = {name: picture(page, f"{url}/{route}") for name, route in ROUTES.items()}

for name, taken in pictures.items():
    taken.save(HERE / f"{name}.webp", quality=88)
first, *others = (pictures[name] for name in TOUR)
first.save(HERE / "tour.webp", save_all=True, append_images=others, duration=MILLISECONDS_A_PAGE, quality=80)
