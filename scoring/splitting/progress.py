"""How many of the documents have a truth, and where it came from."""

from pagelens.scoring.base.truth_progress import (
    Progress,
    draft_origins,
    is_unchanged_draft,
    with_origins,
    with_sample,
)
from pagelens.scoring.core.memo import memoised
from pagelens.scoring.core.segments import is_same_split
from pagelens.scoring.splitting.benchmark import SplitBenchmark


@memoised
def document_progress(benchmark: SplitBenchmark) -> Progress:
    first_labels, waiting, origins = [], [], []
    for document in benchmark.documents:
        if not document.truth:
            waiting.append(document.name)
        elif not benchmark.has_filed_truth(document.name):
            first_labels.append(document.name)
            if (line := benchmark.corrections.truth_of(document.name)) and is_unchanged_draft(line):
                answers = {m: own.predictions.get(document.name, ()) for m, own in benchmark.results.items()}
                agreeing = (m for m, answer in answers.items() if is_same_split(document.truth, answer))
                origins.append(draft_origins(line, agreeing))
    labelled = [document.name for document in benchmark.documents if document.truth]
    progress = Progress("document", len(labelled), len(benchmark.documents), bool(waiting or first_labels))
    return with_origins(with_sample(progress, labelled, first_labels, waiting), origins)
