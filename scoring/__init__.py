"""Score saved results of splitters, classifiers and retrievers. The names in `__all__` are the library.

>>> from pagelens import scoring
>>> scoring.score_split([("invoice", 1, 5)], [("invoice", 1, 4), ("letter", 5, 5)])["page_level_accuracy"]
0.8
"""

from pagelens.scoring.api.comparison import Comparison, compare
from pagelens.scoring.api.decision import Decision, decide
from pagelens.scoring.api.evaluation import evaluate
from pagelens.scoring.api.folders import open_benchmark, score
from pagelens.scoring.api.lists import score_labels, score_rankings, score_split
from pagelens.scoring.api.scores import ImageScores, SplitScores
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.base.model_choice import default_models
from pagelens.scoring.core.metric import Metric, Tally
from pagelens.scoring.core.notes import InputError, Note
from pagelens.scoring.core.segments import Segment
from pagelens.scoring.core.settings import Settings
from pagelens.scoring.images.benchmark import ImageBenchmark
from pagelens.scoring.images.classification import Classification
from pagelens.scoring.images.metrics import TopK
from pagelens.scoring.splitting.alignment import Matches
from pagelens.scoring.splitting.benchmark import SplitBenchmark

__all__ = [
    "Classification",
    "Comparison",
    "Decision",
    "ImageBenchmark",
    "ImageScores",
    "InputError",
    "Matches",
    "Metric",
    "ModelId",
    "Note",
    "Segment",
    "Settings",
    "SplitBenchmark",
    "SplitScores",
    "Tally",
    "TopK",
    "compare",
    "decide",
    "default_models",
    "evaluate",
    "open_benchmark",
    "score",
    "score_labels",
    "score_rankings",
    "score_split",
]


def __dir__() -> list[str]:
    """Tab completion offers the library, and not the packages that it is built from."""
    return [*__all__, *(name for name in globals() if name.startswith("__"))]
