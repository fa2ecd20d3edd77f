import shutil

from pagelens import scoring
from pagelens.views.elements.charts import score_bars

from support.folders import PAGES, write


def test_a_published_figure_is_a_named_line_across_its_metrics_bars(tmp_path):
    entry = {"name": "<b>CNNs</b>", "source": "s", "metrics": {"map@10": 0.616, "elsewhere": 0.5}}
    folder = write(
        shutil.copytree(PAGES, tmp_path / "pages"), {"benchmark_config.json": {"published": [entry]}}
    )
    scores = scoring.score(folder)
    *bars, line = score_bars(scores, scores.applicable(core=True)).data
    assert [bar.type for bar in bars] == ["bar"] * 3
    assert line.name == "Published: &lt;b&gt;CNNs&lt;/b&gt;"
    assert set(line.y) == {0.616} and 0.5 < line.x[0] < bars[0].x[1] < line.x[1]
