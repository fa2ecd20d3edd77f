"""The report on paper: one page for a manager, and no heading parted from what it heads."""

import pymupdf
import pytest

from support.commands import pagelens
from support.folders import PACKETS, PAGES, SEARCH, split_folder, write

pytestmark = pytest.mark.thorough


def crowded(folder):
    """Nine models with long names, a requirement and a long conclusion."""
    truth = {f"file-{number}": [("memo", 1, 2), ("form", 3, 4), ("memo", 5, 6)] for number in range(10)}
    models = {
        f"a-splitter-with-a-long-name-{place}": truth
        | dict.fromkeys([*truth][: place + 1], (("memo", 1, 6),))
        for place in range(9)
    }
    config = {"conclusion": "We propose to switch in March. " * 9, "requirements": ["typed_iou_f1>=0.8"]}
    return write(split_folder(folder, truth, **models), {"benchmark_config.json": config})


@pytest.mark.parametrize("name", ["packets", "pages", "search", "crowded"])
def test_the_answer_fits_the_first_page_and_no_page_ends_in_a_heading(visit, tmp_path, name):
    folder = (
        crowded(tmp_path / name) if name == "crowded" else {f.name: f for f in (PACKETS, PAGES, SEARCH)}[name]
    )
    assert pagelens("report", folder, "--out", tmp_path / "report.html").status == 0
    page = visit((tmp_path / "report.html").as_uri(), offline=True)
    headings = page.locator("main > :is(header, h3)").all_inner_texts()
    for paper in ("A4", "Letter"):
        with pymupdf.open(stream=page.pdf(format=paper)) as printed:
            sheets = [squeezed(sheet.get_text(sort=True)) for sheet in printed]
        claims = page.locator(".pl-first-page > .pl-slide .pl-claim").all_inner_texts()
        assert len(claims) == 3 and all(squeezed(claim) in sheets[0] for claim in claims)
        assert not any(word in sheets[0] for word in ("p=", "IoU", "Holm", "interval"))
        assert sheets[1].startswith(("THECOST", *map(squeezed, headings)))
        assert not [sheet[-80:] for sheet in sheets if sheet.endswith(tuple(map(squeezed, headings)))]


def squeezed(text):
    return "".join(text.split()).replace("ﬁ", "fi").replace("ﬂ", "fl")
