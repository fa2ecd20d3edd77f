"""The truth of a splitting benchmark, from whichever of its forms the folder holds."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from pagelens.scoring.core import limits
from pagelens.scoring.core.notes import InputError, LimitError, Note, counted, examples, quoted
from pagelens.scoring.core.segments import types_of
from pagelens.scoring.readers.formats.files import find_file, read_json, suffix_of
from pagelens.scoring.readers.formats.table import NO_CHOICES, TableChoices, find_table
from pagelens.scoring.readers.splitting.drafts import DocumentNames, Draft
from pagelens.scoring.readers.splitting.flags import looks_like_flags, parse_flags
from pagelens.scoring.readers.splitting.segment_table import read_segment_table
from pagelens.scoring.readers.splitting.truth_json import (
    BASELINE,
    describes_document,
    holds_baseline,
    read_annotations,
    read_baseline,
    read_input,
    read_inputs,
)
from pagelens.scoring.splitting.preparation import check_truth, remark_notes, untyped_remark
from pagelens.scoring.splitting.records import Document


def holds_splitting(folder: Path) -> bool:
    return (folder / "inputs").is_dir() or bool(truth_files(folder))


def truth_files(folder: Path) -> list[Path]:
    """The files, or the folder, that can each hold the whole truth, in order of precedence."""
    candidates = [
        find_file(folder, "annotations", [".jsonl"]),
        find_file(folder / "huggingface", "annotations", [".jsonl"]),
        find_table(folder, "truth"),
        find_file(folder, "truth", [".json"]),
        folder / BASELINE if holds_baseline(folder / BASELINE) else None,
    ]
    return [path for path in candidates if path]


def read_truth_file(path: Path, notes: list[Note], choices: TableChoices = NO_CHOICES) -> list[Draft]:
    if path.is_dir():
        return read_baseline(path) or read_inputs(path / "inputs") or read_inputs(path)
    if suffix_of(path) == ".jsonl":
        return read_annotations(path)
    if suffix_of(path) == ".json":
        body = read_json(path)
        is_input = describes_document(body) and not looks_like_flags(body)
        return [read_input(path)] if is_input else parse_flags(body, path)
    drafts, remarks = read_segment_table(path, choices, "truth")
    notes += remarks
    return drafts


def read_truth(folder: Path, notes: list[Note]) -> tuple[list[Document], list[str]]:
    """The usable documents, and the names of those that are left out."""
    drafts, files = read_inputs(folder / "inputs"), truth_files(folder)
    if files:
        notes += [Note(str(path), f"Not read: {files[0].name} holds the truth.") for path in files[1:]]
        stated = read_truth_file(files[0], notes)
        drafts = _with_stated_truth(drafts, stated, notes) if drafts else stated
    return checked_documents(drafts, files[0] if files else folder / "inputs", notes)


def checked_documents(
    drafts: Sequence[Draft], source: Path, notes: list[Note]
) -> tuple[list[Document], list[str]]:
    _check_sizes(drafts, source)
    documents, faults, repeats = [], {}, Counter(draft.name for draft in drafts)
    for draft in drafts:
        try:
            if repeats[draft.name] > 1:
                raise InputError("The truth states it more than once.")
            documents.append(_document(draft, notes))
        except LimitError as error:
            raise error.at(f"Document {quoted(draft.name)}", draft.source) from error
        except InputError as error:
            faults[draft.name] = Note(
                str(draft.source),
                f"Document {quoted(draft.name)} is left out of every score. {error.note.message}",
            )
    if not documents:
        first = next(iter(faults.values()), Note(str(source), "It names no document."))
        raise InputError(f"There is no usable truth. {first.message}", first.file)
    notes += faults.values()
    if remark := untyped_remark(documents):
        notes.append(Note(str(source), remark))
    unread = dict.fromkeys(key for draft in drafts if draft.segments for key in draft.unread_keys)
    if unread and not types_of(document.truth for document in documents):
        message = (
            f"No segment has a type, and {examples(unread, 10)} went unread. "
            "If one of these keys holds the type, rename it to “type”."
        )
        notes.append(Note(str(source), message, problem=False))
    return documents, list(faults)


def _page_count(draft: Draft) -> int:
    if draft.page_count is not None:
        return draft.page_count
    return max([draft.last_page, *(segment.pages[-1] for segment in draft.segments if segment.pages)])


def _check_sizes(drafts: Sequence[Draft], source: Path) -> None:
    sizes = [_page_count(draft) for draft in drafts]
    for draft, size in zip(drafts, sizes, strict=True):
        if size > limits.PAGES_PER_DOCUMENT:
            problem = f"has {size:,} pages, past the limit of {limits.PAGES_PER_DOCUMENT:,}"
            raise LimitError(f"Document {quoted(draft.name)} {problem}.", draft.source)
    if (total := sum(size for size in sizes if size > 0)) > limits.PAGES_PER_BENCHMARK:
        raise LimitError(
            f"The truth has {total:,} pages, past the limit of {limits.PAGES_PER_BENCHMARK:,}.", source
        )


def _document(draft: Draft, notes: list[Note]) -> Document:
    if draft.fault:
        raise draft.fault
    if draft.starts_only and draft.page_count is None:
        raise InputError(
            "It has start pages only, so its end is unknown. Add a page_count column, "
            "or make the benchmark with its PDFs, whose pages are then counted."
        )
    page_count = _page_count(draft)
    segments = draft.completed(page_count)
    if not draft.unlabelled:
        notes += remark_notes(draft.name, check_truth(segments, page_count), str(draft.source))
    file_name = draft.file_name or f"{draft.name}.pdf"
    return Document(
        draft.name, page_count, tuple(segments), str(draft.source), file_name, draft.pdf_path, draft.pdf_url
    )


def _with_stated_truth(inputs: Sequence[Draft], stated: Sequence[Draft], notes: list[Note]) -> list[Draft]:
    """The documents of `inputs/` with their PDFs, but with the segments that the truth file states."""
    names = DocumentNames({draft.name: draft.file_name for draft in stated})
    by_name: dict[str, list[Draft]] = {}
    for draft in stated:
        by_name.setdefault(draft.name, []).append(draft)
    drafts, unused = [], dict.fromkeys(by_name)
    for own in inputs:
        fitting = names.fitting(own.name) or names.fitting(own.file_name)
        if len(fitting) != 1:
            if stated and own.segments:
                notes.append(
                    Note(str(own.source), f"{stated[0].source.name} lacks it, so its own truth is used.")
                )
            drafts.append(own)
            continue
        unused.pop(name := fitting.pop(), None)
        for winner in by_name[name]:
            page_count = winner.page_count or own.page_count
            if own.fault and not own.file_name:
                notes.append(Note(str(own.source), own.fault.note.message))
            elif own.segments and (
                own.segments != winner.segments or own.page_count not in (None, page_count)
            ):
                notes.append(
                    Note(str(own.source), f"Its truth differs from {winner.source.name}, which wins.")
                )
            where = {
                key: getattr(own, key) or getattr(winner, key) for key in ("file_name", "pdf_path", "pdf_url")
            }
            drafts.append(replace(winner, name=own.name, page_count=page_count, **where))
    if unused:
        message = (
            f"Not scored, since inputs/ lacks them: {counted(len(unused), 'document')}, {examples(unused)}."
        )
        notes.append(Note(str(stated[0].source), message, problem=False))
    return drafts
