"""What an office scanner or a fax machine does to a page."""

from random import Random

import pymupdf
from PIL import Image, ImageDraw


def scanned(page: Image.Image, rng: Random, drift: float) -> Image.Image:
    """A grey page as a skewed, speckled 1-bit picture. The paper slips by up to `drift` of its width."""
    slip = (rng.uniform(-drift, drift) * page.width, rng.uniform(-drift, drift) * page.width)
    page = page.rotate(rng.uniform(-1.1, 1.1), Image.Resampling.BICUBIC, translate=slip, fillcolor=255)  # type: ignore[arg-type]
    _soil(page, rng)
    threshold = rng.randint(165, 185)
    return page.point([255 * (grey > threshold) for grey in range(256)], "1")


def stored_scan(pdf: pymupdf.Document, scan: Image.Image) -> int:
    """Add a 1-bit picture to a PDF's objects, and return its number."""
    number: int = pdf.get_new_xref()
    size = f"/Width {scan.width}/Height {scan.height}"
    pdf.update_object(
        number, f"<</Type/XObject/Subtype/Image{size}/ColorSpace/DeviceGray/BitsPerComponent 1>>"
    )
    pdf.update_stream(number, scan.tobytes())
    return number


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
