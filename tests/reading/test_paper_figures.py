import csv

import pytest

from pagelens import scoring
from pagelens.scoring.readers.folder import open_truth
from pagelens.scoring.readers.images.rvl_cdip import CLASSES
from pagelens.views.elements.charts import score_bars

from support.folders import table, write


def published(folder, classes, **config):
    files = {"labels.csv": table("id,label", enumerate(classes)), "benchmark_config.json": config}
    return scoring.open_benchmark(write(folder, files)).config.published


@pytest.mark.parametrize(("folder", "column"), [("tobacco3482", "small"), ("rvl-cdip", "rvl")])
def test_the_real_sets_get_every_figure_of_the_paper(real_data, folder, column):
    with (real_data / "harley2015.csv").open() as file:
        expected = {
            row["approach"]: {
                key: float(row[name])
                for key, name in {"accuracy": f"accuracy_{column}", "map@10": f"map10_{column}"}.items()
                if row[name]
            }
            for row in csv.DictReader(file)
        }
    entries = open_truth(real_data / folder).config.published
    assert {entry.name: entry.metrics for entry in entries} == expected


def test_three_of_them_are_drawn_as_marks(tmp_path):
    published(tmp_path, CLASSES)
    scores = scoring.score(write(tmp_path, {"results/s/m/predictions.csv": "id,label\n0,letter\n"}))
    traces = score_bars(scores, [scores.metric("accuracy")]).data
    assert sum(trace.name.startswith("Published") for trace in traces) == 3


def test_only_the_whole_list_of_classes_is_recognised_and_never_in_synthetic_data(tmp_path):
    assert len(published(tmp_path, [name.title().replace(" ", "-") for name in CLASSES])) == 14
    assert not published(tmp_path, CLASSES[1:])
    assert not published(tmp_path, [*CLASSES, "receipt"])
    assert not published(tmp_path, CLASSES, synthetic=True)


def test_a_figure_that_was_typed_into_the_config_is_not_listed_twice(tmp_path):
    typed = {"name": "Holistic CNN", "source": "typed", "metrics": {"accuracy": 0.9}}
    entries = published(tmp_path, CLASSES, published=[typed])
    assert [entry.source for entry in entries if entry.name == typed["name"]] == ["typed"]
