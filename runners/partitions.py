"""Random partitions of an image benchmark."""

import numpy as np


def random_roles(count: int, *, train: int, val: int, rng: np.random.Generator) -> list[str]:
    """A role for each of `count` images: `train` and `val` are drawn at random, and the rest are tests."""
    if train < 0 or val < 0:
        raise ValueError("The numbers of training and validation images cannot be negative.")
    if train + val >= count:
        raise ValueError(f"{train} training and {val} validation images leave none of {count} to test.")
    roles = ["train"] * train + ["val"] * val + ["test"] * (count - train - val)
    return [roles[index] for index in rng.permutation(count)]
