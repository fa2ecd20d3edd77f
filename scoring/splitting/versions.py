"""A document as its editor shows it, and the lines of the log that lead from one version to another."""

from dataclasses import replace
from typing import NamedTuple

from pagelens.scoring.base.corrections import Correction
from pagelens.scoring.base.stamps import has_new_pdf, has_new_truth
from pagelens.scoring.core.segments import Segment
from pagelens.scoring.splitting.benchmark import SplitBenchmark
from pagelens.scoring.splitting.findings.drafts import Draft


class Version(NamedTuple):
    segments: tuple[Segment, ...]
    confirmed: bool
    source: str = ""
    """Where the draft came from. It is empty if the truth files label the document."""


def filed_truth(benchmark: SplitBenchmark, name: str) -> tuple[Segment, ...]:
    """What the truth files say of a document, before corrections."""
    return next(d.truth for d in (benchmark.saved or benchmark).documents if d.name == name)


def saved_version(benchmark: SplitBenchmark, name: str, draft: Draft) -> Version:
    """The truth if the document has one, or else the draft with the edits that were saved."""
    log, truth = benchmark.corrections, benchmark.documents[benchmark.positions[name]].truth
    if filed_truth(benchmark, name):
        confirmations = (decision for decision in log.decisions.get(name, ()) if decision.confirmed)
        outdated = (has_new_truth(benchmark, old) or has_new_pdf(benchmark, old) for old in confirmations)
        return Version(truth, not all(outdated))
    if truth and (decision := log.truth_of(name)):
        return Version(truth, True, decision.draft_source)
    page_count = benchmark.documents[benchmark.positions[name]].page_count
    for entry in reversed(log.of(name)):
        if entry.edited_draft is not None and entry.page_count == page_count:
            return Version(entry.edited_draft, False, entry.draft_source)
    return Version(draft.segments, False, draft.source)


def lines_between(
    benchmark: SplitBenchmark, name: str, old: Version, new: Version, draft: Draft
) -> list[Correction]:
    """What to append so that `saved_version` gives `new`."""
    if (old.segments, old.confirmed) == (new.segments, new.confirmed):
        return []
    if filed := filed_truth(benchmark, name):
        return _of_labelled(benchmark, name, old, new, filed)
    line = Correction(name, draft_source=new.source)
    if new.confirmed:
        is_unchanged = not old.confirmed and new.segments == draft.segments
        return [replace(line, segments=new.segments, confirmed=is_unchanged, draft=draft.segments)]
    page_count = benchmark.documents[benchmark.positions[name]].page_count
    if not any(entry.draft for entry in benchmark.corrections.of(name)):
        line = replace(line, draft=old.segments)  # once is enough for the log to say what was changed
    return [replace(line, edited_draft=new.segments, reverted=old.confirmed, page_count=page_count)]


def _of_labelled(
    benchmark: SplitBenchmark, name: str, old: Version, new: Version, filed: tuple[Segment, ...]
) -> list[Correction]:
    """An edit that is undone is a revert, so that the document does not count as reviewed."""
    log, changed = benchmark.corrections, new.segments != old.segments
    if new.confirmed:
        lines = [Correction(name, segments=new.segments)] if changed else []
        return lines if old.confirmed else [*lines, Correction(name, confirmed=True)]
    if new.segments == filed:
        return [Correction(name, reverted=True)]
    if not old.confirmed:
        return [Correction(name, segments=new.segments)]
    if not changed and not any(decision.confirmed for decision in log.decisions[name][:-1]):
        return [log.reverting(name)]
    return [Correction(name, reverted=True), Correction(name, segments=new.segments)]
