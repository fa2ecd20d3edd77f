"""Two synthetic classifiers. Only the weaker one has confidences, and it mostly knows when it is wrong."""

import numpy as np

from support.folders import write


def cheap_and_dear(folder, count):
    chance = np.random.default_rng(0)
    labels, ease = chance.integers(8, size=count), chance.random(count)
    rows = (f"i{i},c{label},{'fax' if i % 3 else 'scan'}" for i, label in enumerate(labels))
    files = {"labels.csv": "\n".join(["id,label,source", *rows])}
    for name, skill in (("small", 0.4 + ease), ("large", 0.85 + ease / 4)):
        predicted = np.where(chance.random(count) < skill, labels, (labels + 1) % 8)
        confidence = np.clip(ease + chance.normal(0, 0.03, count), 0, 1).round(6)
        rows = (f"i{i},c{predicted[i]},{confidence[i] if name == 'small' else ''}" for i in range(count))
        files[f"results/saved/{name}/predictions.csv"] = "\n".join(["id,label,confidence", *rows])
    write(folder, files)
    return folder
