"""A splitting benchmark from labelled single documents, with each packet in several conditions."""

import json
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from itertools import accumulate
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from threading import Event
from typing import NamedTuple

from pagelens.folders.inputs import portable
from pagelens.folders.packets import Condition, Sheet, Single, drawn, sheets_in, truth_on
from pagelens.media.pictures import Renderer
from pagelens.media.sources import PictureError, Source, image_source, pdf_source
from pagelens.scoring.core.attributes import DIGITAL, LENGTH, PDF, SCANNED
from pagelens.scoring.core.config import CONFIG_FILE, Config
from pagelens.scoring.core.csv_files import csv_text
from pagelens.scoring.core.notes import InputError, Note, counted, examples, quoted
from pagelens.scoring.core.progress import advance
from pagelens.scoring.core.segments import Segment
from pagelens.scoring.images.benchmark import ImageBenchmark
from pagelens.scoring.images.records import NOTHING
from pagelens.scoring.readers.folder import open_truth
from pagelens.scoring.readers.formats.files import PICTURE_SUFFIXES, children, files_under, stem_of
from pagelens.scoring.readers.splitting.truth import holds_splitting
from pagelens.scoring.readers.splitting.truth_json import segment_json
from pagelens.scoring.splitting.benchmark import SplitBenchmark
from pagelens.storage import write_atomic

_SECONDS_FOR_A_FILE, _SECONDS_FOR_A_PAGE = 600, 5
_TOO_NARROW = "Some documents are in several packets, so the intervals are too narrow."


class _Packet(NamedTuple):
    name: str
    singles: Sequence[Single]
    truth: Sequence[Segment] = ()
    """If there is none, each single is a segment."""
    attributes: Mapping[str, str] = {}


class _Written(NamedTuple):
    attributes: dict[str, str]
    is_unshuffled: bool


class _Sources(NamedTuple):
    config: Config
    singles: list[Single]
    packets: list[_Packet]
    """Those of a splitting benchmark."""


def assemble_folder(
    folder: Path,
    source: Path,
    renderer: Renderer,
    *,
    count: int | None = None,
    conditions: Sequence[Condition] = (),
    seed: int = 0,
    reuse: bool = False,
) -> list[Note]:
    """Make the folder whole or not at all, and return remarks. By default, it has every condition."""
    if folder.exists():
        raise InputError("It exists already. Name a new folder.", folder)
    notes: list[Note] = []
    config, singles, packets = _read(source, notes)
    conditions = [condition for condition in Condition if condition in conditions or not conditions]
    is_split = bool(packets)
    if count or not packets:
        chosen = drawn(singles, count, Random(seed), reuse=reuse)
        packets = [_Packet(f"packet-{n:0{len(str(len(chosen)))}}", own) for n, own in enumerate(chosen, 1)]
    used = [single for packet in packets for single in packet.singles]
    name = config.name or source.resolve().name
    description = (
        f"Assembled from {counted(len(set(used)), 'segment' if is_split else 'document')} of “{name}” "
        f"with seed {seed}. Each packet is written as: {', '.join(conditions)}."
    )
    if len(set(used)) < len(used):
        description += f" {_TOO_NARROW}"
        notes.append(Note("", _TOO_NARROW))
    settings = _settings(config, name, description, packets)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".assembling-", dir=folder.parent) as scratch:
        staged = Path(scratch, "benchmark")
        jobs = [_write(staged, packet, conditions, seed, renderer) for packet in packets]
        written = _all_of(jobs, len(packets) * len(conditions), renderer.pool.size)
        rows = [list(written[0].attributes), *(pdf.attributes.values() for pdf in written)]
        write_atomic(staged / "attributes.csv", csv_text(rows))
        write_atomic(staged / CONFIG_FILE, json.dumps(settings, indent=1, ensure_ascii=False) + "\n")
        staged.replace(folder)
    if unshuffled := sum(pdf.is_unshuffled for pdf in written):
        message = f"The shuffled copy of {counted(unshuffled, 'packet')} is the same as the clean one"
        notes.append(Note("", f"{message}. Only documents of several pages can be interleaved."))
    return notes


def _settings(config: Config, title: str, description: str, packets: Sequence[_Packet]) -> dict[str, object]:
    types = {segment.type for packet in packets for segment in packet.truth or packet.singles}
    described = {subdocument.name: subdocument.description for subdocument in config.subdocuments}
    return config.model_dump(include={"synthetic", "instructions", "models"}, exclude_defaults=True) | {
        "name": f"{title}, assembled",
        "description": description,
        "group_by": "packet",
        "subdocuments": [
            {"name": name, "description": described.get(name, ""), "allow_multiple_instances": True}
            for name in described | dict.fromkeys(sorted(filter(None, types)))
        ],
    }


def _all_of(jobs: Sequence[Iterator[_Written]], total: int, threads: int) -> list[_Written]:
    """Run the jobs side by side. After an error or Ctrl-C, each only finishes its current PDF."""
    stopped, executor, done = Event(), ThreadPoolExecutor(threads), list[_Written]()

    def run(job: Iterator[_Written]) -> None:
        for pdf in job:
            done.append(pdf)
            if stopped.is_set():
                return

    try:
        pending = {executor.submit(run, job) for job in jobs}
        while pending:
            advance("Writing PDFs", len(done), total)
            finished, pending = wait(pending, timeout=0.5)
            for future in finished:
                future.result()
    finally:
        stopped.set()
        executor.shutdown(cancel_futures=True)
    return sorted(done, key=lambda pdf: pdf.attributes["document"])


def _write(
    folder: Path, packet: _Packet, conditions: Sequence[Condition], seed: int, renderer: Renderer
) -> Iterator[_Written]:
    """Write a packet's PDF and truth in each condition."""
    pdfs, lengths = zip(*(_pdf_of(single, renderer) for single in packet.singles), strict=True)
    truth = packet.truth or [
        Segment(single.type, range(end - length + 1, end + 1))
        for single, length, end in zip(packet.singles, lengths, accumulate(lengths), strict=True)
    ]
    for condition in conditions:
        name, own_seed = f"{packet.name}-{condition}", f"{seed} {packet.name} {condition}"
        sheets = sheets_in(condition, sum(lengths), truth, Random(own_seed))
        path = folder / "pdfs" / f"{name}.pdf"
        seconds = _SECONDS_FOR_A_FILE + _SECONDS_FOR_A_PAGE * len(sheets)
        with _naming(examples(dict.fromkeys(_name_of(single.source) for single in packet.singles))):
            write_atomic(path, renderer.pool.call("assembly.packet", pdfs, sheets, own_seed, seconds=seconds))
            kind = SCANNED if renderer.is_scanned(Source(path)) else DIGITAL
        segments = [segment_json(segment) for segment in truth_on(sheets, truth)]
        body = {"file_name": path.name, "page_count": len(sheets), "sub_documents": segments}
        write_atomic(folder / "inputs" / f"{name}.json", json.dumps(body, indent=1, ensure_ascii=False))
        own = {"document": name, "packet": packet.name, "condition": condition, PDF: kind}
        own |= {key: value for key, value in packet.attributes.items() if key not in own}
        yield _Written(own, condition == Condition.SHUFFLED and sheets == sorted(sheets))


def _pdf_of(single: Single, renderer: Renderer) -> tuple[bytes, int]:
    with _naming(_name_of(single.source)):
        path = single.source.path or renderer.download(single.source).path()
        content, length = renderer.pool.call(
            "assembly.single", path, single.pages, seconds=_SECONDS_FOR_A_FILE
        )
    return content, length


def _name_of(source: Source) -> str:
    return str(source.path or source.url)


@contextmanager
def _naming(source: str) -> Iterator[None]:
    try:
        yield
    except PictureError as error:
        raise InputError(f"{error} Replace or remove this source. Nothing was written.", source) from error


def _read(source: Path, notes: list[Note]) -> _Sources:
    if _holds_pdfs_by_type(source):
        return _Sources(Config(), _files_by_type(source, notes), [])
    benchmark = open_truth(source)
    notes += benchmark.notes
    if isinstance(benchmark, ImageBenchmark):
        # Its instructions and models are for classifying.
        config = benchmark.config.model_copy(update={"instructions": "", "models": {}})
        return _Sources(config, list(_images(benchmark)), [])
    packets = list(_own_packets(benchmark))
    if skipped := len(benchmark.documents) - len(packets):
        notes.append(
            Note(
                str(source),
                f"Only labelled, clean packets are used, which leaves out {counted(skipped, 'document')}.",
            )
        )
    singles = [
        Single(
            segment.type,
            packet.singles[0].source,
            tuple(packet.singles[0].pages[p - 1] for p in segment.order),
        )
        for packet in packets
        for segment in packet.truth
    ]
    return _Sources(benchmark.config, singles, packets)


def _holds_pdfs_by_type(source: Path) -> bool:
    """Scans alone, in a folder for each type, are read as an image benchmark."""
    if holds_splitting(source) or any(
        stem_of(path).lower() in ("labels", "qrels") for path in children(source)
    ):
        return False
    return any(path.suffix.lower() == ".pdf" and path.parent != source for path in files_under(source))


def _files_by_type(source: Path, notes: list[Note]) -> list[Single]:
    singles, left_out, nested = [], [], set()
    for path in files_under(source):
        kind, *below = path.relative_to(source).parts
        if below and path.suffix.lower() in (".pdf", *PICTURE_SUFFIXES):
            singles.append(Single(kind, Source(path)))
            if len(below) > 1:
                nested.add(kind)
        else:
            left_out.append("/".join([kind, *below]))
    if left_out:
        notes.append(
            Note(
                str(source), f"Only PDFs and scans in a type's folder are used, and not {examples(left_out)}."
            )
        )
    if nested:
        notes.append(
            Note(
                str(source),
                f"The subfolders of {examples(sorted(nested))} have that folder's name as their type.",
            )
        )
    return singles


def _images(benchmark: ImageBenchmark) -> Iterator[Single]:
    catalogue = benchmark.catalogue
    for image, label in enumerate(catalogue.labels.tolist()):
        if label != NOTHING:
            with _naming(f"{benchmark.folder}, image {quoted(catalogue.ids[image])}"):
                file, page = image_source(benchmark, image)
            yield Single(catalogue.classes[label], file, (page,) if image in catalogue.pages else ())


def _own_packets(benchmark: SplitBenchmark) -> Iterator[_Packet]:
    """The labelled documents, without the pages that the label map drops. Of assembled ones, the clean."""
    is_assembled = benchmark.config.group_by == "packet" and "condition" in benchmark.attributes
    for position, document in enumerate(benchmark.documents):
        attributes = {key: cells[position] for key, cells in benchmark.attributes.items() if key != LENGTH}
        if not document.truth or (is_assembled and attributes["condition"] != Condition.CLEAN):
            continue
        with _naming(f"{benchmark.folder}, document {quoted(document.name)}"):
            file = pdf_source(benchmark.folder, document)
        kept = [Sheet(page) for page in range(1, document.page_count + 1) if page not in document.ignored]
        name = attributes.get("packet", "") if is_assembled else ""
        whole = Single(None, file, tuple(sheet.page for sheet in kept))
        name = portable((name or document.name).replace("/", "-"))
        yield _Packet(name, [whole], truth_on(kept, document.truth), attributes)
