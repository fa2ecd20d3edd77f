"""A model's saved answers made ready for scoring: tidied, renamed by the label map, and noted."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.core import limits
from pagelens.scoring.core.notes import InputError, LimitError, Note, counted, examples, quoted
from pagelens.scoring.core.segments import Segment, pages_named, types_of
from pagelens.scoring.splitting.label_map import (
    Renames,
    renamed,
    renames_for,
    without_pages,
)
from pagelens.scoring.splitting.records import (
    Answer,
    Document,
    SavedAnswers,
    SavedSplits,
    SplitResults,
    unusable_answer,
)


def check_truth(segments: Sequence[Segment], page_count: int) -> list[str]:
    """Remarks on usable truth. Truth that is invalid raises."""
    if not segments:
        raise InputError("It has no segments.")
    if backwards := _backwards(segments):
        raise InputError(f"Its range {backwards[0]} runs backwards.")
    if _tiles(segments, page_count):
        return []
    for segment in segments:
        if outside := _outside(segment.pages, page_count):
            hint = " Pages count from 1." if outside[0] == 0 else ""
            raise InputError(f"It names page {outside[0]}, outside its pages 1–{page_count}.{hint}")
    claims = _claims(segments, page_count)
    remarks = []
    if uncovered := [page for page in range(1, page_count + 1) if page not in claims]:
        remarks.append(f"The truth leaves out {pages_named(uncovered)}; a model is right to do the same.")
    return remarks + _overlap_remarks(segments, claims)


def truth_remarks(document: Document) -> list[Note]:
    """The remarks of `check_truth` as notes on the document's own file."""
    remarks = check_truth(document.truth, document.page_count) if document.truth else []
    return remark_notes(document.name, remarks, document.source)


def remark_notes(name: str, remarks: Sequence[str], source: str) -> list[Note]:
    return [Note(source, f"Document {quoted(name)}: {remark}") for remark in remarks]


def untyped_remark(documents: Collection[Document]) -> str | None:
    """A remark on the segments that lack a type in a truth that has types."""
    if not types_of(document.truth for document in documents):
        return None
    partly = [document.name for document in documents if not all(segment.type for segment in document.truth)]
    return f"Segments without a type in {examples(partly)} match no typed segment." if partly else None


def tidy_prediction(entries: Sequence[Segment], document: Document) -> tuple[tuple[Segment, ...], list[str]]:
    """The segments that count, and remarks on what was untidy."""
    page_count = document.page_count
    segments = [entry for entry in entries if entry.pages]
    remarks = [f"The range {pages} runs backwards, and was dropped." for pages in _backwards(entries)[:3]]
    if _tiles(segments, page_count):
        return tuple(segments), remarks

    if outside := sorted({page for segment in segments for page in _outside(segment.pages, page_count)}):
        remarks.append(f"Pages outside 1–{page_count} were dropped, such as {pages_named(outside[-3:])}.")
        if any(0 in segment.pages for segment in segments):
            remarks.append("It names a page 0, so the file may count from zero. Pages count from 1.")
        segments = [kept for segment in segments if (kept := _clipped(segment, page_count)).pages]
    if broken := [segment.pages for segment in segments if not isinstance(segment.pages, range)]:
        remarks.append(
            f"Gaps in {counted(len(broken), 'segment')}, as in {pages_named(broken[0])}: "
            "each is scored as one set of pages."
        )
    claims = _claims(segments, page_count)
    remarks += _overlap_remarks(segments, claims)
    true_pages = {page for segment in document.truth for page in segment.pages}
    if uncovered := sorted(true_pages - claims.keys()):
        remarks.append(f"No segment covers {pages_named(uncovered)}, which counts as wrong.")
    return tuple(segments), remarks


def _tiles(segments: Sequence[Segment], page_count: int) -> bool:
    """Whether the segments cover every page once and in order, as nearly all do."""
    next_page = 1
    for segment in segments:
        pages = segment.pages
        if not isinstance(pages, range) or pages.start != next_page:
            return False
        next_page = pages.stop
    return next_page == page_count + 1


def _backwards(entries: Sequence[Segment]) -> list[str]:
    empty = [entry.pages for entry in entries if not entry.pages]
    return [f"{pages.start}–{pages.stop - 1}" for pages in empty if isinstance(pages, range)]


def _outside(pages: Sequence[int], page_count: int) -> list[int]:
    """The ends of a segment that lie outside the document."""
    return [page for page in (pages[0], pages[-1]) if not 1 <= page <= page_count]


def _clipped(segment: Segment, page_count: int) -> Segment:
    pages = segment.order
    if isinstance(pages, range):
        return segment._replace(pages=range(max(pages.start, 1), min(pages.stop, page_count + 1)))
    kept = (page for page in pages if 1 <= page <= page_count)
    return Segment.of(segment.type, kept, segment.confidence, segment.reason)


def _claims(segments: Sequence[Segment], page_count: int) -> Counter[int]:
    """How many segments claim each page."""
    limit = limits.SEGMENTS_PER_PAGE
    if sum(len(segment.pages) for segment in segments) <= limit * page_count:
        claims = Counter(page for segment in segments for page in segment.pages)
        if max(claims.values(), default=0) <= limit:
            return claims
    raise LimitError(f"More than {limit} segments claim one page, which is past the limit.")


def _overlap_remarks(segments: Sequence[Segment], claims: Counter[int]) -> list[str]:
    shared = sorted(page for page, count in claims.items() if count > 1)
    if not shared:
        return []
    repeated = len({segment[:2] for segment in segments}) < len(segments)
    return [
        f"{'Duplicate or overlapping' if repeated else 'Overlapping'} segments on {pages_named(shared)}: "
        "all count, and the later one gives a page its type."
    ]


def prepared_results(
    saved: SavedSplits,
    model: ModelId,
    documents: Mapping[str, Document],
    names: Collection[str],
    previous: SplitResults | None,
) -> SplitResults:
    """One model's results. The answers in `names` are prepared, and the others are taken from `previous`."""
    own, renames = saved.results[model], renames_for(saved.label_map, model)
    predictions = dict(previous.predictions) if previous else {}
    document_notes = dict(previous.document_notes) if previous else {}
    for name in names:
        segments, notes = None, list[Note]()
        if name in documents and name in own.answers:
            segments, notes = _prediction(own.answers[name], documents[name], renames)
        if segments is None:
            predictions.pop(name, None)
        else:
            predictions[name] = segments
        if notes:
            document_notes[name] = tuple(notes)
        else:
            document_notes.pop(name, None)

    spends = {
        name: answer.spend
        for name, answer in own.answers.items()
        if answer.spend is not None and name in predictions
    }
    on_documents = [note for name in own.answers for note in document_notes.get(name, ())]
    return SplitResults(
        source=own.source,
        formats=own.formats,
        notes=(*own.notes, *on_documents, *_vendor_notes(own, spends), *_matching_notes(own, documents)),
        predictions={name: predictions[name] for name in own.answers if name in predictions},
        spends=spends,
        start_probabilities=_start_probabilities(own, documents, predictions),
        document_notes=document_notes,
    )


def _start_probabilities(
    own: SavedAnswers, documents: Mapping[str, Document], answered: Collection[str]
) -> dict[str, dict[int, float]]:
    return {
        name: {page: p for page, p in by_page.items() if 1 <= page <= documents[name].page_count}
        for name, by_page in own.start_probabilities.items()
        if name in answered
    }


def _vendor_notes(own: SavedAnswers, names: Collection[str]) -> Iterator[Note]:
    remarks = defaultdict(list)
    for name in names:
        for remark in own.answers[name].vendor_remarks:
            remarks[remark].append(name)
    for remark, concerned in remarks.items():
        yield Note(own.source, f"{remark} This concerns {examples(concerned)}.", problem=False)


def _matching_notes(own: SavedAnswers, documents: Mapping[str, Document]) -> Iterator[Note]:
    """On answers without a document, and on documents without an answer."""
    yield from own.unmatched
    if missing := [name for name in documents if name not in own.answers and documents[name].truth]:
        message = f"No result for {counted(len(missing), 'document')}, scored as empty: {examples(missing)}."
        yield Note(own.source, message)


def _prediction(
    answer: Answer, document: Document, renames: Renames
) -> tuple[tuple[Segment, ...] | None, list[Note]]:
    """The segments that are scored, or None if the answer is unusable, and the notes on it."""
    notes = list(answer.notes)
    if answer.segments is None:
        return None, notes
    try:
        segments, remarks = tidy_prediction(answer.segments, document)
    except InputError as error:
        return None, [*notes, unusable_answer(document.name, error, answer.source)]
    for remark in remarks:
        notes.append(Note(answer.source, f"Document {quoted(document.name)}: {remark}"))
    return without_pages(renamed(segments, renames) if renames else segments, document.ignored), notes
