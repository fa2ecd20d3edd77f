"""Whether two scans are one picture. It runs in the rendering workers.

A page's detail is its ink without the shade of its paper. Shrinking or recompressing a copy changes that a
little everywhere. Filling in a form changes it a lot in a few places.
"""

from functools import lru_cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageChops, ImageFilter
from scipy.fft import dctn
from scipy.ndimage import gaussian_filter, uniform_filter

from pagelens.media.render import read_page
from pagelens.media.sources import PictureError
from pagelens.scoring.core.arrays import Floats, Ints

Scan = tuple[Path, str, int]
"""A file, its version, and a page of it."""

_SIGNATURE_WIDTH, _COMPARED_WIDTH = 384, 1024
_COARSE_SIDE, _FINE_SIDE = 64, 160
_FREQUENCIES, _SKETCH_LENGTH = 16, 768
_GRAIN = 1  # grey levels of detail that are paper or noise
_BLANK_BELOW = 0.5  # grey levels of detail
_LARGEST_DIFFERENCE = 11.0  # grey levels, in the patch that differs most
_LEAST_CORRELATION = 0.93
_PATCH, _PRINT_PATCH = 4, 8
_SPOT_SHARE = 0.005  # of the page
_INK_CONTRAST = 40  # grey levels within a patch
_PRINT_DIFFERENCE, _TIMES_THE_NOISE = 12, 3

# Each pixel is added to one entry with a random sign. Such a count sketch keeps the distances between pages.
_ENTRIES, _SIGNS = np.divmod(np.random.RandomState(0).randint(2 * _SKETCH_LENGTH, size=_FINE_SIDE**2), 2)


def signatures(scans: list[Scan]) -> Floats:
    """A row for each scan, which its copies nearly share. It is 0 if blank, and NaN if unreadable.

    It joins two unit vectors: the layout, and the detail, which also differs among pages of one template.
    """
    found = np.zeros((len(scans), _FREQUENCIES**2 + _SKETCH_LENGTH), dtype=np.float32)
    for row, (path, version, page) in enumerate(scans):
        try:
            picture = read_page(path, page, _SIGNATURE_WIDTH, version).convert("L")
        except PictureError:
            found[row] = np.nan
            continue
        if (coarse := _detail(picture, _COARSE_SIDE)).std() >= _BLANK_BELOW:
            layout = dctn(coarse, norm="ortho")[:_FREQUENCIES, :_FREQUENCIES].ravel()
            fine = _detail(picture, _FINE_SIDE).ravel()
            sketch = np.bincount(_ENTRIES, (fine - fine.clip(-_GRAIN, _GRAIN)) * (2 * _SIGNS - 1))
            found[row] = np.hstack([part / (np.linalg.norm(part) or 1) for part in (layout, sketch)])
    return found


def misfits(pairs: list[tuple[Scan, Scan]]) -> list[float]:
    """How much each pair differs, as finely as its smaller picture shows. Infinity means no copy."""

    @lru_cache(maxsize=8)
    def read(path: Path, version: str, page: int) -> Image.Image:
        return read_page(path, page, _COMPARED_WIDTH, version).convert("L")

    return [_misfit(*sorted((read(*scan) for scan in pair), key=lambda one: one.size)) for pair in pairs]


def _misfit(small: Image.Image, large: Image.Image) -> float:
    """In a copy no place, such as a digit, differs far more than the rest of the ink does."""
    shrunk = large.resize(small.size, Image.Resampling.LANCZOS)
    if _differ_in_one_spot(small, shrunk):
        return np.inf
    halved = ImageChops.subtract(small, shrunk, 2, 128)
    darkest, lightest = _extremes(halved.filter(ImageFilter.BoxBlur(1)))
    differences = 2 * np.maximum(lightest - 128, 128 - darkest)
    ink, paper = _extremes(small)
    on_ink = differences[paper - ink > _INK_CONTRAST]
    noise = np.quantile(on_ink if on_ink.size else differences, 0.75)
    is_copy = differences.max() <= _PRINT_DIFFERENCE + _TIMES_THE_NOISE * noise and _same_detail(small, large)
    return float(np.mean(differences**2)) if is_copy else np.inf


def _differ_in_one_spot(a: Image.Image, b: Image.Image) -> bool:
    """The quick answer for pages of one template, whose pixels are equal but for a number."""
    difference = ImageChops.difference(a, b)
    spot = difference.crop(difference.getbbox())
    is_small = spot.width * spot.height < _SPOT_SHARE * a.width * a.height
    return is_small and bool(np.max(np.asarray(spot.filter(ImageFilter.BoxBlur(1)))) > _INK_CONTRAST)


def _extremes(picture: Image.Image) -> tuple[Ints, Ints]:
    """The lowest and the highest grey of each patch."""
    greys = np.asarray(picture)
    greys = np.pad(greys, [(0, -side % _PRINT_PATCH) for side in greys.shape], "edge")
    lowest = highest = greys
    for _ in greys.shape:  # one axis at a time is many times faster
        lowest = lowest.reshape(-1, _PRINT_PATCH, lowest.shape[1]).min(axis=1).T.copy()
        highest = highest.reshape(-1, _PRINT_PATCH, highest.shape[1]).max(axis=1).T.copy()
    return lowest.astype(int), highest.astype(int)


def _same_detail(small: Image.Image, large: Image.Image) -> bool:
    side = int(np.clip(min(*small.size, *large.size) // 2, _COARSE_SIDE // 2, _FINE_SIDE))
    a, b = _detail(small, side), _detail(large, side)
    shared, energy_a, energy_b = (a * b).sum(), (a * a).sum(), (b * b).sum()
    if shared < _LEAST_CORRELATION * np.sqrt(energy_a * energy_b):
        return False
    # A smaller copy has less contrast, so the other one is dimmed to match it.
    difference = a * np.sqrt(min(1, energy_b / energy_a)) - b * np.sqrt(min(1, energy_a / energy_b))
    return bool(np.sqrt(uniform_filter(difference**2, _PATCH).max()) <= _LARGEST_DIFFERENCE)


def _detail(picture: Image.Image, side: int) -> Floats:
    greys = np.asarray(picture.resize((side, side), Image.Resampling.LANCZOS), dtype=float)
    return np.asarray(gaussian_filter(greys, 0.6) - gaussian_filter(greys, 2.5))
