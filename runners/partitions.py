"""Random partitions of an image benchmark."""

from pathlib import Path

import numpy as np

from pagelens.folders.new_files import add_files
from pagelens.runners.output import csv_bytes
from pagelens.scoring.core.notes import InputError
from pagelens.scoring.images.benchmark import ImageBenchmark
from pagelens.scoring.readers.formats.files import children


def random_roles(count: int, *, train: int, val: int, rng: np.random.Generator) -> list[str]:
    """A role for each of `count` images: `train` and `val` are drawn at random, and the rest are tests."""
    if train + val >= count:
        raise InputError(
            f"{train:,} training and {val:,} validation images leave none of the {count:,} to test. "
            "Lower --train or --val."
        )
    roles = ["train"] * train + ["val"] * val + ["test"] * (count - train - val)
    return [roles[index] for index in rng.permutation(count)]


def write_partitions(benchmark: ImageBenchmark, *, count: int, train: int, val: int, seed: int) -> list[Path]:
    """Write the partitions. Existing ones are never changed, because saved predictions depend on them."""
    catalogue, rng = benchmark.catalogue, np.random.default_rng(seed)
    ids = [catalogue.ids[image] for image in np.flatnonzero(catalogue.labels >= 0).tolist()]
    folder, files = benchmark.folder / "partitions", {}
    for number in range(count):
        roles = random_roles(len(ids), train=train, val=val, rng=rng)
        files[folder / f"p{number}.csv"] = csv_bytes(("id", "role"), zip(ids, roles, strict=True))
    if any(not path.is_file() or path.read_bytes() != files.get(path) for path in children(folder)):
        raise InputError(
            "It holds other partitions, to which saved results may belong. Move it away first.", folder
        )
    add_files(files)
    return list(files)
