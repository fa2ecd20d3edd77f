"""Hand-made features that need no training and no download. Every vector has unit length, or is zero."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Vector = NDArray[np.float32]


def tiny_pixels(image: Image.Image) -> Vector:
    """The page shrunk to 12 by 16 pixels: where the ink is, and nothing of its texture."""
    ink = np.sqrt(_ink(image, 12, 16)).ravel()
    return _unit(ink - ink.mean())


def ink_profiles(image: Image.Image) -> Vector:
    """The ink in each of 48 rows and 48 columns: margins, gutters and bands."""
    ink = _ink(image, 48, 48)
    profiles = [np.sqrt(ink.mean(axis=axis)) for axis in (1, 0)]
    return _unit(np.concatenate([_unit(profile - profile.mean()) for profile in profiles]))


def gradient_histograms(image: Image.Image) -> Vector:
    """Edge strength in 8 directions on a grid of 4 by 6 cells, which tells rules and boxes from prose."""
    columns, rows, directions, cell = 4, 6, 8, 64
    down, across = np.gradient(_ink(image, columns * cell, rows * cell))
    direction = np.rint(np.arctan2(down, across) / np.pi * directions).astype(np.intp) % directions
    y, x = np.indices(direction.shape) // cell
    histograms = np.bincount(
        ((y * columns + x) * directions + direction).ravel(),
        weights=np.hypot(down, across).ravel(),
        minlength=rows * columns * directions,
    )
    return _unit(np.sqrt(histograms).astype(np.float32))


def _ink(image: Image.Image, width: int, height: int) -> NDArray[np.float32]:
    """0 for white paper and 1 for black."""
    small = image.convert("L").resize((width, height), Image.Resampling.BOX)
    return np.asarray(1 - np.asarray(small) / 255, np.float32)


def _unit(vector: Vector) -> Vector:
    length = float(np.linalg.norm(vector))
    # An even page leaves only rounding error, which must not be blown up into a direction.
    return vector / length if length > 1e-5 else np.zeros_like(vector)


EXTRACTORS: dict[str, Callable[[Image.Image], Vector]] = {
    "tiny-pixels": tiny_pixels,
    "ink-profiles": ink_profiles,
    "gradient-histograms": gradient_histograms,
}
