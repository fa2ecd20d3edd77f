"""How names from different files are compared."""

import unicodedata


def composed(text: str) -> str:
    """One spelling of what looks alike: macOS writes accents apart, and pasted text has no-break spaces."""
    return unicodedata.normalize("NFC", text).replace("\u00a0", " ").replace("\u202f", " ")
