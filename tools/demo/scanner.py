"""What an office scanner and its OCR do to a page."""

from random import Random

from PIL import Image

from pagelens.media.scanner import scanned
from pagelens.tools.demo.pdf import Binder
from pagelens.tools.demo.sheet import Sheet, Text

_MISREADINGS = {"l": "1", "1": "l", "o": "c", "e": "c", "I": "l", "m": "rn", "S": "5", "0": "O", "f": "t"}
_MISREAD_SHARE = 0.06


def scan(sheet: Sheet, rng: Random, *, dpi: int, drift: float) -> Image.Image:
    binder = Binder()
    binder.add_sheet(sheet)
    return scanned(binder.render_last_page(dpi), rng, drift)


def recognise(sheet: Sheet, rng: Random) -> list[Text]:
    def misread(character: str) -> str:
        return _MISREADINGS.get(character, character) if rng.random() < _MISREAD_SHARE else character

    return [text._replace(words="".join(map(misread, text.words))) for text in sheet.texts]
