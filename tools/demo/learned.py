"""The demo's learned splitter: the classifiers of `learned:`, on features that need no encoder."""

import functools
import pickle
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pymupdf
from sklearn.feature_extraction import FeatureHasher

from pagelens.runners.splitting.learned import Embedded, TrainedSplitter
from pagelens.runners.splitting.rules import Line, read_lines
from pagelens.scoring.core.arrays import Floats
from pagelens.scoring.core.segments import Segment
from pagelens.scoring.readers.folder import open_truth
from pagelens.scoring.splitting.benchmark import SplitBenchmark
from pagelens.tools.demo.features import gradient_histograms, tiny_pixels
from pagelens.tools.demo.pdf import rendered

_DPI = 40
_HEAD, _FOOT = 0.25, 0.92
_WORD_BUCKETS = 512


def train(folders: Sequence[Path], weights: Path) -> None:
    examples = [
        Embedded(document, _vectors(folder / document.pdf_path), seconds=0)
        for folder in folders
        for document in open_truth(folder).require(SplitBenchmark, "Training").documents
    ]
    weights.write_bytes(pickle.dumps(TrainedSplitter(examples)))


def split(pdf: Path, weights: str) -> list[Segment]:
    """For `pagelens run`, with the file that `train` wrote."""
    return _trained(weights).split(_vectors(pdf))


@functools.cache
def _trained(weights: str) -> TrainedSplitter:
    splitter: TrainedSplitter = pickle.loads(Path(weights).read_bytes())
    return splitter


def _vectors(pdf: Path) -> Floats:
    """For each page: how it looks, how its head looks, and its words, of which a fax has none."""
    with pymupdf.open(pdf) as document:
        looks = [_looks(page) for page in document.pages()]
    words = FeatureHasher(_WORD_BUCKETS, input_type="string").transform(
        set(_words(lines)) for lines in read_lines(pdf)
    )
    return np.hstack([looks, words.toarray()])


def _looks(page: pymupdf.Page) -> Floats:
    picture = rendered(page, _DPI)
    head = picture.crop((0, 0, picture.width, round(_HEAD * picture.height)))
    return np.concatenate([gradient_histograms(picture), gradient_histograms(head), tiny_pixels(head)])


def _words(lines: Sequence[Line]) -> Iterator[str]:
    """A line at the foot counts whole, since "Page 1 of 3" says more than its words do."""
    for line in lines:
        if line.depth > _FOOT:
            yield line.text
        else:
            yield from re.findall(r"[a-z]{3,}", line.text.casefold())
