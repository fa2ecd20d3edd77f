"""From a reviewer's choice about an image to a line of the log."""

from dataclasses import replace

from pagelens.scoring.base.corrections import AGREEMENT, Correction
from pagelens.scoring.images.benchmark import ImageBenchmark
from pagelens.scoring.images.findings.suspects import Suspect


def given_label(benchmark: ImageBenchmark, image: int) -> str:
    """The label in the truth files, whatever has been corrected since."""
    return (benchmark.saved or benchmark).catalogue.class_name(image)


def labelling(
    benchmark: ImageBenchmark, shown: Suspect, label: str, event: str, *, typed: bool = False
) -> Correction:
    """Choosing the label that was shown confirms it. The draft of an unlabelled image is recorded.

    A label that was `typed` is the reviewer's own, even where the draft is the same.
    """
    given = given_label(benchmark, shown.image)
    correction = Correction(benchmark.catalogue.ids[shown.image], label=label, event=event)
    if given or not shown.proposed or (typed and label == shown.proposed):
        return replace(correction, confirmed=label == given)
    source = str(shown.backers[0]) if len(shown.backers) == 1 else AGREEMENT
    return replace(correction, confirmed=label == shown.proposed, draft=shown.proposed, draft_source=source)
