"""What `check` says of a benchmark: how its files were read, and everything that is wrong with it."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import assert_never

from pagelens import storage
from pagelens.media.sources import PictureError, Source, image_source, pdf_source
from pagelens.scoring.analysis.kinds import AnyBenchmark
from pagelens.scoring.base.benchmark import LIVE
from pagelens.scoring.base.corrections import LOG_FILE
from pagelens.scoring.base.stamps import has_new_pdf, has_new_truth
from pagelens.scoring.core.memo import memoised
from pagelens.scoring.core.notes import REPEATS_TRUTH, Note, counted, examples, quoted, relative_to
from pagelens.scoring.core.progress import advance
from pagelens.scoring.core.readings import How, Reading, Record
from pagelens.scoring.images.benchmark import ImageBenchmark
from pagelens.scoring.images.findings.copies import examined
from pagelens.scoring.readers.formats.files import PICTURE_SUFFIXES, is_visible, natural, suffix_of
from pagelens.scoring.splitting.benchmark import SplitBenchmark

# Pictures are opened only when they are drawn, and texts such as a README are for people.
_NOT_FOR_READERS = (*PICTURE_SUFFIXES, ".md", "license", "license.txt")


@memoised
def readings(benchmark: AnyBenchmark) -> list[Reading]:
    """A reading for each file, or for alike files of one model or folder. Unread files come last."""
    record, prefix = benchmark.record, os.path.join(benchmark.folder, "")  # noqa: PTH118 (ends in a separator)
    if not record.opened:
        return []

    def name(path: Path | str) -> str:
        return str(path).removeprefix(prefix).replace(os.sep, "/")

    hows: dict[str, How | None] = dict.fromkeys(map(name, _data_files(benchmark.folder)))
    if isinstance(benchmark, ImageBenchmark):  # a Parquet file may hold the pictures
        hows |= dict.fromkeys(hows.keys() & benchmark.catalogue.paths, How("pictures"))
    hows |= {name(path): How("JSON" if suffix_of(path) == ".json" else "opened") for path in record.opened}
    hows |= {name(path): how for path, how in record.reports.items()}
    groups: dict[tuple[str, str | None], dict[str, How | None]] = {}
    for file in sorted(hows, key=natural):
        how = hows[file]
        groups.setdefault((_home(file), how.form if how else None), {})[file] = how
    found = [_summary(home, form, alike) for (home, form), alike in groups.items()]
    return sorted(found, key=lambda reading: (reading.form is None, reading.place.startswith("results/")))


def source_readings(record: Record, owner: str) -> list[Reading]:
    """How files outside a benchmark were read for `owner`. Alike files of one folder share a reading."""
    groups: dict[tuple[Path, How], dict[str, How | None]] = {}
    for path, how in record.reports.items():
        groups.setdefault((path.parent, how), {})[str(path)] = how
    found = [_summary(str(home), how.form, alike) for (home, how), alike in groups.items()]
    return [reading._replace(place=f"{owner}, from {reading.place}") for reading in found]


def _data_files(folder: Path) -> Iterator[str]:
    for parent, folders, files in os.walk(folder):
        folders[:] = filter(is_visible, folders)
        for file in files:
            if not file.lower().endswith(_NOT_FOR_READERS) and is_visible(file):
                yield f"{parent}{os.sep}{file}"


def _home(file: str) -> str:
    """The model's file or folder that holds a file, or else its file or folder at the top."""
    parts = file.split("/")
    depth = 1 if parts[0] != "results" else 4 if parts[1:2] == [LIVE] else 3
    return "/".join(parts[:depth])


def _summary(home: str, form: str | None, alike: dict[str, How | None]) -> Reading:
    hows = dict.fromkeys(how for how in alike.values() if how)
    return Reading(
        place=home if len(alike) > 1 else next(iter(alike)),
        files=tuple(alike),
        form=form,
        used=dict(pair for how in hows for pair in how.used),
        unread=tuple(dict.fromkeys(name for how in hows for name in how.unread)),
    )


PageCounter = Callable[[Source], int]

_MOST_FILES_COMPARED = 20_000


@memoised
def all_notes(benchmark: AnyBenchmark, count_pages: PageCounter, *, confined: bool = False) -> list[Note]:
    """Every note on a benchmark, problems first. No URL is fetched."""
    match benchmark:
        case SplitBenchmark():
            of_pictures = _pdf_notes(benchmark, count_pages, confined)
        case ImageBenchmark():
            of_pictures = chain(_image_notes(benchmark, confined), _identical_files(benchmark, confined))
        case _:
            assert_never(benchmark)
    of_models = [note for model in benchmark.models() for note in benchmark.results[model].notes]
    copies = [
        Note(benchmark.results[model].source, REPEATS_TRUTH, problem=False)
        for model in benchmark.models()
        if benchmark.repeats_truth(model)
    ]
    notes = [*benchmark.notes, *of_models, *relative_to(benchmark.folder, [*copies, *of_pictures])]
    notes += _outdated_corrections(benchmark)
    return sorted(notes, key=lambda note: not note.problem)


def _outdated_corrections(benchmark: AnyBenchmark) -> Iterator[Note]:
    decisions = [kept[-1] for kept in benchmark.corrections.decisions.values()]
    for has_changed, what in ((has_new_truth, "The truth files"), (has_new_pdf, "The PDF")):
        if items := [d.item for d in decisions if d not in benchmark.unfit and has_changed(benchmark, d)]:
            yield Note(
                LOG_FILE,
                f"{what} changed after the review of {examples(items)}. What the reviewer decided still "
                "applies. Review again, or revert it in the log.",
            )


def _pdf_notes(benchmark: SplitBenchmark, count_pages: PageCounter, confined: bool) -> Iterator[Note]:
    documents = benchmark.documents
    if not (benchmark.folder / "pdfs").is_dir() and not any(d.pdf_path or d.pdf_url for d in documents):
        yield Note(
            "pdfs", "There are no PDFs, so pages are drawn as blanks. No score needs them.", problem=False
        )
        return
    for done, document in enumerate(documents):
        advance("Counting the PDFs' pages", done, len(documents))
        place = Path(document.source)
        try:
            source = pdf_source(benchmark.folder, document, confined=confined)
            place = source.path or place
            if source.path and (count := count_pages(source)) != document.page_count:
                yield Note(
                    str(place),
                    f"The PDF has {counted(count, 'page')}, and the truth of {quoted(document.name)} has "
                    f"{document.page_count:,}. Correct the truth's ranges or page_count, or replace the PDF.",
                )
        except PictureError as error:
            yield Note(str(place), f"Document {quoted(document.name)} has no pictures. {error}")
    advance("Counting the PDFs' pages", len(documents), len(documents))


def _image_notes(benchmark: ImageBenchmark, confined: bool) -> Iterator[Note]:
    catalogue = benchmark.catalogue
    first_user = {path: image for image, path in enumerate(catalogue.paths) if path}
    tops = {path.replace("\\", "/").partition("/")[0] for path in first_user}
    # Large sets often come without their images. Checking the top folders finds that quickly.
    if not confined and not any((benchmark.folder / top).exists() for top in tops if top.isprintable()):
        if not catalogue.texts:  # a page's text is drawn in place of its picture
            yield Note("", f"{benchmark.relevance.no_pictures} No score needs them.", problem=False)
        return
    missing = []
    for done, (path, image) in enumerate(first_user.items()):
        if done % 5000 == 0:
            advance("Looking for the images", done, len(first_user))
        try:
            image_source(benchmark, image, confined=confined)
        except PictureError:
            missing.append(path)
    advance("Looking for the images", len(first_user), len(first_user))
    if missing:
        advice = "Paths start at the benchmark's folder."
        yield Note(
            "", f"{counted(len(missing), 'image file')} cannot be found: {examples(missing)}. {advice}"
        )


def _identical_files(benchmark: ImageBenchmark, confined: bool) -> Iterator[Note]:
    """Only files of equal size are read. Finding the copies that were changed takes every picture."""
    catalogue, by_size, by_content = benchmark.catalogue, defaultdict(list), defaultdict(list)
    if len(catalogue.paths) > _MOST_FILES_COMPARED:
        return
    for image in range(len(catalogue.paths)):
        with suppress(PictureError, OSError):
            if image not in catalogue.pages and (
                path := image_source(benchmark, image, confined=confined)[0].path
            ):
                by_size[path.stat().st_size].append((image, path))
    for files in by_size.values():
        for image, path in files if len(files) > 1 else ():
            with suppress(OSError):
                by_content[storage.digest(path.read_bytes())].append(image)
    groups = examined(benchmark, [images for images in by_content.values() if len(images) > 1])
    if harmful := [group for group in groups if group.leaks or len(group.labels) > 1]:
        names = [catalogue.ids[image] for image in harmful[0].images]
        yield Note(
            "",
            f"Identical image files cross from training to test, or have different labels, in "
            f"{counted(len(harmful), 'case')}, such as {examples(names)}. "
            "The Similarity page and `pagelens duplicates` show all copies.",
        )
