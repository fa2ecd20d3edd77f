"""The step between reading and scoring: apply corrections and the label map, and tidy the predictions."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import replace

from pagelens.scoring.benchmark import Cost, ModelId
from pagelens.scoring.corrections.documents import corrected
from pagelens.scoring.notes import InputError, Note, counted, examples, quoted, relative_to
from pagelens.scoring.slices.attributes import LENGTH
from pagelens.scoring.splitting.mapping.label_map import (
    Renames,
    map_notes,
    mapped_truth,
    renamed,
    renames_for,
    spelling_notes,
    type_note,
    without_pages,
)
from pagelens.scoring.splitting.records import TRUTH, Document, Segment, SplitBenchmark, SplitResults
from pagelens.scoring.splitting.saved import Answer, SavedSplits, unusable_answer
from pagelens.scoring.splitting.tidy import tidy_prediction


def prepare(saved: SavedSplits, previous: SplitBenchmark | None = None) -> SplitBenchmark:
    """The benchmark that is scored. It keeps `saved`, so that another can be derived from it.

    No file is read. With a `previous` benchmark, only the documents that differ from its are prepared again.
    """
    if previous and not (previous.saved and previous.saved.label_map == saved.label_map):
        previous = None
    stated = corrected(saved)
    mapped = _mapped_documents(stated, previous)
    documents = {document.name: document for document in mapped if not _is_emptied(document)}
    if not documents:
        raise InputError("It drops every segment of the truth.", saved.folder / saved.map_file)
    before = {document.name: document for document in previous.documents} if previous else {}
    changed = {
        name for name in documents.keys() | before.keys() if not _same(documents.get(name), before.get(name))
    }

    def results_of(model: ModelId) -> SplitResults:
        if previous and previous.saved and previous.saved.results.get(model) is saved.results[model]:
            return _results(saved, model, documents, changed, previous.results[model])
        return _results(saved, model, documents, saved.results[model].answers, None)

    benchmark = SplitBenchmark(
        folder=saved.folder,
        config=saved.config,
        results={model: results_of(model) for model in saved.results},
        documents=tuple(documents.values()),
        left_out=saved.left_out,
        label_map=saved.label_map,
        saved=saved,
        record=saved.record,
        runs=saved.runs,
        unread=saved.unread,
        corrections=saved.corrections,
        corrected=stated.corrected,
        unfit=stated.unfit,
        attributes=_attributes(saved, documents),
    )
    notes = list(stated.truth_notes)
    if emptied := [document.name for document in mapped if _is_emptied(document)]:
        message = f"Not scored, since all their segments are dropped: {examples(emptied)}."
        notes.append(Note(saved.map_file, message, problem=False))
    notes += spelling_notes(benchmark, _truth_place(saved), saved.map_file)
    notes += [*saved.result_notes, *map_notes(stated)]
    results = {
        model: replace(
            found,
            notes=relative_to(saved.folder, [*found.notes, *type_note(benchmark, model, saved.map_file)]),
        )
        for model, found in benchmark.results.items()
    }
    return replace(benchmark, results=results, notes=relative_to(saved.folder, notes))


def _attributes(saved: SavedSplits, documents: Mapping[str, Document]) -> dict[str, list[str]]:
    stated = {name: [values.get(d, "") for d in documents] for name, values in saved.attributes.items()}
    if LENGTH not in map(str.casefold, stated):
        stated[LENGTH] = [str(document.page_count) for document in documents.values()]
    return stated


def with_own_notes(part: SplitBenchmark) -> SplitBenchmark:
    """A slice, with each model's notes as a folder of only its documents would have them."""
    if (saved := part.saved) is None:
        return part
    documents = {document.name: document for document in part.documents}
    results = {}
    for model, found in part.results.items():
        notes = [*_results(saved, model, documents, (), found).notes, *type_note(part, model, saved.map_file)]
        results[model] = replace(found, notes=relative_to(saved.folder, notes))
    return replace(part, results=results)


def _is_emptied(document: Document) -> bool:
    """Whether the label map dropped all its segments. An unlabelled document never had any."""
    return not document.truth and bool(document.ignored)


def _same(document: Document | None, other: Document | None) -> bool:
    return document is other or document == other


def _truth_place(saved: SavedSplits) -> str:
    """The truth's file, or nothing if it has several."""
    sources = {document.source for document in saved.documents}
    return sources.pop() if len(sources) == 1 else ""


def _mapped_documents(saved: SavedSplits, previous: SplitBenchmark | None) -> list[Document]:
    if TRUTH not in saved.label_map:
        return list(saved.documents)
    done: dict[int, Document] = {}
    if previous and previous.saved:
        stated = {document.name: document for document in corrected(previous.saved).documents}
        done = {id(stated[document.name]): document for document in previous.documents}
    return [
        done.get(id(document)) or mapped_truth(document, saved.label_map[TRUTH])
        for document in saved.documents
    ]


def _results(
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

    notes, spends, remarks = list(own.notes), {}, defaultdict(list)
    for name, answer in own.answers.items():
        if name in document_notes:
            notes += document_notes[name]
        if answer.spend is not None and name in predictions:
            spends[name] = answer.spend
            for remark in answer.vendor_remarks:
                remarks[remark].append(name)
    for remark, concerned in remarks.items():
        notes.append(Note(own.source, f"{remark} This concerns {examples(concerned)}.", problem=False))
    notes += own.unmatched
    if missing := [name for name in documents if name not in own.answers and documents[name].truth]:
        message = f"No result for {counted(len(missing), 'document')}, scored as empty: {examples(missing)}."
        notes.append(Note(own.source, message))
    return SplitResults(
        source=own.source,
        formats=own.formats,
        notes=tuple(notes),
        predictions=predictions,
        costs={name: Cost(spend.seconds, spend.credits) for name, spend in spends.items()},
        spends=spends,
        start_probabilities={
            name: {page: p for page, p in by_page.items() if 1 <= page <= documents[name].page_count}
            for name, by_page in own.start_probabilities.items()
            if name in predictions
        },
        document_notes=document_notes,
    )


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
