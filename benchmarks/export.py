"""How long a PDF for each segment takes. `python benchmarks/export.py [FOLDER]`

The peer is another version of pagelens, in `FOLDER/pagelens`. Without one, it is PyMuPDF's plain page copy.
"""

import os
import shutil
import statistics
import sys
from pathlib import Path

import pymupdf

from harness import PAGELENS, report, run, scratch

PAGES = 1000
PLAIN_COPY = """
import csv, pathlib, sys, pagelens.cli.main, pymupdf  # with the same start-up
folder, out = map(pathlib.Path, sys.argv[2::2])
out.mkdir()
source = pymupdf.open(folder / "pdfs/a.pdf")
for row in csv.DictReader((folder / "truth.csv").open()):
    part = pymupdf.open()
    part.insert_pdf(source, from_page=int(row["start_page"]) - 1, to_page=int(row["end_page"]) - 1)
    part.save(out / row["start_page"], garbage=3, deflate=True)
"""


def payslips() -> pymupdf.Document:
    """Each page has 40 lines of text and a picture of its own."""
    packet = pymupdf.open()
    for number in range(PAGES):
        page = packet.new_page()
        page.insert_text((72, 72), [f"Line {line} of payslip {number}" for line in range(40)])
        noise = pymupdf.Pixmap(pymupdf.csGRAY, 200, 200, os.urandom(200 * 200), False)
        page.insert_image((300, 72, 500, 272), stream=noise.tobytes("jpeg"))
    return packet


def tax_forms(folder: Path) -> pymupdf.Document:
    packet = pymupdf.open()
    while packet.page_count < PAGES:
        for path in sorted(folder.glob("*.pdf")):
            packet.insert_pdf(pymupdf.open(path))
    return packet


def measure(work: str, packet: pymupdf.Document, length: int, folder: Path) -> None:
    (folder / "pdfs").mkdir(parents=True)
    packet.save(folder / "pdfs/a.pdf")
    rows = [f"a,x,{first},{first + length - 1}\n" for first in range(1, PAGES + 1, length)]
    (folder / "truth.csv").write_text("document,type,start_page,end_page\n" + "".join(rows))

    def seconds(*program: object) -> float:
        shutil.rmtree(folder / "out", ignore_errors=True)
        return run([*program, "export", folder, "--pdfs", folder / "out"]).seconds

    peer = (
        ("env", f"PYTHONPATH={sys.argv[1]}", *PAGELENS)
        if sys.argv[1:]
        else (sys.executable, "-c", PLAIN_COPY)
    )
    pairs = [(seconds(*PAGELENS), seconds(*peer)) for _ in range(3)]
    own, other = map(statistics.median, zip(*pairs, strict=True))
    figures = f"{own:.1f} s, {own / other:.2f}× the peer"
    report(f"{PAGES:,} pages of {work} in {len(rows):,} segments", figures, "at most 3×", own <= 3 * other)


if __name__ == "__main__":
    with scratch() as root:
        measure("payslips", payslips(), 1, root / "payslips")
        if real := os.environ.get("PAGELENS_REAL_DATA"):
            measure("irs-packets", tax_forms(Path(real, "irs-packets/pdfs")), 4, root / "forms")
