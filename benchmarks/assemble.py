"""Faxing 100 and 1,000 synthetic pages with `pagelens assemble`. `python benchmarks/assemble.py`"""

import os
from pathlib import Path

import pymupdf

from harness import PAGELENS, report, run, scratch

PAGES_EACH, SINGLES_EACH = 5, 4  # so few that every packet is full, and every page is used


def faxed(folder: Path, pages: int) -> tuple[float, float, float]:
    """The seconds, the CPU seconds of all processes, and the peak megabytes of the largest."""
    count = pages // PAGES_EACH
    for number in range(count):
        pdf = pymupdf.open()
        for page in range(PAGES_EACH):
            lines = [f"Document {number}, page {page}, line {line}. " * 3 for line in range(45)]
            pdf.new_page().insert_text((50, 60), lines)
        (kind := folder / f"singles-{pages}" / f"type-{number % 4}").mkdir(parents=True, exist_ok=True)
        pdf.save(kind / f"{number}.pdf")
    made, before = folder / f"made-{pages}", os.times()
    options = ["--from", kind.parent, "--packets", count // SINGLES_EACH, "--condition", "fax"]
    done, after = run([*PAGELENS, "assemble", made, *options]), os.times()
    assert sum(pymupdf.open(path).page_count for path in (made / "pdfs").iterdir()) == pages
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return done.seconds, cpu, done.megabytes


if __name__ == "__main__":
    with scratch() as folder:
        (few, few_cpu, _), (many, cpu, megabytes) = faxed(folder, 100), faxed(folder, 1000)
    report("1,000 faxed pages", f"{many:.0f} s, and {cpu:.0f} s of CPU", "under 120 s", many < 120)
    figures = f"{many / few:.1f} times as long, and {cpu / few_cpu:.1f} times the CPU"
    report("Ten times the pages", figures, "at most 12 times", many <= 12 * few)
    total = megabytes * (1 + min(max(os.cpu_count() or 1, 2), 4))  # the command and its renderers
    figures = f"{megabytes:.0f} MB in the largest process, so at most {total:.0f} MB in all"
    report("Memory", figures, "under 1 GB", total < 1024)
