"""Takes the README's pictures from the bundled benchmarks."""

import io
import sys
from pathlib import Path

from PIL import Image

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parents[1] / "tests"))

from support.app import chromium, serving, settle  # noqa: E402

ROUTES = {
    "overview": "",
    "review": "review",
    "document": "document?doc=loan-file-09&page=14",
    "compare": "compare",
    "retrieval": "retrieval?order=listed",
}

with serving() as url, chromium() as browser:
    for name, route in ROUTES.items():
        page = browser.new_page(viewport={"width": 1440, "height": 860})
        page.goto(f"{url}/{route}")
        settle(page)
        page.wait_for_load_state("networkidle")
        Image.open(io.BytesIO(page.screenshot())).save(HERE / f"{name}.webp", quality=88)
