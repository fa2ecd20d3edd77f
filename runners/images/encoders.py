"""Frozen Hugging Face image encoders, on the whole page or on one of the paper's regions."""

import functools
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
from PIL import Image

from pagelens.runners.images.pages import PAPER_SIZE, Arrays, Pages
from pagelens.scoring.core.notes import InputError, quoted
from pagelens.scoring.images.records import Embeddings

REGIONS = {
    "holistic": None,
    "header": (0, 0, 600, 256),
    "footer": (0, 524, 600, 780),
    "left": (0, 190, 300, 590),
    "right": (300, 190, 600, 590),
}
"""Left, top, right and bottom, on a page of `PAPER_SIZE`."""

_CLASS_TOKEN = re.compile(r"(cls|class)_(token|embedding)")


def encoded(pages: Pages, name: str, region: str = "holistic", side: int | None = None) -> Embeddings:
    """`side` is that of the square which the encoder sees. By default it is the encoder's own."""

    def extract(pictures: Sequence[Image.Image]) -> Arrays:
        return {"vectors": load_encoder(name).vectors([crop(picture, region) for picture in pictures], side)}

    batches = list(pages.batches(f"{name}, {region}, at {side}" if side else f"{name}, {region}", extract))
    images, vectors = (np.concatenate([batch[key] for batch in batches]) for key in ("images", "vectors"))
    return Embeddings(images, vectors)


def crop(picture: Image.Image, region: str) -> Image.Image:
    box = REGIONS[region]
    return picture.resize(PAPER_SIZE, Image.Resampling.BICUBIC).crop(box) if box else picture


class Encoder:
    def __init__(self, name: str) -> None:
        import torch
        import transformers

        transformers.logging.set_verbosity_error()  # it warns of the classifier's head, which is left off
        transformers.logging.disable_progress_bar()
        self.name = name
        self.device = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
        torch.manual_seed(0)  # weights that the checkpoint lacks are drawn at random
        try:
            self.processor = transformers.AutoImageProcessor.from_pretrained(name, trust_remote_code=False)
            model, loading = transformers.AutoModel.from_pretrained(
                name, trust_remote_code=False, output_loading_info=True
            )
        except Exception as error:  # anything from the hub's HTTP errors to a missing library
            raise InputError(
                f"The image encoder {quoted(name)} cannot be loaded: {_first_line(error)}"
            ) from error
        if len(loading["missing_keys"]) > len(model.state_dict()) / 2:
            raise InputError(
                f"The image encoder {quoted(name)} cannot be run: its saved weights do not fit "
                f"{type(model).__name__}, so its vectors would be random."
            )
        if hasattr(self.processor, "apply_ocr"):  # LayoutLMv3 would call Tesseract, and gets only pixels here
            self.processor.apply_ocr = False
        if hasattr(model.config, "mask_ratio"):  # a masked autoencoder hides patches even in evaluation
            model.config.mask_ratio = 0.0
        self.model = getattr(model, "vision_model", model).float().to(self.device).eval()
        self.has_class_token = any(_CLASS_TOKEN.search(key) for key in self.model.state_dict())

    def vectors(self, pictures: Sequence[Image.Image], side: int | None) -> Any:
        import torch

        torch.manual_seed(0)  # a masked autoencoder still shuffles its patches, which changes the rounding
        with self.explaining_errors(), torch.inference_mode():
            states = self.model(pixel_values=self.pixels(pictures, side).to(self.device)).last_hidden_state
        return pooled(states, self.has_class_token).cpu().numpy()

    def pixels(self, pictures: Sequence[Image.Image], side: int | None) -> Any:
        """The page is resized to a square, as in the paper, because a crop would remove its header."""
        size = (side, side) if side else self._own_size()
        squares = [picture.convert("RGB").resize(size, Image.Resampling.BICUBIC) for picture in pictures]
        return self.processor(squares, do_resize=False, do_center_crop=False, return_tensors="pt")[
            "pixel_values"
        ]

    @contextmanager
    def explaining_errors(self) -> Iterator[None]:
        try:
            yield
        except (ValueError, TypeError, AttributeError, LookupError, ImportError, RuntimeError) as error:
            raise InputError(
                f"{quoted(self.name)} cannot encode these images: {_first_line(error)}"
            ) from error

    def _own_size(self) -> tuple[int, int]:
        cropped = getattr(self.processor, "do_center_crop", False) and self.processor.crop_size
        size = dict(cropped or getattr(self.processor, "size", None) or {})
        side = size.get("shortest_edge") or 224
        return size.get("width") or side, size.get("height") or side


def pooled(states: Any, has_class_token: bool) -> Any:
    """A vector for each picture. A checkpoint often lacks its pooling layer, which would then be random."""
    import torch

    if states.ndim == 4:
        return states.mean((2, 3))
    return torch.cat([states[:, 0], states[:, 1:].mean(1)], 1) if has_class_token else states.mean(1)


@functools.lru_cache(maxsize=1)
def load_encoder(name: str) -> Encoder:
    return Encoder(name)


def try_encoder(name: str, side: int | None = None) -> None:
    """Raise `InputError` if an encoder cannot be loaded, or does not take pictures of this size."""
    load_encoder(name).vectors([Image.new("L", (8, 8))], side)


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0]
