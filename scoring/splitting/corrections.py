"""The corrected truth of a splitting benchmark. It comes before the label map, as the truth files do."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import starmap

from pagelens.scoring.base.corrections import LOG_FILE, Correction, misfit
from pagelens.scoring.core.memo import memoised
from pagelens.scoring.core.notes import InputError, Note, counted, quoted
from pagelens.scoring.core.segments import Segment
from pagelens.scoring.splitting.label_map import DROPPED, Renames, mapped_truth
from pagelens.scoring.splitting.preparation import check_truth, remark_notes, truth_remarks, untyped_remark
from pagelens.scoring.splitting.records import TRUTH, Document, SavedSplits


@memoised
def corrected(saved: SavedSplits) -> SavedSplits:
    """The records as they would be read if the truth files held the corrections."""
    log = saved.corrections
    if not (log.decisions or log.notes):
        return saved
    documents = {document.name: document for document in saved.documents}
    notes, outdated = list(log.notes), set[Note]()
    remarked_on = {note.file for note in saved.truth_notes}
    changed: list[str] = []
    faults: dict[Correction, InputError] = {}
    for name, decisions in log.decisions.items():
        if name not in documents:
            faults[decisions[-1]] = _unknown(saved, name)
            continue
        original = documents[name]
        documents[name], remarks = _with_latest_truth(original, decisions, faults)
        if name in log.excluded and len(documents) == 1:
            faults[decisions[-1]] = InputError("It would exclude the last document.")
        elif name in log.excluded:
            del documents[name]
        if documents.get(name) is not original:
            changed.append(name)
            outdated.update(truth_remarks(original) if original.source in remarked_on else ())
            notes += remark_notes(name, remarks, LOG_FILE) if name in documents else []
    before, after = untyped_remark(saved.documents), untyped_remark(documents.values())
    if after != before:
        outdated.update(note for note in saved.truth_notes if note.message == before)
        notes += [Note(LOG_FILE, after)] if after else []
    kept = [note for note in saved.truth_notes if note not in outdated]
    return replace(
        saved,
        documents=tuple(documents.values()),
        truth_notes=(*kept, *notes, *starmap(misfit, faults.items())),
        corrected=tuple(changed),
        unfit=frozenset(faults),
    )


def _with_latest_truth(
    document: Document, decisions: Sequence[Correction], faults: dict[Correction, InputError]
) -> tuple[Document, list[str]]:
    """The latest correction that fits gives the truth. Later ones that do not fit are added to `faults`."""
    for correction in reversed(decisions):
        try:
            if correction.gives_truth:
                return _with_truth(document, correction)
        except InputError as error:
            faults[correction] = error
    return document, []


def as_stated(saved: SavedSplits, correction: Correction) -> Correction:
    """A correction of the truth as it is shown, in the terms of the truth files.

    Types get the names that the label map turns into them, and the segments that it drops are kept.
    """
    if correction.reverted:
        return correction
    name, renames = correction.item, saved.label_map.get(TRUTH, {})
    original = next((document for document in saved.documents if document.name == name), None)
    if original is None:
        raise _unknown(saved, name)
    if correction.segments is not None:
        current = next(
            (document for document in corrected(saved).documents if document.name == name), original
        )
        segments = _before_map(correction.segments, current, renames)
        correction = replace(correction, segments=segments, page_count=original.page_count)
    if correction.gives_truth and not mapped_truth(_with_truth(original, correction)[0], renames).truth:
        raise InputError(
            "The label map drops every one of these segments, so nothing would be left to score."
        )
    return correction


def _before_map(segments: tuple[Segment, ...], document: Document, renames: Renames) -> tuple[Segment, ...]:
    if not renames:
        return segments

    def old_name(segment: Segment) -> str | None:
        if segment.type is None:
            return None
        here = [old.type for old in document.truth if old.type and segment.pages[0] in old.pages]
        candidates = [*here, segment.type, *renames]
        return next((name for name in candidates if renames.get(name, name) == segment.type), segment.type)

    stated = [segment._replace(type=old_name(segment)) if segment.pages else segment for segment in segments]
    ignored = mapped_truth(document, renames).ignored - {page for new in segments for page in new.pages}
    for old in document.truth:
        if old.type and renames.get(old.type) == DROPPED and (pages := ignored.intersection(old.pages)):
            stated.append(Segment.of(old.type, pages))
    return tuple(sorted(stated, key=lambda segment: tuple(segment.pages[:1])))


def _with_truth(document: Document, correction: Correction) -> tuple[Document, list[str]]:
    """The corrected document, and the remarks on it. Raises `InputError` if the correction does not fit."""
    if correction.segments is None:
        raise InputError("It gives a label, and a document needs “sub_documents”.")
    if correction.page_count not in (None, document.page_count):
        raise InputError(
            f"It was made for {counted(correction.page_count or 0, 'page')}, and the document now has "
            f"{document.page_count:,}. Review the document again."
        )
    remarks = check_truth(correction.segments, document.page_count)
    if correction.segments != document.truth:
        document = replace(document, truth=correction.segments)
    return document, remarks


def _unknown(saved: SavedSplits, name: str) -> InputError:
    if name in saved.left_out:
        return InputError("The document is left out for invalid truth. Mend it in the truth file first.")
    return InputError(f"The benchmark has no document {quoted(name)}.")
