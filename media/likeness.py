"""Whether two scans are one picture. It runs in the rendering workers.

Both steps compare the fine detail of a page, which is its ink without the shade of its paper. Shrinking or
recompressing a copy changes that a little everywhere. Filling in a form changes it a lot in a few places.
"""

from pathlib import Path

import numpy as np
from PIL import Image
from scipy.fft import dctn
from scipy.ndimage import gaussian_filter, uniform_filter

from pagelens.media.render import read_page
from pagelens.media.sources import PictureError
from pagelens.scoring.core.arrays import Floats

Scan = tuple[Path, str, int]
"""A file, its version, and a page of it."""

_READ_WIDTH = 384
_COARSE_SIDE, _FINEST_SIDE = 64, 160
_FREQUENCIES = 16
_BLANK_BELOW = 0.5  # grey levels of detail
_LARGEST_DIFFERENCE = 11.0  # grey levels, in the patch that differs most
_LEAST_CORRELATION = 0.93
_PATCH = 4


def signatures(scans: list[Scan]) -> Floats:
    """A unit vector for each scan, which its copies nearly share. It is 0 if blank, and NaN if unreadable."""
    found = np.zeros((len(scans), _FREQUENCIES**2), dtype=np.float32)
    for row, scan in enumerate(scans):
        try:
            detail = _detail(_read(scan), _COARSE_SIDE)
        except PictureError:
            found[row] = np.nan
            continue
        if detail.std() >= _BLANK_BELOW:
            coarse = dctn(detail, norm="ortho")[:_FREQUENCIES, :_FREQUENCIES].ravel()
            found[row] = coarse / np.linalg.norm(coarse)
    return found


def is_copy(one: Scan, other: Scan) -> bool:
    """They are compared as finely as the smaller picture allows."""
    pictures = _read(one), _read(other)
    side = int(np.clip(min(min(picture.size) for picture in pictures) // 2, _COARSE_SIDE // 2, _FINEST_SIDE))
    a, b = (_detail(picture, side) for picture in pictures)
    shared, energy_a, energy_b = (a * b).sum(), (a * a).sum(), (b * b).sum()
    if shared < _LEAST_CORRELATION * np.sqrt(energy_a * energy_b):
        return False
    # A smaller copy has less contrast, so the other one is dimmed to match it.
    difference = a * np.sqrt(min(1, energy_b / energy_a)) - b * np.sqrt(min(1, energy_a / energy_b))
    return bool(np.sqrt(uniform_filter(difference**2, _PATCH).max()) <= _LARGEST_DIFFERENCE)


def _read(scan: Scan) -> Image.Image:
    path, version, page = scan
    return read_page(path, page, _READ_WIDTH, version).convert("L")


def _detail(picture: Image.Image, side: int) -> Floats:
    greys = np.asarray(picture.resize((side, side), Image.Resampling.LANCZOS), dtype=float)
    return np.asarray(gaussian_filter(greys, 0.6) - gaussian_filter(greys, 2.5))
