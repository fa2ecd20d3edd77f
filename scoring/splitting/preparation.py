"""A model's saved answers made ready for scoring: tidied, renamed by the label map, and noted."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping

from pagelens.scoring.base.benchmark import Cost, ModelId
from pagelens.scoring.core.notes import InputError, Note, counted, examples, quoted
from pagelens.scoring.core.segments import Segment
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
from pagelens.scoring.splitting.tidy import tidy_prediction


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
        predictions=predictions,
        costs={name: Cost(spend.seconds, spend.credits) for name, spend in spends.items()},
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
