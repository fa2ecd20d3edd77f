"""The kinds of benchmark, for code that serves them all."""

from pagelens.scoring.images.benchmark import ImageBenchmark
from pagelens.scoring.images.scores import ImageScores
from pagelens.scoring.splitting.benchmark import SplitBenchmark
from pagelens.scoring.splitting.scores import SplitScores

AnyBenchmark = SplitBenchmark | ImageBenchmark


AnyScores = SplitScores | ImageScores
