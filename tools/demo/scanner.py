"""What an office scanner and its OCR do to a page."""

from random import Random

from PIL import Image, ImageDraw

from pagelens.tools.demo.pdf import Binder
from pagelens.tools.demo.sheet import Sheet, Text

_MISREADINGS = {"l": "1", "1": "l", "o": "c", "e": "c", "I": "l", "m": "rn", "S": "5", "0": "O", "f": "t"}
_MISREAD_SHARE = 0.06


def scan(sheet: Sheet, rng: Random, *, dpi: int, drift: float) -> Image.Image:
    """A skewed, speckled 1-bit picture. The paper slips by up to `drift` of the page's width."""
    binder = Binder()
    binder.add_sheet(sheet)
    page = binder.render_last_page(dpi)
    slip = (rng.uniform(-drift, drift) * page.width, rng.uniform(-drift, drift) * page.width)
    page = page.rotate(rng.uniform(-1.1, 1.1), Image.Resampling.BICUBIC, translate=slip, fillcolor=255)  # type: ignore[arg-type]
    _soil(page, rng)
    threshold = rng.randint(165, 185)
    return page.point([255 * (grey > threshold) for grey in range(256)], "1")


def recognise(sheet: Sheet, rng: Random) -> list[Text]:
    def misread(character: str) -> str:
        return _MISREADINGS.get(character, character) if rng.random() < _MISREAD_SHARE else character

    return [text._replace(words="".join(map(misread, text.words))) for text in sheet.texts]


def _soil(page: Image.Image, rng: Random) -> None:
    draw = ImageDraw.Draw(page)
    width, height = page.size
    for _ in range(rng.randint(30, 160)):
        x, y = rng.randrange(width), rng.randrange(height)
        draw.rectangle((x, y, x + rng.choice((0, 0, 1)), y + rng.choice((0, 0, 1))), fill=0)
    if rng.random() < 0.25:
        for punched in (0.2, 0.5, 0.8):
            draw.circle((0.03 * width, punched * height), 0.011 * width, fill=0)
    if rng.random() < 0.3:
        # The shadow of the paper's edge.
        shadow = rng.uniform(0.005, 0.018) * width
        draw.polygon([(width, 0), (width - shadow, 0), (width, rng.uniform(0.5, 1) * height)], fill=0)
