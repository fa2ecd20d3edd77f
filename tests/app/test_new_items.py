"""The Overview's findings on unlabelled items."""

from urllib.parse import urlsplit

from pagelens.tests.support.folders import table, write
from pagelens.tests.support.pages import Site


def test_each_finding_opens_its_own_images(tmp_path):
    unsure, faxed = range(40, 60), range(58, 70)
    labels = [(f"i{n}x", "ab"[n % 2] * (n < 40), "fax" if n in faxed else "post") for n in range(70)]
    answers = [(f"i{n}x", "ab"[n % 2], 0.4 if n in unsure else 0.9) for n in range(70)]
    files = {
        "labels.csv": table("id,label,source", labels),
        "results/s/m/predictions.csv": table("id,label,confidence", answers),
    }
    site = Site(write(tmp_path, files))

    def listed(shown):
        return [n for n in range(70) if f"i{n}x" in shown.blocks["listing shifted"]]

    first = site.open()
    assert "12 of the 30 new images have “fax” as their source" in first.text("verdict")
    assert listed(first) == list(faxed)
    ((_, address),) = first.links("shifts")
    assert listed(site.open(f"?{urlsplit(address).query}")) == list(unsure[:12])
