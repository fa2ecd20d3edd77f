"""Score saved results of splitters, classifiers and retrievers. The names in `__all__` are the library.

>>> from pagelens import scoring
>>> scoring.score_split([("invoice", 1, 5)], [("invoice", 1, 4), ("letter", 5, 5)])["page_level_accuracy"]
0.8
"""

from pagelens.scoring.benchmark import ModelId
from pagelens.scoring.discovery import open_benchmark, score
from pagelens.scoring.images.classification import Classification
from pagelens.scoring.images.metrics import TopK
from pagelens.scoring.images.records import ImageBenchmark
from pagelens.scoring.images.scores import ImageScores
from pagelens.scoring.in_memory.evaluation import evaluate
from pagelens.scoring.in_memory.lists import score_labels, score_rankings, score_split
from pagelens.scoring.metric import Metric, Tally
from pagelens.scoring.notes import InputError, Note
from pagelens.scoring.settings import Settings
from pagelens.scoring.splitting.alignment import Matches
from pagelens.scoring.splitting.records import Segment, SplitBenchmark
from pagelens.scoring.splitting.scores import SplitScores
from pagelens.scoring.statistics.comparison import Comparison, compare

__all__ = [
    "Classification",
    "Comparison",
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
    "evaluate",
    "open_benchmark",
    "score",
    "score_labels",
    "score_rankings",
    "score_split",
]
