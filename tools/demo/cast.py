"""The splitters of the loan files, and the config that names and prices them. Each one is really run."""

import shutil
import time
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from pagelens import workflow
from pagelens.runners.output import write_json
from pagelens.runners.splitting.rules import SPLITTERS
from pagelens.scoring.core.notes import InputError
from pagelens.tools.demo import RESULTS, learned
from pagelens.tools.demo.kinds import SEGMENT_KINDS
from pagelens.tools.demo.packets import short_packets, write_packets

_LEARNED = "pagelens.tools.demo.learned:split"
_WEIGHTS = "splitter.pickle"
_TRAINING_FOLDERS = 12
_CONFIG = {
    "name": "Loan files",
    "description": "Files of invented paperwork, some of it scanned or faxed, "
    "split by three rules, a learned splitter and a cascade.",
    "synthetic": True,
    "instructions": "Split this loan file into its documents. Keep neighbours of one type apart, "
    "and keep an appendix with the document that it belongs to.",
    "subdocuments": [
        {"name": kind.name, "description": kind.description, "allow_multiple_instances": True}
        for kind in SEGMENT_KINDS
    ],
    "names": {
        "page-numbers": "Page number rule",
        "title-keywords": "Title rule",
        "layout-change": "Layout rule",
        "learned": "Learned splitter",
        "cascade": "Cascade",
    },
    "baseline": "page-numbers",
    "requirements": ["page_recall[Application form]>=0.9"],
    "group_by": "packet",
    "prices": {
        "page-numbers": {"page": 0.001},
        "title-keywords": {"page": 0.002},
        "layout-change": {"page": 0.005},
        "pagelens.tools.demo.learned-split": {"page": 0.02},
    },
    "review_cost": 0.25,
    "correction_cost": 0.5,
    "max_error": 0.05,
    "currency": "$",
    "example_prices": True,
}


def write_results(folder: Path, seed: int) -> None:
    write_json(folder / "benchmark_config.json", _CONFIG)
    run_rules(folder)
    with TemporaryDirectory() as work:
        train(Path(work), seed)
        run_learned(folder.resolve(), Path(work))
    run_cascade(folder)


def run_rules(folder: Path) -> None:
    taxonomy = {kind.name: kind.description for kind in SEGMENT_KINDS}
    for pdf in sorted(folder.glob("pdfs/*.pdf")):
        for model, split in SPLITTERS.items():
            started = time.perf_counter()
            result = {
                "file": {"filename": pdf.name, "mime_type": "application/pdf"},
                "model": model,
                "output": split(pdf, taxonomy),
                "seconds": round(time.perf_counter() - started, 4),
            }
            write_json(folder / RESULTS / model / f"{pdf.stem}.json", result)


def train(work: Path, seed: int, folder_count: int = _TRAINING_FOLDERS) -> None:
    """On loan files that are not in the benchmark. Each folder has its own seed, and so its own issuers."""
    folders = [work / str(number) for number in range(folder_count)]
    for folder in folders:
        write_packets(folder, f"training {seed} {folder.name}", short_packets(8, fax_every=2))
    learned.train(folders, work / _WEIGHTS)


def run_learned(folder: Path, work: Path) -> None:
    with chdir(work):  # so that the run's record names no temporary folder
        note = "Trained on other generated loan files"
        _run(folder, _LEARNED, "learned", note=note, params=[f"weights={_WEIGHTS}"])


def run_cascade(folder: Path) -> None:
    note = "The rule first, and the learned splitter where the rule is unsure"
    _run(folder, "cascade:page-numbers+learned", "cascade", note=note, params=["max_loss=0.05"])


def _run(folder: Path, model: str, name: str, **options: object) -> None:
    """Replaces an earlier run of this name."""
    place = folder / "results" / "live" / name
    shutil.rmtree(place, ignore_errors=True)
    if failures := workflow.run(folder, model, name=name, **options).failures:
        raise InputError(failures[0], place)
    (place / ".lock").unlink(missing_ok=True)
