"""The figures of Harley et al. 2015 (arXiv 1502.07058), for a benchmark that has their classes."""

from collections.abc import Sequence
from typing import NamedTuple

from pagelens.scoring.core.config import Config, Published
from pagelens.scoring.core.spelling import bare
from pagelens.scoring.readers.images import rvl_cdip


class _Dataset(NamedTuple):
    classes: Sequence[str]
    description: str


_DATASETS = (
    _Dataset(
        (
            "advertisement",
            "email",
            "form",
            "letter",
            "memo",
            "news",
            "note",
            "report",
            "resume",
            "scientific",
        ),
        "Tobacco3482 with 800 training images",
    ),
    _Dataset(rvl_cdip.CLASSES, "RVL-CDIP with 320,000 training images"),
)
_SHORT_NAMES = {"adve": "advertisement", "ad": "advertisement"}

_FIGURES: dict[str, tuple[tuple[float | None, float], ...]] = {
    "Ensemble of CNNs": ((0.799, 0.616), (0.893, 0.782)),
    "Holistic CNN": ((0.756, 0.558), (0.898, 0.817)),
    "Header CNN": ((0.710, 0.505), (0.849, 0.642)),
    "Left body CNN": ((0.667, 0.445), (0.827, 0.602)),
    "ImageNet CNN": ((None, 0.444), (None, 0.655)),
    "Holistic CNN (random init.)": ((0.634, 0.441), (0.878, 0.770)),
    "Footer CNN": ((0.622, 0.412), (0.794, 0.576)),
    "Small holistic CNN (random init.)": ((0.643, 0.381), (0.851, 0.709)),
    "Spatial pyramid BoW": ((0.687, 0.378), (0.491, 0.348)),
    "Holistic BoW": ((0.645, 0.344), (0.446, 0.269)),
    "Right body CNN": ((0.708, 0.339), (0.795, 0.556)),
    "H0V3 BoW": ((0.679, 0.312), (0.483, 0.255)),
    "H2V3 BoW": ((0.681, 0.308), (0.493, 0.270)),
    "H2V0 BoW": ((0.652, 0.274), (0.461, 0.265)),
}
"""By approach: accuracy and mAP@10 on each of the datasets."""
_MARKED = ("Ensemble of CNNs", "Holistic CNN", "Spatial pyramid BoW")


def with_paper_figures(config: Config, classes: Sequence[str]) -> Config:
    """Adds the figures for the dataset that has exactly these classes, after the config's own."""
    own = {entry.name for entry in config.published}
    figures = [] if config.synthetic else [entry for entry in _figures(classes) if entry.name not in own]
    return config.model_copy(update={"published": [*config.published, *figures]}) if figures else config


def _figures(classes: Sequence[str]) -> list[Published]:
    return [
        Published(
            name=name,
            source=f"Harley et al. 2015, on {dataset.description}",
            metrics={
                key: value
                for key, value in zip(("accuracy", "map@10"), figures[column], strict=True)
                if value is not None
            },
            marked=name in _MARKED,
        )
        for column, dataset in enumerate(_DATASETS)
        if _spelt_alike(classes) == _spelt_alike(dataset.classes)
        for name, figures in _FIGURES.items()
    ]


def _spelt_alike(classes: Sequence[str]) -> list[str]:
    return sorted(_SHORT_NAMES.get(name, name) for name in map(bare, classes))
